"""What is known of a text's boundaries before any model sees it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import regex

from segmenter.arrays import Array
from segmenter.corpus import neighbours, scripts
from segmenter.corpus.characters import JOINERS, ZERO_WIDTH_SPACE, graphemes, nfc
from segmenter.corpus.corpus import BREAK, JOIN
from segmenter.corpus.inventory import Inventory, Written
from segmenter.corpus.scripts import Trait
from segmenter.errors import InputError, check_choice, check_flag

VISIBLE_SEPARATOR = "¦"
RULES = ("numbers", "foreign", "urls", "syllables")
# With this share of letters from unspaced scripts, the other letters are foreign.
HOST_SHARE = 0.1
_PATTERN_SECONDS = 10.0
# As plain numbers, since an operation on flags costs more than a short text's other rules.
_SPACED, _DIGIT, _MARK = Trait.SPACED.value, Trait.DIGIT.value, Trait.MARK.value
_LISTED, _DOT_OR_LISTED = Trait.LISTED.value, (Trait.DOT | Trait.LISTED).value
_NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}


@dataclass(frozen=True)
class TextRules:
    """How a line is cut into units, and which boundaries are known. docs/text.md has each rule.

    Attributes
    ----------
    unspaced
        The text is in a script without spaces, so even a line with none of that is foreign.
    whole
        Words that are cut out wherever they stand, the longest first.
    """

    spaces: str = "fixed"
    digraphs: Sequence[str] = ()
    punctuation: bool = False
    rules: Sequence[str] = ()
    patterns: Sequence[str] = ()
    letters: Sequence[str] = ()
    unspaced: bool = False
    whole: Sequence[str] = ()

    def __post_init__(self) -> None:
        check_choice("spaces", self.spaces, ("fixed", "symbol"))
        check_flag("data.punctuation", self.punctuation)
        _check_strings("data.digraphs", self.digraphs, "[ch,ng]")
        _check_strings("data.rules", self.rules, "[numbers,urls]")
        for rule in self.rules:
            check_choice("each of data.rules", rule, RULES)
        _check_strings("data.patterns", self.patterns, """["#[0-9]+"]""", spaces=True)
        list(map(_compiled, self.patterns))
        # Hydra reads a digit as a number, and one string is the natural way to type a few marks.
        given: Any = self.letters if isinstance(self.letters, list | tuple) else [self.letters]
        letters = [str(item) if type(item) is int else item for item in given]
        _check_strings("data.letters", letters, """["'",3]""")
        object.__setattr__(self, "letters", tuple(graphemes(nfc("".join(letters)))))

    @property
    def separator(self) -> str:
        return VISIBLE_SEPARATOR if self.spaces == "symbol" else " "

    def completed(self, implied: "TextRules") -> "TextRules":
        """With what a method inferred from the text. The user's own letters overrule those."""
        return replace(
            self,
            punctuation=self.punctuation or implied.punctuation,
            rules=tuple(dict.fromkeys([*self.rules, *implied.rules])),
            letters=self.letters or implied.letters,
            unspaced=implied.unspaced,
            whole=implied.whole,
        )

    def constraints(self, units: Array, inventory: Inventory, gaps: Array, offsets: Array) -> Array:
        """FREE, BREAK or JOIN after each unit. Of two rules that disagree, the later one holds.

        `gaps` flags the boundaries that the text itself marks, and each sentence ends at one.
        """
        known, traits = np.empty(len(units), np.uint8), inventory.traits
        present = neighbours.first_rules(units, traits, *self.first_rules, known)
        lettered = None
        if wanted := present & self._searched:
            lettered = Written(inventory, units, gaps, offsets, True)
            if wanted & _SPACED:
                lettered.isolate(known, self._foreign(lettered.text))
        if present & _DIGIT and "foreign" in self.rules:
            neighbours.free_measures(units, traits, known)
        if lettered and wanted & _DIGIT:
            lettered.join(known, (m.span() for m in scripts.NUMBER.finditer(lettered.text)))
        urls = "urls" in self.rules and present & _DOT_OR_LISTED
        if urls or self.patterns or self.whole:
            if lettered and not present & _LISTED:
                written = lettered
            else:
                written = Written(inventory, units, gaps, offsets, False)
            if urls:
                written.isolate(known, (m.span() for m in scripts.ADDRESS.finditer(written.text)))
            for pattern in self.patterns:
                written.isolate(known, _matches(pattern, written.text))
            if self.whole and not self._whole_firsts.isdisjoint(written.text):
                written.isolate(known, self._whole_words(written.text.translate(_NARROW)))
        if present & _MARK:
            self._attach_marks(known, traits.take(units))
        known[gaps] = BREAK
        return known

    def needs_more_rules(self, text: str, present: int) -> bool:
        """Whether `constraints` may go beyond the first rules, for a text with those traits."""
        if self.patterns or present & (_SPACED | _DIGIT | _MARK | _DOT_OR_LISTED):
            return True
        return bool(self.whole) and not self._whole_firsts.isdisjoint(text)

    @cached_property
    def _whole_firsts(self) -> frozenset[str]:
        narrow = self._whole_index[1]
        wide = (chr(code) for code, other in _NARROW.items() if chr(other) in narrow)
        return frozenset([*narrow, *wide])

    def is_unit(self, piece: str) -> bool:
        """Whether a piece of text that is no space can be seen, and so is a unit."""
        return bool(piece.strip(JOINERS + ZERO_WIDTH_SPACE))

    def _attach_marks(self, known: Array, traits: Array) -> None:
        """No word begins with a combining mark."""
        known[:-1][traits[1:] & _MARK != 0] = JOIN

    @cached_property
    def first_rules(self) -> tuple[int, int, bool, bool]:
        """The arguments of the kernel of that name."""
        set_apart, held = self._punctuation_traits() if self.punctuation else (0, 0)
        return int(set_apart), int(held), "syllables" in self.rules, "numbers" in self.rules

    def _punctuation_traits(self) -> tuple[int, int]:
        """Those of the units that stand alone, and of those that stay with the unit before."""
        return Trait.PUNCTUATION, Trait.TSHEG

    @cached_property
    def _searched(self) -> int:
        """The traits without which the text has no foreign word and no number."""
        return _SPACED * ("foreign" in self.rules) | _DIGIT * ("numbers" in self.rules)

    @cached_property
    def _whole_index(self) -> tuple[set[str], dict[str, list[int]]]:
        """The words, and their lengths by their first character."""
        words, lengths = (
            set(filter(None, (nfc(word).translate(_NARROW) for word in self.whole))),
            dict[str, set[int]](),
        )
        for word in words:
            lengths.setdefault(word[0], set()).add(len(word))
        return words, {first: sorted(each, reverse=True) for first, each in lengths.items()}

    def _whole_words(self, text: str) -> Iterable[tuple[int, int]]:
        (words, lengths), end = self._whole_index, 0
        for start, first in enumerate(text):
            if first in lengths and start >= end:
                for length in lengths[first]:
                    if text[start : start + length] in words:
                        yield start, (end := start + length)
                        break

    def _foreign(self, text: str) -> Iterable[tuple[int, int]]:
        start = 0
        for line in text.split("\n"):
            if self.unspaced or scripts.unspaced_share([line]) >= HOST_SHARE:
                yield from (
                    m.span() for m in scripts.FOREIGN.finditer(text, start, start + len(line))
                )
            start += len(line) + 1


def _check_strings(key: str, values: object, example: str, spaces: bool = False) -> None:
    if not isinstance(values, list | tuple) or not all(
        isinstance(value, str) and value and (spaces or value.split() == [value])
        for value in values
    ):
        kind = "strings" if spaces else "strings without spaces"
        raise InputError(f"{key} must be a list of {kind}, such as {example}, not {values!r}")


def _compiled(pattern: str) -> regex.Pattern[str]:
    try:
        return regex.compile(nfc(pattern))
    except regex.error as error:
        raise InputError(f"data.patterns: {pattern!r} is no regular expression ({error})") from None


def _matches(pattern: str, text: str) -> Iterable[tuple[int, int]]:
    """Line by line, so that an expression neither spans two nor depends on its neighbours."""
    compiled, start = _compiled(pattern), 0
    try:
        for line in text.split("\n")[:-1]:
            for match in compiled.finditer(line, timeout=_PATTERN_SECONDS):
                if match[0]:
                    yield start + match.start(), start + match.end()
            start += len(line) + 1
    except TimeoutError:
        raise InputError(f"data.patterns: {pattern!r} takes too long on {line[:30]!r}") from None
