"""Finding the files and sentences that we knew among those that are there now."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

import regex

from segmenter.corpus.alignment import bare
from segmenter.documents.sentence import Sentence

_NO_LETTER = regex.compile(r"[^\p{L}\p{M}\p{N}]+")
# The share of their letters that two versions of a sentence have in common, at least: if their
# times or translation agree, if their reference does, and if only their neighbours do.
ALIKE_WITH_EVIDENCE, _ALIKE_WITH_REFERENCE, ALIKE = 0.3, 0.5, 0.6
# The share of the smaller file's sentences that the other must have, to be the same file.
_SHARED = 1 / 3
# An edited sentence is looked for among so many that follow the last match.
_WINDOW = 12
# The share of a sentence's letters that an edited neighbour must have, to have been joined with it.
_JOINED = 0.75
# Comparing is quadratic at worst, and so many letters of a very long line say enough.
_COMPARED = 1000


class Match(NamedTuple):
    """Indices of old and of new sentences. A join or a split has several on one side."""

    old: tuple[int, ...]
    new: tuple[int, ...]


@lru_cache(maxsize=2**16)
def letters(text: str) -> str:
    """What stays of a sentence when its spaces, capitals and punctuation change."""
    return _NO_LETTER.sub("", unicodedata.normalize("NFD", text).casefold()) or bare(text)


def likeness(first: str, second: str) -> float:
    return SequenceMatcher(None, first[:_COMPARED], second[:_COMPARED], autojunk=False).ratio()


def _letters_in_common(first: str, second: str) -> float:
    return likeness(first, second) * (len(first[:_COMPARED]) + len(second[:_COMPARED])) / 2


def match_files(
    old: Mapping[str, Sequence[Sentence]],
    new: Mapping[str, Sequence[Sentence]],
    known_names: Mapping[str, str],
) -> dict[str, str]:
    """For each new file that we knew, its old name. `known_names` has those that are certain."""
    texts = {name: {letters(each.text) for each in own} for name, own in old.items()}
    holders = defaultdict[str, list[str]](list)
    for name, own in texts.items():
        for text in own:
            holders[text].append(name)
    candidates = []
    for name, sentences in new.items():
        present = {letters(each.text) for each in sentences}
        if name in old and 2 * len(present & texts[name]) > max(len(present), len(texts[name])):
            candidates.append((2.0, name, name))
            continue
        shared = Counter(holder for text in present for holder in holders.get(text, ()))
        for holder, count in shared.items():
            if count >= _SHARED * min(len(present), len(texts[holder])):
                share = count / len(present | texts[holder])
                candidates.append((share + 0.01 * (holder == name), name, holder))
        if name in old:
            candidates.append((0.0, name, name))
    found, taken = dict(known_names), set(known_names.values())
    for _, name, holder in sorted(candidates, key=lambda each: -each[0]):
        if name not in found and holder not in taken:
            found[name] = holder
            taken.add(holder)
    return found


def match_sentences(
    old: Sequence[Sentence], new: Sequence[Sentence], share_ids: bool = False
) -> list[Match]:
    """Of two versions of one file, which `share_ids` in two copies of a project. The surer
    evidence goes first."""
    matcher = _Matcher(old, new)
    if matcher.old_letters == matcher.new_letters and _same_order(old, new):
        return [Match((row,), (row,)) for row in range(len(old))]
    matcher.by_key(lambda each: (letters(each.text), each.translation))
    if share_ids:
        matcher.by_id()
    matcher.by_key(lambda each: each.times and (letters(each.text), each.times, each.speaker))
    has_steady_references = matcher.has_steady_references()
    if has_steady_references:
        matcher.by_key(lambda each: each.id_in_file and (letters(each.text), each.id_in_file))
    matcher.by_neighbours()
    matcher.twins_in_order()
    matcher.joins_and_splits()
    matcher.by_key(lambda each: each.translation, ALIKE_WITH_EVIDENCE)
    matcher.by_key(lambda each: each.times and (each.times, each.speaker), ALIKE_WITH_EVIDENCE)
    if has_steady_references:
        matcher.by_key(lambda each: each.id_in_file, _ALIKE_WITH_REFERENCE)
    matcher.edited_in_place()
    matcher.edited_joins_and_splits()
    return matcher.matches


def _same_order(old: Sequence[Sentence], new: Sequence[Sentence]) -> bool:
    """Twins that changed places differ in something else."""

    def marks(sentences: Sequence[Sentence]) -> list[Hashable]:
        return [(each.id_in_file, each.times, each.translation) for each in sentences]

    return marks(old) == marks(new)


class _Matcher:
    """`old_left` and `new_left` have the rows that are not matched yet, in order."""

    def __init__(self, old: Sequence[Sentence], new: Sequence[Sentence]) -> None:
        self.old, self.new = old, new
        self.old_letters = [letters(each.text) for each in old]
        self.new_letters = [letters(each.text) for each in new]
        self.old_left, self.new_left = (
            dict.fromkeys(range(len(old))),
            dict.fromkeys(range(len(new))),
        )
        self.matches: list[Match] = []
        self.new_row: dict[int, int] = {}

    def _add(self, old: Sequence[int], new: Sequence[int]) -> None:
        self.matches.append(Match(tuple(old), tuple(new)))
        for row in old:
            del self.old_left[row]
            self.new_row[row] = new[-1]
        for row in new:
            del self.new_left[row]

    def _groups(self, key: Callable[[Sentence], Hashable]) -> list[tuple[list[int], list[int]]]:
        """The old and the new rows that share each key, if it is not empty."""
        groups = defaultdict[Hashable, tuple[list[int], list[int]]](lambda: ([], []))
        for row in self.old_left:
            groups[key(self.old[row])][0].append(row)
        for row in self.new_left:
            groups[key(self.new[row])][1].append(row)
        return [group for value, group in groups.items() if value]

    def has_steady_references(self) -> bool:
        """Inserting a sentence may renumber the rest, and then a reference proves nothing."""
        groups = self._groups(lambda each: letters(each.text))
        pairs = [(old[0], new[0]) for old, new in groups if len(old) == len(new) == 1]
        pairs += [(match.old[0], match.new[0]) for match in self.matches]
        return all(self.old[old].id_in_file == self.new[new].id_in_file for old, new in pairs)

    def by_key(self, key: Callable[[Sentence], Hashable], least_likeness: float = 0) -> None:
        """Where just one old and one new sentence have a key."""
        for old, new in self._groups(key):
            if len(old) == len(new) == 1:
                pair = self.old_letters[old[0]], self.new_letters[new[0]]
                if not least_likeness or likeness(*pair) >= least_likeness:
                    self._add(old, new)

    def by_id(self) -> None:
        """In a join or a split, the first part has kept its id."""
        for old, new in self._groups(lambda each: each.id):
            if len(old) == len(new) == 1 and old[0] in self.old_left and new[0] in self.new_left:
                self._grow(old[0], new[0])
        self.by_key(lambda each: each.id, ALIKE_WITH_EVIDENCE)

    def by_neighbours(self) -> None:
        """A twin is the one that stands beside the same sentence as before."""
        for step in 1, -1:
            for row in list(self.old_left)[::step]:
                if row - step in self.new_row:
                    beside = self.new_row[row - step] + step
                elif row - step in (-1, len(self.old)):
                    beside = 0 if step == 1 else len(self.new) - 1
                else:
                    continue
                if beside in self.new_left and self.old_letters[row] == self.new_letters[beside]:
                    self._add([row], [beside])

    def twins_in_order(self) -> None:
        for old, new in self._groups(lambda each: letters(each.text)):
            for old_row, new_row in zip(old, new, strict=False):
                self._add([old_row], [new_row])

    def joins_and_splits(self) -> None:
        """Runs of sentences that have the same letters, and part them otherwise."""
        by_start = defaultdict[str, list[int]](list)
        for row in self.new_left:
            by_start[self.new_letters[row][:2]].append(row)
        for row in list(self.old_left):
            start = self.old_letters[row][:2]
            for new_row in by_start[start] + by_start[start[:1]] if start else ():
                if row in self.old_left and new_row in self.new_left:
                    self._grow(row, new_row)

    def _grow(self, old_row: int, new_row: int) -> None:
        old, new = [old_row], [new_row]
        before, after = self.old_letters[old_row], self.new_letters[new_row]
        while before != after:
            if after.startswith(before) and old[-1] + 1 in self.old_left:
                old.append(old[-1] + 1)
                before += self.old_letters[old[-1]]
            elif before.startswith(after) and new[-1] + 1 in self.new_left:
                new.append(new[-1] + 1)
                after += self.new_letters[new[-1]]
            else:
                return
        self._add(old, new)

    def edited_in_place(self) -> None:
        """A sentence is the likest of those that follow the match of the one before it."""
        first = 0
        for row in range(len(self.old)):
            if row in self.old_left:
                rows = [k for k in range(first, first + _WINDOW) if k in self.new_left]
                scores = [likeness(self.old_letters[row], self.new_letters[k]) for k in rows]
                if scores and max(scores) >= ALIKE:
                    self._add([row], [rows[scores.index(max(scores))]])
            if row in self.new_row:
                first = self.new_row[row] + 1

    def edited_joins_and_splits(self) -> None:
        """An edited sentence may also have taken in its neighbours, or have been split."""
        for number, (old, new) in enumerate(self.matches):
            before = "".join(self.old_letters[row] for row in old)
            after = "".join(self.new_letters[row] for row in new)
            if len(before) < len(after):
                old = _with_neighbours(old, self.old_letters, self.old_left, after)
            elif len(before) > len(after):
                new = _with_neighbours(new, self.new_letters, self.new_left, before)
            self.matches[number] = Match(old, new)


def _with_neighbours(
    rows: tuple[int, ...], letters_by_row: Sequence[str], left: dict[int, None], whole: str
) -> tuple[int, ...]:
    """The rows, and those beside them whose letters `whole` has too, which are `left` no more."""

    def in_common(some_rows: Sequence[int]) -> float:
        return _letters_in_common("".join(letters_by_row[row] for row in some_rows), whole)

    for step in 1, -1:
        beside = rows[-1] + 1 if step == 1 else rows[0] - 1
        while beside in left:
            more_rows = tuple(sorted((*rows, beside)))
            if in_common(more_rows) - in_common(rows) < _JOINED * len(letters_by_row[beside]):
                break
            del left[beside]
            rows = more_rows
            beside += step
    return rows
