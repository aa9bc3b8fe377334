"""Reading lines of text, and the limits on their size."""

import re
from collections.abc import Iterable, Iterator, Sequence, Sized
from contextlib import contextmanager
from itertools import repeat, starmap
from pathlib import Path
from typing import TypeVar

import regex

from segmenter.errors import InputError
from segmenter.storage import PathLike

# A string is cut into grapheme clusters; any other sequence is the units themselves.
Line = str | Sequence[str]

ENCODING = "utf-8-sig"
MAX_LINE = 10_000_000
MAX_CORPUS = 250_000_000
BLOCK = 1_100_000
# Normalising or clustering a run of marks or flags takes time in the square of its length.
_MAX_STACK = 1000
SHORT_LINE = _MAX_STACK  # is within every limit
_STACKING = r"[\p{M}\p{GCB=Extend}\p{GCB=Regional_Indicator}\u200d]"
_TALL_STACK = regex.compile(f"(?<!{_STACKING}){_STACKING}{{{_MAX_STACK + 1}}}")

# Bytes that did not decode, or the NULs of UTF-16 read as something else.
NOT_TEXT = re.compile("[\0\udc80-\udcff]")
_Item = TypeVar("_Item", bound=Sized)


class Parted(str):
    """A line in which no digraph may run from one of its `parts` into the next."""

    parts: Sequence[str]

    def __new__(cls, parts: Sequence[str]) -> "Parted":
        line = super().__new__(cls, "".join(parts))
        line.parts = parts
        return line


def advice(encoding: str, key: str) -> str:
    return f"is not {encoding} text: set {key} (utf-8, utf-16, gb18030, cp1252, ...)"


@contextmanager
def explaining(path: PathLike, encoding: str, key: str) -> Iterator[None]:
    """Turn what goes wrong in reading a file into one line. `key` is what sets the encoding."""
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeError:
        raise InputError(f"{path} {advice(encoding, key)}") from None
    except LookupError:
        raise InputError(f"{key}: no text encoding is called {encoding!r}") from None


def stream_lines(
    path: PathLike, encoding: str = ENCODING, key: str = "data.encoding"
) -> Iterator[str]:
    """The lines of a file without their ends. A file with no text is an error."""
    blank = True
    with (
        explaining(path, encoding, key),
        open(path, encoding=encoding, errors="surrogateescape") as file,
    ):
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE + 2), ""), 1):
            line = line.removesuffix("\n").removeprefix("\ufeff")
            if NOT_TEXT.search(line):
                raise InputError(f"{path}, line {number} {advice(encoding, key)}")
            check_line(line, f"{path}, line {number}")
            blank = blank and not line.strip()
            yield line
    if blank:
        raise InputError(f"{path} is empty")


def read_lines(path: PathLike, encoding: str = ENCODING, key: str = "data.encoding") -> list[str]:
    """All of `stream_lines`, unless they pass the limit on a corpus."""
    if Path(path).is_file():
        # No encoding spends more than four bytes on a character.
        check_corpus(Path(path).stat().st_size // 4, str(path))
    lines: list[str] = []
    size = 0
    for block in blocks(stream_lines(path, encoding, key)):
        size += sum(map(len, block))
        check_corpus(size, str(path))
        lines += block
    return lines


def check_line(line: Sized, where: str) -> None:
    if len(line) > MAX_LINE:
        raise InputError(f"{where} is past the limit of {MAX_LINE:,} characters a line")
    if (
        len(line) > _MAX_STACK
        and isinstance(line, str)
        and not line.isascii()
        and _TALL_STACK.search(line)
    ):
        raise InputError(f"{where} is past the limit of {_MAX_STACK:,} marks or flags in a row")


def check_corpus(size: int, where: str) -> None:
    if size > MAX_CORPUS:
        raise InputError(f"{where} is past the limit of {MAX_CORPUS:,} characters a corpus")


def checked(name: str, lines: Iterable[_Item], items: str = "lines") -> Iterator[_Item]:
    """A program's lines, lazily. One string in place of many is refused at once."""
    if isinstance(lines, str | bytes) or not isinstance(lines, Iterable):
        raise InputError(f"{name} must be a list of {items}, not a single {type(lines).__name__}")

    if hasattr(lines, "columns"):
        raise InputError(f"{name} must be one column of the table, such as table['text']")

    def check(index: int, line: _Item) -> _Item:
        if type(line) is str and len(line) <= SHORT_LINE:
            return line
        if isinstance(line, bytes) or not isinstance(line, Sized):
            raise InputError(f"{name}[{index}] must be a string or a list, not {line!r:.60}")
        if len(line) > SHORT_LINE:
            check_line(line, f"line {index + 1}" if name == "lines" else f"{name}[{index}]")
        return line

    return starmap(check, enumerate(lines))


def strings(name: str, sentence: Sequence[str], items: str) -> Sequence[str]:
    if isinstance(sentence, str) or not all(map(isinstance, sentence, repeat(str))):
        raise InputError(f"each of {name} must be a list of {items}, not {sentence!r:.60}")
    return sentence


def blocks(items: Iterable[_Item], size: int = BLOCK) -> Iterator[list[_Item]]:
    """Consecutive items in lists of about `size` units, to bound memory."""
    block: list[_Item] = []
    filled = 0
    for item in items:
        block.append(item)
        filled += len(item) + 1
        if filled >= size:
            yield block
            block, filled = [], 0
    if block:
        yield block


def check_separator(separator: object) -> None:
    """None stands for the default."""
    if separator is not None and not (
        isinstance(separator, str) and separator.splitlines() == [separator]
    ):
        raise InputError(f"separator must be text on one line, not {separator!r}")
