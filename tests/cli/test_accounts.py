import secrets
from dataclasses import replace

import pytest

from cluckwork.identity import passwords
from tests.support.farm import refusal


def creation(code, **changes):
    options = {"name": "[b]Hill", "currency": "kwd", "timezone": "Asia/Kuwait", "owner": "a@b.c"}
    return ["farm", "create", code, *(f"--{k}={v}" for k, v in (options | changes).items())]


def row_of(ran, first_cell):
    return next(line.split() for line in ran.out.splitlines() if line.startswith(first_cell))


def shown_password(ran):
    return row_of(ran, "Password:")[1]


async def signs_in(server, code, email, password):
    row = await server.db.look_up(
        "SELECT password_hash FROM users u JOIN farms f ON f.id = u.farm_id "
        "WHERE code = :code AND email = :email",
        code=code,
        email=email,
    )
    return await passwords.matches(row["password_hash"], password)


async def test_a_new_farm_is_listed_and_its_owner_has_the_password_shown(cli, server):
    code = secrets.token_hex(6)
    created = await cli(*creation(code))
    assert await signs_in(server, code, "a@b.c", shown_password(created))
    listed = row_of(await cli("farm", "list"), code)
    assert listed == [code, "[b]Hill", "KWD", "Asia/Kuwait", "active"]
    assert "exists" in (await cli(*creation(code), expect=1)).error


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"currency": "XAU"}, "XAU"),
        ({"timezone": "Mars/Base"}, "timezone: must be an IANA time zone"),
        ({"owner": "nobody"}, "owner: must be an email"),
    ],
)
async def test_a_bad_farm_is_refused_in_one_line(cli, change, cause):
    code = secrets.token_hex(6)
    error = (await cli(*creation(code, **change), expect=1)).error
    assert cause in error
    assert "\n" not in error
    assert code not in (await cli("farm", "list")).out


async def test_a_suspended_farm_is_closed_until_resumed(cli, farm):
    await cli("farm", "suspend", farm.code)
    assert (await refusal(farm.owner.get("/farm"))).status == 401
    assert row_of(await cli("farm", "list"), farm.code)[-1] == "suspended"
    await cli("farm", "resume", farm.code)
    assert (await farm.owner.get("/farm"))["code"] == farm.code


async def test_a_password_from_standard_input_is_used_and_never_shown(cli, farm):
    user = ["ana@b.c", "--farm", farm.code]
    typed = " my own secret "
    ran = await cli("user", "create", *user, "--role=Sales", "--password-stdin", stdin=f"{typed}\n")
    assert "secret" not in ran.out + ran.error
    assert await signs_in(farm.server, farm.code, "ana@b.c", typed)

    empty = await cli("user", "reset-password", *user, "--password-stdin", expect=1)
    assert "10 to 200 characters" in empty.error
    reset = await cli("user", "reset-password", *user)
    assert await signs_in(farm.server, farm.code, "ana@b.c", shown_password(reset))


async def test_a_user_is_demoted_disabled_and_enabled(cli, farm):
    manager = await farm.client("manager")
    user = [manager.email, "--farm", farm.code]
    await cli("user", "set-role", *user, "--role", "read_only")
    assert (await manager.get("/farm"))["role"] == "read_only"
    for command, status in (("disable", "disabled"), ("enable", "active")):
        await cli("user", command, *user)
        assert row_of(await cli("user", "list", "--farm", farm.code), manager.email)[-1] == status
        assert (await refusal(manager.get("/farm"))).status == 401


async def test_a_token_stands_alone_reads_by_default_and_can_be_revoked(cli, farm):
    create = ["token", "create", "--farm", farm.code, "--user", farm.owner.email]
    (secret,) = (await cli(*create, "--label=laptop")).out.splitlines()
    reader = replace(farm.owner, token=secret)
    assert (await reader.get("/farm"))["scopes"] == ["farm:read"]
    wider = (await cli(*create, "--scope=farm:read", "--scope=sales:write")).out.strip()
    overview = await replace(farm.owner, token=wider).get("/farm")
    assert overview["scopes"] == ["farm:read", "sales:write"]

    listed = (await cli("token", "list", "--farm", farm.code)).out
    assert secret not in listed
    (id,) = [line.split()[0] for line in listed.splitlines() if "laptop" in line]
    await cli("token", "revoke", id, "--farm", farm.code)
    assert (await refusal(reader.get("/farm"))).status == 401


async def test_an_unknown_farm_or_user_is_named_as_the_cause(cli, farm):
    assert "'nowhere'" in (await cli("user", "list", "--farm=nowhere", expect=1)).error
    ran = await cli("token", "create", "--farm", farm.code, "--user=x@y.z", expect=1)
    assert (ran.out, "No user" in ran.error) == ("", True)


async def test_a_worker_is_confined_to_flocks_and_let_out_again(cli, farm):
    worker = await farm.client("worker")
    for name in ("House 1", "House 2"):
        await farm.owner.post("/flocks", name=name, placement_date=farm.day(), initial_count=9)
    for given, seen in ((["house 2"], ["House 2"]), ([], ["House 1", "House 2"])):
        await cli("user", "assign-flocks", worker.email, *given, "--farm", farm.code)
        assert [flock["name"] for flock in (await worker.get("/flocks"))["items"]] == seen
