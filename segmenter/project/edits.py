"""The entries that it takes to change one sentence."""

from collections.abc import Callable, Collection, Container, Iterable, Sequence
from dataclasses import replace

from segmenter.documents.interlinear import own_gloss, plain_letters
from segmenter.documents.sentence import Guess, Morpheme, Word, as_given
from segmenter.project.history import Entry, id_from, new_id
from segmenter.project.places import Placed, has_analysis, is_work, meaning, overlapping
from segmenter.project.standing import Standing


def _agrees_with_any(word: Placed, others: Iterable[Placed]) -> bool:
    return any(word.agrees_with(other) for other in others)


class Edits:
    """Gathers the `new` entries of one change, on top of those that the sentence has."""

    def __init__(self, standing: Standing, change: str, taken_ids: Container[str] = ()) -> None:
        self.standing, self.change, self._taken_ids = standing, change, taken_ids
        self.new: list[Entry] = []

    def _live_at(self, word: Placed) -> list[Entry]:
        return [entry for entry in self.standing.live if entry.placed.overlaps(word)]

    def _says(self, entry: Entry, word: Placed) -> bool:
        return entry.placed.agrees_with(word) or self.standing.shown(entry).agrees_with(word)

    def _add(self, name: str, word: Placed, replaces: Iterable[str]) -> Entry:
        sentence = self.standing.source.id
        given = as_given(word.word)
        entry = Entry(name, self.change, given, tuple(replaces), sentence, word.start, word.end)
        self.new.append(entry)
        return entry

    def _add_found(self, word: Placed, replaces: Sequence[str]) -> Entry:
        """For what a file says. Another copy that reads the same gives it the same id."""
        facts = self.standing.source.id, word.start, word.end, meaning(word.word)
        name = id_from(*facts, sorted(replaces))
        return self._add(new_id() if name in self._taken_ids else name, word, replaces)

    def _heard(self, word: Placed) -> Entry | None:
        """The last entry that says the same."""
        entries = reversed([*self.standing.entries.values(), *self.new])
        return next((e for e in entries if e.has_place and self._says(e, word)), None)

    def _origin(self, word: Placed) -> Entry:
        if entry := self._heard(word):
            return entry
        entry = self._add_found(word, [])
        entry.is_origin = True
        return entry

    def set_word(
        self,
        word: Placed,
        has_seen: Callable[[Entry], bool] = lambda entry: True,
        seen_in_file: Sequence[Placed] | None = None,
    ) -> None:
        """A person's version takes the place of those that they have seen, and meets the others
        in a conflict. By default they have seen everything."""
        replaces = [entry.id for entry in self._last_seen(self._live_at(word), has_seen)]
        for each in overlapping(self.standing.in_file, word):
            if is_work(each.word) and not self._live_at(each):
                origin = self._origin(each)
                if seen_in_file is None or _agrees_with_any(each, seen_in_file):
                    replaces.append(origin.id)
        self._add(new_id(), word, replaces)

    def accept(self, words: Sequence[Placed], unseen: Collection[str] = ()) -> None:
        """Those that differ from what stands. `unseen` has the ids of the changes that were made
        while the person was looking at an earlier version."""
        standing = self.standing.words()

        def has_seen(entry: Entry) -> bool:
            return entry.change not in unseen

        for word in (_with_details(each, standing) for each in words):
            missed = [entry for entry in self._live_at(word) if not has_seen(entry)]
            if missed and self._is_as_before(word, self._last_seen(missed, has_seen)):
                continue
            if missed or _is_news(word, standing):
                self.set_word(word, has_seen)

    def _is_as_before(self, word: Placed, seen: Sequence[Entry]) -> bool:
        """Whether the person has left alone a word that someone else has changed meanwhile."""
        return not is_work(word.word) or any(self._says(entry, word) for entry in seen)

    def _last_seen(
        self, entries: Iterable[Entry], has_seen: Callable[[Entry], bool]
    ) -> list[Entry]:
        """Those of them that the person has seen, and for the others what they replaced."""
        known, seen = self.standing.entries, dict[str, Entry]()
        waiting, visited = [(entry, True) for entry in entries], set[str]()
        while waiting:
            entry, is_live = waiting.pop()
            if has_seen(entry) or (entry.is_origin and not is_live):
                seen[entry.id] = entry
            elif entry.id not in visited:
                visited.add(entry.id)
                waiting += [(known[name], False) for name in entry.replaces if name in known]
        return list(seen.values())

    def correct(
        self,
        words: Sequence[Placed],
        base: Sequence[Placed] | None,
        has_seen: Callable[[Entry], bool] = lambda entry: True,
    ) -> None:
        """For words that a person gave when the file said `base`, if that is known."""
        standing = self.standing.words()
        for word in (_with_details(each, standing) for each in words):
            in_file = overlapping(self.standing.in_file, word)
            is_as_it_was = base is not None and _agrees_with_any(word, base)
            if is_as_it_was and not _agrees_with_any(word, in_file):
                continue  # only the file has changed
            if _is_news(word, standing):
                self.set_word(word, has_seen, base)

    def read(self, before: Sequence[Placed], is_persons: Callable[[Entry], bool]) -> None:
        """The file has been edited. `before` has its earlier words at their new places, and
        `is_persons` tells an entry that did not come from a file."""
        for word in self.standing.in_file:
            old = overlapping(before, word)
            if same := [each for each in old if each.agrees_with(word)]:
                self._note_respelling(same[0], word)
                continue
            if not (is_work(word.word) or any(is_work(each.word) for each in old)):
                continue
            live = self._live_at(word)
            had = [entry for entry in live if self._was_in_file(entry, old)]
            is_shown_so = all(self.standing.shown(entry).agrees_with(word) for entry in had)
            if is_shown_so and any(self._says(entry, word) for entry in live):
                continue  # the file has caught up with the project
            if word.word.has_guess and not is_work(word.word) and any(map(is_persons, had)):
                continue  # an older copy has taken the file's place, and a guess overrules nobody
            earlier = [self._origin(each) for each in old if is_work(each.word)]
            self._add_found(word, list(dict.fromkeys(each.id for each in had + earlier)))

    def _was_in_file(self, entry: Entry, old: Sequence[Placed]) -> bool:
        if not is_work(entry.word):
            return not any(is_work(each.word) for each in old)
        return any(self._says(entry, each) for each in old)

    def _note_respelling(self, old: Placed, new: Placed) -> None:
        """An entry with the old letters makes the analysis wait for a new check."""
        is_respelled = plain_letters(old.word.text) != plain_letters(new.word.text)
        if is_respelled and has_analysis(old.word) and not self._live_at(new):
            self._add(new_id(), old, [])

    def hear(self, words: Iterable[Placed]) -> None:
        """Make entries of those words of some file that no entry has ever said."""
        for word in words:
            if is_work(word.word):
                self._origin(word)

    def hear_covered(self) -> None:
        """The same for the file's own words that entries cover, so that none is hidden unseen."""
        covering = [entry.placed for entry in (*self.standing.live, *self.new)]
        self.hear(each for each in self.standing.in_file if overlapping(covering, each))

    def _heirs(self, entries: Sequence[Entry]) -> list[Entry]:
        """The live entries that are these, or have come in their place."""
        line = {entry.id for entry in entries}
        for entry in self.standing.entries.values():  # an entry comes after those that it replaces
            if line.intersection(entry.replaces):
                line.add(entry.id)
        return [entry for entry in self.standing.live if entry.id in line]

    def is_untouched(self, entries: Sequence[Entry]) -> bool:
        """Whether what they said still stands, whatever happened in between."""
        heirs = [each.placed for each in self._heirs(entries)]
        said = [each.placed for each in entries if is_work(each.word)]
        is_kept = all(_agrees_with_any(each, heirs) for each in said)
        return is_kept and all(_agrees_with_any(e, said) for e in heirs if is_work(e.word))

    def revert(self, entries: Sequence[Entry]) -> None:
        """Bring back what these entries of one change replaced."""
        known = self.standing.entries
        names = dict.fromkeys(name for entry in entries for name in entry.replaces)
        self.restore([known[name] for name in names if name in known], entries)

    def restore(self, wanted: Sequence[Entry], entries: Sequence[Entry]) -> None:
        """What the `wanted` entries said, in place of whatever has come of these `entries`."""
        heirs = self._heirs(entries)
        earlier = [each.placed for each in wanted if each.has_place and is_work(each.word)]
        blanks = [
            entry.placed._replace(word=Word(entry.word.text))
            for entry in heirs
            if not overlapping(earlier, entry.placed)
        ]
        for word in earlier + blanks:
            self._add(new_id(), word, [each.id for each in heirs if each.placed.overlaps(word)])


def _with_category(morpheme: Morpheme, earlier: Sequence[Morpheme]) -> Morpheme:
    if morpheme.category is not None:
        return replace(morpheme, category=morpheme.category or None)
    alike = [each for each in earlier if each.gloss and each.gloss == morpheme.gloss]
    alike += [each for each in earlier if each.form == morpheme.form]
    return replace(morpheme, category=alike[0].category) if alike else morpheme


def _with_details(word: Placed, standing: Sequence[Placed]) -> Placed:
    """A new analysis that says nothing of categories, or of the word's own gloss, keeps what a
    person had written there. An empty string removes it."""
    same_word = [as_given(each.word) for each in standing if each.has_span_of(word)]
    if not (same_word and word.word.morphemes):
        return word
    new, (old,) = word.word, same_word
    earlier = [each for each in old.morphemes if not each.guessed & Guess.CATEGORY]
    morphemes = tuple(_with_category(each, earlier) for each in new.morphemes)
    gloss = own_gloss(old) if new.gloss in (None, old.gloss) else new.gloss or None
    return word._replace(word=replace(new, morphemes=morphemes, gloss=gloss))


def _is_news(word: Placed, standing: Sequence[Placed]) -> bool:
    there = overlapping(standing, word)
    if not is_work(word.word):
        return any(has_analysis(each.word) for each in there)
    same = [each.word for each in there if each.agrees_with(word)]
    if not same or same[0].pending != word.word.pending:
        return True
    return not is_work(same[0]) or (same[0].guessed and not word.word.guessed)


def with_cuts_credited(words: Sequence[Placed], tokens: Sequence[Placed]) -> list[Placed]:
    """Words that cut a sentence otherwise than its file does say where each begins and ends."""
    if {each[:2] for each in words} <= {each[:2] for each in tokens}:
        return list(words)
    return [
        each._replace(word=replace(each.word, cut_by_person=not each.word.guessed))
        for each in words
    ]
