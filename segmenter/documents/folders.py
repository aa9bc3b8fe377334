"""Which files a path means, and in which format each is."""

import glob
import re
from importlib import import_module
from pathlib import Path

from segmenter.documents import run_outputs
from segmenter.documents.document import AnnotatedDocument
from segmenter.documents.options import ReadOptions
from segmenter.errors import InputError, warn

PUBLISHED = ".published.json"  # lies in a folder that was published into
_PUBLISHED_TABLES = ("abbreviations", "cldf")
# A format's module is imported only when it is needed.
ANNOTATED = {
    "csv": "tables.document.Table",
    "eaf": "elan.document.Elan",
    "toolbox": "toolbox.document.Toolbox",
    "flextext": "flex.document.FlexText",
    "chat": "chat.Chat",
    "textgrid": "praat.document.TextGrid",
}
_SUFFIXES = {
    **{f".{name}": name for name in ("csv", "eaf", "toolbox", "flextext", "textgrid", "conllu")},
    **dict.fromkeys((".tsv", ".xlsx", ".xls", ".ods"), "csv"),
    **{".cha": "chat", ".conllup": "conllu"},
}
_PLAIN = (".txt", ".text", ".tbt", ".sfm", ".tb", ".db", "")
_FIRST_FIELD = re.compile(rb"(\xef\xbb\xbf)?\s*\\\w+\s.*?[\r\n]\\\w+\s", re.DOTALL)


def format_of(path: str, options: ReadOptions) -> str:
    """Toolbox has no suffix of its own, and a table with one column is only lines of text."""
    if options.format:
        return options.format
    form = _SUFFIXES.get(Path(path).suffix.lower(), "text")
    if form in ("text", "csv") and Path(path).is_file():
        with open(path, "rb") as file:
            head = file.read(4096)
        if form == "text" and _FIRST_FIELD.match(head):
            return "toolbox"
        is_delimited = path.lower().endswith((".csv", ".tsv"))
        if is_delimited and options.field is None and not re.search(rb"[\t,;|]", head):
            return "text"
    return form


def opened(path: str, form: str, options: ReadOptions) -> AnnotatedDocument:
    module, _, name = ANNOTATED[form].rpartition(".")
    return getattr(import_module(f"{__package__}.{module}"), name)(path, options)


def files_of(path: str, options: ReadOptions) -> dict[str, str]:
    """By their names below the folder or the pattern. A single file has the name ""."""
    if Path(path).is_dir():
        top, found = Path(path), _in_folder(Path(path), options)
    elif glob.has_magic(path) and not Path(path).exists():
        top = next(
            each for each in Path(path).parents if each.is_dir() or not glob.has_magic(str(each))
        )
        found = _users_own(top, sorted(top.glob(str(Path(path).relative_to(top)))))
    else:
        return {"": path}
    if not found:
        raise InputError(f"{path} has no files in the {options.format or 'expected'} format")
    return {each.relative_to(top).as_posix(): str(each) for each in found}


def _is_database(path: Path) -> bool:
    """Toolbox's files may end in `.db` too."""
    if path.suffix != ".db" or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"


def _users_own(top: Path, paths: list[Path]) -> list[Path]:
    """Without hidden files, Excel's locks, and what runs, sweeps, tracking and publishing wrote."""

    def is_ours(path: Path) -> bool:
        has_record = (path / "run.json").exists() or (path / "multirun.yaml").exists()
        is_published = (
            path.name.startswith(_PUBLISHED_TABLES) and path.with_name(PUBLISHED).exists()
        )
        return has_record or is_published or path.name == "mlartifacts" or _is_database(path)

    def is_skipped(path: Path) -> bool:
        inner = [path, *path.parents][: len(path.relative_to(top).parts)]
        return any(each.name.startswith((".", "~$")) or is_ours(each) for each in inner)

    return [path for path in paths if path.is_file() and not is_skipped(path)]


def _in_folder(top: Path, options: ReadOptions) -> list[Path]:
    """Beside annotation files, tables and text are taken for notes on them, and TextGrids for
    copies of them."""
    paths = [
        p
        for p in _users_own(top, sorted(top.rglob("*")))
        if p.suffix.lower() in (*_SUFFIXES, *_PLAIN)
    ]
    paths = run_outputs.copies_among(top, paths) or paths
    forms = {path: format_of(str(path), ReadOptions(field=options.field)) for path in paths}
    ranks = [{"eaf", "toolbox", "flextext", "chat"}, {"textgrid"}, {"conllu"}, {"csv"}, {"text"}]
    ranks = [{options.format}, {"text"}] if options.format else ranks
    chosen = next((rank for rank in ranks if rank & set(forms.values())), set())
    if left := [
        path.name for path, form in forms.items() if form not in chosen and not options.format
    ]:
        warn(f"{top}: {len(left)} left out, such as {left[0]}; data.format or a pattern chooses")
    return [path for path, form in forms.items() if form in chosen]
