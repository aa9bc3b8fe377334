"""The record of what the user knows, against a plain model of it."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

import segmenter as sg
from segmenter.documents.sentence import identify
from segmenter.learning import knowledge_file
from segmenter.learning.items import Correction, Phrase, WordList
from segmenter.learning.knowledge import Knowledge

TEXTS = ["abab", "ba", "aab", "bbb"]
texts = st.sampled_from(TEXTS)
cuts = st.lists(st.booleans(), min_size=4, max_size=4)


def cut(text, bits):
    return "".join(letter + " " * bit for letter, bit in zip(text, bits, strict=False)).strip()


class Record(RuleBasedStateMachine):
    """The model is a list of [kind, subject, twin, value, in force]. A twin is the number of
    equal lines before the one that was corrected, or None for all."""

    def __init__(self):
        super().__init__()
        self.scratch = tempfile.TemporaryDirectory()
        self.lines, self.known = ["abab", "ba", "abab"], Knowledge()
        self.plain, self.undone = [], []

    def teardown(self):
        self.scratch.cleanup()

    def holding(self, kind, subject):
        return [each for each in self.plain if each[:2] == [kind, subject] and each[4]]

    def add(self, item, subject, twin, value):
        self.known = self.known.adding([item])
        earlier = self.holding(item.kind, subject)
        general = max((k for k, each in enumerate(earlier) if each[2] is None), default=0)
        own = [each for each in earlier[general:] if twin in (None, each[2])]
        if own and own[-1][3] == value:
            return
        for each in earlier if item.kind == "words" else ():
            each[4] = False
            self.undone.append(each)
        self.plain.append([item.kind, subject, twin, value, True])

    @rule(text=texts, bits=cuts)
    def correct_by_spelling(self, text, bits):
        item = Correction(sg.Sentence.of_words(map(sg.Word, cut(text, bits).split())))
        self.add(item, text, None, cut(text, bits))

    @rule(data=st.data(), bits=cuts)
    def correct_a_line(self, data, bits):
        row = data.draw(st.integers(0, len(self.lines) - 1))
        text, name = self.lines[row], identify(map(sg.Sentence, self.lines))[row].id
        item = Correction(sg.Sentence.of_words(map(sg.Word, cut(text, bits).split()), name))
        self.add(item, text, self.lines[:row].count(text), cut(text, bits))

    @rule(text=texts, bits=cuts)
    def phrase(self, text, bits):
        self.add(Phrase(tuple(cut(text, bits).split())), text, None, cut(text, bits))

    @rule(words=st.lists(texts, min_size=1, unique=True), source=st.sampled_from("xy"))
    def word_list(self, words, source):
        self.add(WordList.of(words, False, source), source, None, tuple(words))

    @precondition(lambda self: any(each[4] for each in self.plain))
    @rule(data=st.data(), last=st.booleans())
    def undo(self, data, last):
        numbers = [k for k, each in enumerate(self.plain, 1) if each[4]]
        number = numbers[-1] if last else data.draw(st.sampled_from(numbers))
        self.known = self.known.taking_back(*[number] * (not last))
        self.plain[number - 1][4] = False
        self.undone.append(self.plain[number - 1])

    @precondition(lambda self: self.undone)
    @rule()
    def redo(self):
        self.known = self.known.redoing()
        self.undone.pop()[4] = True

    @rule()
    def save_and_reload(self):
        knowledge_file.save(self.known, path := Path(self.scratch.name, "knowledge.json"))
        self.known = knowledge_file.load(path)

    @rule()
    def keep_in_a_model(self):
        lasting = Knowledge(self.known.items, tuple(range(1, len(self.known.items) + 1)))
        path = Path(self.scratch.name, "model.npz")
        sg.Segmenter(iterations=0).fit(self.lines, knowledge=lasting).save(path)
        assert sg.load(path).knowledge == lasting

    @rule(text=texts, place=st.integers(0, 5), replacing=st.booleans())
    def edit_the_text(self, text, place, replacing):
        self.lines[place : place + replacing] = [text]

    @invariant()
    def the_items_agree(self):
        found = [(n, item.words if item.kind == "words" else str(item)) for n, item in self.known]
        assert found == [(n, each[3]) for n, each in enumerate(self.plain, 1) if each[4]]
        assert len(self.known.items) == len(self.plain)

    @invariant()
    def each_line_has_its_own_correction(self):
        sentences = Knowledge(tuple(self.known.in_force(Correction)))
        model = sg.Segmenter(init=sg.NoBoundaries(), iterations=0)
        result = model.fit(self.lines, knowledge=sentences).result
        for row, text in enumerate(self.lines):
            given, twin = self.holding("sentence", text), self.lines[:row].count(text)
            general = max((k for k, each in enumerate(given) if each[2] is None), default=-1)
            own = [each for each in given[general + 1 :] if each[2] == twin] or given
            assert result.lines[row] == (own[-1][3] if own else text)
            assert (row in result.corrected) == bool(own)


TestRecord = pytest.mark.filterwarnings("ignore::segmenter.InputWarning")(Record.TestCase)
TestRecord.settings = settings(settings.get_profile("seeded"), stateful_step_count=25)
