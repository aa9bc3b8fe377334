"""Many kinds of text from few. Spaced corpora are mostly prose in an alphabet; users' are not."""

import re
from collections import Counter
from itertools import accumulate
from typing import Any

import numpy as np

from segmenter.arrays import Array
from segmenter.corpus.characters import graphemes, nfc
from segmenter.segmentation.cues.training.grammar import in_phrases, inflected
from segmenter.segmentation.cues.training.scripts import Respeller, Spelling
from segmenter.segmentation.cues.training.speech import (
    Sentences,
    as_speech,
    clauses,
    is_word,
    with_few_words,
)

# Pauses, overlaps and clitics, as transcribers mark them.
_NOTATION = re.compile(r"[/#<>{}\[\]&=+*_]|\|\w*")
_SIZES = {3_000: 0.06, 10_000: 0.12, 30_000: 0.4, 70_000: 0.28, 200_000: 0.14}
_REGISTERS = {"prose": 0.42, "sentences": 0.14, "clauses": 0.08, "speech": 0.32, "line": 0.04}
_SCRIPTS = {
    "": 0.45,
    "phonemes": 0.18,
    "marks_as_letters": 0.08,
    "hangul": 0.07,
    "abugida": 0.10,
    "logographs": 0.07,
    "mixed": 0.05,
}
# The shares that are inflected, that are read backwards, and that keep to a narrow subject.
_INFLECTED, _MIRRORED, _NARROW = 0.11, 0.2, 0.25
_ALPHABET = 60


def sentences_of(lines: list[str]) -> Sentences:
    return [words for line in lines if (words := _NOTATION.sub("", nfc(line)).split())]


def _draw(shares: dict[Any, float], rng: np.random.Generator) -> Any:
    return list(shares)[rng.choice(len(shares), p=list(shares.values()))]


def _excerpt(sentences: Sentences, size: int, rng: np.random.Generator) -> Sentences:
    first = rng.integers(len(sentences))
    turned = sentences[first:] + sentences[:first]
    sizes = accumulate((sum(map(len, words)) for words in turned), initial=0)
    return [words for words, before in zip(turned, sizes, strict=False) if before < size]


def _respelled(sentences: Sentences, spelling: Spelling) -> Sentences:
    types = dict.fromkeys(word for words in sentences for word in words)
    # A phrase is spelled word by word.
    new = {word: "".join(map(spelling, word.split())) if is_word(word) else "" for word in types}
    return [[new[word] or word for word in words] for words in sentences]


def disguise(sentences: Sentences, rng: np.random.Generator) -> list[str]:
    """Spaced lines of a size, a register and a writing system that are drawn at random."""
    size, register, script = (_draw(shares, rng) for shares in (_SIZES, _REGISTERS, _SCRIPTS))
    sentences = _excerpt(sentences, 3 * size if register == "speech" else size, rng)
    inflecting = register != "speech" and rng.random() < _INFLECTED
    if register == "speech" and script in ("", "hangul") and rng.random() < 0.6:
        script = "phonemes"
    if script or inflecting or register != "prose" or rng.random() < 0.5:
        sentences = _respelled(sentences, str.lower)
        if rng.random() < _MIRRORED:  # suffixes become prefixes
            sentences = _respelled(sentences, lambda word: "".join(graphemes(word)[::-1]))
            sentences = [words[::-1] for words in sentences]
    words = Counter(word for words in sentences for word in words if is_word(word))
    if not words:
        return list(map(" ".join, sentences))
    letters, respeller = Counter("".join(words)), Respeller(words, rng)
    if sum(n for _, n in letters.most_common(_ALPHABET)) < 0.97 * letters.total():
        script, inflecting = "sounded_out" * (len(letters) > 500 and rng.random() < 0.6), False

    if register == "speech":
        sentences = as_speech(sentences, size, rng)
    elif rng.random() < _NARROW:
        sentences = with_few_words(sentences, float(rng.choice([0.4, 1, 3])), rng)
    if register == "clauses":
        sentences = clauses(sentences)
    elif register in ("sentences", "line"):
        sentences = [list(filter(is_word, words)) for words in sentences]
    if script == "hangul":
        sentences = in_phrases(sentences, rng)
    elif inflecting:
        sentences = inflected(sentences, respeller.syllables, rng)
    if script:
        sentences = _respelled(sentences, getattr(respeller, script)())
    lines = list(map(" ".join, sentences))
    return [" ".join(lines)] if register == "line" else lines


def shares_of(texts: list[Sentences]) -> Array:
    """How often to use each text: those whose words are of an unusual length, more."""
    lengths = np.log([np.mean([len(w) for words in text for w in words]) for text in texts])
    crowding = np.exp(-(((lengths[:, None] - lengths) / 0.12) ** 2)).sum(axis=1)
    sizes = np.array([sum(map(len, text)) for text in texts]).clip(max=10_000)
    shares = np.sqrt(sizes / crowding)
    return shares / shares.sum()
