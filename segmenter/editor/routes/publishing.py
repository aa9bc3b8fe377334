"""Publishing the checked work, and copying examples."""

import threading
import warnings
from pathlib import Path

from segmenter.api.publishing import format_examples, publish, remember
from segmenter.editor.editor import Editor
from segmenter.editor.routes.asking import Request, Route
from segmenter.editor.showing import View
from segmenter.errors import InputError, InputWarning
from segmenter.publishing.about import FACTS, About
from segmenter.publishing.publication import ABBREVIATIONS

_publishing = threading.Lock()


def stated(editor: Editor, request: Request) -> View:
    with editor.project.statement() as statement:
        about, left_out = About(**statement.facts), list(statement.counts)
        folder = statement.folder or str(editor.workspace.publishing_folder)
    speakers = sorted({each.speaker for each in editor.project.sources() if each.speaker})
    facts = [{"name": n, "hint": hint, "value": getattr(about, n)} for n, hint in FACTS.items()]
    return {
        "facts": facts,
        "leftOut": left_out,
        "names": [*speakers, *editor.project.files],
        "folder": folder,
    }


def leave_out(editor: Editor, request: Request) -> View:
    name = request.get("name", str)
    remember(editor.project, leave_out=name)
    return {"said": f"{name} is left out from now on. Publish again to take it out of your files."}


def put_back(editor: Editor, request: Request) -> View:
    name = request.get("name", str)
    remember(editor.project, put_back=name)
    return {"said": f"{name} is put back."}


def publish_all(editor: Editor, request: Request) -> View:
    given = Request(request.get("facts", dict))
    facts = {name: value for name in FACTS if (value := given.get(name, str | None)) is not None}
    folder, guesses = request.get("folder", str).strip().strip('"'), request.get("guesses", bool)
    if not folder:
        raise InputError("write the folder to publish into first")
    with _publishing, warnings.catch_warnings(record=True) as raised:
        warnings.simplefilter("always", InputWarning)
        published = publish(editor.project, folder, guesses=guesses, **facts)
    notes = [str(each.message) for each in raised if each.category is InputWarning]
    if published.unexplained:
        labels = ", ".join(published.unexplained)
        notes.append(f"Fill in {ABBREVIATIONS} there, and publish again. No meaning has: {labels}")
    names = ", ".join(path.name for path in published.files)
    return {"said": f"Published into {Path(folder).absolute()}: {names}.", "notes": notes}


def examples(editor: Editor, request: Request) -> View:
    """As `text` and, for Word, as `html` too."""
    ids, style = list(dict.fromkeys(request.list_of("ids", str))), request.get("style", str)
    with editor.project.statement() as statement:
        about, left_out = About(**statement.facts), statement.left_out()
    sentences = [editor.project.sentence(name) for name in ids if name not in left_out]
    if not sentences:
        raise InputError("you have left that speaker or text out, under “Publish”")
    text = format_examples(sentences, about.latex if style == "latex" else "text")
    said = f"Examples copied: {len(sentences):,}, with the glosses that are checked."
    if len(sentences) < len(ids):
        said += f" Left out: {len(ids) - len(sentences):,}."
    html = format_examples(sentences, "word") if style == "word" else None
    return {"text": text, "html": html, "said": said}


ROUTES: dict[str, Route] = {
    "stated": stated,
    "leave_out": leave_out,
    "put_back": put_back,
    "publish": publish_all,
    "examples": examples,
}
