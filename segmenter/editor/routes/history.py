"""Who changed what, and taking it back."""

from segmenter.documents.labels import pieces_of
from segmenter.editor.editor import Editor
from segmenter.editor.routes.asking import Request, Route
from segmenter.editor.showing import View
from segmenter.errors import InputError
from segmenter.learning.items import Renaming
from segmenter.project.history import Change, Kind
from segmenter.project.ledger import Ledger, Question
from segmenter.project.listing import described
from segmenter.project.places import is_work

_TURNABLE = (Kind.ACCEPT, Kind.BULK, Kind.IMPORT, Kind.FILE)
_WORDS_SHOWN = 12


def _only_sentence(editor: Editor, ledger: Ledger, change: Change) -> str | None:
    names = {entry.sentence for entry in ledger.entries_in(change)}
    return names.pop() if len(names) == 1 and names <= editor.work.contents.rows.keys() else None


def _listed(editor: Editor, ledger: Ledger, change: Change) -> View:
    entries = ledger.entries_in(change)
    words = [
        described(each.word) if is_work(each.word) else f"{each.word.text} (emptied)"
        for each in entries[:_WORDS_SHOWN]
    ]
    return {
        "number": change.number,
        "author": change.author,
        "time": change.time,
        "summary": change.summary,
        "words": " | ".join(words) + (" | …" if len(entries) > _WORDS_SHOWN else ""),
        "sentence": _only_sentence(editor, ledger, change),
        "canBeTurned": change.kind in _TURNABLE,
        "isUndone": change.kind in _TURNABLE and ledger.is_undone(change),
    }


def history(editor: Editor, request: Request) -> View:
    with editor.project.reading(afresh=False) as ledger:
        shown = request.first_of(ledger.history[::-1])
        changes = [_listed(editor, ledger, each) for each in shown]
        return {"changes": changes, "total": len(ledger.history)}


def _left_with_other_name(ledger: Ledger, change: Change, is_undo: bool) -> str | None:
    """A remark on the words that have been glossed since a renaming was last done or undone."""
    if not isinstance(change.teaching, Renaming):
        return None
    name = change.teaching.new if is_undo else change.teaching.old
    later = ledger.history[ledger.last_turn(change).number :]
    entries = (entry for each in later for entry in ledger.entries_in(each))
    live = (each for each in entries if each in ledger.standing(each.sentence).live)
    glosses = ([m.gloss for m in each.word.morphemes if m.gloss] for each in live)
    count = sum(any(name in (gloss, *pieces_of(gloss)) for gloss in each) for each in glosses)
    return f"Words glossed {name} since then keep that name: {count:,}" if count else None


def turn(editor: Editor, request: Request) -> View:
    """Take a change back, or bring it back. Nothing happens if it is so already."""
    number, is_undo = request.get("number", int), request.get("isUndo", bool)
    action = editor.project.undo if is_undo else editor.project.redo
    with editor.changing(), editor.project.reading() as ledger:
        if not 1 <= number <= len(ledger.history):
            raise InputError(f"the history has no change {number}")
        change = ledger.history[number - 1]
        if ledger.is_undone(change) != is_undo:
            remark = _left_with_other_name(ledger, change, is_undo)
            if remark and not request.has_agreed_to(remark):
                raise Question(f"{remark}. Go on?", questions=[remark])
            try:
                action(number)
            except Question as question:
                # What was agreed to holds only until the next change.
                asked = f"{question} ({editor.stamp})"
                if not request.has_agreed_to(asked):
                    raise Question(f"{question}. Go on?", questions=[remark, asked]) from None
                action(number, force=True)
        said = f"{'Taken back' if is_undo else 'Brought back'}: {change.summary}."
        return {"said": said, "id": _only_sentence(editor, ledger, change)}


ROUTES: dict[str, Route] = {"history": history, "turn": turn}
