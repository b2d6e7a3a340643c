"""Any text prints as itself or is refused, and the typesetter's process looks after itself."""

import asyncio
import re

import pytest

from cluckwork.documents.pdf import process
from tests.support.farm import refusal

CHEROKEE = "ᏣᎳᎩ Market"


async def invoice_for(desk, name, **fields):
    order = await desk.sell(await desk.customer(name, **fields), "5")
    return f"/sales/{order['id']}/invoice"


@pytest.mark.parametrize(
    ("name", "font"),
    [
        ("مطعم النيل (2)", "NotoSansArabic"),
        ("מאפיית כהן", "NotoSansHebrew"),
        ("北京饭店 さくら 한국", "NotoSansCJK"),
        ("शर्मा किराना", "NotoSansDevanagari"),
        ("ร้านป้าน้อย", "NotoSansThai"),
        ("ሰላም ሆቴል", "NotoSansEthiopic"),
        ("Hen 🐔 ❤️ 👩🏽‍🌾 🇰🇪", "NotoEmoji"),
    ],
)
async def test_a_name_is_set_in_a_font_that_has_it(desk, name, font):
    assert font.encode() in await desk.pdf(await invoice_for(desk, name))


async def test_a_name_that_no_font_has_is_refused_before_a_link_is_made(desk):
    path = await invoice_for(desk, CHEROKEE)
    for call in (desk.client.get(f"{path}.pdf"), desk.share("invoice", CHEROKEE)):
        refused = await refusal(call)
        assert (refused.code, "U+13E3 CHEROKEE" in refused.message) == ("unprintable_text", True)
    assert (await desk.client.get("/shared-documents"))["items"] == []


async def test_typed_text_is_never_markup(desk):
    name, address = '#read("logo") *B* $x$ ]', '= Top\n@ref <a> \\ // no -- "q"'
    text = await desk.printed(await invoice_for(desk, name, address=address))
    assert f"{name} {' '.join(address.split())}" in text


async def test_the_longest_text_is_printed_whole(desk):
    text = await desk.printed(await invoice_for(desk, "W" * 200, address="x\n" * 900))
    assert (text.count("W"), len(re.findall(r"\bx\b", text))) == (200, 900)


async def test_the_typesetter_is_replaced_when_it_ends_or_has_done_its_share(desk, monkeypatch):
    path = await invoice_for(desk, "Maria")
    before = await desk.pdf(path)
    first = process.TYPESETTER._child
    first.kill()
    assert await desk.pdf(path) == before
    second = process.TYPESETTER._child
    monkeypatch.setattr(process, "WORK_PER_PROCESS", 1)
    await desk.pdf(path)
    assert second is not first and second.poll() is not None


async def test_documents_printed_at_once_do_not_mix(desk):
    names = [f"Buyer {letter * 3}" for letter in "ABCDEF"]
    paths = [await invoice_for(desk, name) for name in names]
    texts = await asyncio.gather(*map(desk.printed, paths))
    assert [re.findall("Buyer [A-F]+", text) for text in texts] == [[name] for name in names]
