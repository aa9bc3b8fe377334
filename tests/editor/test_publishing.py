"""Publishing and copying on the page, and searching the dictionary that comes of it."""

import pytest
from playwright.sync_api import expect

from tests.editor.actions import go_to, look_up, view
from tests.project import texts

pytestmark = pytest.mark.slow


def copied(page, style, kind="text/plain"):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.evaluate("navigator.clipboard.writeText('')")
    page.locator(".copying").get_by_role("button", name=style).click()
    page.wait_for_timeout(200)
    expect(page.locator("#said")).to_contain_text("Examples copied")
    script = "async kind => (await (await navigator.clipboard.read())[0].getType(kind)).text()"
    return page.evaluate(script, kind)


def test_a_sentence_and_a_concordance_are_copied(page):
    go_to(page, "t.1")
    assert r"{dog-\textsc{pl}}" in copied(page, "LaTeX")
    assert "small-caps" in copied(page, "Word", "text/html")
    look_up(page, "PL", "gloss")
    assert (
        copied(page, "plain text").count("(a.toolbox t.") == page.locator("#lines li").count() > 1
    )


def test_the_page_publishes_a_dictionary_that_can_be_searched(cli, story, serve, tab):
    texts.write(story.with_name("b.toolbox"), [texts.record("zef", "zef", "quokka")])
    page = tab(serve()[1])
    view(page, "Publish")
    page.get_by_label("Language").fill("Kanu")
    page.get_by_label("Speaker, file or reference").fill("b.toolbox")
    page.keyboard.press("Enter")
    expect(page.locator("#left-out")).to_contain_text("b.toolbox")
    page.get_by_role("main").get_by_role("button", name="Publish").click()
    expect(page.locator("#said")).to_contain_text("Published into")
    expect(page.locator("#notes")).to_contain_text("authors, licence")

    page = tab((cli.folder / "texts-published/dictionary.html").as_uri(), has_sentence=False)
    expect(page.locator("h1")).to_have_text("Kanu dictionary")
    for typed, found in ("DÓG", ["kan"]), ("kanu", ["kan"]), ("quokka", []):
        page.get_by_label("Search").fill(typed)
        expect(page.locator("article:visible h3")).to_have_text(found)
