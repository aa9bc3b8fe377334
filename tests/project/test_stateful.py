"""A project against a plain model, in which each word has the versions that nobody has overruled.

Every gloss that a person writes is new, so it can be looked for anywhere.
"""

import shutil
import tempfile
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

import segmenter as sg
from segmenter.documents.interlinear import joined
from segmenter.project import saving, standing, store
from tests.project import texts
from tests.project.texts import Item, Record

pytestmark = pytest.mark.filterwarnings("ignore::segmenter.InputWarning")
picks = st.integers(0, 1000)
STEMS = ["kanu", "lomi", "miru", "sepa", "tavo", "hedi", "buzo", "wefy"]


@dataclass(frozen=True, eq=False)
class Version:
    """Of one word. An empty gloss is a rejection. `spelling` is the word's when it was written."""

    gloss: str
    spelling: str
    is_checked: bool = True
    is_from_file: bool = False
    is_restored: bool = False

    def __deepcopy__(self, memo):
        return self


@dataclass
class Word:
    """`in_file` is the gloss of a person's that its file has, and `written_over` has those that
    a person has replaced there or in another copy. It `may_be_doubted` once it stands beside a
    marked twin, since a line of marks cannot always tell the two apart, and once it has been
    respelled in one copy and glossed in the other."""

    number: int
    text: str
    live: set = field(default_factory=set)
    overruled: set = field(default_factory=set)
    in_file: str = ""
    written_over: set = field(default_factory=set)
    may_be_doubted: bool = False

    def put(self, versions, seen):
        self.overruled |= set(seen)
        self.live = (self.live - set(seen)) | set(versions)

    @property
    def glosses(self):
        return {each.gloss for each in self.live}

    @property
    def to_keep(self):
        """What an undo has brought back yields to a person who saw it and wrote another."""
        yielding = {v for v in self.live if v.is_restored and v.gloss in self.written_over}
        return {each for each in (self.live - yielding or self.live) if each.gloss}


class Death(BaseException):
    pass


@contextmanager
def dying(owner, name, calls):
    """The program ends just after that many calls of a method."""
    original, counter = getattr(owner, name), count(1)

    def counted(*arguments):
        result = original(*arguments)
        if next(counter) >= calls:
            raise Death
        return result

    with mock.patch.object(owner, name, counted):
        yield


def pick(items, number):
    return items[number % len(items)]


class Linguist(RuleBasedStateMachine):
    def __init__(self, suffix, cli):
        super().__init__()
        self.suffix, self.cli, self.numbers = suffix, cli, count()
        self.scratch = Path(tempfile.mkdtemp(dir=cli.folder))
        self.folder, self.files = self.scratch / "texts", {}
        self.done, self.undone, self.gone = [], [], []
        self.colleague = self.last_run = None
        # Sentences as indices of stems. The first of each file is glossed, and three are twins.
        for name, lines in ("a", [[0, 1], [2, 3, 0], [0, 1]]), ("b", [[4, 5, 6], [0, 1], [7, 2]]):
            records = [self.new_record(line, row == 0) for row, line in enumerate(lines)]
            self.files[name + suffix] = [words for words, _ in records]
            texts.write(self.folder / (name + suffix), [each for _, each in records])
        self.project = self.opened(self.folder)

    def teardown(self):
        shutil.rmtree(self.scratch)

    def opened(self, folder, author="ana"):
        return sg.Project(folder, author=author, **texts.keys_for(self.suffix))

    def new_gloss(self):
        return f"g{next(self.numbers)}x"

    def new_record(self, stems, is_glossed):
        words, items = [Word(next(self.numbers), STEMS[k]) for k in stems], []
        for word in words:
            if is_glossed:
                word.in_file = self.new_gloss()
                word.live = {Version(word.in_file, word.text, is_from_file=True)}
            items.append(Item(word.text, word.text * is_glossed, word.in_file))
        return words, Record(items, f"meaning {next(self.numbers)}")

    def places(self, files=None):
        files = files or self.files
        return [
            (name, row, index, word)
            for name in sorted(files)
            for row, words in enumerate(files[name])
            for index, word in enumerate(words)
        ]

    def sentence(self, name, row, project=None):
        found = (project or self.project).sentences
        return next(each for each in found if (each.file, each.row) == (name, row))

    @contextmanager
    def editing(self, name):
        records = texts.read(self.folder / name)
        yield records
        texts.write(self.folder / name, records)

    # In the project

    def note(self, changes):
        """`changes` has a new version for some words."""
        step = [(word, set(word.live), {version}) for word, version in changes]
        for word, version in changes:
            word.put([version], word.live)
        self.done.append((self.project.history[-1].number, step))

    def give(self, place, gloss, project=None):
        name, row, index, _ = place
        project = project or self.project
        return project.accept(
            texts.glossed(self.sentence(name, row, project), index, gloss), [index]
        )

    @rule(where=picks)
    def accept(self, where):
        place, gloss = pick(self.places(), where), self.new_gloss()
        assert self.give(place, gloss)
        self.note([(place[-1], Version(gloss, place[-1].text))])

    @rule(where=picks)
    def accept_what_stands(self, where):
        name, row, index, word = pick(self.places(), where)
        sentence = self.sentence(name, row)
        gloss = joined(sentence.all_tokens[index], "gloss")
        if gloss in word.glosses and self.project.accept(sentence, [index]):
            self.note([(word, Version(gloss, word.text))])

    @rule(where=picks)
    def reject(self, where):
        place = pick(self.places(), where)
        if self.give(place, ""):
            self.note([(place[-1], Version("", place[-1].text))])

    @rule(where=picks)
    def rename(self, where):
        word = pick(self.places(), where)[-1]
        if len(word.live) == 1 and (old := next(iter(word.live))).gloss:
            gloss = self.new_gloss()
            assert self.project.rename(old.gloss, gloss)
            is_checked = old.is_checked and old.spelling == word.text
            self.note([(word, Version(gloss, word.text, is_checked))])

    def turn(self, action, steps, opposite):
        """It may be refused only if its words were touched since, and then nothing changes."""
        number, words = steps[-1]
        try:
            action(number)
        except sg.InputError as error:
            assert "changed since" in str(error)
            assert any(word.overruled & after for word, _, after in words)
            return
        steps.pop()
        step = []
        for word, before, after in words:
            heirs = {each for each in word.live if each.gloss in {v.gloss for v in after}}
            earlier = before or {Version("", word.text)}
            back = {replace(each, is_from_file=False, is_restored=True) for each in earlier}
            word.put(back, heirs)
            step.append((word, heirs, back))
        opposite.append((number, step))

    @precondition(lambda self: self.done)
    @rule()
    def undo(self):
        self.turn(self.project.undo, self.done, self.undone)

    @precondition(lambda self: self.undone)
    @rule()
    def redo(self):
        self.turn(self.project.redo, self.undone, self.done)

    def look_at_files(self):
        """After we have written them. Nothing that a person has there may be lost unseen."""
        for name, sentences in self.files.items():
            found = sg.read_sentences(self.folder / name, **texts.keys_for(self.suffix))
            for words, sentence in zip(sentences, found, strict=True):
                for word, token in zip(words, sentence.all_tokens, strict=True):
                    gloss = joined(token, "gloss") if token.checked or token.pending else ""
                    assert word.in_file == gloss or word.in_file not in word.glosses - {""}
                    word.in_file = gloss

    @rule()
    def save(self):
        self.project.save()
        self.look_at_files()
        for *_, word in self.places():
            if len(word.glosses) == 1 and not word.may_be_doubted:
                assert word.glosses == {word.in_file}

    @rule()
    def reopen(self):
        self.project = self.opened(self.folder)

    @rule(where=picks, calls=st.integers(1, 3), is_saving=st.booleans())
    def die(self, where, calls, is_saving):
        try:
            if is_saving:
                with dying(saving.Saver, "_replace", calls):
                    self.project.save()
            else:
                with dying(store.Store, "_put", calls):
                    self.give(pick(self.places(), where), self.new_gloss())
        except Death:
            self.reopen()
        self.look_at_files()

    # In the files

    def write_in_file(self, word, item, gloss):
        item.forms, item.glosses = item.forms or item.text, gloss
        had = {each for each in word.live if each.gloss == word.in_file}
        word.put([Version(gloss, word.text, not item.mark, is_from_file=True)], had)
        word.written_over.add(word.in_file)
        word.in_file = gloss

    @rule(where=picks)
    def edit_a_gloss(self, where):
        name, row, index, word = pick(self.places(), where)
        with self.editing(name) as records:
            item = records[row].items[index]
            item.forms = item.text
            self.write_in_file(word, item, self.new_gloss())

    @rule(digit=st.sampled_from("123"))
    def find_and_replace(self, digit):
        for name, sentences in self.files.items():
            with self.editing(name) as records:
                for words, record in zip(sentences, records, strict=True):
                    for word, item in zip(words, record.items, strict=True):
                        if digit in item.glosses and "-" not in item.glosses:
                            self.write_in_file(word, item, self.new_gloss())

    @rule(where=picks)
    def respell(self, where):
        name, row, index, word = pick(self.places(), where)
        with self.editing(name) as records:
            word.text = records[row].items[index].text = word.text + "q"

    @rule(where=picks)
    def join(self, where):
        name, row, *_ = pick(self.places(), where)
        if row:
            with self.editing(name) as records:
                records[row - 1].items += records.pop(row).items
            self.files[name][row - 1] += self.files[name].pop(row)
            marked = {item.text for item in records[row - 1].items if item.mark}
            for word in self.files[name][row - 1]:
                word.may_be_doubted |= word.text in marked

    @rule(where=picks)
    def split(self, where):
        name, row, index, _ = pick(self.places(), where)
        if index:
            with self.editing(name) as records:
                items, records[row].items = records[row].items[index:], records[row].items[:index]
                records.insert(row + 1, Record(items, f"meaning {next(self.numbers)}"))
            words = self.files[name][row]
            self.files[name][row : row + 1] = words[:index], words[index:]

    @rule(where=picks, stems=st.sampled_from([[0, 1], [3, 4], [6]]), is_glossed=st.booleans())
    def insert(self, where, stems, is_glossed):
        name, row, *_ = pick(self.places(), where)
        words, record = self.new_record(stems, is_glossed)
        with self.editing(name) as records:
            records.insert(row, record)
        self.files[name].insert(row, words)

    @rule(where=picks)
    def reorder(self, where):
        name, row, *_ = pick(self.places(), where)
        with self.editing(name) as records:
            records.append(records.pop(row))
        self.files[name].append(self.files[name].pop(row))

    @rule(where=picks)
    def delete(self, where):
        name, row, *_ = pick(self.places(), where)
        if len(self.files[name]) > 2:
            with self.editing(name) as records:
                del records[row]
            self.gone += self.files[name].pop(row)
            self.done, self.undone = [], []

    @rule(where=picks, subfolder=st.sampled_from(["", "old/"]))
    def rename_a_file(self, where, subfolder):
        name, new = pick(sorted(self.files), where), f"{subfolder}{next(self.numbers)}{self.suffix}"
        (self.folder / new).parent.mkdir(exist_ok=True)
        (self.folder / name).rename(self.folder / new)
        self.files[new] = self.files.pop(name)

    @rule()
    def move_the_folder(self):
        self.folder = self.folder.rename(self.scratch / f"texts{next(self.numbers)}")
        self.last_run = None
        self.reopen()

    # With others

    @rule(where=picks)
    def a_colleague_works(self, where):
        if self.colleague is None:
            folder = shutil.copytree(self.folder, self.scratch / f"copy{next(self.numbers)}")
            self.colleague = folder, deepcopy(self.files)
        folder, files = self.colleague
        place, gloss = pick(self.places(files), where), self.new_gloss()
        self.give(place, gloss, self.opened(folder, "bo"))
        word = place[-1]
        word.written_over |= word.glosses or {""}
        word.put([Version(gloss, word.text)], word.live)

    @precondition(lambda self: self.colleague)
    @rule()
    def merge(self):
        (folder, files), self.colleague = self.colleague, None
        self.project.merge(folder)
        assert not self.project.merge(folder).changes
        ours = {word.number: word for word in [*self.gone, *(p[-1] for p in self.places())]}
        for *_, theirs in self.places(files):
            word = ours[theirs.number]
            word.may_be_doubted |= word.text != theirs.text and bool(theirs.written_over)
            word.overruled |= theirs.overruled
            word.written_over |= theirs.written_over
            word.live = (word.live | theirs.live) - word.overruled

    @rule(takes_the_copies=st.booleans())
    def run_or_revise(self, takes_the_copies):
        name = f"{self.scratch.name}-{next(self.numbers)}"
        keys = [f"data.{key}={value}" for key, value in texts.keys_for(self.suffix).items()]
        first = "model=glosser", "data=file", f"data.path={self.folder}", *keys
        command = [f"revise={self.last_run}"] if self.last_run else first
        run = self.cli.attempt(
            *command, "report=false", "tracking.uri=null", f"hydra.run.dir={name}"
        )
        if run.code:
            assert "no sentence is glossed yet" in run.err
            return
        self.last_run = run.folder
        learnt = {each.gloss for each in sg.load(run.folder / "model.npz").result.known}
        words = [place[-1] for place in self.places()]
        assert learnt <= {v.gloss for word in words for v in word.live if self.is_checked(word, v)}
        assert learnt >= {g for word in words for g in self.surely_checked(word)}
        if takes_the_copies:
            shutil.copytree(run.folder / "glossed", self.folder, dirs_exist_ok=True)
            self.look_at_files()

    # After every step

    @staticmethod
    def is_checked(word, version):
        return version.is_checked and version.spelling == word.text

    def surely_checked(self, word):
        is_sure = len(word.glosses) == 1 and all(self.is_checked(word, v) for v in word.live)
        return word.glosses - {""} if is_sure and not word.may_be_doubted else set()

    @invariant()
    def nothing_is_lost_and_nothing_is_checked_by_itself(self):
        conflicts = self.project.conflicts
        listed = {joined(w, "gloss") for c in conflicts for each in c.versions for w in each.words}
        shown = {(each.file, each.row): each.all_tokens for each in self.project.sentences}
        for name, row, index, word in self.places():
            token = shown[name, row][index]
            gloss = joined(token, "gloss")
            assert {each.gloss for each in word.to_keep} <= {gloss, *listed}
            if token.checked:
                assert any(v.gloss == gloss and self.is_checked(word, v) for v in word.live)
            if self.surely_checked(word):
                assert token.checked and {gloss} == word.glosses
        for word in self.gone:
            assert {each.gloss for each in word.to_keep if not each.is_from_file} <= listed


def walk(suffix, cli, examples):
    """Shrinking a walk takes minutes, so a failure is shown as it was found."""
    options = settings(max_examples=examples, stateful_step_count=30, phases=[Phase.generate])
    run_state_machine_as_test(lambda: Linguist(suffix, cli), settings=options)


@pytest.mark.parametrize("suffix", texts.WRITERS)
def test_a_linguists_weeks(cli, suffix):
    walk(suffix, cli, 12)


@pytest.mark.slow
@pytest.mark.parametrize("suffix", texts.WRITERS)
def test_a_linguists_years(cli, suffix):
    walk(suffix, cli, 100)


@pytest.mark.parametrize("winner", ["file", "project"])
def test_it_fails_if_one_side_always_wins(cli, monkeypatch, winner):
    def yields(self, entry, other):
        is_in_file = any(each.agrees_with(entry.placed) for each in self.in_file)
        return is_in_file == (winner == "project")

    monkeypatch.setattr(standing.Standing, "_yields", yields)
    with pytest.raises(AssertionError):
        walk(".toolbox", cli, 100)
