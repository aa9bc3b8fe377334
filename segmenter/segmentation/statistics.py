"""A corpus in figures, under the names that wordseg gives them."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from segmenter.mcmc.chain import Record

_WINDOW = 10


def _sizes(counts: Iterable[int]) -> Record:
    counts = [count for count in counts if count]
    return {"tokens": sum(counts), "types": len(counts), "hapaxes": counts.count(1)}


def _moving_ratio(words: Sequence[str]) -> float:
    """The mean type/token ratio of windows of ten words. As in wordseg, the last is left out."""
    windows = [words[k : k + _WINDOW] for k in range(max(len(words) - _WINDOW, 1))]
    return sum(len(set(window)) for window in windows) / sum(map(len, windows))


def statistics(
    sentences: Sequence[Sequence[str]], levels: Mapping[str, Iterable[int]]
) -> dict[str, Record]:
    """`levels` has the counts of the `phones`, and perhaps of the `syllables`."""
    words = [word for sentence in sentences for word in sentence]
    counts = list(Counter(words).values())
    sizes = {name: _sizes(each) for name, each in {"words": counts, **levels}.items()}
    # Fourtassi et al.'s (2013) normalisation, but summed over tokens as wordseg does it.
    bits = sum(count * count / len(words) * math.log2(len(words) / count) for count in counts)
    corpus = {
        "nutts": len(sentences),
        "nutts_single_word": sum(len(sentence) == 1 for sentence in sentences),
        "mattr": _moving_ratio(words),
        "entropy": bits / max(sizes["phones"]["tokens"] - 1, 1),
    }
    return {"corpus": corpus, **sizes}
