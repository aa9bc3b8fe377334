"""The record of what one run or model has been told."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeVar

from segmenter.corpus.alignment import bare
from segmenter.documents.sentence import Morpheme, Sentence
from segmenter.errors import InputError, check_integer
from segmenter.learning.items import Correction, Dictionary, Item, Renaming, WordList

_Item = TypeVar("_Item", bound=Item)
_ANY_LINE = ""


@dataclass(frozen=True)
class Knowledge:
    """Items are numbered from 1 and never removed. Of two that disagree, the later holds.

    Attributes
    ----------
    taken_back
        The numbers of those that are not in force, in the order in which they were taken back.
    stamps
        By number, for the items that stand for a project's work: which project, and which version.
    """

    items: tuple[Item, ...] = ()
    taken_back: tuple[int, ...] = ()
    stamps: Mapping[int, str] = field(default_factory=dict, compare=False)

    def __iter__(self) -> Iterator[tuple[int, Item]]:
        """The items in force, with their numbers."""
        gone = set(self.taken_back)
        return ((number, item) for number, item in enumerate(self.items, 1) if number not in gone)

    def in_force(self, kind: type[_Item]) -> list[_Item]:
        return [item for _, item in self if isinstance(item, kind)]

    @cached_property
    def _holding(self) -> dict[str, dict[str, Correction]]:
        """By a line's letters and then by its id, the correction that holds."""
        holding: dict[str, dict[str, Correction]] = {}
        for correction in self.in_force(Correction):
            by_id = holding.setdefault(correction.subject, {})
            if not correction.sentence.id:
                by_id.clear()
            by_id[correction.sentence.id] = correction
            if correction.is_whole:
                by_id[_ANY_LINE] = correction
        return holding

    def has_correction_of(self, text: str) -> bool:
        return bare(text) in self._holding

    def correction_for(self, sentence: Sentence) -> Correction | None:
        """Its own, or else the last of a line with the same letters."""
        by_id = self._holding.get(bare(sentence.text), {})
        return by_id.get(sentence.id) or by_id.get(_ANY_LINE)

    def corrections(self) -> list[Correction]:
        """Those in force that no later one overrules."""
        holding = {id(each) for by_id in self._holding.values() for each in by_id.values()}
        return [each for each in self.in_force(Correction) if id(each) in holding]

    def entries(self) -> list[tuple[Morpheme, tuple[str, ...]]]:
        """Those of all dictionaries, as renamed."""
        entries: list[tuple[Morpheme, tuple[str, ...]]] = []
        for _, item in self:
            if isinstance(item, Renaming):
                entries = [(item.of_morpheme(entry), variants) for entry, variants in entries]
            elif isinstance(item, Dictionary):
                entries += item.entries
        return entries

    def _holds_already(self, item: Item, others: Mapping[Hashable, Item]) -> bool:
        """`others` has the last item in force on each topic."""
        if isinstance(item, Renaming):
            return False
        if not isinstance(item, Correction):
            return others.get(_topic(item)) == item
        earlier = self.correction_for(item.sentence)
        if earlier is None or item.sentence.id not in ("", earlier.sentence.id):
            return False
        is_surer = earlier.doubted and not item.doubted
        return earlier.sentence.tokens == item.sentence.tokens and not is_surer

    def adding(self, items: Iterable[Item]) -> "Knowledge":
        """What only says again what holds already is not added."""
        items = [item for item in items if not isinstance(item, WordList) or item.words]
        in_force = {_topic(item): item for _, item in self if not isinstance(item, Correction)}
        last_given = {_topic(item): item for item in items}
        new_topics = {
            topic for topic, item in last_given.items() if not self._holds_already(item, in_force)
        }
        outdated = [
            number
            for number, item in self
            if isinstance(item, WordList | Dictionary) and _topic(item) in new_topics
        ]
        added = [item for item in items if _topic(item) in new_topics]
        return replace(self, items=(*self.items, *added), taken_back=(*self.taken_back, *outdated))

    def with_items(self, changed: Mapping[int, Item]) -> "Knowledge":
        """With other versions of the items that have these numbers."""
        if not changed:
            return self
        items = (changed.get(number, item) for number, item in enumerate(self.items, 1))
        return replace(self, items=tuple(items))

    def taking_back(self, *numbers: int) -> "Knowledge":
        """Those items, or else the last that is in force."""
        last = [number for number, _ in self][-1:]
        gone = self._checked(numbers or last, "take back")
        return replace(self, taken_back=tuple(dict.fromkeys([*self.taken_back, *gone])))

    def redoing(self, *numbers: int) -> "Knowledge":
        """Those items, or else the last that was taken back."""
        again = self._checked(numbers or self.taken_back[-1:], "redo")
        return replace(self, taken_back=tuple(n for n in self.taken_back if n not in again))

    def _checked(self, numbers: Iterable[int], action: str) -> list[int]:
        numbers = list(numbers)
        if not (numbers and self.items):
            raise InputError(f"there is nothing to {action}")
        for number in numbers:
            check_integer(f"an item to {action}", number, 1, len(self.items))
        return list(map(int, numbers))

    def __str__(self) -> str:
        gone, lines = set(self.taken_back), []
        for number, item in enumerate(self.items, 1):
            remark = "(taken back) " if number in gone else ""
            lines.append(f"{number:>4}  {item.kind:<8}  {remark}{item}")
        return "\n".join(lines)


def _topic(item: Item) -> Hashable:
    """What it is about. Of two items on one topic, the later takes the earlier's place."""
    if isinstance(item, Correction):
        return item.kind, item.subject, item.sentence.id
    return item.kind, item.subject
