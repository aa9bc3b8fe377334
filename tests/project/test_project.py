"""`Project` and its command, as a user meets them."""

import os
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from itertools import permutations

import pytest

import segmenter as sg
from segmenter.documents.interlinear import line_of
from segmenter.project import store
from tests.documents.test_files import CHAT, GRID
from tests.project import texts
from tests.project.conftest import in_every_format
from tests.project.texts import glossed, glosses, record


def opened(path, **keys):
    return sg.Project(path, **texts.keys_for(path.suffix), **keys)


def give(project, row, index, gloss):
    return project.accept(glossed(project.sentences[row], index, gloss), [index])


def edit(path, row, index, gloss):
    records = texts.read(path)
    item = records[row].items[index]
    item.forms, item.glosses = item.text, gloss
    texts.write(path, records)


def cut(sentence, spaced):
    return replace(sentence, tokens=tuple(map(sg.Word, spaced.split())))


@in_every_format
def test_saving_writes_the_work_and_keeps_a_backup(path):
    project, before = opened(path), path.read_bytes()
    assert project.accept(project.sentences) is None and project.save() == []
    give(project, 3, 0, "bird")
    assert path.read_bytes() == before and list(project.unsaved) == [path.name]
    (saved,) = project.save()
    assert saved.backup.read_bytes() == before and not project.unsaved
    assert glosses(sg.read_sentences(path, **texts.keys_for(path.suffix))[3]) == "bird ?"
    project.undo()
    project.save()
    assert list(map(vars, texts.read(path))) == list(map(vars, texts.story()))


@in_every_format
def test_a_conflict_is_kept_shown_and_settled(path):
    project = opened(path, author="ana")
    give(project, 3, 0, "bird")
    give(project, 3, 1, "run")
    edit(path, 3, 0, "heron")
    (conflict,) = project.conflicts
    assert "pesa: pesa bird (ana" in str(conflict) and "or pesa heron" in str(conflict)
    project.save()
    assert glosses(project.sentences[3]) == "heron? run"
    assert texts.read(path)[3].items[0].glosses == "heron"
    project.accept(project.sentences[3])
    assert glosses(project.sentences[3]) == "heron run" and not project.conflicts
    project.undo()
    assert len(project.conflicts) == 1


def test_an_older_sentence_does_not_overwrite_what_was_edited_meanwhile(path):
    project = opened(path)
    older = project.sentences[0]
    edit(path, 0, 0, "hound")
    project.accept(glossed(older, 1, "flee"))
    assert glosses(project.sentences[0]) == "hound flee" and not project.conflicts
    project.accept(glossed(older, 0, "cur"), [0])
    assert [c.text for c in project.conflicts] == ["kanu"]


def test_work_whose_sentence_has_gone_is_listed_and_comes_back(path):
    project = opened(path)
    name = project.sentences[3].id
    give(project, 3, 0, "bird")
    texts.write(path, texts.story()[:3])
    (gone,) = project.conflicts
    assert (gone.kind, gone.sentence.text) == ("gone", "pesa loma") and "bird" in str(gone)
    other = texts.write(path.with_name("b.toolbox"), texts.story()[3:])
    found = sg.Project(other.parent).sentences[3]
    assert (found.id, found.file, glosses(found)) == (name, "b.toolbox", "bird ?")
    other.unlink()
    project.dismiss(project.conflicts[0])
    assert not project.conflicts


def test_undo_asks_if_something_later_touched_the_same_words(path):
    project = opened(path)
    renaming = project.rename("PST", "PFV")
    give(project, 0, 1, "flee")
    with pytest.raises(sg.InputError, match=r"a\.toolbox t\.1 has been changed since"):
        project.undo(renaming.number)
    project.undo()
    project.undo()
    assert [glosses(each) for each in project.sentences[:2]] == [
        "dog-PL run-PST",
        "cat-PL sleep-PST",
    ]
    project.redo()
    assert glosses(project.sentences[0]) == "dog-PL run-PFV"
    with pytest.raises(sg.InputError, match="in force already"):
        project.redo(renaming.number)


def test_a_renaming_reaches_labels_inside_glosses_and_lines_that_do_not_pair_up(path):
    odd = "\n\\ref x\n\\tx a b\n\\mb a-c b d\n\\ge go.PST x-PST\n"
    odd += "\n\\ref y\n\\tx e\n\\mb e\n\\ge be.PST\n"
    path.write_text(path.read_text() + odd)
    project = opened(path)
    project.rename("PST", "PFV")
    assert [line_of(each, "gloss") for each in project.sentences[5:]] == ["go.PFV x-PFV", "be.PFV"]
    project.save()
    assert "PST" not in path.read_text()


def test_copies_merge_in_any_order(cli, path):
    opened(path.parent)
    folders = [shutil.copytree(path.parent, cli.folder / name) for name in ("ana", "bo", "cy")]
    ana, bo, cy = (sg.Project(folder, author=folder.name) for folder in folders)
    give(ana, 3, 0, "bird")
    give(bo, 3, 0, "heron")
    give(bo, 3, 1, "run")
    cy.rename("dog", "hound")
    edit(folders[2] / path.name, 1, 0, "kitten")
    (folders[2] / path.name).rename(folders[2] / "renamed.toolbox")
    results = set()
    for number, order in enumerate(permutations(folders)):
        project = sg.Project(shutil.copytree(order[0], cli.folder / f"merged{number}"))
        for folder in order[1:]:
            project.merge(folder)
        authors = [[version.author for version in c.versions] for c in project.conflicts]
        assert authors == [["ana", "bo"]]
        results.add(tuple(map(glosses, project.sentences)))
    assert results == {("hound-PL run-PST", "kitten sleep-PST", "hound run-PRS", "? run", "? ? ?")}


def test_a_colleagues_work_finds_a_file_that_was_renamed_and_split_all_over(cli, path):
    project = sg.Project(path.parent)
    give(sg.Project(shutil.copytree(path.parent, cli.folder / "bo")), 3, 1, "run")
    words = [item for each in texts.read(path) for item in each.items]
    texts.write(path, [texts.Record([item], f"word {k}") for k, item in enumerate(words)])
    project.refresh()
    path.rename(path.with_stem("words"))
    assert not project.merge(cli.folder / "bo").missing_files
    assert glosses(project.sentences[7]) == "run"


@in_every_format
def test_work_follows_sentences_that_are_joined_and_respelled_at_once(path):
    project = opened(path)
    give(project, 3, 1, "run")
    give(project, 4, 1, "sleep")
    records = texts.read(path)
    records[3].items += records.pop(4).items
    records[3].items[0].text = "pesaa"
    texts.write(path, records)
    assert glosses(project.sentences[3]) == "? run ? sleep ?"
    assert not project.conflicts


@in_every_format
def test_work_follows_a_sentence_that_is_split_and_respelled_at_once(path):
    project = opened(path)
    give(project, 4, 0, "dogs")
    give(project, 4, 2, "cats")
    records = texts.read(path)
    records.append(texts.Record([records[4].items.pop()], "Cats."))
    records[4].items[1].text = "sepaa"
    texts.write(path, records)
    assert [glosses(each) for each in project.sentences[4:]] == ["dogs ?", "cats"]


def test_a_respelling_is_seen_in_a_sentence_that_repeats_itself(path):
    texts.write(path, [record("kan loma kan loma", "kan lom-a kan lom-a", "a b-C d e-F")])
    project = opened(path)
    records = texts.read(path)
    records[0].items[1].text = "lomaa"
    texts.write(path, records)
    assert glosses(project.sentences[0]) == "a b-C? d e-F"


@in_every_format
def test_a_checked_word_stays_so_when_joined_with_guessed_twins(path, gloss):
    texts.write(path, [record("kanu", "kan-u", "dog-PL"), record("sepa kanu kanu")])
    records = texts.read(gloss(path, "run").folder / f"glossed{path.suffix}")
    records[0].items += records.pop().items
    words = sg.read_sentences(texts.write(path, records), **texts.keys_for(path.suffix))[0].tokens
    assert [word.checked for word in words] == [True, False, False, False]
    assert not any(word.pending for word in words)


def test_a_compound_alone_on_its_line_stays_one_word(path):
    records = [*texts.story(), record("kanloma")]
    project = opened(texts.write(path, records))
    project.accept(glossed(project.sentences[-1], 0, "dog-run", "kan-loma"))
    assert not project.save()[0].left
    path.write_text(path.read_text() + "\n\\ref t.7\n\\tx kanmir\n\\mb kan mir\n\\ge dog cat\n")
    assert [glosses(each) for each in sg.read_sentences(path)[-2:]] == ["dog-run", "dog-cat"]


def test_an_accept_sees_an_edit_that_kept_the_files_size_and_time(path):
    os.utime(path, (0, 0))
    project = opened(path)
    give(project, 3, 0, "bird")
    sentence = project.sentences[0]
    path.write_text(path.read_text().replace("dog-PL", "fox-PL"))
    os.utime(path, (0, 0))
    project.accept(glossed(sentence, 1, "go"), [1])
    assert glosses(project.sentence(sentence.id)) == "fox-PL go"


def test_a_copy_that_was_made_before_there_was_a_store(cli, path):
    other = shutil.copytree(path.parent, cli.folder / "other")
    edit(other / path.name, 3, 0, "bird")
    edit(other / path.name, 0, 0, "hound")
    project = sg.Project(path.parent)
    project.merge(other)
    assert glosses(project.sentences[3]) == "bird ?" and not (other / ".segmenter").exists()
    assert [each.text for each in project.conflicts] == ["kanu"]


def test_a_folder_takes_in_the_store_of_its_subfolder(cli, path):
    give(opened(path), 3, 0, "bird")
    outer = sg.Project(cli.folder)
    assert glosses(outer.sentences[3]) == "bird ?"
    give(opened(path), 3, 1, "run")
    assert glosses(outer.sentences[3]) == "bird run"


@in_every_format
def test_words_are_cut_out_of_unspaced_text_and_follow_an_edit(path):
    texts.write(path, [*texts.story(), record("kanulomisepa", translation="Dogs ran, slept.")])
    project = opened(path)
    project.accept(glossed(cut(project.sentences[5], "kanu lomi sepa"), 2, "sleep"))
    texts.write(path, [*texts.story(), record("kanulommisepa", translation="Dogs ran, slept.")])
    for _ in range(2):
        words = project.sentences[5].tokens
        assert [(w.text, w.checked) for w in words] == [("kanu", 1), ("lommi", 0), ("sepa", 1)]
        project.save()
        shutil.rmtree(project.store.parent)
        project = opened(path)


@pytest.mark.parametrize(("name", "text"), [("a.cha", CHAT), ("a.TextGrid", GRID)])
def test_chat_and_praat_files_hold_the_work_in_added_tiers(cli, name, text):
    (cli.folder / name).write_text(text, "utf-8")
    project = sg.Project(name)
    for gloss in "first", "second":
        give(project, 0, 0, gloss)
        project.save()
        assert glosses(sg.read_sentences(name)[0]).split()[0] == gloss


def test_plain_text_stays_as_it_is(cli):
    (cli.folder / "a.txt").write_text("thedog\n")
    project = sg.Project("a.txt")
    project.accept(cut(project.sentences[0], "the dog"))
    with pytest.warns(sg.InputWarning, match="cannot hold the work"):
        project.save()
    assert (cli.folder / "a.txt").read_text() == "thedog\n" and project.sentences[0].tokens[
        0
    ].checked


def test_bad_calls(path):
    project = opened(path)
    for call, cause in (
        (lambda: project.accept(sg.Sentence("kanu")), "no sentence with the id"),
        (lambda: project.accept("kanu"), "takes a Sentence"),
        (lambda: project.accept(cut(project.sentences[0], "other words")), "do not spell it"),
        (lambda: project.accept(glossed(project.sentences[0], 0, "a\n\\tx b")), "line break"),
        (lambda: project.rename("PL", "a-b"), "not one gloss"),
        (project.undo, "nothing to undo"),
        (lambda: project.merge("nowhere"), "no such file"),
        (lambda: sg.Project(path, feild="tx"), "feild is not a key"),
        (lambda: sg.Project(path.with_name("none.eaf")), "cannot read"),
    ):
        with pytest.raises(sg.InputError, match=cause):
            call()
    assert not project.history


@pytest.mark.parametrize("suffix", [".csv"])
def test_the_command_shows_saves_merges_and_undoes(cli, path):
    assert "a.csv  5          3        0" in cli("--project", "texts", "data.field=text").out
    other = shutil.copytree(path.parent, cli.folder / "other")
    give(sg.Project(other, author="bo"), 3, 0, "bird")
    give(sg.Project(other, author="bo"), 3, 1, "run")
    edit(path, 3, 0, "heron")
    assert "pesa bird (bo" in cli("--project", "texts", "merge", "other").out
    assert "Changed in two ways" in cli("--project", "texts").out
    assert "a.csv: 1 saved" in cli("--project", "texts", "save").out
    assert "heron run" in path.read_text()
    assert "accepted a.csv 4" in cli("--project", "texts", "history").out
    assert "undid" in cli("--project", "texts", "undo", "2").out
    assert not sg.Project("texts").conflicts
    assert "needs the folder" in cli.refuses("--project", "texts", "merge")


def damage_a_letter(path):
    path.write_bytes(path.read_bytes().replace(b"bird", b"bard", 1))


def make_newer(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version = 99")


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (damage_a_letter, "is damaged"),
        (lambda path: os.truncate(path, path.stat().st_size // 2), "is damaged"),
        (lambda path: os.truncate(path, 0), "is damaged"),
        (lambda path: path.write_text("not a database" * 99), "is damaged"),
        (make_newer, "upgrade segmenter"),
    ],
)
def test_a_damaged_or_newer_store_is_named_and_left_alone(cli, path, damage, cause):
    project = opened(path)
    give(project, 3, 0, "xbirdx")
    damage(project.store)
    before = project.store.read_bytes()
    assert cause in cli.refuses("--project", "texts", "save")
    assert cause in cli.refuses("model=glosser", "data=file", "data.path=texts")
    assert project.store.read_bytes() == before


def test_a_second_writer_is_told_to_wait(cli, path, monkeypatch):
    monkeypatch.setattr(store, "_WAIT_SECONDS", 0.05)
    project = opened(path)
    with closing(sqlite3.connect(project.store, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(sg.InputError, match="another program is changing"):
            give(project, 3, 0, "bird")
    give(opened(path), 3, 1, "run")
    give(project, 3, 0, "bird")
    assert glosses(opened(path).sentences[3]) == "bird run"


def test_a_full_disk_changes_nothing(path, monkeypatch):
    project, connect = opened(path), sqlite3.connect

    def cramped(*arguments, **keywords):
        connection = connect(*arguments, **keywords)
        connection.execute("PRAGMA max_page_count = 1")
        return connection

    def full(_):
        raise OSError(28, "No space left on device")

    give(project, 3, 0, "bird")
    before = path.read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", cramped)
        with pytest.raises(sg.InputError, match="the disk is full"):
            give(project, 3, 1, "x" * 20_000)
        patch.setattr(os, "fsync", full)
        with pytest.raises(sg.InputError, match="No space left on device; it is as it was"):
            project.save()
    assert glosses(project.sentences[3]) == "bird ?" and path.read_bytes() == before


def test_a_read_only_folder_or_file_is_named(cli, path, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(13, "Permission denied")

    with monkeypatch.context() as patch:  # the tests may be run by root, whom nothing stops
        patch.setattr(type(path), "mkdir", refuse)
        assert "Permission denied" in cli.refuses("--project", "texts")
    give(opened(path), 3, 0, "bird")
    monkeypatch.setattr(os, "access", lambda *_: False)
    assert "a.toolbox: it is read-only" in cli.refuses("--project", "texts", "save")
