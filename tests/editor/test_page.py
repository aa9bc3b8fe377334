"""The page, in a browser."""

import json
import re
import shutil

import pytest
from playwright.sync_api import expect

import segmenter as sg
from tests.editor.actions import ARABIC, accept, click, correct, export, kept, read, shown
from tests.editor.conftest import MARKUP, in_both_browsers
from tests.helpers import STORIES, read_table

pytestmark = pytest.mark.slow


@in_both_browsers
def test_keys_undo_reload_a_second_tab_and_a_kill(cli, run, serve, tab):
    process, address = serve()
    page, other = tab(address), tab(address)
    page.bring_to_front()
    row, original = shown(page)
    assert page.locator("#signs .doubt").count() and f"meaning {row + 1}" in page.content()
    click(page, 0)
    once = shown(page)[1]
    for key in "ArrowRight", "-":
        page.keyboard.press(key)
    edited = shown(page)[1]
    assert (once[1] == " ") != (original[1] == " ") and edited != once
    page.reload()
    expect(page.locator("#sentence")).to_be_focused()
    assert shown(page) == (row, edited)
    accept(page)
    assert kept(cli) == [edited] and shown(page)[0] != row

    other.bring_to_front()
    other.keyboard.press("Enter")
    expect(other.get_by_role("alert")).to_contain_text("Another tab")
    assert kept(cli) == [edited]

    page.bring_to_front()
    page.keyboard.press("Control+z")
    expect(page.locator("#said")).to_contain_text("taken back")
    assert (kept(cli), shown(page)) == ([], (row, edited))
    for expected in once, original:
        page.keyboard.press("z")
        expect(page.locator("#sentence")).to_have_text(expected.replace("-", "·"))
    accept(page)

    process.kill()
    process.wait()
    read(page)
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    expect(page.locator("#said")).to_have_text("Not saved.")
    page.wait_for_timeout(2000)
    assert not re.search("(?<!Not) saved", page.locator("body").inner_text())
    again = tab(serve()[1])
    assert again.locator("#saved").inner_text() == "1" and shown(again)[0] != row
    second = shown(again)[1]
    accept(again)
    assert kept(cli) == [original, second]


def test_learning_splitting_everywhere_markup_and_export(cli, run, serve, tab):
    before = {path.name: path.read_bytes() for path in run.folder.glob("[!.]*")}
    page, rows = tab(serve()[1]), []
    while len(rows) < 6:
        if shown(page)[0] == 400:
            page.keyboard.press("s")
            expect(page.locator("#said")).to_contain_text("skipped")
        rows.append(correct(page, STORIES))
    click(page, 1)
    editing = shown(page)
    expect(page.locator("#trend li").last).to_have_attribute("title", "After 6 sentences")
    assert shown(page) == editing and "%" in page.locator("#estimate").inner_text()
    assert re.match(r"\d+ line", page.locator("#changed").inner_text())

    page.get_by_role("button", name="Lexicon").click()
    page.get_by_label("Search").fill("<")
    page.locator("#entries button", has_text="<").first.click()
    page.get_by_role("button", name="line 401").click()
    expect(page.locator("#translation")).to_have_text(f"“{MARKUP}”")
    assert re.sub("[ -]", "", shown(page)[1]) == MARKUP
    assert not page.locator("main img, main b").count() and page.title() != "hit"

    page.get_by_role("button", name="Lexicon").click()
    page.get_by_label("Search").fill("river")
    page.get_by_role("button", name="river", exact=True).click()
    expect(page.locator("#word")).to_have_text("river")
    page.get_by_label("Write it as").fill("ri ver")
    page.keyboard.press("Enter")
    expect(page.locator("#effect")).to_contain_text("lines would change")
    promised = int(page.locator("#effect").inner_text().split()[0])
    page.get_by_role("button", name="Apply everywhere").click()
    expect(page.locator("#changed")).to_have_text(f"{promised} lines")
    expect(page.locator("#gains")).to_contain_text("river−")

    export(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="segmented.csv").click()
    lines = [row["text_words"] for row in read_table(download.value.path())]
    assert all(lines[row] == STORIES[row] for row in rows)
    assert sum("ri ver" in line for line in lines) == promised
    assert "ri ver" in sg.load(cli.folder / "run-corrected-1/model.npz").segment(["totheriver"])[0]
    assert {path.name: path.read_bytes() for path in run.folder.glob("[!.]*")} == before


@in_both_browsers
def test_arrows_follow_right_to_left_text(cli, open_text):
    gold = [line.translate(ARABIC) for line in STORIES[:400]]
    page = open_text(gold, "data.spaces=gold")
    click(page, 2)
    start = page.locator(".cursor").bounding_box()["x"]
    page.keyboard.press("ArrowLeft")
    assert page.locator(".cursor").bounding_box()["x"] < start
    row = correct(page, gold)
    assert kept(cli) == [gold[row]]


def test_fifty_japhug_sentences(corpora, cli, serve, tab):
    if not (path := corpora / "world/test/japhug.txt").exists():
        pytest.skip("SEGMENTER_DATA has no world/ folder")
    shutil.copyfile(path, "text.txt")
    data = "experiment=universal", "data=file", "data.path=text.txt", "data.spaces=gold"
    cli(*data, "report=false", "hydra.run.dir=run")
    page, gold = tab(serve()[1]), sg.read_lines(path)
    rows = [correct(page, gold) for _ in range(50)]
    assert kept(cli) == [gold[row] for row in rows]
    export(page)
    score = json.loads((cli.folder / "run-corrected-1/metrics.json").read_text())["token_fscore"]
    (cli.folder / "typed.txt").write_text("\n".join(kept(cli)), "utf-8")
    keys = "supervision.sentences=typed.txt", "supervision.project=false"
    typed = cli(*data, "report=false", *keys)
    print("token F", score)
    assert score == typed.metrics["token_fscore"] >= 0.78
