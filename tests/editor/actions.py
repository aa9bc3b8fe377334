"""What a user does on the page, and sees there."""

import re
from itertools import accumulate

from playwright.sync_api import expect

import segmenter as sg
from segmenter.project.records import Snapshots
from tests.project.texts import glosses

ARABIC = str.maketrans({chr(97 + k): "ابتثجحخدذرزسشصضطظعغفقكلمنه"[k] for k in range(26)})


def reference(page):
    return page.locator("#where bdi").first.inner_text().split()[-1]


def row_of(page):
    """In a file whose sentences have only their numbers."""
    return int(reference(page)) - 1


def line(page, name="text"):
    """Of the sentence at hand: its words' `text`, `forms`, `glosses` or `categories`."""
    return " ".join(page.locator(f"#sentence .token > .{name}").all_text_contents())


def expect_line(page, name, values):
    expect(page.locator(f"#sentence .token > .{name}")).to_have_text(values)


def click(page, site, **how):
    """With the mouse, in the middle of that site."""
    page.locator(f".site[data-site='{site}']").click(**how)


def press(page, key, said):
    page.keyboard.press(key)
    expect(page.locator("#said")).to_contain_text(said)


def read(page):
    """Nobody accepts a sentence within half a second of seeing it."""
    page.wait_for_timeout(550)


def accept(page, is_edited=False):
    """Returns the sentence's reference."""
    name = reference(page)
    is_edited or read(page)
    press(page, "Enter", re.compile(rf" {re.escape(name)} (is|was) stored"))
    return name


def view(page, name):
    page.get_by_role("navigation").get_by_role("button", name=name).click()


def go_to(page, name):
    """By its reference, in the text that is open."""
    view(page, "Texts")
    page.get_by_label("Find reference").fill(str(name))
    page.keyboard.press("Enter")
    page.locator(".found .reference").click()
    expect(page.locator("#where bdi").first).to_have_text(re.compile(rf" {re.escape(str(name))}$"))
    expect(page.locator("#sentence")).to_be_focused()


def type_in(page, at, forms, glosses, categories=None):
    page.locator("#sentence .token").nth(at).click()
    page.get_by_label("Morphemes").fill(forms)
    page.get_by_label("Glosses").fill(glosses)
    if categories is not None:
        page.get_by_label("Parts of speech").fill(categories)
    page.keyboard.press("Escape")


def gloss(page, name, at, forms, glosses):
    """Type one word of that sentence, and accept it all."""
    go_to(page, name)
    type_in(page, at, forms, glosses)
    accept(page, True)


def cut(page, words):
    """Click wherever the page differs from those words. Returns how often."""
    units = [each.replace("\u200d", "") for each in page.locator(".unit").all_text_contents()]
    script = "sites => sites.map(site => site.classList.contains('word'))"
    sites = zip(
        accumulate(map(len, units)), page.locator(".site").evaluate_all(script), strict=False
    )
    wanted = set(accumulate(map(len, words)))
    wrong = [site for site, (end, is_cut) in enumerate(sites) if (end in wanted) != is_cut]
    for site in wrong:
        click(page, site)
    return len(wrong)


def correct(page, gold):
    """Cut the sentence as its line of the gold is, and accept."""
    row = row_of(page)
    accept(page, cut(page, gold[row].split()))
    return row


def agree(page, question):
    expect(page.get_by_role("alert")).to_contain_text(question)
    page.get_by_role("button", name="Yes").click()


def look_up(page, name, kind, typed=None):
    view(page, "Lexicon")
    page.get_by_label("Search").fill(typed or name)
    page.locator(f"#entries [data-kind={kind}]").get_by_role(
        "button", name=name, exact=True
    ).first.click()
    expect(page.locator("#effect")).to_contain_text(", in ")


def preview(page, text):
    page.locator("#phrase").fill(text)
    page.keyboard.press("Enter")
    expect(page.locator("#effect")).to_contain_text("would change")
    return page.locator("#effect").inner_text()


def apply(page):
    page.get_by_role("button", name="Apply everywhere").click()
    expect(page.locator("#said")).to_contain_text("Stored: ")


def rename(page, old, new):
    look_up(page, old, "gloss")
    preview(page, new)
    apply(page)


def export(page, name="run-corrected-1"):
    view(page, "Save and share")
    page.get_by_role("button", name="Export copies").click()
    expect(page.locator("#said")).to_have_text(re.compile(rf"{name}\.$"))


def save(page):
    view(page, "Save and share")
    page.get_by_role("button", name="Save to my files").click()
    expect(page.locator("#said")).to_contain_text("Saved into")


def stored(path="texts"):
    """Each sentence's glosses in the store, with ? after one that is not checked."""
    return list(map(glosses, sg.Project(path).sentences))


def kept(cli, name="run"):
    """The sentences that are wholly cut in the run's project, the oldest first."""
    project = sg.Project(cli.folder / name)
    snapshots = Snapshots({each.id: each for each in project.sources()}, "segment")
    with project.reading() as ledger:
        items = [item for _, item in snapshots.of(ledger).items]
    return [str(item) for item in items if item.kind == "sentence" and item.is_whole]
