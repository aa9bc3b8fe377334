"""Working on one sentence, and reading a text."""

from collections.abc import Sequence
from dataclasses import replace

from segmenter import Sentence, Word
from segmenter.editor import accepting
from segmenter.editor.accepting import ShownWord
from segmenter.editor.desk import Typing
from segmenter.editor.editor import Editor
from segmenter.editor.recordings import OUTSIDE
from segmenter.editor.routes.asking import Request, Route
from segmenter.editor.showing import View, version_of
from segmenter.editor.typed import FIELDS, analysed
from segmenter.errors import InputError
from segmenter.project.ledger import Question

_PAGE = 25  # sentences of a text


def _shown(editor: Editor, id: str | None) -> View:
    return {"sentence": editor.sentence(id) if id else None}


def _following(editor: Editor, request: Request) -> str | None:
    return editor.following(request.get("id", str | None), request.get("byDoubt", bool))


def sentence(editor: Editor, request: Request) -> View:
    """That one or, with a `step`, its neighbour. If it has gone, the next to check."""
    name, step = request.get("id", str | None), request.get("step", int | None)
    if name not in editor.work.contents.rows:
        return _shown(editor, _following(editor, request))
    return _shown(editor, editor.neighbour(name, step) if step else name)


def _words(request: Request) -> list[ShownWord]:
    words = []
    for each in map(Request, request.list_of("words", dict)):
        given = Request(each.get("lines", dict))
        lines = {name: given.get(name, str) for name in FIELDS}
        words.append(ShownWord(each.get("text", str), lines, each.list_of("typed", str)))
    return words


def keep_typing(editor: Editor, request: Request) -> View:
    """Without `words`, the typing is dropped."""
    name, typing = request.get("id", str), None
    if request.get("words", list | None) is not None:
        words = [each.typing for each in _words(request)]
        typing = Typing(words, request.get("version", str), request.get("revision", int))
    with editor.changing():
        editor.desk.set_typing(name, typing)
    return _shown(editor, name if name in editor.work.contents.rows else None)


def skip(editor: Editor, request: Request) -> View:
    with editor.changing():
        label = editor.standing(request.get("id", str)).label
        editor.desk.set_skipped(request.get("id", str), True)
    return _shown(editor, _following(editor, request)) | {"said": f"{label} is skipped."}


def _ask_first(
    editor: Editor, request: Request, standing: Sentence, accepted: Sentence, words: Sequence[Word]
) -> None:
    """`words` are those of the `accepted` sentence that are to be stored."""
    now, questions = accepting.summary_of(standing), []
    has_changed = request.get("version", str) != version_of(standing)
    if has_changed and now != accepting.summary_of(accepted):
        questions.append(f"Another tab or your file has changed this sentence to “{now}”")
    with editor.project.reading(afresh=False) as ledger:
        questions += accepting.renamings_since(ledger, request.get("revision", int), words)
    questions += editor.vocabulary.slips(each for each in words if each not in standing.all_tokens)
    if not all(map(request.has_agreed_to, questions)):
        raise Question(f"{'. '.join(questions)}. Accept it anyway?", questions=questions)


def _typing_left(shown: Sequence[ShownWord], only: int, editor: Editor, name: str) -> Typing | None:
    """Once one word is accepted, the cuts and typing of the others stay."""
    others = [replace(w, typed=()) if k == only else w for k, w in enumerate(shown)]
    standing = editor.standing(name)
    proposed = [word.text for word in editor.shower().cut(standing).all_tokens]
    if proposed == [each.text for each in others] and not any(each.typed for each in others):
        return None
    return Typing([each.typing for each in others], version_of(standing), standing.revision or 0)


def accept(editor: Editor, request: Request) -> View:
    """All the words as they are shown, or `only` one."""
    name, shown, only = request.get("id", str), _words(request), request.get("only", int | None)
    if only is not None and not 0 <= only < len(shown):
        raise InputError("the sentence has no such word")
    chosen = range(len(shown)) if only is None else [only]
    with editor.changing():
        editor.project.refresh([name])
    with editor.changing():
        standing = editor.standing(name)
        accepted = accepting.as_accepted(standing, shown, chosen, editor.workspace.finds_words)
        _ask_first(editor, request, standing, accepted, [accepted.all_tokens[k] for k in chosen])
        change = editor.project.accept(accepted, chosen, as_stranger=True)
        typing = None if only is None else _typing_left(shown, only, editor, name)
        editor.desk.set_typing(name, typing)
        editor.desk.set_skipped(name, False)
        heading = editor.shower().heading(editor.standing(name))
    subject = standing.label if only is None else f"“{shown[only].text}” in {standing.label}"
    said = f"{subject} is stored" if change else f"{subject} was stored so already"
    following = _following(editor, request) if only is None else name
    return _shown(editor, following) | {
        "said": f"{said}; the sentence is {heading}." if heading != "checked" else f"{said}.",
        "change": change and change.number,
    }


def hints(editor: Editor, request: Request) -> View:
    """While a word is typed. `form` and `gloss` are those of the morpheme at hand."""
    (word,), vocabulary = _words(request), editor.vocabulary
    try:
        typed = analysed(Word(word.text), word.lines, needs_categories="categories" in word.typed)
        remark = ". ".join(vocabulary.slips([typed]))
    except InputError as error:
        remark = str(error)
    halves = (request.get(name, str) for name in ("field", "form", "gloss"))
    return {"completions": vocabulary.completions(*halves), "remark": remark}


def allow(editor: Editor, request: Request) -> View:
    """The folder of that sentence's recording, and no folder that a request could name."""
    with editor.changing():
        recording = editor.recording(request.get("id", str))
        if recording and recording.state == OUTSIDE:
            editor.desk.allow(recording.path.parent)
    return {}


def text(editor: Editor, request: Request) -> View:
    """A page of a file, or the one that has the sentence with that `reference`."""
    contents, shower = editor.work.contents, editor.shower()
    rows = contents.files.get(request.get("file", str), range(0))
    pages = max((len(rows) + _PAGE - 1) // _PAGE, 1)
    page, wanted, found = request.get("page", int), request.get("reference", str).strip(), None
    for index, row in enumerate(rows if wanted else ()):
        source = contents.sources[row]
        if (source.reference or str(source.row + 1)) == wanted:
            page, found = index // _PAGE, source.id
            break
    page, sentences = min(max(page, 0), pages - 1), []
    for row in rows[page * _PAGE : (page + 1) * _PAGE]:
        standing = editor.project.sentence(contents.sources[row].id)
        if contents.is_offered[row]:
            view = shower.to_read(standing)
        else:
            view = replace(shower, cuts=None, guesses=None).to_read(standing)
        sentences.append(view | {"hasTyping": standing.id in editor.desk.typing})
    return {"sentences": sentences, "page": page, "pages": pages, "found": found}


ROUTES: dict[str, Route] = {
    "sentence": sentence,
    "typing": keep_typing,
    "skip": skip,
    "accept": accept,
    "hints": hints,
    "allow": allow,
    "text": text,
}
