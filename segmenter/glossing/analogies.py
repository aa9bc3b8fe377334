"""Words that are glossed whole, as `3SG:PST/see`, and whose labels can move to other roots."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import combinations

import regex

from segmenter.documents.labels import Morph

_FUSED = regex.compile(r"(.*[\p{Lu}\d][./:]|)(\p{Ll}[\p{Ll}._]*\p{Ll})([./:][\p{Lu}\d].*|)")
_SHORTEST_ROOT, _LONGEST_ROOT = 1, 8
_MOST_FORMS, _LEAST_FRAMES, _MOST_LABELS = 30, 15, 4
# The letters before a root and after it, or the labels before a meaning and after it.
_Frame = tuple[str, str]


def _pieces(letters: str) -> set[str]:
    spans = combinations(range(len(letters) + 1), 2)
    return {letters[a:b] for a, b in spans if _SHORTEST_ROOT <= b - a <= _LONGEST_ROOT}


class Analogies:
    def __init__(self, spellings: Mapping[Morph, Mapping[str, float]]) -> None:
        forms = defaultdict[str, list[tuple[str, _Frame]]](list)
        for morph, counts in spellings.items():
            if (found := _FUSED.fullmatch(morph.gloss)) and found[1] + found[3]:
                forms[found[2]] += [(s, (found[1], found[3])) for s, n in counts.items() if n]
        spread = Counter(
            piece
            for own in forms.values()
            for piece in set().union(*(_pieces(each) for each, _ in own))
        )
        self.roots, self.frames = (
            defaultdict[str, Counter[str]](Counter),
            defaultdict[_Frame, Counter[_Frame]](Counter),
        )
        alone = []
        for meaning, own in forms.items():
            shared = Counter(piece for each, _ in own[:_MOST_FORMS] for piece in _pieces(each))
            for letters, labels in own:
                # A root is what this meaning's forms have in common, and other meanings' lack.
                root = max(
                    sorted(_pieces(letters)),
                    key=lambda p: (shared[p] - 1) * len(p) / (spread[p] + 1) ** 0.5,
                    default="",
                )
                if shared[root] > 1:
                    self._add(letters, root, meaning, labels)
                else:
                    alone.append((letters, meaning, labels))
        for letters, meaning, labels in alone:
            fitting = [
                p for p in sorted(_pieces(letters)) if letters.partition(p)[::2] in self.frames
            ]
            for root in sorted(fitting, key=len)[:1]:
                self._add(letters, root, meaning, labels)
        self.halves = [defaultdict[str, Counter[_Frame]](Counter) for _ in range(2)]
        for frame, meant in self.frames.items():
            for side, half in enumerate(self.halves):
                half[frame[side]].update(meant)

    def _add(self, letters: str, root: str, meaning: str, labels: _Frame) -> None:
        self.roots[root][meaning] += 1
        self.frames[letters.partition(root)[::2]][labels] += 1

    def _labels(self, frame: _Frame) -> list[tuple[_Frame, float]]:
        """Those seen with this frame or, less surely, with each of its halves."""
        before, after = (
            half.get(own, Counter()) for half, own in zip(self.halves, frame, strict=True)
        )
        own = self.frames.get(frame, Counter())
        scores = {
            k: own[k]
            + (before[k] + 0.02)
            / (before.total() + 1)
            * (after[k] + 0.1)
            / (after.total() + 1) ** 0.5
            for k in before
        }
        return sorted(scores.items(), key=lambda item: -item[1])[: _MOST_LABELS * bool(after)]

    def of(self, letters: str) -> Iterator[tuple[Morph, float]]:
        """Each with a score."""
        for root in (
            sorted(_pieces(letters) & self.roots.keys())
            if len(self.frames) >= _LEAST_FRAMES
            else ()
        ):
            for (head, tail), weight in self._labels(letters.partition(root)[::2]):
                for meaning, count in self.roots[root].most_common(2):
                    yield (
                        Morph(letters, head + meaning + tail),
                        math.log(weight / (weight + 1) * count / (self.roots[root].total() + 1)),
                    )
