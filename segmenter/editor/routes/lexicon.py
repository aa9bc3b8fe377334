"""Looking up words, morphemes and glosses, and changing one everywhere."""

from segmenter.corpus.characters import direction_of
from segmenter.documents.sentence import as_given
from segmenter.editor import everywhere
from segmenter.editor.editor import Editor
from segmenter.editor.everywhere import Proposal
from segmenter.editor.index import WHOLE_LINE, WORD, Index, Key, Place
from segmenter.editor.routes.asking import Request, Route
from segmenter.editor.showing import View
from segmenter.editor.typed import lines_of
from segmenter.errors import InputError
from segmenter.project.history import id_from

_CONTEXT = 8  # words


def _key(request: Request) -> Key:
    parts = request.list_of("key", str)
    if len(parts) != len(Key._fields):
        raise InputError("the request's key names no entry")
    return Key(*parts)


def entries(editor: Editor, request: Request) -> View:
    index = editor.index()
    wanted = request.get("text", str), request.get("kind", str) or None
    keys = index.search(*wanted, request.get("rarestFirst", bool))
    rows = [
        {"key": key, "name": index.spelling(key), "count": len(index.places(key))}
        for key in request.first_of(keys)
    ]
    return {"rows": rows, "total": len(keys)}


def _in_context(index: Index, place: Place) -> View:
    sentence, at = index.sentences[place.row], place.word
    texts = [word.text for word in sentence.all_tokens]
    line = {"id": sentence.id, "label": sentence.label, "direction": direction_of(sentence.text)}
    if at == WHOLE_LINE:
        return line | {"before": sentence.text, "analysis": list(sentence.unpaired or ())}
    lines = lines_of(as_given(sentence.all_tokens[at]))
    return line | {
        "before": " ".join(texts[max(at - _CONTEXT, 0) : at]),
        "word": texts[at],
        "after": " ".join(texts[at + 1 : at + 1 + _CONTEXT]),
        "analysis": list(filter(None, lines.values())),
    }


def entry(editor: Editor, request: Request) -> View:
    """Its concordance."""
    index, key = editor.index(), _key(request)
    places = index.places(key)
    return {
        "lines": [_in_context(index, each) for each in request.first_of(places)],
        "total": len(places),
        "sentences": len({each.row for each in places}),
        "neighbours": everywhere.neighbours(index, key) if key.kind == WORD else [],
    }


def _proposal(editor: Editor, request: Request) -> Proposal:
    index, key, text = editor.index(), _key(request), request.get("text", str)
    if key.kind != WORD:
        return everywhere.renaming(index, key, text)
    return everywhere.recutting(index, text, request.get("anyCase", bool), editor.work.tally.is_cut)


def _seal(proposal: Proposal) -> str:
    return id_from([each.id for each in proposal.sentences], proposal.lines)


def preview(editor: Editor, request: Request) -> View:
    proposal = _proposal(editor, request)
    lines = [
        {"id": sentence.id, "label": sentence.label, "before": before, "after": after}
        for sentence, (before, after) in zip(proposal.sentences, proposal.lines, strict=True)
    ]
    shown = {"lines": request.first_of(lines), "total": len(lines)}
    return shown | {"notes": proposal.notes, "seal": _seal(proposal)}


def apply(editor: Editor, request: Request) -> View:
    """Only if it does just what the preview with that `seal` showed."""
    editor.follow()
    with editor.changing():
        proposal = _proposal(editor, request)
        if _seal(proposal) != request.get("seal", str):
            raise InputError("the sentences have changed since that preview: look at it again")
        change = editor.project.edit(proposal.sentences, proposal.summary, proposal.teaching)
    if change is None:
        return {"said": "Nothing needed changing."}
    said = f"Stored: {change.summary}, in {len(proposal.sentences):,} sentences."
    return {"said": said, "change": change.number}


ROUTES: dict[str, Route] = {"entries": entries, "entry": entry, "preview": preview, "apply": apply}
