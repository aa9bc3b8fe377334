"""Written sentences, remade to be like speech to children: short, repetitive, of few words."""

from collections import Counter
from itertools import groupby

import numpy as np

Sentences = list[list[str]]


def is_word(token: str) -> bool:
    return any(map(str.isalpha, token))


def clauses(sentences: Sentences) -> Sentences:
    return [list(run) for words in sentences for is_, run in groupby(words, is_word) if is_]


def with_few_words(phrases: Sentences, blur: float, rng: np.random.Generator) -> Sentences:
    """Each rare word becomes one of a small stock, of short ones unless `blur` is large."""
    ranked = [word for word, _ in Counter(w for words in phrases for w in words).most_common()]
    ranked = list(filter(is_word, ranked))
    rare = ranked[rng.integers(60, 400) :]
    if not rare:
        return phrases
    order = np.argsort([len(word) * rng.lognormal(0, blur) for word in rare])
    stock = order[: int(rng.choice([500, 1000, 2000, 4000]))]
    weights = 1 / (np.arange(len(stock)) + 15)
    chosen = rng.choice(rng.permutation(stock), len(rare), p=weights / weights.sum())
    stand_in = {word: rare[other] for word, other in zip(rare, chosen, strict=True)}
    return [[stand_in.get(word, word) for word in words] for words in phrases]


def _chopped(phrases: Sentences, rng: np.random.Generator) -> Sentences:
    """Cut mostly after words that end clauses, and before those that begin them."""
    tokens = [word for words in phrases for word in words]
    counts, rate = Counter(tokens), len(phrases) / len(tokens)

    def leaning(place: int) -> dict[str, float]:
        seen = Counter(words[place] for words in phrases)
        return {
            word: ((seen[word] + 0.5) / (count * rate + 0.5) + 0.03) * rng.lognormal(0, 0.7)
            for word, count in counts.items()
        }

    to_open, to_close = leaning(0), leaning(-1)
    weights = np.array([to_close[word] for word in tokens])
    weights *= np.roll([to_open[word] for word in tokens], -1)
    odds = weights / weights.mean() * max(1.4 / rng.uniform(2.5, 6) - rate, 0.01)
    cuts = rng.random(len(tokens)) < odds / (1 + odds)
    cuts[np.cumsum(list(map(len, phrases))) - 1] = True
    ends = np.flatnonzero(cuts) + 1
    return [tokens[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def as_speech(sentences: Sentences, size: int, rng: np.random.Generator) -> Sentences:
    """About `size` characters. Utterances recur, and so do their openings, as frames."""
    phrases = clauses(sentences)
    if rng.random() < 0.9:
        phrases = with_few_words(phrases, float(rng.choice([0.3, 0.3, 0.7])), rng)
    fresh = _chopped(phrases, rng)
    short = [words for words in fresh if len(words) == 1 and len(words[0]) < 6] or fresh
    calls = [short[k] for k in rng.integers(len(short), size=25)]
    call, repeat, frame = np.cumsum(rng.uniform([0, 0.03, 0.05], [0.2, 0.2, 0.45]))
    said: Sentences = []
    while size > 0 and fresh:
        draw, pick = rng.random(2)
        # Early utterances are taken up most, so that some frames become very common.
        earlier = said[int(len(said) * pick**3)] if said else []
        if draw < call:
            words = calls[int(len(calls) * pick**2.5)]
        elif draw < repeat and 0 < len(earlier) < 5:
            words = earlier
        elif draw < frame and len(earlier) > 1:
            words = earlier[: min(len(earlier) - 1, 3)] + fresh.pop()[-rng.integers(1, 4) :]
        else:
            words = fresh.pop()
        said.append(words)
        size -= sum(map(len, words))
    return said
