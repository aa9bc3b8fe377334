"""The page never loses work, nor claims to have kept what it has not."""

import signal

import pytest
from playwright.sync_api import expect

import segmenter as sg
from tests.editor.actions import (
    accept,
    apply,
    click,
    correct,
    export,
    go_to,
    kept,
    look_up,
    press,
    preview,
    read,
    row_of,
    shown,
    view,
)
from tests.editor.conftest import in_both_browsers
from tests.helpers import STORIES, UNSPACED

pytestmark = pytest.mark.slow


def test_undo_takes_back_only_its_own_tabs_change(cli, run, serve, tab):
    _, address = serve()
    first, second = tab(address), tab(address)
    line = shown(first)[1]
    assert accept(first) == accept(second)
    press(first, "z", "taken back")
    assert kept(cli) == [line]
    press(second, "z", "taken back")
    assert kept(cli) == []


@in_both_browsers
def test_keys_count_once_and_work_anywhere(cli, run, serve, tab):
    page = tab(serve()[1])
    button = page.get_by_role("button", name="Accept")
    place = button.bounding_box()
    page.mouse.click(5, 400)
    page.keyboard.press("Enter")
    expect(page.locator("#saved")).to_have_text("1")
    page.keyboard.press("Enter")
    read(page)
    assert len(kept(cli)) == 1
    button.dblclick(delay=80)
    read(page)
    assert len(kept(cli)) == 2 and button.bounding_box() == place

    accept(page)
    lines = kept(cli)
    for _ in range(6):
        page.keyboard.down("z")
        page.wait_for_timeout(100)
    page.keyboard.up("z")
    expect(page.locator("#saved")).to_have_text("2")
    assert kept(cli) == lines[:2]
    press(page, "y", "saved again")
    assert kept(cli) == lines


def test_a_server_that_hangs_or_cannot_write_leaves_the_edit_on_the_screen(cli, run, serve, tab):
    process, address = serve()
    page = tab(address)
    click(page, 0)
    edited = shown(page)
    store = (cli.folder / ".segmenter").rename(cli.folder / "away")
    press(page, "Enter", "Not saved.")
    problem = page.get_by_role("alert").inner_text()
    assert "cannot write" in problem and "Errno" not in problem and shown(page) == edited
    store.rename(cli.folder / ".segmenter")

    process.send_signal(signal.SIGSTOP)
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    press(page, "Enter", "Saving…")
    expect(page.locator("#said")).to_have_text("Not saved.")
    assert shown(page) == edited
    process.send_signal(signal.SIGCONT)
    expect(page.get_by_role("alert")).to_be_hidden()
    accept(page)
    assert kept(cli) == [edited[1]]


def test_a_line_is_corrected_again_and_listed_once(cli, run, serve, tab):
    page = tab(serve()[1])
    for site in 0, 1:
        go_to(page, 6)
        click(page, site)
        last = shown(page)[1]
        accept(page)
    assert kept(cli) == [last]
    view(page, "Your work")
    expect(page.locator("#items li")).to_have_count(1)
    page.get_by_role("button", name="line 7").click()
    expect(page.locator("#where")).to_have_text("Line 7, as you corrected it")
    assert shown(page) == (6, last) and page.locator("#translation").inner_text() == "1984"
    page.keyboard.press("PageDown")
    expect(page.locator("#where")).to_have_text("Line 8")
    page.get_by_label("Next").select_option("text")
    accept(page)
    assert row_of(page) == 8


def test_exports_are_listed_numbered_and_show_their_work(cli, serve, tab, open_text):
    page = open_text(UNSPACED[:400])
    row = correct(page, STORIES)
    look_up(page, "river")
    preview(page, "ri ver")
    apply(page)

    source = (cli.folder / "text.txt").rename(cli.folder / "away.txt")
    view(page, "Export")
    page.get_by_role("button", name="Export as a new run").click()
    expect(page.get_by_role("alert")).to_contain_text("the export failed")
    assert not list(cli.folder.glob("run-corrected*")) and not page.get_by_role("link").count()
    source.rename(cli.folder / "text.txt")
    export(page)
    page.reload()
    view(page, "Export")
    expect(page.get_by_role("link", name="segmented.txt")).to_have_count(1)

    page = tab(serve("run-corrected-1")[1])
    assert page.locator("#saved").inner_text() == "1"
    view(page, "Your work")
    expect(page.locator("#items li > div")).to_have_text(["ri ver", STORIES[row]])
    page.get_by_role("button", name="take back").first.click()
    expect(page.get_by_role("button", name="bring back")).to_have_count(1)
    export(page, "/run-corrected-2")
    first, second = (sg.read_lines(cli.folder / f"run-corrected-{k}/segmented.txt") for k in (1, 2))
    assert "ri ver" in "".join(first) and "ri ver" not in "".join(second)
    assert second[row] == STORIES[row]


def test_an_edited_source_changes_only_its_own_line_of_the_export(cli, open_text):
    page = open_text(UNSPACED[:600])
    for _ in range(6):
        correct(page, STORIES)
    export(page)
    expect(page.locator("#edited")).to_be_hidden()
    (cli.folder / "text.txt").write_text("\n".join([*UNSPACED[:599], UNSPACED[599] + "s"]))
    export(page, "run-corrected-2")
    expect(page.locator("#edited")).to_contain_text("text.txt has changed")
    first, second = (sg.read_lines(cli.folder / f"run-corrected-{k}/segmented.txt") for k in (1, 2))
    assert first[:599] == second[:599] and second[599].replace(" ", "") == UNSPACED[599] + "s"
