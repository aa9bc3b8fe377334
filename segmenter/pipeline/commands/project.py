"""Shows how a project stands, saves its work into your files, or merges a colleague's copy."""

from collections import Counter
from pathlib import Path
from typing import Any

from omegaconf import OmegaConf

from segmenter.corpus.characters import is_punctuation
from segmenter.documents.look_alikes import look_alikes
from segmenter.documents.sentence import Sentence
from segmenter.errors import InputError
from segmenter.pipeline import console
from segmenter.pipeline.commands.arguments import Parser
from segmenter.project.listing import described
from segmenter.project.project import Project

_ACTIONS = ("status", "history", "save", "merge", "undo", "redo", "approve")
_SHOWN = 20


def is_reading_key(argument: str) -> bool:
    return argument.startswith("data.") and "=" in argument


def reading_keys(overrides: list[str]) -> dict[str, Any]:
    """Of arguments such as `data.field=text`."""
    for override in overrides:
        if not override.startswith("data.") or override.startswith("data.path="):
            raise InputError(
                f"{override} is not one of the keys of data that say how to read a file"
            )
    try:
        given: Any = OmegaConf.to_container(OmegaConf.from_dotlist(overrides))
    except Exception as error:  # of the YAML parser, or of OmegaConf
        raise InputError(f"{' '.join(overrides)} cannot be read: {error}") from None
    return dict(given.get("data", {}))


def _is_checked(sentence: Sentence) -> bool:
    return all(word.checked or is_punctuation(word.text) for word in sentence.all_tokens)


def _show_list(title: str, lines: list[str]) -> None:
    if lines:
        more = [f"and {len(lines) - _SHOWN:,} more"] if len(lines) > _SHOWN else []
        console.say("\n  ".join([f"\n{title}", *lines[:_SHOWN], *more]))


def _status(project: Project) -> None:
    sentences, unsaved = project.sentences, project.unsaved
    totals = Counter(each.file for each in sentences)
    checked = Counter(each.file for each in sentences if _is_checked(each))
    rows = [
        [name, f"{total:,}", f"{checked[name]:,}", f"{len(unsaved.get(name, ())):,}"]
        for name, total in totals.items()
    ]
    console.say(console.table([["file", "sentences", "checked", "not in the file yet"], *rows]))
    conflicts = project.conflicts
    _show_list("Changed in two ways:", [str(c) for c in conflicts if c.kind == "conflict"])
    _show_list("Work whose words have gone:", [str(c) for c in conflicts if c.kind == "gone"])
    pending = [f"{s.label}, {w.text}: {described(w)} ({w.pending})" for s, w in project.pending]
    _show_list("Edited or respelled, and not checked yet (approve checks them all):", pending)
    _show_list("Letters that look alike, but differ:", list(map(str, look_alikes(sentences))))
    console.say(f"\nYour work is kept in {console.relative(project.store)}")


def _history(project: Project) -> None:
    rows = [
        [str(each.number), each.time[:16].replace("T", " "), each.author, each.summary[:100]]
        for each in project.history
    ]
    heading = ["change", "time (UTC)", "who", "what"]
    console.say(console.table([heading, *rows]) if rows else "Nothing has been changed yet.")


def _save(project: Project) -> None:
    saved = project.save()
    for file in saved:
        if file.backup:
            backup = console.relative(file.backup)
            console.say(
                f"{file.name}: {len(file.sentences):,} saved; the file as it was is {backup}"
            )
        for path in file.companions:
            console.say(f"Before you import it into FLEx, import {console.relative(path)}")
    if not saved:
        console.say("Your files have all of the work already.")


def _merge(project: Project, other: str | None) -> None:
    if other is None:
        raise InputError("merge needs the folder of the other copy")
    merged = project.merge(other)
    console.say(f"Changes taken in: {merged.changes:,}")
    _show_list("Changed in two ways:", [str(c) for c in project.conflicts if c.kind == "conflict"])


def _number(given: str | None) -> int | None:
    if given is not None and not given.isdecimal():
        raise InputError(f"{given} is not the number of a change: history lists them")
    return None if given is None else int(given)


def main(arguments: list[str]) -> None:
    keys = list(filter(is_reading_key, arguments))
    parser = Parser("--project", __doc__)
    parser.add_argument("path", type=Path, help="a file or folder of texts, or a run's folder")
    parser.add_argument("action", nargs="?", default="status", choices=_ACTIONS)
    parser.add_argument("what", nargs="?", help="the copy to merge, or the change to undo or redo")
    parser.add_argument("--author", help="by default, your login name")
    parser.add_argument("--force", action="store_true", help="undo or redo despite later changes")
    parser.epilog = "Keys such as data.field=text say how to read the files, and are remembered."
    given = parser.parse_intermixed_args([each for each in arguments if each not in keys])
    if given.what and given.action not in ("merge", "undo", "redo"):
        raise InputError(f"{given.action} takes nothing after it, and {given.what} was given")
    with console.plain_warnings():
        project = Project(given.path, author=given.author, **reading_keys(keys))
        if given.action == "merge":
            _merge(project, given.what)
        elif given.action in ("undo", "redo"):
            turn = project.undo if given.action == "undo" else project.redo
            console.say(turn(_number(given.what), force=given.force).summary)
        elif given.action == "approve":
            change = project.approve()
            console.say(change.summary if change else "No word is waiting for that.")
        else:
            {"status": _status, "history": _history, "save": _save}[given.action](project)
