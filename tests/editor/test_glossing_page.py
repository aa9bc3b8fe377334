"""The glossing view, in a browser."""

import csv
import re
import wave
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

import segmenter as sg
from segmenter.api.glossing import hidden
from segmenter.documents.interlinear import joined, line_of, record
from tests.editor.actions import (
    ARABIC,
    accept,
    apply,
    export,
    go_to,
    look_up,
    press,
    preview,
    read,
    row_of,
    view,
)
from tests.editor.conftest import QUIETLY, in_both_browsers
from tests.helpers import SAMPLES, read_table

pytestmark = pytest.mark.slow

GLOSSED = sg.read_sentences(SAMPLES / "glossed-train.txt")
MARKUP = "<img/src/onerror><b>&amp;"


def write(path, glossed, rest=()):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(map(record, [*glossed, *map(hidden, rest)])), "utf-8")


def bare(*texts):
    return [sg.Sentence(text, translation="It is so.") for text in texts]


def lines(page):
    """Each word's text, morphemes and glosses."""
    script = "words => words.map(word => [...word.children].map(line => line.textContent))"
    return page.locator(".token").evaluate_all(script)


def type_in(page, at, forms, glosses):
    page.locator(".token").nth(at).click()
    page.get_by_label("Morphemes").fill(forms)
    page.get_by_label("Glosses").fill(glosses)
    page.keyboard.press("Escape")


@pytest.fixture
def project(cli):
    """Two files. Rows 0 to 39 are glossed, and 40 to 42 have a new word."""
    new = bare("zorb malu", "malu zorb nuk", f"{MARKUP} nuk")
    write(cli.folder / "texts/a.txt", GLOSSED[:40], new)
    write(cli.folder / "texts/b.txt", [], GLOSSED[40:60])
    return cli("model=glosser", "data=file", "data.path=texts", *QUIETLY)


@in_both_browsers
def test_keys_alternatives_typing_and_learning_at_once(project, serve, tab):
    page = tab(serve()[1])
    expect(page.locator("#files li")).to_have_text(["a.txt40 of 43", "b.txt0 of 20"])
    page.get_by_label("Next").select_option("text")
    go_to(page, 40)
    expect(page.locator("#translation")).to_have_text("It is so.")
    expect(page.locator(".token.doubt bdi:first-child")).to_have_text(["zorb"])
    expect(page.locator("#standing")).to_contain_text("new stem")
    page.keyboard.press("2")
    assert lines(page)[0][1:] == page.locator("#alternatives .chosen bdi").all_text_contents()
    expect(page.locator("#alternatives li").nth(1)).to_have_class("chosen")

    page.keyboard.press("m")
    page.keyboard.type("zorb-e")
    expect(page.get_by_role("option", name="et PL").first).to_be_visible()
    page.get_by_role("option", name="et PL").first.click()
    assert lines(page)[0][1] == "zorb-et" and lines(page)[0][2].endswith("-PL")
    page.keyboard.press("Enter")
    page.keyboard.press("g")
    page.keyboard.type("zebu-ER")
    expect(page.get_by_role("listbox").get_by_role("option")).to_have_text(["umERG"])
    for key in "ArrowDown", "Enter", "Enter":
        page.keyboard.press(key)
    assert lines(page)[0] == ["zorb", "zorb-um", "zebu-ERG"]
    page.keyboard.press("z")
    assert lines(page)[0][1] == "zorb-et"

    type_in(page, 0, "zorb-et", "zebu")
    page.keyboard.press("ArrowRight")
    press(page, "Enter", "Not saved.")
    expect(page.get_by_role("alert")).to_contain_text("do not pair up")
    expect(page.locator("#token")).to_have_text("zorb")
    type_in(page, 0, "zorb", "zebu.EGR")
    expect(page.locator("#remark")).to_have_text("EGR is a new label (you have ERG)")
    press(page, "Enter", "Not saved.")
    expect(page.get_by_role("alert")).to_contain_text("Accept again")
    accept(page)
    assert row_of(page) == 41
    expect(page.locator(".token").nth(1)).to_have_text("zorbzorbzebu.EGR")
    expect(page.locator("#files li").first).to_have_text("a.txt41 of 43")
    press(page, "z", "taken back")
    go_to(page, 41)
    expect(page.locator(".token").nth(1)).not_to_contain_text("zebu")


def test_markup_two_tabs_a_kill_and_the_export(cli, project, serve, tab):
    process, address = serve()
    page, other = tab(address), tab(address)
    for each, gloss in (page, "x" + MARKUP), (other, "thing"):
        go_to(each, 42)
        type_in(each, 0, MARKUP, gloss)
    accept(page, True)
    press(other, "Enter", "Not saved.")
    expect(other.get_by_role("alert")).to_contain_text(
        f"Another tab or your file has changed this line to “{MARKUP}"
    )

    process.kill()
    process.wait()
    read(page)
    press(page, "Enter", "Not saved.")
    page = tab(serve()[1])
    go_to(page, 42)
    assert lines(page)[0] == [MARKUP, MARKUP, "x" + MARKUP]
    look_up(page, f"{MARKUP} x{MARKUP}", "<")
    view(page, "Your work")
    expect(page.locator("#items")).to_contain_text("x" + MARKUP)
    assert not page.locator("main img, main div b").count()

    export(page)
    expect(page.get_by_role("link", name="glossed/b.txt")).to_be_visible()
    found = sg.read_sentences(cli.folder / "run-corrected-1/glossed")
    guessed = [any(m.guessed for w in each.tokens for m in w.morphemes) for each in found]
    assert guessed == [False] * 40 + [True, True, False] + [True] * 20
    assert line_of(found[42], "gloss") == f"x{MARKUP} sleep"


def test_a_gloss_is_renamed_merged_and_taken_back(cli, project, serve, tab):
    page = tab(serve()[1])
    go_to(page, 41)
    look_up(page, "nuk sleep", "sleep")
    count = sum("sleep" in line_of(each, "gloss") for each in GLOSSED[:40])
    expect(page.locator("#lines li")).to_have_count(count)
    assert "merged" in preview(page, "fish")
    assert preview(page, "doze") == f"{count} lines would change."
    expect(page.locator("#lines mark").nth(1)).to_contain_text("doze")
    apply(page)
    view(page, "Correct")
    expect(page.locator(".token").last).to_have_text("nuknukdoze")
    export(page)
    text = (cli.folder / "run-corrected-1/glossed/a.txt").read_text()
    glosses = "".join(re.findall(r"\\g .*", text))
    assert glosses.count("doze") >= count and "sleep" not in glosses
    press(page, "z", "taken back")
    look_up(page, "nuk sleep", "sleep")


@in_both_browsers
def test_words_run_from_right_to_left(cli, serve, tab):
    with open(cli.folder / "text.csv", "w", encoding="utf-8", newline="") as file:
        rows = [
            [s.text.translate(ARABIC), line_of(s, "form").translate(ARABIC), line_of(s, "gloss")]
            for s in (*GLOSSED[:40], *map(hidden, GLOSSED[40:50]))
        ]
        csv.writer(file).writerows([["text", "morphemes", "glosses"], *rows])
    cli("model=glosser", "data=file", "data.path=text.csv", "data.field=text", *QUIETLY)
    page = tab(serve()[1])
    page.locator(".token").first.click()
    start = page.locator(".cursor").bounding_box()["x"]
    page.keyboard.press("ArrowLeft")
    assert page.locator(".cursor").bounding_box()["x"] < start
    row = accept(page)
    export(page)
    rows = read_table(cli.folder / "run-corrected-1/glossed.csv")
    assert [k for k in range(50) if rows[k]["text_unchecked"]] == sorted({*range(40, 50)} - {row})


def elan(sentences, recording):
    def tier(name, values, kind="part", parent=' PARENT_REF="tx"'):
        notes = (
            f'<ANNOTATION><REF_ANNOTATION ANNOTATION_ID="{name}{k}" ANNOTATION_REF="tx{k}">'
            f"<ANNOTATION_VALUE>{value}</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION>"
            if parent
            else f'<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="tx{k}" TIME_SLOT_REF1="t{k}" '
            f'TIME_SLOT_REF2="t{k + 1}"><ANNOTATION_VALUE>{value}</ANNOTATION_VALUE>'
            "</ALIGNABLE_ANNOTATION></ANNOTATION>"
            for k, value in enumerate(values)
            if value
        )
        return (
            f'<TIER TIER_ID="{name}" LINGUISTIC_TYPE_REF="{kind}"{parent}>{"".join(notes)}</TIER>'
        )

    times = range(len(sentences) + 1)
    slots = "".join(f'<TIME_SLOT TIME_SLOT_ID="t{k}" TIME_VALUE="{700 * k}"/>' for k in times)
    return (
        '<ANNOTATION_DOCUMENT FORMAT="3.0" VERSION="3.0"><HEADER TIME_UNITS="milliseconds">'
        f'<MEDIA_DESCRIPTOR MEDIA_URL="gone" RELATIVE_MEDIA_URL="{recording}"/></HEADER>'
        f"<TIME_ORDER>{slots}</TIME_ORDER>"
        + tier("tx", [each.text for each in sentences], "text", "")
        + tier("mb", [line_of(each, "form") for each in sentences])
        + tier("ge", [line_of(each, "gloss") for each in sentences])
        + '<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="text" TIME_ALIGNABLE="true"/>'
        '<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="part" CONSTRAINTS="Symbolic_Association"/>'
        "</ANNOTATION_DOCUMENT>"
    )


def test_a_key_plays_only_the_projects_own_recordings(cli, serve, tab):
    (texts := cli.folder / "texts").mkdir()
    for path in texts / "a.wav", cli.folder / "outside.wav":
        with wave.open(str(path), "wb") as sound:
            sound.setparams((1, 2, 8000, 0, "NONE", ""))
            sound.writeframes(bytes(2 * 8000 * 10))
    (texts / "link.wav").symlink_to(cli.folder / "outside.wav")
    for k, name in enumerate(("./a.wav", "../outside.wav", "./link.wav", "./0.eaf")):
        (texts / f"{k}.eaf").write_text(elan([*GLOSSED[:9], hidden(GLOSSED[9])], name))
    cli("model=glosser", "data=file", "data.path=texts", *QUIETLY)
    page = tab(address := serve()[1])
    go_to(page, 3)
    page.keyboard.press("p")
    audio = page.locator("audio")
    expect(audio).to_have_js_property("paused", False)
    expect(audio).to_have_js_property("paused", True)
    assert 2.5 < audio.evaluate("audio => audio.currentTime") < 4.5
    for row in 13, 23, 33:
        go_to(page, row)
        expect(page.locator("#play")).to_be_hidden()
        name = page.request.post(f"{address}sentence", data={"row": row}).json()["sentence"]["id"]
        assert page.request.get(f"{address}recording", params={"id": name}).status == 410

    go_to(page, 0)
    type_in(page, 0, lines(page)[0][0], "thing")
    accept(page, True)
    export(page)
    found = sg.read_sentences(cli.folder / "run-corrected-1/glossed/0.eaf")
    assert line_of(found[0], "gloss").split()[0] == "thing"
    assert found[9].tokens[0].morphemes[0].guessed and not found[0].tokens[0].morphemes[0].guessed


def test_an_export_shows_its_warnings_and_bytes_that_do_not_decode_stay(cli, serve, tab):
    write(path := cli.folder / "text.txt", GLOSSED[:20], GLOSSED[20:25])
    odd = b"\\t malu nuk\n\\m malu nuk\n\\g fish sleep\n\\l fi\xa0sh\n\n"
    odd += b"\\t a b\n\\m a-c b\n\\g x-y-z w\n"
    path.write_bytes(path.read_bytes() + odd)
    cli("model=glosser", "data=file", "data.path=text.txt", *QUIETLY)
    export(page := tab(serve()[1]))
    expect(page.locator("#warnings")).to_contain_text("do not pair up")
    expect(page.locator("#warnings")).not_to_contain_text("supervision")
    assert b"fi\xa0sh" in (cli.folder / "run-corrected-1/glossed.toolbox").read_bytes()


def test_thirty_lezgi_sentences_give_the_model_that_a_file_gives(corpora, cli, serve, tab):
    if not (path := corpora / "glossed/lezgi-train.txt").exists():
        pytest.skip("SEGMENTER_DATA has no glossed/ folder")
    paired = [
        replace(each, id="")
        for each in sg.read_sentences(path)
        if not each.unpaired and all(w.morphemes and not w.unpaired for w in each.tokens)
    ]
    write(cli.folder / "text.txt", paired[:20], paired[20:120])
    write(cli.folder / "typed.txt", paired[:50], paired[50:120])
    cli("model=glosser", "data=file", "data.path=text.txt", *QUIETLY)
    page = tab(serve()[1])
    page.get_by_label("Next").select_option("text")
    go_to(page, 20)
    for row in range(20, 50):
        for at, word in enumerate(paired[row].tokens):
            if lines(page)[at][1:] != (wanted := [joined(word, "form"), joined(word, "gloss")]):
                type_in(page, at, *wanted)
        while row_of(page) == row:  # twice, if it has a new label
            read(page)
            with page.expect_response("**/accept") as saving:
                page.keyboard.press("Enter")
            if saving.value.ok:
                expect(page.locator("#where")).to_have_text(f"Line {row + 2}")
            else:
                assert "new label" in saving.value.json()["error"]
    export(page)
    typed = cli("model=glosser", "data=file", "data.path=typed.txt", "report=false")
    exported = cli.folder / "run-corrected-1"
    for name in "glossed.txt", "alternatives.csv", "lexicon.csv":
        assert (exported / name).read_text("utf-8") == typed.text(name)
    with np.load(exported / "model.npz") as own, np.load(typed.folder / "model.npz") as other:
        weights = [name for name in own if name.endswith((".weights", ".indices"))]
        assert weights and all(np.array_equal(own[name], other[name]) for name in weights)
