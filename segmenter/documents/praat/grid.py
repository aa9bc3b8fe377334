"""A TextGrid in either of Praat's text forms, written back with its other tiers byte for byte.

To Praat, such a file is only its numbers, its strings and its `<flags>`. All else is comment.
"""

import codecs
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from segmenter.corpus.lines import NOT_TEXT, advice
from segmenter.errors import InputError

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_TOKEN = re.compile(rf'(?P<value>"(?:[^"]|"")*"|<\w+>|{_NUMBER}(?!\S))|![^\r\n]*|[^\s"=]+')


class Interval(NamedTuple):
    start: float
    end: float
    label: str


@dataclass(eq=False)
class Tier:
    """One of intervals. `span` is where it stands in the file's text, unless it is new."""

    name: str
    start: float
    end: float
    intervals: list[Interval] = field(default_factory=list)
    span: tuple[int, int] | None = None
    has_changed: bool = False

    def put(self, start: float, end: float, intervals: list[Interval]) -> None:
        """In place of all that lies in that stretch. Gaps become empty intervals."""
        first = bisect_right(self.intervals, start, key=lambda each: each.end)
        last = bisect_left(self.intervals, end, key=lambda each: each.start)
        touched = self.intervals[first:last]
        before = [each._replace(end=start) for each in touched[:1] if each.start < start]
        after = [each._replace(start=end) for each in touched[-1:] if each.end > end]
        inside, position = [], start
        for each in *intervals, Interval(end, end, ""):
            if position < each.start:
                inside.append(Interval(position, each.start, ""))
            inside.append(each)
            position = each.end
        self.intervals[first:last] = [*before, *inside[:-1], *after]
        self.has_changed = True


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


class Grid:
    def __init__(self, data: bytes, path: str, encoding: str) -> None:
        # Praat writes UTF-16, with its mark, as soon as a label is not ASCII.
        marks = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
        self.codec, self.path = marks.get(data[:2], encoding), path
        if data.startswith(b"ooBinaryFile"):
            raise InputError(f"{path} is a binary TextGrid: in Praat, save it as a text file")
        self.text = data.decode(self.codec, "replace" if data[:2] in marks else "surrogateescape")
        if NOT_TEXT.search(self.text):
            raise InputError(f"{path} {advice(encoding, 'data.encoding')}")
        self._tokens: Iterator[re.Match[str]] = (
            m for m in _TOKEN.finditer(self.text) if m["value"]
        )
        self._spellings: dict[float, str] = {}
        self._position = 0
        try:
            self._parse()
        except (StopIteration, ValueError):
            line = self.text.count("\n", 0, self._position) + 1
            raise InputError(f"{path} is not a TextGrid, or is damaged at line {line}") from None

    def _next(self) -> re.Match[str]:
        token = next(self._tokens)
        self._position = token.end()
        return token

    def _string(self) -> str:
        token = self._next()[0]
        if not token.startswith('"'):
            raise ValueError("not a string")
        return token[1:-1].replace('""', '"')

    def _number(self) -> float:
        token = self._next()[0]
        self._spellings.setdefault(float(token), token)
        return float(token)

    def _parse(self) -> None:
        if not self._string().startswith("ooTextFile") or self._string() != "TextGrid":
            raise ValueError("another kind of file")
        self._number(), self._number()
        if self._next()[0] != "<exists>":
            raise ValueError("no tiers")
        self._count = self._next()
        self.is_long = "size" in self.text[: self._count.start()]
        self.names: list[str] = []
        self.tiers = [tier for _ in range(int(self._count[0])) if (tier := self._tier())]
        self._end = self._position
        if next(self._tokens, None):
            raise ValueError("more than it says")

    def _tier(self) -> Tier | None:
        """None for one of points, which only its name is needed of."""
        kind, first = self._string(), self._position
        tier = Tier(self._string(), self._number(), self._number())
        self.names.append(tier.name)
        for _ in range(int(self._number())):
            if kind == "IntervalTier":
                tier.intervals.append(Interval(self._number(), self._number(), self._string()))
            else:
                self._number(), self._string()
        tier.span = first, self._position
        return tier if kind == "IntervalTier" else None

    def add_tier(self, name: str, like: Tier) -> Tier:
        tier = Tier(name, like.start, like.end, [Interval(like.start, like.end, "")], None, True)
        self.tiers.append(tier)
        return tier

    def _lines(self, tier: Tier) -> list[str]:
        """All of a tier after its class."""

        def time(seconds: float) -> str:
            return self._spellings.get(seconds, repr(seconds))

        step = "\t" if "\n\t" in self.text[:2000] else "    "
        values = [(2, "name = ", _quoted(tier.name)), (2, "xmin = ", time(tier.start))]
        values += [
            (2, "xmax = ", time(tier.end)),
            (2, "intervals: size = ", str(len(tier.intervals))),
        ]
        for number, (start, end, label) in enumerate(tier.intervals, 1):
            values += [(2, f"intervals [{number}]:", ""), (3, "xmin = ", time(start))]
            values += [(3, "xmax = ", time(end)), (3, "text = ", _quoted(label))]
        if not self.is_long:
            return ["", *(value for _, _, value in values if value)]
        return ["", *(step * depth + label + value for depth, label, value in values)]

    def written(self) -> bytes:
        end_of_line = "\r\n" if "\r\n" in self.text[:200] else "\n"
        step = "\t" if "\n\t" in self.text[:2000] else "    "
        added = [tier for tier in self.tiers if tier.span is None]
        changes = [(self._count.span(), str(len(self.names) + len(added)))]
        for tier in self.tiers:
            if tier.span and tier.has_changed:
                changes.append((tier.span, end_of_line.join(self._lines(tier))))
        for number, tier in enumerate(added, len(self.names) + 1):
            opening = [f"{step}item [{number}]:", f'{step * 2}class = "IntervalTier"']
            lines = ["", *(opening if self.is_long else ['"IntervalTier"']), *self._lines(tier)[1:]]
            changes.append(((self._end, self._end), end_of_line.join(lines)))
        pieces, position = [], 0
        for (start, end), text in changes:
            pieces += [self.text[position:start], text]
            position = end
        text = "".join([*pieces, self.text[position:]])
        try:
            return text.encode(self.codec)
        except UnicodeEncodeError:
            return text.encode("utf-16")  # as Praat itself would
