"""The page never loses work, nor says anything that the store does not hold."""

import re
import signal

import pytest
from playwright.sync_api import expect

import segmenter as sg
from tests.editor.actions import (
    accept,
    agree,
    expect_line,
    gloss,
    go_to,
    line,
    press,
    read,
    reference,
    rename,
    stored,
    type_in,
    view,
)
from tests.editor.conftest import in_both_browsers
from tests.project import texts

pytestmark = pytest.mark.slow


def change(page, word):
    """Its line in the history."""
    view(page, "History")
    return page.locator("#changes li", has_text=word).filter(has=page.locator("button:not(.plain)"))


def test_a_redo_over_another_tabs_version_asks(page, tab):
    other = tab(page.url)
    gloss(page, "t.4", 0, "pesa", "bird")
    press(page, "z", "Taken back")
    gloss(other, "t.4", 0, "pesa", "heron")
    press(page, "y", "Nothing has been changed")
    assert stored()[3] == "heron run-PRS"
    agree(page, "has been changed since")
    expect(page.locator("#said")).to_contain_text("Brought back")
    assert stored()[3] == "bird run-PRS"

    gloss(other, "t.4", 0, "pesa", "crane")
    change(page, "heron").get_by_text("Take back").click()
    agree(page, "has been changed since")
    change(page, "heron").get_by_text("Bring back").click()
    expect(page.locator("#said")).to_contain_text("Brought back")
    assert stored()[3].startswith("heron")


@in_both_browsers
def test_the_heading_tells_what_the_store_holds(page, tab):
    go_to(page, "t.4")
    type_in(page, 0, "pes-a", "bird")
    press(page, "Enter", "Nothing has been changed")
    page.reload()
    expect(page.locator("#typing")).to_contain_text("not accepted yet")
    assert (reference(page), line(page, "glosses")) == ("t.4", "bird run-PRS")
    expect(page.locator("#heading")).to_have_text("not checked")

    other = tab(page.url)
    gloss(other, "t.4", 0, "pesa", "heron")
    expect(page.locator("#heading")).to_have_text("checked")
    expect_line(page, "glosses", ["heron", "run-PRS"])
    press(other, "z", "Taken back")
    page.reload()
    expect(page.locator("#heading")).to_have_text("not checked")


def test_typing_over_an_edit_in_the_file_asks_first(story, page):
    go_to(page, "t.1")
    type_in(page, 0, "kan-u", "hound-PL")
    expect(page.locator("#typing")).to_be_visible()
    story.write_text(story.read_text().replace("dog-PL", "fox-PL"))
    expect(page.locator("#notices")).to_contain_text("has changed this sentence since you began")
    press(page, "Enter", "Nothing has been changed")
    agree(page, "fox-PL")
    expect(page.locator("#said")).to_contain_text("is stored")
    assert stored()[0] == "hound-PL run-PST"


def test_a_twin_that_is_accepted_unchanged_is_stored(cli, serve, tab):
    twin = texts.record("pesa loma")
    texts.write(cli.folder / "texts/a.toolbox", [*texts.story()[:3], twin, twin])
    page = tab(serve()[1])
    gloss(page, "t.4", 0, "pesa", "bird")
    expect_line(page, "glosses", ["bird", "run-PRS"])
    accept(page)
    gloss(page, "t.4", 0, "pesa", "heron")
    assert stored()[3:] == ["heron run-PRS", "bird run-PRS"]


def test_undoing_a_wrong_version_leaves_the_right_one(page):
    gloss(page, "t.4", 0, "pesa", "bird")
    gloss(page, "t.4", 0, "pesa", "wrong")
    press(page, "z", "Taken back")
    expect_line(page, "glosses", ["bird", "run-PRS"])
    change(page, "bird").get_by_text("Take back").click()
    change(page, "bird").get_by_text("Bring back").click()
    expect(page.locator("#said")).to_contain_text("Brought back")
    assert stored()[3] == "bird run-PRS"


def test_a_stalled_a_failing_and_a_killed_server(cli, story, serve, tab):
    process, address = serve()
    page = tab(address)
    go_to(page, "t.4")
    type_in(page, 0, "pesa", "bird")
    process.send_signal(signal.SIGSTOP)
    press(page, "Enter", "It is not known yet")
    page.wait_for_timeout(6000)
    process.send_signal(signal.SIGCONT)
    expect(page.locator("#said")).to_contain_text("t.4 is stored")
    assert stored()[3] == "bird run-PRS" and len(sg.Project("texts").history) == 1

    type_in(page, 1, "sep-a", "doze-PRS")
    expect(page.locator("#typing")).to_be_visible()
    away = (cli.folder / "texts/.segmenter").rename(cli.folder / "away")
    press(page, "Enter", "Nothing has been changed")
    assert "Errno" not in page.get_by_role("alert").inner_text()
    away.rename(cli.folder / "texts/.segmenter")
    type_in(page, 1, "sep-a", "nap-PRS")
    page.wait_for_timeout(1000)

    process.kill()
    process.wait()
    press(page, "Enter", "It is not known yet")
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    again = tab(serve()[1])
    assert (reference(again), line(again, "glosses")) == ("t.5", "dog-PL nap-PRS cat-PL")
    assert stored()[4] == "? ? ?"


def test_an_answer_that_is_lost_is_asked_for_again(page):
    def lose(route):
        route.fetch()
        route.abort()

    page.route("**/accept", lose, times=1)
    gloss(page, "t.4", 0, "pesa", "bird")
    press(page, "z", "Taken back")
    assert stored()[3] == "? ?"


def test_a_gloss_that_was_renamed_can_be_typed_again(page):
    rename(page, "PST", "PFV")
    go_to(page, "t.1")
    type_in(page, 1, "lom-i", "run-PST")
    # Once the glosser has learnt the renaming, PST is a new label that is like PRS.
    press(page, "Enter", re.compile("is stored|Nothing has been changed"))
    if page.get_by_role("alert").count():
        agree(page, "PST is a new label (you have PRS). Accept it anyway?")
    expect(page.locator("#said")).to_contain_text("t.1 is stored")
    assert stored()[:2] == ["dog-PL run-PST", "cat-PL sleep-PFV"]


def test_a_renaming_meets_typing_and_later_work(page):
    go_to(page, "t.4")
    type_in(page, 0, "pes-a", "bird-PST")
    rename(page, "PST", "PFV")
    view(page, "Sentence")
    page.locator("#sentence").focus()
    press(page, "Enter", "Nothing has been changed")
    expect(page.get_by_role("alert")).to_contain_text("PST has been renamed PFV since you began")
    type_in(page, 0, "pes-a", "bird-PFV")
    accept(page, True)
    change(page, "renamed").get_by_text("Take back").click()
    agree(page, "Words glossed PFV since then keep that name: 1")
    expect(page.locator("#said")).to_contain_text("Taken back")
    assert [each.count("PFV") for each in stored()] == [0, 0, 0, 1, 0]


def test_a_sentence_with_open_words_is_partly_done(page):
    go_to(page, "t.5")
    type_in(page, 1, "", "")
    type_in(page, 2, "", "")
    accept(page, True)
    expect(page.locator("#said")).to_contain_text("partly checked: 1 of 3 words")
    expect(page.locator("#files")).to_contain_text("3 of 5")
    assert (stored()[4], reference(page)) == ("dog-PL ? ?", "t.4")
    accept(page)
    assert reference(page) == "t.5"


@in_both_browsers
def test_typing_outlives_paging_and_quick_keys_count_once(page):
    go_to(page, "t.4")
    page.keyboard.press("m")
    page.keyboard.type("pesa")
    page.keyboard.press("Tab")
    page.keyboard.type("bird")
    page.keyboard.press("PageDown")
    expect(page.locator("#where")).to_contain_text("t.5")
    page.keyboard.press("PageUp")
    expect_line(page, "glosses", ["bird", "run-PRS"])

    held = []
    page.route("**/accept", lambda route: held.append(route), times=1)
    read(page)
    page.keyboard.press("Enter")
    page.wait_for_timeout(60)
    page.keyboard.type("gheron")
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    expect(page.locator("#said")).to_contain_text("t.4 is stored")
    expect(page.locator("#typing")).to_be_visible()
    assert (line(page, "glosses"), stored()[3]) == ("heron run-PRS", "bird run-PRS")

    go_to(page, "t.1")
    read(page)
    page.get_by_role("button", name="Skip").dblclick(delay=80)
    read(page)
    view(page, "To check")
    expect(page.locator("[data-list=skipped] li")).to_have_count(1)
    expect(page.locator("[data-list=typing] li")).to_contain_text("heron")
