"""Bringing a ledger up to date with files that have been edited, renamed, added or removed."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from segmenter.documents.sentence import Sentence
from segmenter.errors import warn
from segmenter.project.history import Change, Entry, Kind, id_from
from segmenter.project.ledger import KnownFile, Ledger
from segmenter.project.matching import letters, match_files, match_sentences
from segmenter.project.moves import Moves


class Descent(NamedTuple):
    """Some old sentences, and the new ones that they have become."""

    old: list[Sentence]
    new: list[Sentence]


def descents(
    old: Mapping[str, Sequence[Sentence]],
    new: Mapping[str, Sequence[Sentence]],
    strays: Iterable[Sentence] = (),
    known_names: Mapping[str, str] | None = None,
) -> tuple[dict[str, str], list[Descent]]:
    """The old name of each new file that has one, and the sentences that descend from others.
    A sentence that left its file, or one of the `strays`, is known again only if it is the same.
    `known_names` are the old names of the files that two copies of one project both have."""
    known_names = known_names or {}
    old_names = match_files(old, new, known_names)
    found: list[Descent] = []
    for name, old_name in old_names.items():
        before, after = old[old_name], new[name]
        for match in match_sentences(before, after, share_ids=name in known_names):
            found.append(Descent([before[k] for k in match.old], [after[k] for k in match.new]))
    matched = {id(each) for descent in found for each in (*descent.old, *descent.new)}
    waiting = defaultdict[tuple[str, str | None], list[Sentence]](list)
    for each in *(each for own in old.values() for each in own), *strays:
        if id(each) not in matched:
            waiting[letters(each.text), each.translation].append(each)
    for each in (each for own in new.values() for each in own if waiting):
        twins = waiting.get((letters(each.text), each.translation))
        if twins and id(each) not in matched:
            found.append(Descent([twins.pop(0)], [each]))
    return old_names, found


def carry_entries(
    descent: Descent, entries_of: Callable[[str], list[Entry]]
) -> list[tuple[Entry, tuple[str, int, int]]]:
    """Each entry with its new sentence, start and end."""
    moves, carried = Moves(descent.old, descent.new), []
    for number, sentence in enumerate(descent.old):
        for entry in entries_of(sentence.id):
            place = moves.of(number, entry.start, entry.end) if entry.has_place else None
            index, start, end = place or (0, 0, 0)
            carried.append((entry, (descent.new[index].id, start, end)))
    return carried


def _is_unchanged(descent: Descent) -> bool:
    if len(descent.old) != 1 or len(descent.new) != 1:
        return False
    (old,), (new,) = descent
    return (old.text, old.tokens, old.unpaired) == (new.text, new.tokens, new.unpaired)


def _give_ids(ledger: Ledger, files: Sequence[KnownFile], found: Sequence[Descent]) -> None:
    """A new id comes from the sentence, so that two projects of the same files agree on it."""
    for descent in found:
        descent.new[0].id = descent.old[0].id
    taken = set(ledger.sources)
    for file in files:
        twins = Counter[tuple[str, str]]()
        for sentence in file.sentences:
            facts = sentence.id_in_file, letters(sentence.text)
            while not sentence.id:
                twins[facts] += 1
                name = id_from(file.name, *facts, twins[facts])[:12]
                if name not in taken:
                    sentence.id = name


def follow(
    ledger: Ledger,
    read: Sequence[KnownFile],
    vanished: Sequence[str],
    author: str,
    were_edited: bool = True,
) -> None:
    """`read` are the files that are new or differ, whose sentences have no ids yet. Unless they
    `were_edited`, they differ only because they were read with other keys."""
    gone = [name for name, file in ledger.files.items() if not file.digest]
    names = dict.fromkeys([*(f.name for f in read if f.name in ledger.files), *vanished, *gone])
    strays = [each for file in ledger.files.values() for each in file.removed]
    old = {name: ledger.files[name].sentences for name in names}
    old_names, found = descents(old, {file.name: file.sentences for file in read}, strays)
    _give_ids(ledger, read, found)
    changed = [descent for descent in found if not _is_unchanged(descent)]
    for descent in changed:
        for entry, place in carry_entries(descent, ledger.entries_of):
            ledger.move(entry, *place)
    _replace_files(ledger, read, list(names), old_names, found)
    by_file = defaultdict[str, list[Descent]](list)
    for descent in changed:
        by_file[descent.new[0].file].append(descent)
    for name, own in by_file.items():
        _record_edits(ledger, Change(Kind.FILE, author, f"edited {name}"), own, were_edited)
        _warn_of_stale_words(name, own)


def _replace_files(
    ledger: Ledger,
    read: Sequence[KnownFile],
    outdated: Sequence[str],
    old_names: Mapping[str, str],
    found: Sequence[Descent],
) -> None:
    """What has gone is kept if it has entries, in case it comes back."""
    carried = {each.id for descent in found for each in descent.old}

    def left(sentences: Iterable[Sentence], name: str) -> list[Sentence]:
        kept = (s for s in sentences if s.id not in carried and ledger.entries_of(s.id))
        return [replace(each, file=name) for each in kept]

    for file in list(ledger.files.values()):
        if file.name not in outdated and any(each.id in carried for each in file.removed):
            ledger.put_file(replace(file, removed=left(file.removed, file.name)))
    old = {name: ledger.drop_file(name) for name in outdated}
    for file in read:
        earlier = [old.pop(old_names[file.name])] if file.name in old_names else []
        if file.name in old and file.name not in old_names.values():
            earlier.append(old.pop(file.name))
        sentences = (each for own in earlier for each in (*own.sentences, *own.removed))
        name = earlier[0].id if earlier else file.id
        ledger.put_file(replace(file, id=name, removed=left(sentences, file.name)))
    for name, file in old.items():
        if left([*file.sentences, *file.removed], name):
            staying = [each for each in file.sentences if each.id not in carried]
            removed = left(file.removed, name)
            ledger.put_file(replace(file, digest="", sentences=staying, removed=removed))


def _record_edits(
    ledger: Ledger, change: Change, changed: Sequence[Descent], were_edited: bool
) -> None:
    entries: list[Entry] = []
    for descent in changed:
        before = Moves(descent.old, descent.new).carried(descent.old, len(descent.new))
        for sentence, words in zip(descent.new, before, strict=True):
            edits = ledger.edits(sentence.id, change)
            if were_edited:
                edits.read(words, ledger.is_persons)
            else:
                edits.hear_covered()
            entries += edits.new
    if entries:
        change.id = id_from(*(entry.id for entry in entries))
        for entry in entries:
            entry.change = change.id
        ledger.add(change, entries)


def _warn_of_stale_words(name: str, changed: Sequence[Descent]) -> None:
    for (old, *_), (new, *_) in changed:
        is_respelled = letters(old.text) != letters(new.text)
        if is_respelled and new.tokens and new.tokens == old.tokens:
            warn(
                f"{name}: the text of {new.label} has changed, but not its words: correct them too"
            )
            return
