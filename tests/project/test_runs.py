"""A user's work through runs, copies and revisions, over several weeks."""

import json
import re
import shutil
import zlib
from dataclasses import replace

import numpy as np
import pytest

import segmenter as sg
from segmenter.documents.interlinear import line_of
from segmenter.learning import knowledge_file
from segmenter.learning.items import Correction
from segmenter.learning.knowledge import Knowledge
from tests.helpers import STORIES, UNSPACED, read_table
from tests.project import texts
from tests.project.conftest import in_every_format
from tests.project.texts import glossed, glosses, record

pytestmark = pytest.mark.filterwarnings("ignore::segmenter.InputWarning")


def read(path):
    return sg.read_sentences(path, **texts.keys_for(path.suffix))


def opened(path):
    return sg.Project(path, **texts.keys_for(path.suffix))


def copy_in(run, path):
    return run.folder / f"glossed{path.suffix}"


def replace_in(path, old, new, count=-1):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, count), "utf-8")


def known(run):
    return {each.gloss for each in sg.load(run.folder / "model.npz").result.known}


def learnt(run):
    """How many words."""
    lessons = sg.load(run.folder / "model.npz").result.lessons
    return sum(bool(analysis) for each in lessons for analysis in each.analyses)


def accept_bird(path):
    project = opened(path)
    project.accept(glossed(project.sentences[3], 0, "bird"), [0])
    return project


@in_every_format
@pytest.mark.parametrize("is_saved", [True, False])
def test_a_later_edit_in_the_file_holds(cli, path, gloss, is_saved):
    gloss(path, "first")
    project = accept_bird(path)
    second = cli("revise=first", "hydra.run.dir=second")
    assert "bird" in known(second) and ".segmenter" in second.out
    project.save() if is_saved else shutil.copy(copy_in(second, path), path)
    records = texts.read(path)
    records[3].items[0].glosses = "heron"
    texts.write(path, records)
    third = cli("revise=second")
    assert glosses(read(copy_in(third, path))[3]).startswith("heron ") and "bird" not in known(
        third
    )
    assert line_of(opened(path).sentences[3], "gloss").startswith("heron")
    assert len(opened(path).conflicts) == (not is_saved)


def test_a_copy_that_was_handed_back_does_not_overwrite_later_edits(cli, path, gloss):
    copy = copy_in(gloss(path, "first"), path)
    cli("revise=first", f"supervision.sentences={copy}", "hydra.run.dir=second")
    replace_in(path, "cat-PL", "elk-PL")
    for again in [], [f"supervision.sentences={copy}"]:
        run = cli("revise=second", *again)
        assert glosses(read(copy_in(run, path))[1]) == "elk-PL sleep-PST"
        assert "cat" not in known(run)


def test_a_word_that_was_changed_in_the_copy_and_in_the_source_is_a_conflict(cli, path, gloss):
    copy = copy_in(gloss(path, "first"), path)
    replace_in(copy, "cat-PL", "fox-PL", 1)
    replace_in(copy, "dog-PL", "pup-PL", 1)
    cli("revise=first", f"supervision.sentences={copy}", "hydra.run.dir=second")
    replace_in(path, "cat-PL", "elk-PL")
    run = cli("revise=second")
    found = read(copy_in(run, path))
    assert [line_of(each, "gloss").split()[0] for each in found[:2]] == ["pup-PL", "elk-PL"]
    assert not {"fox", "elk"} & known(run)
    assert [(row["word"], row["why"]) for row in read_table(run.folder / "to_check.csv")] == [
        ("miru", "conflict")
    ]


def test_twins_in_two_files_are_separate(cli, path, gloss):
    texts.write(path.with_name("b.toolbox"), [record("kan loma", "kan loma", "dog river")])
    gloss("texts", "first")
    run = cli("revise=first", "supervision.sentences=first/glossed/a.toolbox")
    assert glosses(read(run.folder / "glossed/b.toolbox")[0]) == "dog river"
    assert glosses(read(run.folder / "glossed/a.toolbox")[2]) == "dog run-PRS"


def test_an_edit_to_the_first_of_two_twins_is_recorded(cli, path, gloss):
    texts.write(path, [*texts.story(), texts.story()[2]])
    copy = copy_in(gloss(path, "first"), path)
    replace_in(copy, "dog run-PRS", "pup run-PRS")
    cli("revise=first", f"supervision.sentences={copy}", "hydra.run.dir=second")
    replace_in(copy := cli.folder / "second/glossed.toolbox", "pup run-PRS", "cur run-PRS", 1)
    run = cli("revise=second", f"supervision.sentences={copy}")
    found = read(copy_in(run, path))
    assert (glosses(found[2]), glosses(found[5])) == ("cur run-PRS", "pup run-PRS")
    assert "nothing new" not in run.err


@in_every_format
@pytest.mark.parametrize("way", ["project", "copy"])
@pytest.mark.parametrize("change", ["rename", "folder"])
def test_corrections_follow_their_sentences(cli, path, gloss, way, change):
    copy = copy_in(gloss(path, "first"), path)
    if way == "project":
        accept_bird(path)
    else:
        records = texts.read(copy)
        records[3].items[0] = texts.Item("pesa", "pesa", "bird")
        texts.write(copy, records)
    handed = [f"supervision.sentences={copy}"] * (way == "copy")
    before = cli("revise=first", *handed, "hydra.run.dir=second")
    if change == "rename":
        path = path.rename(path.with_stem("renamed"))
    run = cli("revise=second", f"data.path={path if change == 'rename' else path.parent}")
    written = copy_in(run, path) if change == "rename" else run.folder / "glossed" / path.name
    assert glosses(read(written)[3]).startswith("bird ")
    assert learnt(run) == learnt(before) == 7


@in_every_format
def test_after_a_letter_is_fixed_only_that_word_needs_checking(cli, path, gloss):
    project = opened(path)
    project.accept(glossed(glossed(project.sentences[3], 0, "bird"), 1, "run-PRS", "lom-a"))
    records = texts.story()
    records[3].items[0].text = "pisa"
    texts.write(path, records)
    assert glosses(project.sentences[3]) == "bird? run-PRS"
    assert [(word.text, word.pending) for _, word in project.pending] == [("pisa", "respelled")]
    run = gloss(path, "run")
    assert glosses(read(copy_in(run, path))[3]) == "bird? run-PRS" and "bird" not in known(run)
    project.save()
    assert glosses(read(path)[3]) == "bird? run-PRS"
    project.approve()
    assert glosses(project.sentences[3]) == "bird run-PRS"


@in_every_format
def test_a_word_that_is_respelled_in_a_copy_gets_a_new_guess(cli, path, gloss):
    copy = copy_in(gloss(path, "first"), path)
    records = texts.read(copy)
    records[3].items[0].text = "banu"
    texts.write(path, records)
    run = gloss(path, "second")
    word = read(copy_in(run, path))[3].tokens[0]
    assert word.morphemes[0].form.startswith("ban") and word.has_guess and not word.pending
    assert learnt(run) == 6


@pytest.mark.parametrize("suffix", [".eaf"])
def test_a_text_that_no_longer_has_its_words_earns_a_warning(cli, path, gloss):
    copy = copy_in(gloss(path, "first"), path)
    replace_in(copy, ">pesa loma<", ">banu loma<")
    assert "the words differ from the text" in gloss(copy, "second").err


@pytest.mark.parametrize("way", ["project", "model"])
def test_a_renaming_is_done_once(cli, path, gloss, way):
    gloss(path, "first")
    model = sg.Glosser().fit(read(path))
    model.correct(renamed={"PST": "PFV"}) if way == "model" else opened(path).rename("PST", "PFV")
    records = texts.story()
    records[3] = record("pesa loma", "pes-a lom-a", "bird-PST run-PRS", "The bird runs.")
    texts.write(path, records)
    if way == "model":
        found = sg.Glosser().fit(read(path), knowledge=model.knowledge).result.sentences
    else:
        found = read(copy_in(cli("revise=first"), path))
    assert (glosses(found[0]), glosses(found[3])) == ("dog-PL run-PFV", "bird-PST run-PRS")


@in_every_format
def test_find_and_replace_checks_no_guess(cli, path, gloss):
    copy = copy_in(gloss(path, "first"), path)
    copy.write_text(re.sub(r"\bPL\b", "PLUR", copy.read_text("utf-8")), "utf-8")
    run = gloss(copy, "second")
    assert learnt(run) == 6 and glosses(read(copy_in(run, path))[4]).startswith("dog-PLUR? ")
    assert [row["word"] for row in read_table(run.folder / "to_check.csv")] == ["kanu", "miru"]
    assert "to_check.csv" in run.err


def capitalise(records):
    records[3].items[0].text = "Pesa"
    records[3].items[1].text += "."


def join(records):
    records[2].items += records.pop(3).items


def split(records):
    records.append(texts.Record([records[4].items.pop()], "Cats."))


@in_every_format
@pytest.mark.parametrize("edit", [capitalise, join, split])
def test_guesses_stay_unchecked_when_a_copys_text_is_edited(cli, path, gloss, edit):
    records = texts.read(copy_in(gloss(path, "first"), path))
    edit(records)
    words = [word for each in read(texts.write(path, records)) for word in each.all_tokens]
    assert [word.checked for word in words] == [True] * 6 + [False] * 5
    assert not any(word.pending for word in words)


def test_marks_that_stay_behind_in_a_split_record_still_count(cli, path, gloss):
    text = gloss(path, "first").text("glossed.toolbox")
    marks = re.findall(r"\\unchecked.*\n", text)[-1]
    records = texts.read(cli.folder / "first/glossed.toolbox")
    split(records)
    for item in (*records[4].items, *records[5].items):
        item.mark = ""
    path.write_text(texts.toolbox(records) + marks)
    assert not any(word.checked for each in read(path)[3:] for word in each.all_tokens)


@in_every_format
def test_removing_its_mark_checks_one_word(cli, path, gloss, suffix):
    records = texts.read(copy_in(gloss(path, "first"), path))
    records[4].items[2].mark = ""
    assert [w.checked for w in read(texts.write(path, records))[4].tokens] == [False, False, True]


@pytest.mark.parametrize("suffix", [".csv"])
def test_a_tables_added_columns_stay_guesses_when_they_are_named(cli, path, gloss):
    copy = copy_in(gloss(path, "first"), path)
    tiers = "data.tiers.morphemes=text_morphemes", "data.tiers.glosses=text_glosses"
    assert learnt(gloss(copy, "second", *tiers)) == 6


@pytest.mark.parametrize("name", ["", "glossed.txt"])
def test_a_runs_own_folder_teaches_no_guess(cli, path, gloss, name):
    assert learnt(gloss(gloss(path, "first").folder / name, "second")) <= 6


def with_categories(path):
    text = re.sub(r"(\\ge .*\n)", r"\1\\ps n-sfx v-sfx\n", texts.toolbox(texts.story()), count=2)
    path.write_text(text)


@pytest.mark.parametrize("is_edited", [False, True])
def test_the_unmarked_output_teaches_no_guess_and_blanks_nothing(cli, path, gloss, is_edited):
    with_categories(path)
    output = gloss(path, "first").folder / "glossed.txt"
    if is_edited:
        replace_in(output, "dog-PL", "pup-PL", 1)
    run = cli("revise=first", f"supervision.sentences={output}")
    assert learnt(run) == 6 and ("not learnt from" in run.err) != is_edited
    first = read(copy_in(run, path))[0]
    assert line_of(first, "category") == "n-sfx v-sfx" and ("pup" in glosses(first)) == is_edited


def test_a_segmenters_own_output_is_not_learnt_from(cli):
    (cli.folder / "text.txt").write_text("\n".join(UNSPACED[:100]))
    first = cli("experiment=universal", "data=file", "data.path=text.txt", "report=false")
    shutil.copy(first.folder / "segmented.txt", "mine.txt")
    run = cli(f"revise={first.folder}", "supervision.sentences=mine.txt")
    assert "not learnt from" in run.err and "corrections" not in run.metrics


@pytest.mark.parametrize(("marker", "old", "new"), [("ps", "n", "x"), ("mb", "-", "=")])
def test_an_edit_to_any_field_of_a_guess_is_kept(cli, path, gloss, marker, old, new):
    with_categories(path)
    head, _, tail = gloss(path, "first").text("glossed.toolbox").rpartition(f"\\{marker} ")
    path.write_text(f"{head}\\{marker} {tail.replace(old, new, 1)}")
    edited = read(path)[4].tokens[0]
    run = gloss(path, "second")
    assert read(copy_in(run, path))[4].tokens[0] == edited and edited.pending == "edited"
    assert learnt(run) == 6


def test_an_edit_under_a_note_of_release_1_2_is_kept(cli, path, gloss):
    with_categories(path)
    checksum = zlib.crc32(b"miru 1 mir cat u PL") % 16**5
    old = (
        f"\\ref 9\n\\tx miru\n\\mb mir-u\n\\ge cat-PL\n\\ps x-sfx\n\\unchecked {checksum:05x}/77\n"
    )
    path.write_text(f"{path.read_text()}\n{old}")
    (word,) = read(copy_in(gloss(path, "run"), path))[5].tokens
    assert word.morphemes[0].category == "x" and not word.checked


@in_every_format
def test_a_guess_for_a_word_with_a_hyphen_reads_back(cli, path, gloss):
    texts.write(path, [*texts.story(), record("kulo-kulo lomi", translation="Frogs ran.")])
    run = gloss(path, "first")
    word = read(copy_in(run, path))[5].tokens[0]
    guess = sg.read_sentences(run.folder / "glossed.txt")[5].tokens[0]
    assert not (word.unpaired or word.pending or word.checked)
    assert [(m.form, m.gloss.lstrip("*")) for m in word.morphemes] == [
        (m.form, m.gloss) for m in guess.morphemes
    ]


@pytest.mark.parametrize("suffix", [".csv"])
def test_only_what_was_guessed_is_listed_as_unchecked(cli, path, gloss):
    (cli.folder / "lexicon.csv").write_text("form,gloss,pos\nkan,dog,n\nlom,run,v\n")
    rows = read_table(copy_in(gloss(path, "run", "supervision.lexicon=lexicon.csv"), path))
    assert [bool(row["text_unchecked"]) for row in rows] == [False] * 3 + [True] * 2


def test_the_first_command_uses_the_work_since_and_changes_no_store(cli, path, gloss):
    gloss(path, "first")
    store = accept_bird(path).store
    replace_in(path, "cat-PL", "elk-PL")
    before = store.read_bytes()
    assert {"bird", "elk"} <= known(gloss(path, "first")) and store.read_bytes() == before
    assert "bird" not in known(gloss(path, "alone", "supervision.project=false"))


def test_the_projects_work_has_numbers_to_take_back_in_a_run(cli, path, gloss):
    gloss(path, "first")
    project = accept_bird(path)
    assert re.search(r"1  sentence +pesa \?  bird", cli("--knowledge", "first").out)
    assert "bird" not in known(cli("revise=first", "supervision.take_back=1", "hydra.run.dir=less"))
    assert "bird" not in known(cli("revise=less"))
    assert "bird" in known(cli("revise=less", "supervision.redo=1", "hydra.run.dir=more"))
    project.undo()
    assert "bird" not in known(cli("revise=more", "hydra.run.dir=undone"))
    project.redo()
    assert "bird" in known(cli("revise=undone"))


def test_a_run_is_extended_and_repeated_with_the_work_that_it_had(cli):
    (cli.folder / "text.txt").write_text("\n".join(UNSPACED[:50]))
    project = sg.Project("text.txt")

    def correct(row):
        words = tuple(map(sg.Word, STORIES[row].split()))
        project.accept(replace(project.sentences[row], tokens=words))

    correct(0)
    keys = "data=file", "data.path=text.txt", "report=false", "tracking.uri=null"
    first = cli(*keys, "iterations=2", "hydra.run.dir=first").text("segmented.txt")
    correct(1)
    assert cli("repeat=first", "tracking.uri=null").text("segmented.txt") == first
    cli("resume=first", "iterations=4")
    assert json.loads((cli.folder / "first/metrics.json").read_text())["corrections"] == 1
    assert cli(*keys, "iterations=2").metrics["corrections"] == 2


@pytest.mark.parametrize("mishap", ["renamed", "deleted", "changed"])
def test_a_runs_record_is_found_or_named(cli, path, gloss, mishap):
    (cli.folder / "more.toolbox").write_text(texts.toolbox([record("tavo", "tavo", "owl")]))
    folder = gloss(path, "first", "supervision.sentences=more.toolbox").folder
    accept_bird(path)
    if mishap == "renamed":
        folder = folder.rename(cli.folder / "other")
    elif mishap == "deleted":
        (folder / "knowledge.json").unlink()
    else:
        replace_in(folder / "knowledge.json", "owl", "awl")
    run = cli(f"revise={folder.name}")
    assert {"owl", "bird"} <= known(run) and ("knowledge.json" in run.err) == (mishap != "renamed")


def test_a_phrase_holds_where_it_applied_whatever_is_learnt_later():
    model = sg.Segmenter.universal().fit(UNSPACED[:400])
    rows = [row for row, *_ in model.correct(phrases=["inthe"]).lines]
    others = [row for row in range(400) if row not in rows and " in the " in STORIES[row]]
    model.correct([STORIES[row].replace(" in ", " i n") for row in others or range(5)])
    model.correct([line.replace("the ", "th e") for line in STORIES[400:440]])
    assert len(rows) > 5 and all("inthe" in model.result.lines[row].split() for row in rows)


def test_an_unpaired_gloss_of_a_word_without_morphemes_is_saved(tmp_path):
    sentence = sg.Sentence.of_words([sg.Word("kanu", unpaired="dog-PL")])
    knowledge_file.save(Knowledge((Correction(sentence),)), tmp_path / "record.json")
    assert knowledge_file.load(tmp_path / "record.json").items[0].sentence == sentence


def test_a_saved_glosser_holds_only_checked_analyses(cli, path, gloss):
    partly = texts.Record([texts.Item("kanu", "kan-u", "dog-PL"), texts.Item("wefy")], "Private.")
    texts.write(path, [*texts.story(), record("buzo", translation="Secret."), partly])
    with np.load(gloss(path, "run").folder / "model.npz") as arrays:
        saved = b"".join(zlib.decompress(arrays[name]) for name in ("sentences", "knowledge"))
    assert b"The dogs ran." in saved
    assert not re.search(rb"buzo|wefy|pesa|Secret|Private|bird", saved)
