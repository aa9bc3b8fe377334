"""Laying what the user knows over a text's units."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from segmenter.arrays import Array, offsets_of
from segmenter.corpus.alignment import (
    bare,
    boundary_bits,
    decomposed_length,
    last_characters,
    unspaced,
)
from segmenter.corpus.characters import is_punctuation, nfc
from segmenter.corpus.corpus import BREAK, JOIN, Corpus
from segmenter.corpus.inventory import Inventory
from segmenter.corpus.lines import Line
from segmenter.corpus.rules import TextRules
from segmenter.corpus.span_index import span_keys
from segmenter.corpus.text import Text
from segmenter.documents.marks import located
from segmenter.documents.sentence import Pending, Sentence, Word, identify
from segmenter.learning.items import Correction, Phrase, WordList
from segmenter.learning.knowledge import Knowledge
from segmenter.segmentation.methods import ListedWords
from segmenter.segmentation.stage import Pieces


def _parse_words(words: Sequence[Line], rules: TextRules, alphabet: Sequence[str]) -> Text:
    """Each word as a sentence, with no boundary allowed inside it."""
    whole = [unspaced(word) if isinstance(word, str) else word for word in words]
    text = Text.parse(whole, type(rules)(digraphs=rules.digraphs), alphabet)
    text.corpus.constraints[:] = JOIN
    text.corpus.constraints[text.corpus.offsets[1:] - 1] = BREAK
    return text


def as_correction(sentence: Sentence) -> Correction | None:
    """Its words as pieces of its text, unless they do not spell that."""
    words = sentence.all_tokens
    pieces = located((bare(word.text) for word in words), bare(sentence.text))
    if pieces is None:
        return None
    has_guesses = any(word.guessed for word in words)
    has_cuts = any(word.cut_by_person for word in words)
    waiting, found = list(reversed(words)), []
    for piece in pieces:
        if waiting and bare(waiting[-1].text).lower() == piece.lower():
            word = waiting.pop()
        else:
            word = Word(piece, guessed=has_guesses)  # punctuation that the words leave out
        is_bare = not (
            word.cut_by_person or word.morphemes or word.pending or is_punctuation(piece)
        )
        if word.pending == Pending.CONFLICT or (has_cuts and is_bare):
            word = Word(piece, guessed=True)
        found.append(replace(word, text=piece))
    return Correction(Sentence.of_words(found, sentence.id))


def as_annotated(sentence: Sentence) -> Correction | None:
    """The words that a file has for a sentence, if a person has had a part in cutting them."""
    words = sentence.tokens or ()
    has_morphemes = any(not each.guessed for word in words for each in word.morphemes)
    has_cuts = any(word.cut_by_person or (word.guessed and word.pending) for word in words)
    is_more_than_spaces = len(words) > len(sentence.text.split())
    if has_morphemes or has_cuts or (is_more_than_spaces and not all(w.guessed for w in words)):
        return as_correction(sentence)
    return None


def by_line(sentences: Sequence[Sentence], corrections: list[Correction]) -> dict[int, Correction]:
    """The correction that holds for each line that has one."""
    if not corrections:
        return {}
    known = Knowledge(tuple(corrections))
    rows = [row for row, each in enumerate(sentences) if known.has_correction_of(each.text)]
    found = map(known.correction_for, identify(sentences[row] for row in rows))
    return {row: each for row, each in zip(rows, found, strict=True) if each}


def with_words_pinned(corpus: Corpus, gaps: Array, cuts: Mapping[int, Pieces]) -> Corpus:
    """For sentences of which only some words are known. Each of those stays whole and apart."""
    constraints = corpus.constraints.copy() if cuts else corpus.constraints
    for number, pieces in cuts.items():
        sentence, positions = corpus.select(np.array([number]))
        ends = boundary_bits(sentence, [" ".join(text for text, _ in pieces)]) != 0
        widths = np.cumsum([decomposed_length(text) for text, _ in pieces])
        piece_of_unit = np.searchsorted(widths, last_characters(sentence), "right")
        is_known = np.array([*(flag for _, flag in pieces), False])[piece_of_unit]
        is_settled = is_known | (ends & np.append(is_known[1:], False))
        wanted = np.where(ends | gaps[positions], BREAK, JOIN)
        constraints[positions] = np.where(is_settled, wanted, constraints[positions])
    return replace(corpus, constraints=constraints) if cuts else corpus


@dataclass(frozen=True)
class Supervised:
    """A text, with the corrected sentences that it lacks appended.

    Attributes
    ----------
    corpus
        With the constraints of the rules alone.
    gaps
        Whether the text itself marks a boundary after each unit.
    corrections
        By the number of their sentence in `corpus`, in its order.
    given
        A sentence for each correction, also for one that a later one overrules.
    unmatched
        Those that are appended.
    """

    corpus: Corpus
    gaps: Array
    corrections: dict[int, Correction]
    given: Array
    unmatched: list[Correction]

    @classmethod
    def of(
        cls,
        text: Text,
        corrections: Sequence[Correction],
        rows: dict[int, Correction],
        rules: TextRules,
    ) -> "Supervised":
        """`rows` is from `by_line`."""
        corpus, numbers = text.corpus, np.searchsorted(text.rows, list(rows)).tolist()
        if not corrections:
            return cls(corpus, text.gaps, {}, np.zeros(0, int), [])
        holding = dict(zip(numbers, rows.values(), strict=True))
        present = {each.subject for each in holding.values()}
        absent = list({c.subject: c for c in corrections if c.subject not in present}.values())
        holding |= dict(enumerate(absent, corpus.sentences))
        words = [each.sentence.all_tokens for each in absent]
        lines = [word.line for sentence in words for word in sentence]
        extra = _parse_words(lines, rules, corpus.alphabet).corpus
        ends, gaps = extra.offsets[offsets_of(map(len, words))[1:]], np.zeros(len(extra), bool)
        gaps[ends - 1] = True
        ruled = rules.constraints(
            extra.units, Inventory.of(extra.alphabet, rules.letters), gaps, np.append(0, ends)
        )
        joined = Corpus(
            np.concatenate((corpus.units, extra.units)),
            np.concatenate((corpus.offsets, ends + len(corpus))),
            np.concatenate((corpus.constraints, ruled)),
            extra.alphabet,
        )
        number_of = {each.subject: number for number, each in holding.items()}
        given = np.array([number_of[each.subject] for each in corrections])
        return cls(joined, np.concatenate((text.gaps, gaps)), holding, given, absent)

    def pinned(self, corpus: Corpus, pieces: dict[int, list[str]]) -> Corpus:
        """`corpus`, with some sentences cut into these pieces and nowhere else."""
        if not pieces:
            return corpus
        subset, positions = corpus.select(np.array(list(pieces)))
        bits, constraints = (
            boundary_bits(subset, list(map(" ".join, pieces.values()))),
            corpus.constraints.copy(),
        )
        # A correction overrules the rules, but cannot take a space out of the text.
        constraints[positions] = np.where(bits | self.gaps[positions], BREAK, JOIN)
        return replace(corpus, constraints=constraints)


def phrases_in(
    phrases: Sequence[Phrase], rules: TextRules, alphabet: Sequence[str]
) -> list[Corpus]:
    """Each with a word a sentence."""
    return [_parse_words(phrase.words, rules, alphabet).corpus for phrase in phrases]


def listed_words(
    lists: Sequence[WordList], rules: TextRules, alphabet: Sequence[str], weight: float
) -> ListedWords:
    """The distinct words, each with the count that it was last given. A count of 0 is no word."""
    text = _parse_words([word for each in lists for word in each.words], rules, alphabet)
    keys = span_keys(text.corpus.units, text.corpus.offsets[:-1], text.corpus.offsets[1:])
    first, last = (np.unique(each, return_index=True)[1] for each in (keys, keys[::-1]))
    chosen = (len(keys) - 1 - last)[np.argsort(first)]
    counts = np.array([count for each in lists for count in each.counts])[text.rows[chosen]]
    return ListedWords(text.corpus.select(chosen[counts > 0])[0], counts[counts > 0], weight)


def whole_words(lists: Sequence[WordList], rules: TextRules) -> list[str]:
    """The words that a rule must keep whole: those of a `whole` list, and those it would tear."""
    wanted: dict[str, bool] = {}
    for each in lists:
        for word, count in zip(map("".join, each.words), each.counts, strict=True):
            if not count:
                wanted.pop(word, None)
            elif each.whole or not (word.isalpha() and (word.isascii() or min(word) > "z")):
                wanted[word] = each.whole or wanted.get(word, False)
    # A space in the text stays a boundary, so an entry with one comes out as its parts.
    spaced = [" ".join(word.split()) for word in wanted if len(word.split()) > 1]
    mixed = [nfc(unspaced(word)) for word, whole in wanted.items() if not whole]
    text = Text.parse(mixed, rules)
    breaks = np.append(0, np.cumsum(text.corpus.constraints == BREAK))[text.corpus.offsets]
    torn = [mixed[row] for row in text.rows[np.diff(breaks) > 1]]
    return [unspaced(word) for word, whole in wanted.items() if whole] + torn + spaced
