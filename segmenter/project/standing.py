"""The merge: what holds for a sentence, given what its file says and its entries.

A file's word holds unless a live entry covers it. An edit in the file is an entry too, so a word
that was changed in two ways has two live entries, which is a conflict.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

from segmenter.documents.interlinear import plain_letters
from segmenter.documents.sentence import Pending, Sentence, Word, as_given, as_guessed
from segmenter.project.history import Entry
from segmenter.project.places import (
    Placed,
    has_analysis,
    is_work,
    meaning,
    overlapping,
    placed,
    placed_words,
    spelling_at,
    unpaired_lines,
    with_text,
)


@dataclass(frozen=True)
class Dispute:
    """Live entries that cannot all hold, and the stretch that they cover."""

    start: int
    end: int
    entries: list[Entry]


class Standing:
    """Of one sentence, whose `source` is as its file has it."""

    def __init__(self, source: Sentence, entries: Iterable[Entry]) -> None:
        self.source = source
        self.entries = {entry.id: entry for entry in entries}
        replaced = {name for entry in self.entries.values() for name in entry.replaces}
        self.live = [e for e in self.entries.values() if e.id not in replaced and e.has_place]
        self.tokens = placed(source.all_tokens)
        self.in_file = placed_words(source)

    def shown(self, entry: Entry) -> Placed:
        """With the letters that the text has now."""
        text = spelling_at(self.tokens, entry.start, entry.end)
        word = with_text(entry.word, text)
        if is_work(word) and plain_letters(text) != plain_letters(entry.word.text):
            word = _respelled(word)
        return Placed(entry.start, entry.end, word)

    def _ancestors(self, entry: Entry) -> set[str]:
        found, waiting = set[str](), list(entry.replaces)
        while waiting:
            name = waiting.pop()
            if name not in found and name in self.entries:
                found.add(name)
                waiting += self.entries[name].replaces
        return found

    def _changes_nothing(self, entry: Entry, other: Entry) -> bool:
        """Whether it is back at the last version that both descend from."""
        common = [self.entries[name] for name in self._ancestors(entry) & self._ancestors(other)]
        if not common:
            return not is_work(entry.word)
        older = {name for each in common for name in each.replaces}
        return any(each.placed.agrees_with(entry.placed) for each in common if each.id not in older)

    def _yields(self, entry: Entry, other: Entry) -> bool:
        if entry.change == other.change and not (entry.is_origin or other.is_origin):
            return False  # an undo has brought a conflict back
        return _says_less(entry.placed, other.placed) or self._changes_nothing(entry, other)

    def _disagree(self, first: Entry, second: Entry) -> bool:
        if not first.placed.overlaps(second.placed):
            return False
        if not (is_work(first.word) or is_work(second.word)):
            return False
        if is_work(first.word) != is_work(second.word):
            return True
        return not self.shown(first).agrees_with(self.shown(second))

    @cached_property
    def _sorted_out(self) -> tuple[list[Entry], list[Dispute]]:
        holding, disputes = list[Entry](), list[Dispute]()
        for cluster in _clusters(self.live):
            pairs = [pair for pair in combinations(cluster, 2) if self._disagree(*pair)]
            yielding = set[str]()
            for first, second in pairs:
                first_yields, second_yields = (
                    self._yields(first, second),
                    self._yields(second, first),
                )
                if first_yields != second_yields:
                    yielding.add(first.id if first_yields else second.id)
            left = [entry for entry in cluster if entry.id not in yielding]
            if any(not {first.id, second.id} & yielding for first, second in pairs):
                start, end = min(e.start for e in left), max(e.end for e in left)
                disputes.append(Dispute(start, end, left))
            else:
                holding += left
        return holding, disputes

    @property
    def holding(self) -> list[Entry]:
        return self._sorted_out[0]

    @property
    def disputes(self) -> list[Dispute]:
        return self._sorted_out[1]

    def _over_file(self, entry: Placed) -> Placed:
        """If the file says the same, its own spelling and any guesses beside that stay."""
        for each in self.in_file:
            if each.agrees_with(entry):
                if entry.word.cut_by_person and not entry.word.pending:
                    return each._replace(word=replace(each.word, guessed=False, cut_by_person=True))
                return each
        return entry

    def _disputed(self, dispute: Dispute) -> list[Placed]:
        """The file's words there, or their parts."""
        found = []
        for each in overlapping(self.in_file, Placed(dispute.start, dispute.end, Word(""))):
            start, end = max(each.start, dispute.start), min(each.end, dispute.end)
            word = as_given(each.word) if (start, end) == each[:2] else self._piece(start, end).word
            found.append(Placed(start, end, replace(word, pending=Pending.CONFLICT)))
        return found

    def _piece(self, start: int, end: int) -> Placed:
        """What is left of a word of the file, beside one that a person has cut out of it."""
        return Placed(start, end, Word(spelling_at(self.tokens, start, end), guessed=True))

    def words(self, shows_conflicts: bool = True) -> list[Placed]:
        said = {(e.start, e.end): e for e in self.holding if is_work(e.word)}
        found = [self._over_file(self.shown(entry)) for entry in said.values()]
        if shows_conflicts:
            found += [word for dispute in self.disputes for word in self._disputed(dispute)]
        erasures = [entry.placed for entry in self.holding if not is_work(entry.word)]
        covered = sorted(found, key=lambda each: each.start)
        # Once a sentence is cut anew, a stretch between its spaces is not known to be one word.
        is_recut = not {each[:2] for each in found} <= {each[:2] for each in self.in_file}
        for each in self.in_file:
            if covering := overlapping(covered, each):
                found += self._uncovered(each, covering)
            elif is_work(each.word) and overlapping(erasures, each):
                found += self._erased(each)
            elif is_recut and not is_work(each.word):
                found.append(each._replace(word=replace(each.word, guessed=True)))
            else:
                found.append(each)
        return sorted(found, key=lambda each: each.start)

    def _erased(self, word: Placed) -> list[Placed]:
        """The file's tokens there, with nothing known of them."""
        return [
            token._replace(word=Word(token.word.text, guessed=token.word.cut_by_person))
            for token in overlapping(self.tokens, word)
        ]

    def _uncovered(self, word: Placed, covering: Sequence[Placed]) -> list[Placed]:
        found = []
        for token in overlapping(self.tokens, word):
            start = token.start
            for each in overlapping(covering, token):
                if start < each.start:
                    found.append(self._piece(start, each.start))
                start = each.end
            if start == token.start:
                found += self._erased(token)
            elif start < token.end:
                found.append(self._piece(start, token.end))
        return found

    def sentence(self, shows_conflicts: bool = True) -> Sentence:
        """Where it does not show conflicts, the file's words stand there as they are."""
        if not self.live:
            return self.source
        words = tuple(each.word for each in self.words(shows_conflicts))
        if lines := words and unpaired_lines(words[0]):
            if lines == self.source.unpaired and not words[0].pending:
                return self.source
            tokens = (Word(word.text, pending=words[0].pending) for word in self.source.all_tokens)
            return replace(self.source, tokens=tuple(tokens), unpaired=lines)
        if self.source.tokens is None and not any(is_work(w) or w.has_guess for w in words):
            return self.source
        return replace(self.source, tokens=words, unpaired=None)


def _respelled(word: Word) -> Word:
    if word.pending or unpaired_lines(word):
        return word
    word = as_guessed(replace(word, guessed=word.cut_by_person))
    return replace(word, pending=Pending.RESPELLED, cut_by_person=False)


def _says_less(word: Placed, other: Placed) -> bool:
    """Whether it has only the other's boundaries, or only those and its forms."""
    if not (word.has_span_of(other) and is_work(word.word) and has_analysis(other.word)):
        return False
    forms, *rest = meaning(word.word)
    return forms in ("", meaning(other.word)[0]) and not any(rest)


def _clusters(entries: Iterable[Entry]) -> list[list[Entry]]:
    """Entries that overlap each other, however indirectly."""
    clusters: list[list[Entry]] = []
    end = 0
    for entry in sorted(entries, key=lambda each: (each.start, each.end, each.id)):
        if not clusters or entry.start >= end:
            clusters.append([])
        clusters[-1].append(entry)
        end = max(end, entry.end)
    return clusters
