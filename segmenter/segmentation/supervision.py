"""Sentences whose words are known, and lists of known words."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from segmenter.arrays import Array, offsets_of, positions_of
from segmenter.corpus.alignment import bare, boundary_bits, is_filled, parted, unspaced
from segmenter.corpus.characters import ZERO_WIDTH_SPACE
from segmenter.corpus.corpus import BREAK, JOIN, Corpus
from segmenter.corpus.lines import Line
from segmenter.corpus.rules import TextRules
from segmenter.corpus.text import Text

# Words with spaces between, or the words themselves.
Segmented = str | Sequence[Line]


def _spelled(word: Line) -> str:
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


def _parse_words(words: Sequence[Line], rules: TextRules, alphabet: Sequence[str]) -> Corpus:
    """Each word as a sentence, with no boundary allowed inside it."""
    whole = [unspaced(word) if isinstance(word, str) else word for word in words]
    corpus = Text.parse(whole, rules, alphabet).corpus
    constraints = np.full(len(corpus), JOIN, np.uint8)
    constraints[corpus.offsets[1:] - 1] = BREAK
    return replace(corpus, constraints=constraints)


def _words_of(supervised: Sequence[Segmented]) -> list[list[Line]]:
    split = (
        sentence.replace(ZERO_WIDTH_SPACE, " ").split() if isinstance(sentence, str) else sentence
        for sentence in supervised
    )
    return [
        kept for words in split if (kept := [word for word in words if is_filled(_spelled(word))])
    ]


def _key(words: Sequence[Line]) -> str:
    return bare("".join(map(_spelled, words)))


def _corrections(sentences: list[list[Line]]) -> dict[str, str]:
    """Spaced sentences by their unspaced text. A later line corrects an earlier one."""
    return {_key(words): " ".join(map(_spelled, words)) for words in sentences}


def keep_words_apart(lines: list[Line], supervised: Sequence[Segmented]) -> list[Line]:
    """The lines, such that no digraph hides a boundary that `supervised` has."""
    known = _corrections(_words_of(supervised))
    return [
        parted(line, known[key])
        if isinstance(line, str) and (key := _key([line])) in known
        else line
        for line in lines
    ]


def supervise(
    text: Text, supervised: Sequence[Segmented], rules: TextRules
) -> tuple[Corpus, Array]:
    """Pin the text's sentences that are among `supervised`, and append the others.

    Returns the corpus, and which of the text's sentences remain free.
    """
    corpus = text.corpus
    if not supervised:
        return corpus, np.arange(corpus.sentences)
    sentences = _words_of(supervised)
    known = _corrections(sentences)
    own_keys = [_key([text.lines[row]]) for row in text.rows]
    pinned = np.array([key in known for key in own_keys])

    constraints = corpus.constraints.copy()
    if pinned.any():
        subset, positions = select(corpus, np.flatnonzero(pinned))
        bits = boundary_bits(subset, [known[key] for key in own_keys if key in known])
        # A correction overrules the rules, but cannot take a space out of the text.
        constraints[positions] = np.where(bits | text.gaps[positions], BREAK, JOIN)

    present = set(own_keys)
    absent = [words for words in sentences if _key(words) not in present]
    extra = _parse_words([word for words in absent for word in words], rules, corpus.alphabet)
    offsets = extra.offsets[offsets_of(map(len, absent))[1:]] + len(corpus)
    joined = Corpus(
        np.concatenate((corpus.units, extra.units)),
        np.concatenate((corpus.offsets, offsets)),
        np.concatenate((constraints, extra.constraints)),
        extra.alphabet,
    )
    return joined, np.flatnonzero(~pinned)


def word_list(words: Sequence[Line], rules: TextRules, alphabet: Sequence[str]) -> Corpus:
    """The distinct words, each as a sentence."""
    corpus = _parse_words(words, rules, alphabet)
    spellings = np.split(corpus.units, corpus.offsets[1:])[:-1]
    distinct = {units.tobytes(): index for index, units in enumerate(spellings)}
    return select(corpus, np.array(list(distinct.values()), np.int64))[0]
