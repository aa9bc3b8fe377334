"""From the sentences that a person gives to the entries of a change."""

from collections.abc import Collection, Container, Iterable, Sequence
from dataclasses import replace

from segmenter.corpus.characters import is_punctuation
from segmenter.documents.sentence import Pending, Sentence, Word, as_checked, as_given
from segmenter.errors import InputError
from segmenter.project.edits import with_cuts_credited
from segmenter.project.history import Change, Entry
from segmenter.project.ledger import Ledger
from segmenter.project.matching import letters
from segmenter.project.moves import laid_on
from segmenter.project.places import Placed, has_analysis, is_work, placed


def listed(sentences: Sentence | Iterable[Sentence]) -> list[Sentence]:
    given = [sentences] if isinstance(sentences, Sentence | str) else list(sentences)
    if not all(isinstance(each, Sentence) for each in given):
        raise InputError("accept takes a Sentence of project.sentences, or several")
    return list({each.id: each for each in given}.values())


def source_of(ledger: Ledger, name: str) -> Sentence:
    source = ledger.sources.get(name)
    if source is None or not ledger.is_present(source):
        raise InputError(f"the texts have no sentence with the id {name!r}, or no longer")
    return source


def summary(ledger: Ledger, sentences: Sequence[Sentence]) -> str:
    if len(sentences) == 1:
        return f"accepted {source_of(ledger, sentences[0].id).label}"
    return f"accepted {len(sentences):,} sentences"


def _spelling(sentence: Sentence) -> str:
    return letters("".join(word.text for word in sentence.all_tokens))


def _check(sentence: Sentence, source: Sentence) -> None:
    for word in sentence.all_tokens:
        values = (part for m in word.morphemes for part in (m.form, m.gloss, m.category) if part)
        if not all(value.splitlines() == [value] for value in values):
            raise InputError(f"the analysis of {word.text!r} may not have a line break")
    is_older_text = letters(sentence.text) != letters(source.text) and sentence.revision is not None
    if _spelling(sentence) not in (_spelling(source), letters(source.text)) and not is_older_text:
        raise InputError(
            f"the words given for {source.label} do not spell it: correct its text in its file"
        )


def _without_unpaired_lines(sentence: Sentence) -> Sentence:
    """Words that have been glossed take the place of lines that do not pair up."""
    words = [word for word in sentence.all_tokens if not is_punctuation(word.text)]
    if not sentence.unpaired or not any(word.morphemes for word in words):
        return sentence
    if not all(word.morphemes for word in words):
        raise InputError("this would replace the lines that do not pair up: gloss every word")
    return replace(sentence, unpaired=None)


def _is_left_in_conflict(word: Word) -> bool:
    return word.pending == Pending.CONFLICT and not has_analysis(replace(word, pending=None))


def _checked_words(
    sentence: Sentence, source: Sentence, chosen: Collection[int] | None
) -> list[Placed]:
    _check(sentence, source)
    words = sentence.all_tokens
    if chosen is not None and not set(chosen) <= set(range(len(words))):
        raise InputError(f"{source.label} has only the words 0 to {len(words) - 1}")
    taken = [
        not _is_left_in_conflict(word) and (chosen is None or index in chosen)
        for index, word in enumerate(words)
    ]
    # What is not taken goes along as a guess, so that the others keep their places.
    checked = (
        as_checked(word) if is_taken else Word(word.text, guessed=True)
        for word, is_taken in zip(words, taken, strict=True)
    )
    given = _without_unpaired_lines(replace(sentence, tokens=tuple(checked)))
    found = with_cuts_credited(laid_on(given, source), placed(source.all_tokens))
    return [each for each in found if not each.word.guessed]


def entries(
    ledger: Ledger,
    sentences: Sequence[Sentence],
    chosen: Collection[int] | None,
    change: Change,
    seen: Container[str],
) -> list[Entry]:
    """`seen` has the ids of changes that the person knows of, however late they are."""
    new: list[Entry] = []
    for sentence in sentences:
        source = source_of(ledger, sentence.id)
        edits = ledger.edits(source.id, change)
        changes = {entry.change for entry in edits.standing.entries.values()}
        handed_out = len(ledger.history) if sentence.revision is None else sentence.revision
        unseen = {
            name
            for name in changes
            if ledger.changes[name].number > handed_out and name not in seen
        }
        edits.accept(_checked_words(sentence, source, chosen), unseen)
        new += edits.new
    return new


def bulk_entries(ledger: Ledger, sentences: Sequence[Sentence], change: Change) -> list[Entry]:
    new: list[Entry] = []
    for sentence in sentences:
        source = source_of(ledger, sentence.id)
        words = (each._replace(word=as_given(each.word)) for each in laid_on(sentence, source))
        edits = ledger.edits(source.id, change)
        edits.accept([w for w in words if is_work(w.word) and w.word.pending != Pending.CONFLICT])
        new += edits.new
    return new
