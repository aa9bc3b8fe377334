"""What a user does on the page."""

import re
from itertools import accumulate

from playwright.sync_api import expect

import segmenter as sg
from segmenter.project.records import Snapshots

ARABIC = str.maketrans({chr(97 + k): "ابتثجحخدذرزسشصضطظعغفقكلمنه"[k] for k in range(26)})
_UNIT_BOXES = """line => [...line.childNodes].filter(node => node instanceof Text).map(unit => {
    const range = new Range();
    range.selectNode(unit);
    return [...range.getClientRects()].find(box => box.width).toJSON();
})"""


def row_of(page):
    return int(re.search(r"\d+", page.locator("#where").inner_text())[0]) - 1


def shown(page):
    """The line's index, and its text with the boundaries as a file has them."""
    text = page.locator("#sentence").text_content()
    return row_of(page), text.replace("·", "-").replace("\u200d\u200c\u200d", "")


def boxes(page):
    return page.locator("#sentence").evaluate(_UNIT_BOXES)


def click(page, site):
    """On the end of the unit before that site."""
    box, is_rtl = boxes(page)[site], page.locator("#sentence").get_attribute("dir") == "rtl"
    page.mouse.click(box["left"] + 1 if is_rtl else box["right"] - 1, box["y"] + box["height"] / 2)


def press(page, key, said):
    page.keyboard.press(key)
    expect(page.locator("#said")).to_contain_text(said)


def read(page):
    """Nobody accepts a sentence within half a second of seeing it."""
    page.wait_for_timeout(600)


def accept(page, is_edited=False):
    row = row_of(page)
    is_edited or read(page)
    press(page, "Enter", f"Line {row + 1} is saved.")
    expect(page.locator("#where")).not_to_have_text(re.compile(rf"^Line {row + 1}\b"))
    return row


def go_to(page, row):
    page.get_by_label("Go to line").fill(str(row + 1))
    page.keyboard.press("Enter")
    expect(page.locator("#where")).to_have_text(re.compile(rf"^Line {row + 1}\b"))
    expect(page.locator("#sentence")).to_be_focused()


def correct(page, gold):
    """Click wherever the page differs from the gold, and accept."""
    script = "line => [...line.childNodes].map(node => node.textContent)"
    pieces = page.locator("#sentence").evaluate(script)
    wanted = set(accumulate(map(len, gold[row_of(page)].split())))
    gaps = enumerate(zip(accumulate(map(len, pieces[::2])), pieces[1::2], strict=False))
    wrong = [site for site, (end, gap) in gaps if (end in wanted) != (gap == " ")]
    for site in wrong:
        click(page, site)
    return accept(page, bool(wrong))


def view(page, name):
    page.get_by_role("navigation").get_by_role("button", name=name).click()


def look_up(page, word, typed=None):
    view(page, "Lexicon")
    page.get_by_label("Search").fill(typed or word)
    page.locator("#entries").get_by_title(word, exact=True).click()
    expect(page.locator("#effect")).to_contain_text("In ")


def preview(page, text):
    page.locator("#phrase").fill(text)
    page.keyboard.press("Enter")
    expect(page.locator("#effect")).to_contain_text("would change")
    return page.locator("#effect").inner_text()


def apply(page):
    page.get_by_role("button", name="Apply everywhere").click()
    expect(page.locator("#said")).to_contain_text("” is saved")


def export(page, name="run-corrected-1"):
    view(page, "Export")
    page.get_by_role("button", name="Export as a new run").click()
    expect(page.locator("#made")).to_have_text(re.compile(f"{name}$"))


def kept(cli, name="run"):
    """The sentences that are corrected in the run's project, the oldest first."""
    project = sg.Project(cli.folder / name)
    snapshots = Snapshots({each.id: each for each in project.sources()}, "segment")
    with project.reading() as ledger:
        items = [item for _, item in snapshots.of(ledger).items]
    return [str(item) for item in items if item.kind == "sentence" and item.is_whole]
