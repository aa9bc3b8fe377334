"""Every site can be seen and hit, in every script."""

import pytest
from playwright.sync_api import expect

from tests.documents.making import saved
from tests.editor.actions import accept, click, go_to, kept, line, press, reference
from tests.editor.conftest import in_both_browsers
from tests.helpers import UNSPACED

pytestmark = pytest.mark.slow

LINES = [
    "وصل250طالباعام2019إلىWiFi،سلام",
    "שלוםUSBעולם12בית",
    "ကျွန်တော်စာအုပ်ဖတ်ပါသည်များ",
    "น้ำผึ้งที่บ้านเก่า",
    "विद्यार्थीकिताबेंपढ़तेहैं",
    "ma˨˩˦tʰa˥˩ŋ̊ã̀˧",
    "می\u200cروم\u200cها",
]
_CUTS = "sites => sites.map(site => site.classList.contains('word'))"
_BOXES = "all => all.map(each => each.getBoundingClientRect().toJSON())"


def middles(page, selector):
    boxes = page.locator(selector).evaluate_all(_BOXES)
    assert all(box["width"] >= 2 and box["height"] > 10 for box in boxes)
    return [(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) for box in boxes]


@in_both_browsers
@pytest.mark.parametrize("width", [1100, 400])
def test_a_click_changes_its_site_and_no_other(cli, serve, tab, width):
    saved(cli.folder, "texts/a.txt", "\n".join([*LINES, *UNSPACED[:100]]))
    page = tab(serve()[1])
    page.set_viewport_size({"width": width, "height": 1400})
    go_to(page, 1)
    for number, text in enumerate(LINES, 1):
        expect(page.locator("#where")).to_have_text(f"a.txt {number}")
        before = page.locator(".site").evaluate_all(_CUTS)
        assert line(page).replace(" ", "") == text and len(before) > 4
        for site in range(len(before)):
            for _ in range(2):  # with a boundary there, and without
                page.mouse.click(*middles(page, ".site")[site])
                before[site] = not before[site]
                assert page.locator(".site").evaluate_all(_CUTS) == before
        assert not any(unit[0] in "ာါး" for unit in page.locator(".unit").all_text_contents())
        page.keyboard.press("PageDown")


@in_both_browsers
def test_letters_words_and_arrows_run_the_way_of_their_script(cli, serve, tab):
    saved(cli.folder, "texts/a.txt", "\n".join([LINES[0], *UNSPACED[:100]]))
    page = tab(serve()[1])
    go_to(page, 1)
    xs = [x for x, _ in middles(page, ".unit")]
    assert xs[0] > xs[2] > xs[5] > xs[4] > xs[3] > xs[6]  # the digits of 250 run rightwards
    assert page.locator(".unit").nth(7).text_content().startswith("\u200d")
    click(page, 7)
    start = page.locator(".cursor").bounding_box()["x"]
    page.keyboard.press("ArrowLeft")
    assert page.locator(".cursor").bounding_box()["x"] < start
    first, second, *_ = middles(page, "#sentence .token")
    assert first[0] > second[0]


def test_morphemes_are_cut_by_clicks_and_a_hyphen_parts_them_by_itself(cli, open_text):
    page = open_text(["thewell-knowndogs", *UNSPACED[:300]], "morphemes=true")
    go_to(page, 1)
    for site, kind in enumerate("..w....wm...w..m"):
        for _ in range(2):  # the morphemes of a new word are guessed anew
            page.wait_for_timeout(150)
            names = page.locator(f".site[data-site='{site}']").get_attribute("class").split()
            if ("word" in names) != (kind == "w"):
                click(page, site)
    for site, kind in enumerate("..w....wm...w..m"):
        names = page.locator(f".site[data-site='{site}']").get_attribute("class").split()
        if ("morpheme" in names) != (kind == "m"):
            click(page, site, modifiers=["Shift"])
    click(page, 6, modifiers=["Shift"])
    press(page, "-", "The hyphen parts the morphemes already")
    assert accept(page) == "1" != reference(page)
    assert kept(cli) == ["the well- k-nown dog-s"]
