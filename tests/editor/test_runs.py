"""The page on a run's project, with that run's settings, and its exports."""

import json
import shutil
import wave
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

import segmenter as sg
from segmenter.api.glossing import hidden
from segmenter.documents.interlinear import joined, record
from tests.documents.eaf import eaf
from tests.documents.making import saved
from tests.editor.actions import (
    accept,
    apply,
    click,
    correct,
    export,
    go_to,
    kept,
    line,
    look_up,
    press,
    preview,
    read,
    row_of,
    type_in,
    view,
)
from tests.editor.conftest import MARKUP, QUIETLY
from tests.helpers import SAMPLES, STORIES, UNSPACED, read_table

pytestmark = pytest.mark.slow


def write(path, glossed, rest=()):
    path.write_text("".join(map(record, [*glossed, *map(hidden, rest)])), "utf-8")


def download(page, name):
    view(page, "Save and share")
    with page.expect_download() as loading:
        page.get_by_role("link", name=name).first.click()
    return loading.value.path()


def test_learning_splitting_everywhere_and_export(cli, run, serve, tab):
    before = {path.name: path.read_bytes() for path in run.folder.glob("[!.]*")}
    page, rows = tab(serve("run")[1]), []
    go_to(page, 401)
    expect(page.locator(".translation")).to_have_text(f"“{MARKUP}”")
    read(page)
    press(page, "s", "skipped")
    assert page.locator(".site.doubt").count()
    while len(rows) < 6:
        rows.append(correct(page, STORIES))
    click(page, 1)
    editing = line(page)
    expect(page.locator("#estimate")).to_contain_text("by your 6 sentences")
    assert line(page) == editing

    look_up(page, "river", "word")
    promised = int(preview(page, "ri ver").split()[0])
    apply(page)
    expect(page.locator("#gains")).to_contain_text("river−")
    export(page)
    table = read_table(shutil.copy(download(page, "segmented.csv"), "marked.csv"))
    lines = [row["text_words"] for row in table]
    assert all(lines[row] == STORIES[row] for row in rows)
    assert sum("ri ver" in each for each in lines) == promised
    # A word that is accepted before its morphemes have been shown has only its edges checked.
    found = sg.read_sentences("marked.csv", field="text")
    cut_by_us = [each.row for each in found if not any(word.guessed for word in each.tokens)]
    assert cut_by_us == sorted(rows)
    assert {k for k, row in enumerate(table) if "?" not in row["text_unchecked"]} <= set(rows)
    assert "ri ver" in sg.load(cli.folder / "run-corrected-1/model.npz").segment(["totheriver"])[0]
    assert {path.name: path.read_bytes() for path in run.folder.glob("[!.]*")} == before


def test_plain_text_is_taken_away_with_its_guesses_marked(cli, open_text):
    page = open_text(UNSPACED[:300])
    row = correct(page, STORIES)
    shutil.copy(download(page, "All sentences as a table"), "marked.csv")
    expect(page.locator("#unsaved")).to_contain_text("cannot hold all the work on 1 sentence")
    found = sg.read_sentences("marked.csv")
    assert [k for k, each in enumerate(found) if not any(w.guessed for w in each.tokens)] == [row]
    assert " ".join(word.text for word in found[row].tokens) == STORIES[row]


def test_every_export_has_the_one_history(cli, serve, tab, open_text):
    page = open_text(UNSPACED[:400])
    rows = [correct(page, STORIES)]
    source = (cli.folder / "text.txt").rename(cli.folder / "away.txt")
    view(page, "Save and share")
    page.get_by_role("button", name="Export copies").click()
    expect(page.get_by_role("alert")).to_contain_text("the export failed")
    assert not list(cli.folder.glob("run-corrected*"))
    source.rename(cli.folder / "text.txt")
    export(page)

    later = tab(serve("run-corrected-1")[1])
    expect(later.locator("#done")).to_have_text("1")
    rows.append(correct(later, STORIES))
    export(page, "run-corrected-2")
    assert len(list(sg.load("run-corrected-2/model.npz").knowledge)) == 2

    press(later, "z", "Taken back")
    shutil.rmtree("run-corrected-2")
    export(page, "run-corrected-2")
    told = [str(item) for _, item in sg.load("run-corrected-2/model.npz").knowledge]
    assert told == [STORIES[rows[0]]]


def test_an_edited_source_changes_only_its_own_line_and_a_split_only_its_preview(cli, open_text):
    def exported(number):
        export(page, f"run-corrected-{number}")
        return sg.read_lines(f"run-corrected-{number}/segmented.txt")

    page = open_text(UNSPACED[:600])
    for _ in range(6):
        correct(page, STORIES)
    first = exported(1)
    (cli.folder / "text.txt").write_text("\n".join([*UNSPACED[:599], UNSPACED[599] + "s"]))
    second = exported(2)
    assert first[:599] == second[:599] and second[599].replace(" ", "") == UNSPACED[599] + "s"
    look_up(page, "river", "word")
    promised = int(preview(page, "ri ver").split()[0])
    apply(page)
    assert sum(old != new for old, new in zip(second, exported(3), strict=True)) == promised
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#said")).to_contain_text("Taken back")
    assert exported(4) == second


def test_a_join_everywhere_holds_after_other_corrections(cli, open_text):
    page = open_text(UNSPACED[:400])
    look_up(page, "said", "word")
    promised = int(preview(page, "shesaid").split()[0])
    apply(page)
    for row in [k for k, each in enumerate(UNSPACED) if "said" not in each][:5]:
        go_to(page, row + 1)
        correct(page, STORIES)
    export(page)
    lines = sg.read_lines("run-corrected-1/segmented.txt")
    assert sum("shesaid" in each.split() for each in lines) == promised > 5


def test_recordings_play_the_right_stretch_from_allowed_folders(cli, serve, tab):
    for name in "texts/a.wav", "media/b.wav":
        with wave.open(str(saved(cli.folder, name, "")), "wb") as sound:
            sound.setparams((1, 2, 8000, 0, "NONE", ""))
            sound.writeframes(bytes(2 * 8000 * 20))
    (cli.folder / "texts/link.wav").symlink_to(cli.folder / "media/b.wav")
    text = eaf([("Ana", "kanu lomi", "", [])]).replace('"8000"', '"900"')
    text = text.replace("MIME_TYPE", 'TIME_ORIGIN="12000" MIME_TYPE')
    for k, link in enumerate(("./a.wav", "./gone.wav", "./0.eaf", "./link.wav", "../media/b.wav")):
        saved(cli.folder, f"texts/{k}.eaf", text.replace("./talk.wav", link))
    page = tab(address := serve()[1])

    def plays():
        page.keyboard.press("p")
        expect(page.locator("audio")).to_have_js_property("paused", False)
        expect(page.locator("audio")).to_have_js_property("paused", True)
        return 12.5 < page.locator("audio").evaluate("audio => audio.currentTime") < 14.5

    assert plays()
    for number, note in enumerate(("gone.wav is missing", "missing", "outside", "outside"), 1):
        page.keyboard.press("PageDown")
        expect(page.locator("#where")).to_contain_text(f"{number}.eaf")
        expect(page.locator("#recording")).to_contain_text(note)
        name = sg.Project("texts").sentences[number].id
        assert page.request.get(f"{address}recording", params={"id": name}).status == 410
    page.get_by_role("button", name="Allow its folder").click()
    expect(page.locator("#play")).to_be_visible()
    assert plays()


def test_an_export_shows_its_warnings_and_bytes_that_do_not_decode_stay(cli, serve, tab):
    sample = sg.read_sentences(SAMPLES / "glossed-train.txt")
    write(path := cli.folder / "text.txt", sample[:20], sample[20:25])
    odd = b"\\t malu nuk\n\\m malu nuk\n\\g fish sleep\n\\l fi\xa0sh\n\n"
    odd += b"\\t a b\n\\m a-c b\n\\g x-y-z w\n"
    path.write_bytes(path.read_bytes() + odd)
    cli("model=glosser", "data=file", "data.path=text.txt", *QUIETLY)
    export(page := tab(serve("run")[1]))
    expect(page.locator("#notes")).to_contain_text("do not pair up")
    expect(page.locator("#notes")).not_to_contain_text("supervision")
    assert b"fi\xa0sh" in (cli.folder / "run-corrected-1/glossed.toolbox").read_bytes()


def test_fifty_japhug_sentences(corpora, cli, serve, tab):
    shutil.copyfile(path := corpora / "world/test/japhug.txt", "text.txt")
    data = "experiment=universal", "data=file", "data.path=text.txt", "data.spaces=gold"
    cli(*data, "report=false", "hydra.run.dir=run")
    page, gold = tab(serve("run")[1]), sg.read_lines(path)
    rows = [correct(page, gold) for _ in range(50)]
    assert kept(cli) == [gold[row] for row in rows]
    export(page)
    score = json.loads((cli.folder / "run-corrected-1/metrics.json").read_text())["token_fscore"]
    (cli.folder / "typed.txt").write_text("\n".join(kept(cli)), "utf-8")
    keys = "supervision.sentences=typed.txt", "supervision.project=false"
    typed = cli(*data, "report=false", *keys)
    assert score == typed.metrics["token_fscore"] >= 0.78


def test_thirty_lezgi_sentences_give_the_model_that_a_file_gives(corpora, cli, serve, tab):
    paired = [
        replace(each, id="")
        for each in sg.read_sentences(corpora / "glossed/lezgi-train.txt")
        if not each.unpaired and all(w.morphemes and not w.unpaired for w in each.tokens)
    ]
    write(cli.folder / "text.txt", paired[:20], paired[20:120])
    write(cli.folder / "typed.txt", paired[:50], paired[50:120])
    cli("model=glosser", "data=file", "data.path=text.txt", *QUIETLY)
    page = tab(serve("run")[1])
    page.get_by_label("Next").select_option("text")
    go_to(page, 21)
    for row in range(20, 50):
        assert row_of(page) == row
        for at, word in enumerate(paired[row].tokens):
            type_in(page, at, joined(word, "form"), joined(word, "gloss"))
        with page.expect_response("**/accept") as storing:
            page.keyboard.press("Enter")
        if not storing.value.ok:
            expect(page.get_by_role("alert")).to_contain_text("new label")
            accept(page, True)
        expect(page.locator("#said")).to_contain_text(f" {row + 1} is stored")
    export(page)
    typed = cli("model=glosser", "data=file", "data.path=typed.txt", "report=false")
    exported = cli.folder / "run-corrected-1"
    for name in "glossed.txt", "alternatives.csv", "lexicon.csv":
        assert (exported / name).read_text("utf-8") == typed.text(name)
    with np.load(exported / "model.npz") as own, np.load(typed.folder / "model.npz") as other:
        weights = [name for name in own if name.endswith((".weights", ".indices"))]
        assert weights and all(np.array_equal(own[name], other[name]) for name in weights)
