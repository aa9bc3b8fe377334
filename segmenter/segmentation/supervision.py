"""Sentences whose words are known, and lists of known words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from segmenter.arrays import Array, offsets_of, positions_of
from segmenter.corpus.alignment import bare, boundary_bits, is_filled, parted, unspaced
from segmenter.corpus.characters import ZERO_WIDTH_SPACE, nfc
from segmenter.corpus.corpus import BREAK, JOIN, Corpus
from segmenter.corpus.lines import Line
from segmenter.corpus.rules import TextRules
from segmenter.corpus.span_index import span_keys
from segmenter.corpus.text import Text

# Words with spaces between, or the words themselves.
Segmented = str | Sequence[Line]


def spelled(word: Line) -> str:
    return unspaced("".join(word))


def select(corpus: Corpus, sentences: Array) -> tuple[Corpus, Array]:
    """Some of the sentences, and the positions of their units."""
    starts, ends = corpus.offsets[sentences], corpus.offsets[sentences + 1]
    positions = positions_of(starts, ends)
    subset = Corpus(
        corpus.units[positions],
        offsets_of(ends - starts),
        corpus.constraints[positions],
        corpus.alphabet,
    )
    return subset, positions


def _parse_words(words: Sequence[Line], rules: TextRules, alphabet: Sequence[str]) -> Text:
    """Each word as a sentence, with no boundary allowed inside it."""
    whole = [unspaced(word) if isinstance(word, str) else word for word in words]
    text = Text.parse(whole, TextRules(digraphs=rules.digraphs, plain=rules.plain), alphabet)
    text.corpus.constraints[:] = JOIN
    text.corpus.constraints[text.corpus.offsets[1:] - 1] = BREAK
    return text


def words_in(supervised: Sequence[Segmented]) -> list[list[Line]]:
    split = (
        sentence.replace(ZERO_WIDTH_SPACE, " ").split() if isinstance(sentence, str) else sentence
        for sentence in supervised
    )
    return [kept for words in split if (kept := [w for w in words if is_filled(spelled(w))])]


def as_line(words: Sequence[Line]) -> str:
    return " ".join(map(spelled, words))


def _corrections(sentences: list[list[Line]]) -> dict[str, str]:
    """Spaced sentences by their unspaced text. A later line corrects an earlier one."""
    return {bare(line): line for line in map(as_line, sentences)}


def keep_words_apart(lines: list[Line], supervised: Sequence[Segmented]) -> list[Line]:
    """The lines, such that no digraph hides a boundary that `supervised` has."""
    known = _corrections(words_in(supervised))
    return [
        parted(line, known[key]) if isinstance(line, str) and (key := bare(line)) in known else line
        for line in lines
    ]


@dataclass(frozen=True)
class Supervised:
    """A text with its corrected sentences pinned, and those that it lacks appended.

    Attributes
    ----------
    unpinned
        The same with the constraints of the rules alone.
    free
        The text's sentences that are not corrected.
    given
        A sentence for each correction.
    unmatched
        The appended ones, with spaces.
    """

    corpus: Corpus
    unpinned: Corpus
    free: Array
    given: Array
    unmatched: list[str]

    @property
    def corrected(self) -> Array:
        return np.unique(self.given)

    def in_alphabet(self, alphabet: tuple[str, ...]) -> "Supervised":
        corpus, unpinned = (replace(c, alphabet=alphabet) for c in (self.corpus, self.unpinned))
        return replace(self, corpus=corpus, unpinned=unpinned)


def supervise(text: Text, supervised: Sequence[Segmented], rules: TextRules) -> Supervised:
    corpus, sentences = text.corpus, words_in(supervised)
    if not sentences:
        return Supervised(corpus, corpus, np.arange(corpus.sentences), np.zeros(0, int), [])
    known, own_keys = _corrections(sentences), [bare(text.lines[row]) for row in text.rows]
    pinned = np.array([key in known for key in own_keys])
    constraints = corpus.constraints.copy()
    if pinned.any():
        subset, positions = select(corpus, np.flatnonzero(pinned))
        bits = boundary_bits(subset, [known[key] for key in own_keys if key in known])
        # A correction overrules the rules, but cannot take a space out of the text.
        constraints[positions] = np.where(bits | text.gaps[positions], BREAK, JOIN)

    present = set(own_keys)
    absent = [words for words in sentences if bare(as_line(words)) not in present]
    extra = _parse_words([w for words in absent for w in words], rules, corpus.alphabet).corpus
    ends = extra.offsets[offsets_of(map(len, absent))[1:]]
    gaps = np.isin(np.arange(len(extra)), ends - 1)
    ruled = rules.constraints(extra.units, extra.alphabet, gaps, ends - 1)
    joined = Corpus(
        np.concatenate((corpus.units, extra.units)),
        np.concatenate((corpus.offsets, ends + len(corpus))),
        np.concatenate((constraints, extra.constraints)),
        extra.alphabet,
    )
    unmatched = list(map(as_line, absent))
    numbers = {key: k for k, key in enumerate([*own_keys, *map(bare, unmatched)]) if key in known}
    return Supervised(
        joined,
        replace(joined, constraints=np.concatenate((corpus.constraints, ruled))),
        np.flatnonzero(~pinned),
        np.array([numbers[bare(as_line(words))] for words in sentences]),
        unmatched,
    )


def phrases_in(phrases: Sequence[str], rules: TextRules, alphabet: Sequence[str]) -> list[Corpus]:
    """Each with a word a sentence."""
    return [_parse_words(words, rules, alphabet).corpus for words in words_in(phrases)]


def word_list(
    words: Sequence[Line], rules: TextRules, alphabet: Sequence[str]
) -> tuple[Corpus, Array]:
    """The distinct words, each as a sentence, and where each stands last in `words`."""
    text = _parse_words(words, rules, alphabet)
    keys = span_keys(text.corpus.units, text.corpus.offsets[:-1], text.corpus.offsets[1:])
    first, last = (np.unique(each, return_index=True)[1] for each in (keys, keys[::-1]))
    chosen = (len(keys) - 1 - last)[np.argsort(first)]
    return select(text.corpus, chosen)[0], text.rows[chosen]


def torn_words(words: Sequence[Line], rules: TextRules) -> list[str]:
    """Those that a rule would cut apart."""
    mixed = [
        nfc(unspaced(word))
        for word in words
        if isinstance(word, str) and not (word.isalpha() and (word.isascii() or min(word) > "z"))
    ]
    text = Text.parse(mixed, rules)
    breaks = np.append(0, np.cumsum(text.corpus.constraints == BREAK))[text.corpus.offsets]
    return [mixed[row] for row in text.rows[np.diff(breaks) > 1]]
