"""The samplers that a good programmer would write without a compiler: the yardsticks."""

import random
from collections import Counter

import numpy as np


class PlainSegmenter:
    """The pointwise sampler with the uniform base at tau 1: string slices and a Counter."""

    def __init__(self, sentences: list[str], gamma: float, beta: float, s: float) -> None:
        self.sentences, self.gamma, self.s = sentences, gamma, s
        self.rng = random.Random(0)
        alphabet = len(set("".join(sentences)))
        lengths = range(max(map(len, sentences)) + 1)
        self.mass = [s * beta * (1 - beta) ** (n - 1) * alphabet**-n for n in lengths]
        self.bits = [[self.rng.random() < gamma for _ in line[1:]] + [True] for line in sentences]
        self.counts: Counter[str] = Counter()
        for line, bits in zip(sentences, self.bits, strict=True):
            ends = [site + 1 for site, bit in enumerate(bits) if bit]
            self.counts.update(line[a:b] for a, b in zip([0, *ends], ends, strict=False))

    def sweep(self) -> None:
        counts, mass, s, going_on = self.counts, self.mass, self.s, 1 - self.gamma
        tokens, uniform = counts.total(), self.rng.random
        for line, bits in zip(self.sentences, self.bits, strict=True):
            start = 0
            for cut in range(1, len(line)):
                end = bits.index(True, cut) + 1
                prev, next_, full = line[start:cut], line[cut:end], line[start:end]
                if bits[cut - 1]:
                    counts[prev] -= 1
                    counts[next_] -= 1
                    tokens -= 2
                else:
                    counts[full] -= 1
                    tokens -= 1
                joined = counts.get(full, 0) + mass[end - start]
                split = (
                    (counts.get(prev, 0) + mass[cut - start])
                    * going_on
                    * (counts.get(next_, 0) + (prev == next_) + mass[end - cut])
                    / (tokens + 1 + s)
                )
                bits[cut - 1] = uniform() * (joined + split) < split
                if bits[cut - 1]:
                    counts[prev] += 1
                    counts[next_] += 1
                    tokens += 2
                    start = cut
                else:
                    counts[full] += 1
                    tokens += 1


def numpy_tagger_sweep(
    transition: np.ndarray, emission: np.ndarray, words: list[list[int]], tags: list[list[int]]
) -> None:
    """One Gibbs sweep at tau 1, with NumPy at each token. The last state is the edge."""
    edge = len(transition) - 1
    out_of, into = transition[:, :edge].copy(), transition[:edge].T.copy()
    for sentence, labels in zip(words, tags, strict=True):
        for t, word in enumerate(sentence):
            before = labels[t - 1] if t else edge
            after = labels[t + 1] if t + 1 < len(sentence) else edge
            weights = (out_of[before] * emission[word] * into[after]).cumsum()
            labels[t] = int(weights.searchsorted(random.random() * weights[-1]))
