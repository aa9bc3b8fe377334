"""A segmenter's lexicon, in which a word is split or joined everywhere."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import NamedTuple

from segmenter import Segmenter, Sentence, Word
from segmenter.corpus.alignment import bare
from segmenter.corpus.characters import JOINERS, ZERO_WIDTH_SPACE, nfc
from segmenter.editor.lexicon import Lexicon, Occurrence, Proposal, Row, Suggestion, as_searched
from segmenter.errors import InputError
from segmenter.learning.items import Phrase
from segmenter.project.places import placed

_NEIGHBOURS = 6
_CUT = "\0"  # stands for our boundaries, to tell them from the text's own spaces
_WORD = re.compile(rf"([^\s{ZERO_WIDTH_SPACE}{_CUT}]+)({_CUT}?)")


class _Line(NamedTuple):
    """`is_ours` says of the boundary after each word that the text itself has none."""

    row: int
    words: tuple[str, ...]
    is_ours: tuple[str, ...]


def _cut_like(spelling: str, words: list[str]) -> tuple[str, ...]:
    """The same letters in another case, or with other joiners, which stay with what they follow."""
    ends = set(accumulate(len(as_searched(word)) for word in words))
    places = [
        k
        for k in range(1, len(spelling))
        if spelling[k] not in JOINERS and len(as_searched(spelling[:k])) in ends
    ]
    return tuple(spelling[start:end] for start, end in pairwise([0, *places, None]))


def _recut(sentence: Sentence, before: str, after: str) -> Sentence:
    """With only those words checked that the action makes."""
    old_spans = {each[:2] for each in placed(Sentence(before).all_tokens)}
    words = (
        Word(
            word.text,
            guessed=(start, end) in old_spans,
            cut_by_person=(start, end) not in old_spans,
        )
        for start, end, word in placed(Sentence(after).all_tokens)
    )
    return replace(sentence, tokens=tuple(words))


class Words(Lexicon):
    columns = "word", "count", "sure"

    def __init__(self, model: Segmenter, sentences: Sequence[Sentence]) -> None:
        self.model, self.result, self.sentences = model, model.result, sentences

    def _lines_with(self, letters: str) -> Iterator[_Line]:
        wanted = bare(letters).lower()
        for row, line in enumerate(self.result.separated(_CUT)):
            if wanted in bare(line.replace(_CUT, "")).lower():
                yield _Line(row, *zip(*_WORD.findall(nfc(line)), strict=True))

    def search(self, text: str, by_doubt: bool) -> list[Row]:
        wanted = as_searched(text).strip()
        found = [each for each in self.result.entries if wanted in as_searched(each.word)]
        found.sort(key=lambda each: (as_searched(each.word) != wanted, by_doubt * each.confidence))
        return [Row([e.word], [e.word, f"{e.tokens:,}", f"{e.confidence:.0%}"]) for e in found]

    def _places(self, word: str) -> Iterator[tuple[_Line, list[int]]]:
        for line in self._lines_with(word):
            if places := [k for k, each in enumerate(line.words) if bare(each) == bare(word)]:
                yield line, places

    def occurrences(self, key: list[str]) -> list[Occurrence]:
        return [Occurrence.of(line.row, line.words, at[0]) for line, at in self._places(key[0])]

    def suggestions(self, key: list[str]) -> list[Suggestion]:
        """Its commonest neighbours, of those that it can be joined with."""
        corrected = set(self.result.corrected)
        pairs = Counter(
            line.words[k : k + 2]
            for line, places in self._places(key[0])
            if line.row not in corrected
            for k in {*places, *(place - 1 for place in places if place)}
            if k + 1 < len(line.words) and line.is_ours[k]
        )
        return [
            Suggestion("".join(pair), " + ".join(pair), count)
            for pair, count in pairs.most_common(_NEIGHBOURS)
            if self.model.preview(["".join(pair)]).lines
        ]

    def _spellings(self, letters: str) -> tuple[Counter[str], bool]:
        """Wherever whole words have those letters; and whether the text's own space parts any."""
        found, is_parted = Counter[str](), False
        for line in self._lines_with(letters):
            folded = list(map(as_searched, line.words))
            edges = {edge: k for k, edge in enumerate(accumulate(map(len, folded), initial=0))}
            for match in re.finditer(f"(?={re.escape(letters)})", "".join(folded)):
                first, last = edges.get(match.start()), edges.get(match.start() + len(letters))
                if first is not None and last is not None:
                    found["".join(line.words[first:last])] += 1
                    is_parted |= not all(line.is_ours[first : last - 1])
        return found, is_parted

    def proposal(self, key: list[str], text: str, chosen: list[str]) -> Proposal:
        if not (letters := bare(text).lower()):
            raise InputError("write the word or words first")
        (spellings, is_parted), words = self._spellings(letters), nfc(text).split()
        phrases = {spelling: Phrase(_cut_like(spelling, words)) for spelling in spellings}
        others = [
            each
            for each in spellings
            if bare(each) != bare(text) and self.model.preview([str(phrases[each])]).lines
        ]
        taken = [
            p for k, p in phrases.items() if bare(k) == bare(text) or k in {*others} & {*chosen}
        ]
        lines = self.model.preview(list(map(str, taken))).lines if taken else []
        if lines:
            note = "Those that you corrected stay as they are."
        elif others:
            note = "The text has these letters in another case."
        elif not spellings:
            is_inside = any(self._lines_with(letters))
            note = "They are only part of a word." if is_inside else "No line has these letters."
        elif is_parted:
            note = "A space in the text itself divides them."
        else:
            note = "They are cut so already, or your corrections or the text's rules decide there."
        options = {each: f"Also {phrases[each]} (×{spellings[each]})" for each in others}
        sentences = [_recut(self.sentences[row], before, after) for row, before, after in lines]
        return Proposal(lines, note, options, sentences, " ".join(words))
