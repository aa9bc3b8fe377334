"""Sentences with more grammar in each word than their language has."""

from collections import Counter
from collections.abc import Callable

import numpy as np

from segmenter.segmentation.cues.training.speech import Sentences, clauses, is_word


def _commonest(sentences: Sentences, count: int) -> list[str]:
    words = Counter(word for words in sentences for word in words if is_word(word))
    return [word for word, _ in words.most_common(count)]


def in_phrases(sentences: Sentences, rng: np.random.Generator) -> Sentences:
    """Short common words become endings of their neighbours, as Hangul is spaced."""
    common = {word for word in _commonest(sentences, int(rng.integers(25, 90))) if len(word) < 5}
    leaning = sum((words[0] in common) - (words[-1] in common) for words in clauses(sentences))
    phrased: Sentences = []
    for words in sentences:
        phrases: list[str] = []
        endings = 2
        for word in words[::-1] if leaning > 0 else words:
            if word in common and endings < 2 and is_word(phrases[-1]):
                phrases[-1], endings = f"{phrases[-1]} {word}", endings + 1
            else:
                phrases, endings = [*phrases, word], 0
        phrased.append(phrases)
    return phrased


def inflected(
    sentences: Sentences, syllables: Callable[[str], list[str]], rng: np.random.Generator
) -> Sentences:
    """Affixes take over from most of the function words. Unlike those, they fuse with what they
    touch, and each stem has its favourites."""
    ranked = _commonest(sentences, 10**9)
    pieces = [piece for word in ranked[:2000] for piece in syllables(word)]

    def slot() -> tuple[bool, float, list[str]]:
        affixes = ["".join(rng.choice(pieces, rng.choice([1, 1, 2]))) for _ in range(14)]
        return rng.random() < 0.4, rng.uniform(0.3, 1), affixes[: rng.integers(3, 15)]

    classes = [[slot() for _ in range(rng.integers(least, least + 3))] for least in (1, 2)]
    common = rng.integers(20, 60)
    dropped = {word for word in ranked[:common] if rng.random() < 0.7}
    fusing = {letter for letter in sorted(set("".join(pieces))) if rng.random() < 0.3}

    def fuse(first: str, second: str) -> str:
        return first[: -1 if second[0] in fusing and len(first) > 1 else None] + second

    def paradigm(word: str) -> list[str]:
        """Its forms, the commonest first. Each differs from an earlier one in a slot."""
        slots, stem = classes[rng.integers(2)], "".join(syllables(word)[:2])
        fillings, forms = [rng.random((len(slots), 2)).tolist()], []
        for _ in range(min(counts[word], 12)):
            filling, form = list(fillings[rng.integers(len(fillings))]), stem
            filling[rng.integers(len(slots))] = rng.random(2).tolist()
            for (is_prefix, filled, affixes), (present, pick) in zip(slots, filling, strict=True):
                if present < filled:
                    affix = affixes[int(len(affixes) * pick**2)]
                    form = fuse(affix, form) if is_prefix else fuse(form, affix)
            fillings.append(filling)
            forms.append(form)
        return forms

    counts = Counter(word for words in sentences for word in words)
    forms, picks = (
        {word: paradigm(word) for word in ranked[common:]},
        iter(rng.random(counts.total())),
    )

    def inflect(word: str) -> str:
        return forms[word][int(len(forms[word]) * next(picks) ** 2)] if word in forms else word

    return [[inflect(word) for word in words if word not in dropped] for words in sentences]
