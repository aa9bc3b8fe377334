"""Taking in another copy of a project. The order in which copies are merged does not matter."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from segmenter.documents.sentence import Sentence
from segmenter.project.following import Descent, carry_entries, descents
from segmenter.project.history import Change, Entry, Kind, id_from
from segmenter.project.ledger import KnownFile, Ledger
from segmenter.project.moves import Moves
from segmenter.project.places import overlapping
from segmenter.project.statements import Statement


class Merged(NamedTuple):
    """How many changes were new, and the other copy's files that this one does not have."""

    changes: int
    missing_files: list[str]


def _their_names(theirs: Ledger, ours: Ledger) -> dict[str, str]:
    """By our name for it, theirs for each file that has one id in two copies of a project."""
    if theirs.settings["id"] != ours.settings["id"]:
        return {}
    name_of_id = {file.id: name for name, file in theirs.files.items()}
    shared = {file.id: name for name, file in ours.files.items() if file.id in name_of_id}
    return {our_name: name_of_id[file_id] for file_id, our_name in shared.items()}


def _descents(theirs: Ledger, ours: Ledger) -> tuple[list[str], list[Descent]]:
    """Their files that we have too, and what their sentences are among ours."""
    their_files = {name: file.sentences + file.removed for name, file in theirs.files.items()}
    our_files = {name: file.sentences + file.removed for name, file in ours.files.items()}
    names, found = descents(their_files, our_files, known_names=_their_names(theirs, ours))
    return list(names.values()), found


def _keep_as_gone(ours: Ledger, sentence: Sentence) -> str:
    """For a sentence that only they have. Returns its id here."""
    if sentence.id in ours.sources:
        sentence = replace(sentence, id=f"{sentence.id}+")
    if sentence.id not in ours.sources:
        file = ours.files.get(sentence.file) or KnownFile(sentence.file, id_from(sentence.file))
        ours.put_file(replace(file, removed=[*file.removed, sentence]))
    return sentence.id


def _new_entries(ours: Ledger, theirs: Ledger, found: Sequence[Descent]) -> list[Entry]:
    """Theirs that we lack, at their places in our sentences, in their own order."""

    def lacking(sentence: str) -> list[Entry]:
        return [entry for entry in theirs.entries_of(sentence) if entry.id not in ours.entries]

    places: dict[str, tuple[str, int, int]] = {}
    for descent in found:
        if any(lacking(each.id) for each in descent.old):
            places |= {entry.id: place for entry, place in carry_entries(descent, lacking)}
    for name in theirs.with_entries():
        if homeless := [entry for entry in lacking(name) if entry.id not in places]:
            here = _keep_as_gone(ours, theirs.sources[name])
            places |= {entry.id: (here, entry.start, entry.end) for entry in homeless}
    entries = []
    for entry in theirs.entries.values():
        if entry.id in places:
            sentence, start, end = places[entry.id]
            entries.append(replace(entry, sentence=sentence, start=start, end=end))
    return entries


def _hear_files(ours: Ledger, theirs: Ledger, descent: Descent, change: Change) -> list[Entry]:
    """Their file and ours may have differed before either store knew them."""
    is_same = [each.tokens for each in descent.old] == [each.tokens for each in descent.new]
    if is_same and not any(ours.entries_of(each.id) for each in descent.new):
        return []
    entries = []
    carried = Moves(descent.old, descent.new).carried(descent.old, len(descent.new))
    for sentence, words in zip(descent.new, carried, strict=True):
        edits = ours.edits(sentence.id, change)
        for word in words:
            if not any(word.agrees_with(e) for e in overlapping(edits.standing.in_file, word)):
                edits.hear([word])
        edits.hear_covered()
        entries += edits.new
    return entries


def merge(ours: Ledger, theirs: Ledger, author: str, name: str) -> Merged:
    """`name` is what the history calls the other copy."""
    shared_files, found = _descents(theirs, ours)
    entries = _new_entries(ours, theirs, found)
    changes = [change for change in theirs.history if change.id not in ours.changes]
    for change in changes:
        ours.add(replace(change, is_local=False))
    ours.add_entries(entries)
    own = Change(Kind.MERGE, author, f"merged {name}")
    heard = [entry for descent in found for entry in _hear_files(ours, theirs, descent, own)]
    if changes or heard:
        ours.add(own, heard)
    statement = Statement(ours)
    statement.merge(Statement(theirs))
    statement.keep()
    present = (name for name, file in theirs.files.items() if file.digest)
    return Merged(len(changes) + bool(heard), sorted(set(present) - set(shared_files)))
