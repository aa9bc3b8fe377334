"""Between a project and a run's record: taking a record in, and the snapshot that a run reads."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from segmenter.documents.sentence import Sentence, as_given, identify
from segmenter.learning.items import Correction, Dictionary, Item, Phrase, Renaming, WordList
from segmenter.learning.knowledge import Knowledge
from segmenter.learning.supervision import as_correction
from segmenter.project.corrections import Corrector, renamed_words, said_words
from segmenter.project.history import Change, Entry, Kind, id_from
from segmenter.project.ledger import Ledger, Question
from segmenter.project.moves import laid_on
from segmenter.project.places import Placed, is_work
from segmenter.project.standing import Standing

_OUTDATED = "outdated"


def _change_ids(record: Knowledge) -> dict[int, str]:
    """By number. An item gets the same id in every record that has it, so it comes in once."""
    seen, ids = Counter[str](), {}
    for number, item in enumerate(record.items, 1):
        name = item.sentence.id if isinstance(item, Correction) else ""
        contents: object = None
        if isinstance(item, WordList):
            contents = item.words, item.counts
        elif isinstance(item, Dictionary):
            contents = [(entry.form, entry.gloss) for entry, _ in item.entries]
        facts = id_from(item.kind, name, str(item), contents)
        seen[facts] += 1
        ids[number] = id_from(facts, seen[facts])
    return ids


def _undo_id(change: str) -> str:
    return id_from(change, "taken back")


def _is_from(ledger: Ledger, stamp: str | None) -> bool:
    return stamp is not None and stamp.startswith(f"{ledger.settings['id']}:")


def as_in_a_run(sentences: Sequence[Sentence], files: Mapping[str, str]) -> list[Sentence]:
    """With the ids that a run gives them, which calls each of their files as `files` says."""

    def named(sentence: Sentence) -> Sentence:
        file = files[sentence.file]
        name = sentence.id_in_file
        if file and name:
            name = f"{file}:{name}"
        return replace(sentence, id=name, file=file)

    return identify(map(named, sentences))


class _Intake:
    """Makes a change of each item. `sources` are the project's sentences, and `in_run` the same
    with the ids that the record knows."""

    def __init__(
        self, ledger: Ledger, sources: Sequence[Sentence], in_run: Sequence[Sentence], author: str
    ) -> None:
        self.ledger, self.sources, self.author = ledger, sources, author
        self.corrector = Corrector(in_run)
        self.files = list(dict.fromkeys(ledger.files[each.file].id for each in sources))
        # For each sentence, the words that earlier items gave. Later ones knew of those.
        self.earlier: dict[str, list[Placed]] = {}

    def note(self, item: Item) -> None:
        if not isinstance(item, Correction):
            return
        for row in self.corrector.rows_for(item.sentence):
            source = self.sources[row]
            self.earlier.setdefault(source.id, []).extend(said_words(item, source))

    def _correction(self, item: Correction, source: Sentence, change: Change) -> list[Entry]:
        earlier = self.earlier.get(source.id, [])

        def was_seen(entry: Entry) -> bool:
            is_known = any(entry.placed.agrees_with(word) for word in (*earlier, *(base or ())))
            is_imported_renaming = self.ledger.changes[entry.change].teaching is not None
            return is_known or is_imported_renaming or not is_work(entry.word)

        base = laid_on(item.base, source) if item.base else None
        words = said_words(item, source)
        if not item.sentence.is_glossed:  # a segmenter's, which is about every boundary
            words = [w._replace(word=replace(w.word, cut_by_person=True)) for w in words]
        edits = self.ledger.edits(source.id, change)
        edits.correct(words, base, was_seen)
        return edits.new

    def _renaming(self, item: Renaming, change: Change) -> Iterator[Entry]:
        for place in item.places or ():
            for row in self.corrector.rows_for(place):
                edits = self.ledger.edits(self.sources[row].id, change)
                edits.accept(renamed_words(edits.standing, item, place))
                yield from edits.new

    def add(self, item: Item, name: str) -> Change:
        change = Change(Kind.IMPORT, self.author, f"{item.kind} {item}", name)
        rows = self.corrector.rows_for(item.sentence) if isinstance(item, Correction) else []
        entries = []
        if isinstance(item, Correction):
            entries = [e for k in rows for e in self._correction(item, self.sources[k], change)]
        elif isinstance(item, Renaming):
            entries, item = list(self._renaming(item, change)), replace(item, places=())
        if not rows:
            change.teaching, change.files = item, self.files
        return self.ledger.add(change, entries)


def take_in(
    ledger: Ledger,
    record: Knowledge,
    sources: Sequence[Sentence],
    in_run: Sequence[Sentence],
    author: str,
) -> None:
    """Those of a run's items that the project does not have. What was taken back is undone."""
    ids, gone = _change_ids(record), set(record.taken_back)
    foreign = {number for number in ids if not _is_from(ledger, record.stamps.get(number))}
    expected = [ids[k] for k in foreign] + [_undo_id(ids[k]) for k in foreign if k in gone]
    if all(name in ledger.changes for name in expected):
        return
    intake = _Intake(ledger, sources, in_run, author)
    noted = intake.corrector.applied(Knowledge(record.items)).knowledge
    for number, item in enumerate(record.items, 1):
        if isinstance(item, Renaming):
            item = noted.items[number - 1]
        if number in foreign:
            change = ledger.changes.get(ids[number]) or intake.add(item, ids[number])
            if number in gone:
                _take_back_once(ledger, change, author)
        intake.note(item)


def _take_back_once(ledger: Ledger, change: Change, author: str) -> None:
    undo = Change(Kind.UNDO, author, f"undid {change.summary}", _undo_id(change.id))
    if undo.id in ledger.changes or ledger.is_undone(change):
        return
    try:
        ledger.turn(change, undo, even_if_touched=False)
    except Question:
        ledger.add(undo)  # later work stands in its place


@dataclass(frozen=True)
class Snapshot:
    """A project's work as the items of a record, each with a stamp that changes when it does.

    Attributes
    ----------
    changes
        The ids of all the project's changes.
    """

    project: str
    items: list[tuple[str, Item]]
    changes: Collection[str]
    store: Path | None = None

    def added_to(self, record: Knowledge) -> Knowledge:
        """The project decides on the items that came from it or went into it. One that the user
        has taken back in this record stays so, until it changes in the project."""
        waiting = dict(self.items)
        by_contents = {_contents(item): stamp for stamp, item in self.items}
        stamps, outdated, refreshed = dict(record.stamps), [], {}
        for number, name in _change_ids(record).items():
            item, stamp = record.items[number - 1], stamps.get(number, "")
            if not stamp.startswith(f"{self.project}:"):
                if name not in self.changes:
                    continue
                stamp = by_contents.get(_contents(item), "")
            if stamp in waiting and _contents(waiting[stamp]) == _contents(item):
                stamps[number], refreshed[number] = stamp, waiting.pop(stamp)
            else:
                stamps[number] = f"{self.project}:{_OUTDATED}"
                outdated.append(number)
        stamps |= dict(enumerate(waiting, len(record.items) + 1))
        items = (*record.with_items(refreshed).items, *waiting.values())
        return Knowledge(items, tuple(dict.fromkeys([*outdated, *record.taken_back])), stamps)


def _contents(item: Item) -> object:
    if not isinstance(item, Correction):
        return item
    return item.subject, str(item), tuple((w.guessed, w.pending) for w in item.sentence.all_tokens)


def _suits(item: Item, task: str) -> bool:
    if isinstance(item, Correction):
        return item.sentence.is_glossed == (task == "gloss")
    return isinstance(item, Dictionary | Renaming if task == "gloss" else WordList | Phrase)


def work_on(standing: Sentence, source: Sentence, task: str) -> Correction | None:
    """What a model is to be told of a sentence that it reads as `source`."""
    words = tuple(map(as_given, standing.all_tokens))
    sentence = replace(source, tokens=words, unpaired=standing.unpaired, speaker=None, note="")
    if task == "gloss":
        return Correction(sentence, base=source)
    if not any(map(is_work, words)):
        sentence.tokens = tuple(replace(word, guessed=True) for word in words)
    return as_correction(sentence)


def _has_work(ledger: Ledger, name: str) -> bool:
    """Whether the sentence is anything more than its file says."""
    source, standing = ledger.sources[name], ledger.sentence(name)
    if standing is source:
        return False
    if (standing.all_tokens, standing.unpaired) != (source.all_tokens, source.unpaired):
        return True
    pairs = zip(standing.all_tokens, source.all_tokens, strict=True)
    return any(word.cut_by_person and not old.cut_by_person for word, old in pairs)


class Snapshots:
    """For a model that reads `sentences`, which are given by their ids in the project. An item
    stays the same object until its sentence changes."""

    def __init__(self, sentences: Mapping[str, Sentence], task: str) -> None:
        self.sentences, self.task = sentences, task
        self._made: dict[str, tuple[Standing, tuple[int, str, Item] | None]] = {}

    def _work(self, ledger: Ledger, name: str) -> tuple[int, str, Item] | None:
        """The number of its last change, its stamp and its correction."""
        standing = ledger.standing(name)
        if name in self._made and self._made[name][0] is standing:
            return self._made[name][1]
        found = None
        if _has_work(ledger, name):
            item = work_on(ledger.sentence(name), self.sentences[name], self.task)
            number = max(ledger.changes[entry.change].number for entry in standing.live)
            stamp = id_from(*sorted(entry.id for entry in standing.live))
            found = (number, stamp, item) if item else None
        self._made[name] = standing, found
        return found

    def _teachings(self, ledger: Ledger) -> Iterator[tuple[int, str, Item]]:
        teachings = [change for change in ledger.history if change.teaching]
        sources = (ledger.sources.get(name) for name in (self.sentences if teachings else ()))
        files = {ledger.files[name].id for name in {each.file for each in sources if each}}
        for change in teachings:
            is_in_force = files.intersection(change.files) and not ledger.is_undone(change)
            if change.teaching and is_in_force and _suits(change.teaching, self.task):
                yield change.number, ledger.last_turn(change).id, change.teaching

    def of(self, ledger: Ledger) -> Snapshot:
        """The oldest work comes first."""
        names = (name for name in ledger.with_entries() if name in self.sentences)
        found = [work for name in names if (work := self._work(ledger, name))]
        found += self._teachings(ledger)
        found.sort(key=lambda each: each[0])
        project = ledger.settings["id"]
        items = [(f"{project}:{stamp}", item) for _, stamp, item in found]
        return Snapshot(project, items, ledger.changes.keys())
