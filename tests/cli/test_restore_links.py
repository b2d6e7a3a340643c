"""A restore does not bring back a link to a document once it is revoked."""

from tests.support.farm import Farm


async def test_a_revoked_link_stays_revoked_and_the_others_go_on_working(cli, own_server, tmp_path):
    owner = (await Farm.open(own_server)).owner
    await owner.post("/customers", name="Maria")

    def share():
        return owner.write("share_document", kind="statement", id="Maria")

    kept, revoked = await share(), await share()
    await cli("backup", tmp_path / "books.dump")
    await owner.post(f"/shared-documents/{revoked['id']}/revoke")
    later = await share()
    await cli("restore", tmp_path / "books.dump", "--overwrite")
    opened = [await own_server.http.get(each["url"]) for each in (kept, revoked, later)]
    assert [each.status_code for each in opened] == [200, 404, 200]
