"""What waits for a person."""

import numpy as np

from segmenter import Sentence
from segmenter.documents.interlinear import line_of
from segmenter.documents.look_alikes import look_alikes
from segmenter.editor.editor import Editor
from segmenter.editor.routes.asking import Request, Route
from segmenter.editor.showing import View
from segmenter.errors import InputError
from segmenter.glossing import review
from segmenter.project.listing import described


def _item(sentence: Sentence, text: str) -> View:
    return {"id": sentence.id, "label": sentence.label, "text": text}


def _disagreements(editor: Editor) -> list[View]:
    if not (guesses := editor.guesser.model):
        return []
    sources = guesses.contents.sources
    return [
        _item(
            sources[each.sentence],
            f"{each.subject}: {each.here} here ({each.own_count}×), "
            f"but {each.usually} elsewhere ({each.usual_count}×)",
        )
        for each in guesses.model.result.disagreements
        if each.sentence < len(sources)
    ]


def _on_the_desk(editor: Editor) -> dict[str, list[View]]:
    contents, desk = editor.work.contents, editor.desk
    lost = {"label": "A sentence that has gone", "isGone": True}
    typing = [
        _item(contents.by_id[name], str(each))
        if name in contents.rows
        else lost | {"id": name, "text": str(each)}
        for name, each in desk.typing.items()
    ]
    skipped = (contents.by_id[name] for name in desk.skipped if name in contents.rows)
    overlong = (contents.sources[row] for row in np.flatnonzero(~contents.is_offered))
    return {
        "typing": typing,
        "skipped": [_item(each, each.text) for each in skipped],
        "overlong": [_item(each, each.text[:80] + "…") | {"isGone": True} for each in overlong],
    }


def lists(editor: Editor, request: Request) -> View:
    with editor.changing():
        project = editor.project
        sentences, conflicts, pending = project.sentences, project.conflicts, project.pending
    versions = [(c, f"{c.text}: {' or '.join(map(str, c.versions))}") for c in conflicts]
    unpaired = (sentences[row] for row in review.unpaired(sentences))
    found = _on_the_desk(editor) | {
        "conflicts": [_item(c.sentence, text) for c, text in versions if c.kind == "conflict"],
        "gone": [
            _item(c.sentence, text) | {"isGone": True} for c, text in versions if c.kind == "gone"
        ],
        "edited": [_item(s, f"{word.text}: {described(word)}") for s, word in pending],
        "disagreements": _disagreements(editor),
        "unpaired": [_item(s, f"{line_of(s, 'form')} / {line_of(s, 'gloss')}") for s in unpaired],
        "letters": [{"text": str(each)} for each in look_alikes(sentences)],
    }
    shown = {
        name: {"items": request.first_of(items), "total": len(items)}
        for name, items in found.items()
    }
    return {"lists": shown, "stamp": editor.stamp}


def approve(editor: Editor, request: Request) -> View:
    with editor.changing():
        editor.project.refresh()
    with editor.changing():
        if request.get("stamp", str) != editor.stamp:
            raise InputError("the list has changed: look at it again")
        change = editor.project.approve()
    if change is None:
        return {"said": "No word was waiting for that."}
    return {"said": f"Stored: {change.summary}.", "change": change.number}


def dismiss(editor: Editor, request: Request) -> View:
    with editor.changing():
        for each in editor.project.conflicts:
            if (each.kind, each.sentence.id) == ("gone", request.get("id", str)):
                editor.project.dismiss(each)
    return {"said": "It is off the list. The history keeps it."}


ROUTES: dict[str, Route] = {"lists": lists, "approve": approve, "dismiss": dismiss}
