"""Words that are glossed whole, as `3SG:PST/see`, and whose labels can move to other roots."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import combinations

import regex

from segmenter.documents.labels import Morph

_FUSED = regex.compile(r"(.*[\p{Lu}\d][./:]|)(\p{Ll}[\p{Ll}._]*\p{Ll})([./:][\p{Lu}\d].*|)")
_LONGEST_ROOT = 8
_MOST_FORMS, _LEAST_FRAMES, _MOST_LABELS, _MOST_MEANINGS = 30, 15, 4, 2
# The letters before a root and after it, and the labels before a meaning and after it.
Frame = tuple[str, str]
Labels = tuple[str, str]


@lru_cache(maxsize=2**14)
def _pieces(letters: str) -> list[str]:
    spans = combinations(range(len(letters) + 1), 2)
    return sorted({letters[start:end] for start, end in spans if end - start <= _LONGEST_ROOT})


def _frame(letters: str, root: str) -> Frame:
    before, _, after = letters.partition(root)
    return before, after


def _fused_forms(
    spellings: Mapping[Morph, Mapping[str, float]],
) -> dict[str, list[tuple[str, Labels]]]:
    """By their meanings."""
    forms = defaultdict[str, list[tuple[str, Labels]]](list)
    for morph, counts in spellings.items():
        found = _FUSED.fullmatch(morph.gloss)
        if found and (found[1] or found[3]):
            forms[found[2]] += [(each, (found[1], found[3])) for each in counts if counts[each]]
    return forms


class Analogies:
    def __init__(self, spellings: Mapping[Morph, Mapping[str, float]]) -> None:
        self._roots = defaultdict[str, Counter[str]](Counter)
        self._frames = defaultdict[Frame, Counter[Labels]](Counter)
        self._find_roots(_fused_forms(spellings))
        self._befores = defaultdict[str, Counter[Labels]](Counter)
        self._afters = defaultdict[str, Counter[Labels]](Counter)
        for (before, after), labels in self._frames.items():
            self._befores[before].update(labels)
            self._afters[after].update(labels)
        self._ranked: dict[Frame, list[tuple[Labels, float]]] = {}

    def _add(self, letters: str, root: str, meaning: str, labels: Labels) -> None:
        self._roots[root][meaning] += 1
        self._frames[_frame(letters, root)][labels] += 1

    def _find_roots(self, forms: dict[str, list[tuple[str, Labels]]]) -> None:
        """A root is what a meaning's forms have in common, and those of other meanings lack."""
        spread, alone = Counter[str](), []
        for each in forms.values():
            spread.update({piece for letters, _ in each for piece in _pieces(letters)})
        for meaning, each in forms.items():
            shared = Counter(p for letters, _ in each[:_MOST_FORMS] for p in _pieces(letters))
            merits = {p: (n - 1) * len(p) / math.sqrt(spread[p] + 1) for p, n in shared.items()}
            for letters, labels in each:
                root = max(_pieces(letters), key=lambda p: merits.get(p, -1), default="")
                if shared[root] > 1:
                    self._add(letters, root, meaning, labels)
                else:
                    alone.append((letters, meaning, labels))
        for letters, meaning, labels in alone:
            fitting = [each for each in _pieces(letters) if _frame(letters, each) in self._frames]
            if fitting:
                self._add(letters, min(fitting, key=len), meaning, labels)

    def _labels(self, frame: Frame) -> list[tuple[Labels, float]]:
        """Those seen with this frame or, less surely, with each of its halves."""
        if frame not in self._ranked:
            before, after = self._befores[frame[0]], self._afters[frame[1]]
            seen = self._frames.get(frame, Counter())
            scale = (before.total() + 1) * math.sqrt(after.total() + 1)
            weights = {k: seen[k] + (before[k] + 0.02) * (after[k] + 0.1) / scale for k in before}
            self._ranked[frame] = sorted(weights.items(), key=lambda item: -item[1])[:_MOST_LABELS]
        return self._ranked[frame]

    def of(self, letters: str) -> Iterator[tuple[Morph, float]]:
        """Each with a log chance."""
        if len(letters) < 3 or len(self._frames) < _LEAST_FRAMES:
            return
        starts = [k for k in range(len(letters)) if letters[:k] in self._befores]
        ends = [k for k in range(1, len(letters) + 1) if letters[k:] in self._afters]
        for start, end in ((start, end) for start in starts for end in ends if start < end):
            if not (meanings := self._roots.get(letters[start:end])):
                continue
            for meaning, count in meanings.most_common(_MOST_MEANINGS):
                share = count / (meanings.total() + 1)
                for (head, tail), weight in self._labels((letters[:start], letters[end:])):
                    chance = share * weight / (weight + 1)
                    yield Morph(letters, head + meaning + tail), math.log(chance)
