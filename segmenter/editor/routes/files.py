"""Saving into the user's files, making copies, and merging a colleague's work."""

import csv
import io
import threading
import warnings
from dataclasses import replace

from segmenter import Sentence
from segmenter.documents import added_lines
from segmenter.documents.document import GLOSSING
from segmenter.documents.sentence import as_given
from segmenter.documents.tables.grid import inert
from segmenter.editor.accepting import summary_of
from segmenter.editor.cutting import is_settled
from segmenter.editor.editor import Editor
from segmenter.editor.routes.asking import Request, Route
from segmenter.editor.showing import View
from segmenter.errors import InputError, InputWarning
from segmenter.glossing.model import starred

_ADDED = ("words", "morphemes", "glosses", "categories", added_lines.MARKS)
_LONGEST_WAIT = 3600  # seconds
_exporting = threading.Lock()


def unsaved(editor: Editor, request: Request) -> View:
    """What saving would change in each file, as a trial has shown."""
    with editor.changing():
        files = editor.project.save(trial=True)
    sources = editor.work.contents.by_id

    def changed(sentence: Sentence) -> View:
        lines = {"before": summary_of(sources[sentence.id]), "after": summary_of(sentence)}
        return lines | {"id": sentence.id, "label": sentence.label}

    listed = [
        {
            "name": each.name,
            "lines": list(map(changed, request.first_of(each.sentences))),
            "total": len(each.sentences),
            "left": len(each.left),
        }
        for each in files
    ]
    return {"files": listed, "stamp": editor.stamp}


def save(editor: Editor, request: Request) -> View:
    """Only what the preview with that `stamp` showed."""
    with editor.changing():
        editor.project.refresh()
    with editor.changing(), warnings.catch_warnings(record=True) as raised:
        if request.get("stamp", str) != editor.stamp:
            raise InputError("more has changed since that preview: look at it again")
        warnings.simplefilter("always", InputWarning)
        files = [each for each in editor.project.save() if each.backup]
    notes = [f"{each.name} as it was is kept in {each.backup}" for each in files]
    notes += [f"Before you import into FLEx, import {p}" for each in files for p in each.companions]
    notes += [str(each.message) for each in raised if each.category is InputWarning]
    names = ", ".join(each.name for each in files)
    return {"said": f"Saved into {names}." if files else "No file has changed.", "notes": notes}


def exports(editor: Editor, request: Request) -> View:
    found = editor.workspace.exports().items()
    return {"runs": [{"name": run.name, "path": str(run), "files": names} for run, names in found]}


def export(editor: Editor, request: Request) -> View:
    with _exporting:
        editor.follow()
        if editor.cutter:
            editor.cutter.wait(_LONGEST_WAIT)
        if editor.cuts:
            editor.cuts.model.save_draft(editor.workspace.draft)
        notes = editor.workspace.export(bool(editor.work.tally.has_gloss.any()))
        with editor.project.statement() as statement:
            if names := ", ".join(statement.counts):
                notes.append(f"These copies are whole, with what you do not publish: {names}.")
        return {"said": f"Exported to {next(iter(editor.workspace.exports()))}.", "notes": notes}


def merge(editor: Editor, request: Request) -> View:
    if not (path := request.get("path", str).strip().strip('"')):
        raise InputError("write the folder of your colleague's copy first")
    with editor.changing():
        merged = editor.project.merge(path)
        conflicts = sum(each.kind == "conflict" for each in editor.project.conflicts)
    notes = [f"Copy {name} here, and its work follows." for name in merged.missing_files]
    said = f"Changes taken in: {merged.changes:,}. Conflicts to check: {conflicts:,}."
    return {"said": said, "notes": notes}


def marked_table(editor: Editor) -> bytes:
    """Every sentence with the page's guesses, each of which is marked. Even plain text, whose copy
    has no place for marks, can so be taken away and read back."""
    buffer, shower = io.StringIO(), editor.shower()
    table = csv.writer(buffer)
    table.writerow(["id", "text", "translation", *(f"text_{role}" for role in _ADDED)])
    for source in editor.work.contents.sources:
        sentence = starred(shower.filled(editor.project.sentence(source.id)))
        if editor.workspace.finds_words:
            words = (
                word if is_settled(as_given(word)) else replace(word, guessed=True)
                for word in sentence.all_tokens
            )
            sentence = replace(sentence, tokens=tuple(words))
        lines = (added_lines.line_for(role, sentence, GLOSSING) for role in _ADDED)
        table.writerow(map(inert, [source.label, source.text, source.translation, *lines]))
    return buffer.getvalue().encode("utf-8-sig", "replace")


ROUTES: dict[str, Route] = {
    "unsaved": unsaved,
    "save": save,
    "exports": exports,
    "export": export,
    "merge": merge,
}
