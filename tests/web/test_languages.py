"""The mechanism. That the catalogue is complete is checked by `make check`."""

import ast
from pathlib import Path

import pytest

from cluckwork.core import translation
from cluckwork.core.messages import Choice, msg, plural_msg
from cluckwork.core.translation import Translated
from cluckwork.web.rendering import templates
from tests.support.browser import press, sign_in
from tests.web.reading import send, shape_of
from tools.translations import catalogues, extraction, unmarked
from tools.translations.extraction import Text, Use


def test_a_message_is_translated_with_its_words_and_plurals_and_no_page():
    say = Translated("es").say
    assert [say(plural_msg("{count} flock", "{count} flocks", n)) for n in (1, 2)] == [
        "1 parvada",
        "2 parvadas",
    ]
    assert say(msg("Not listed: {state}", state=Choice("draft"))) == "Not listed: borrador"
    assert Translated("fr").say(msg("Saved.")) == "Saved."


@pytest.mark.parametrize(
    ("accepted", "language"),
    [("es-MX,en;q=0.8", "es"), ("fr,en;q=0.5,es;q=0.7", "es"), ("es;q=0,de", "en"), ("*;;", "en")],
)
async def test_sign_in_follows_the_browser(server, accepted, language):
    page = await server.http.get("/sign-in", headers={"Accept-Language": accepted})
    assert f'<html lang="{language}">' in page.text
    assert ("Iniciar sesión" in page.text) == (language == "es")


async def test_each_user_picks_a_language_that_holds_on_any_browser(farm, page, visit):
    await page.goto("/settings/language")
    await sign_in(page, farm.owner.email)
    assert "made by a language model" in await page.inner_text("main")
    await page.get_by_label("Español").check()
    assert "Guardado." in await press(page, "Save")

    elsewhere, colleague = await visit(farm.owner), await visit(await farm.client("sales"))
    refused = await send(elsewhere, "/settings/farm", payment_terms_days="soon")
    assert "Días para pagar: debe ser un número entero" in refused.text
    assert '<html lang="en">' in (await colleague.get("/")).text
    problem = await farm.owner.request("PATCH", "/farm", json={"payment_terms_days": "soon"})
    assert "payment_terms_days" in problem.json()["detail"]  # Programs keep their English.


def test_a_value_in_a_translated_sentence_stays_text():
    template = templates.from_string('{{ _("A password for %(name)s", name=name) }}')
    assert template.render(name=msg("{x}", x="<b>")) == "A password for &lt;b&gt;"


async def test_every_word_that_a_page_shows_is_extracted(site, monkeypatch):
    """Statuses and field names come from data, so only showing them proves that they are found."""
    shown, english_for = set(), translation.english_for
    monkeypatch.setattr(translation, "english_for", lambda n: shown.add(n) or english_for(n))
    for path in {shape_of(path): path for path in site.pages}.values():
        await site.owner.get(path)
    extracted = {text.id for text in extraction.extract()[0] if text.context == translation.WORD}
    assert len(shown) > 50
    assert {name for name in shown if english_for(name) not in {None, "", *extracted}} == set()


@pytest.mark.parametrize(
    ("template", "found"),
    [
        ("<p>Hello {{ name }}</p>", ["Hello"]),
        ('<input{{ attributes }} placeholder="Type a name">', ["Type a name"]),
        ('{{ forms.text("note", "Note", "what was said") }}', ["Note", "what was said"]),
        ('<b class="{{ "bad" if late }}">{{ "overdue" if late }}</b>', ["overdue"]),
        ('{{ _("Hello %(name)s", name=name or "Nobody") }}', ["Nobody"]),
        ('{% trans %}Run <code>it</code>{% endtrans %} {{ ui.table({_("Day"): "num wide"}) }}', []),
    ],
)
def test_unmarked_text_in_a_template_is_found(template, found):
    assert unmarked.texts_in(template) == found


def test_a_message_that_is_not_a_literal_is_found():
    source = 'msg("Fine {a}", a=1); msg(f"No {a}"); ValueError(f"must be {a}")'
    assert [text for _, text in extraction.in_python(ast.parse(source))] == [
        Text("Fine {a}"),
        None,
        None,
    ]


@pytest.mark.parametrize(
    ("spanish", "fault"),
    [
        ("", "untranslated"),
        ("Hola", "placeholders differ"),
        ("Hola {nombre}", "placeholders differ"),
        ("Hola <b>{name}", "placeholders differ"),
        ("Hola {name}", None),
    ],
)
def test_the_check_reports_a_bad_translation_and_an_update_keeps_it(tmp_path: Path, spanish, fault):
    folder, text = tmp_path / "es", Text("Hello {name}")
    assert "missing" in next(catalogues.faults(folder, {text: Use("core", [])}))
    catalogues.update(folder, {text: Use("core", [])})
    before, _, after = (folder / "core.po").read_text().rpartition('msgstr ""')
    (folder / "core.po").write_text(f'{before}msgstr "{spanish}"{after}')
    moved = {text: Use("web", [])}
    catalogues.update(folder, moved)
    assert list(catalogues.faults(folder, moved)) == [f"es/web.po: {fault}: {text.id}"] * bool(
        fault
    )
    assert [path.name for path in folder.iterdir()] == ["web.po"]
