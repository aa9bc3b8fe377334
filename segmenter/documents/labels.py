"""Telling a stem's gloss from a grammatical label, by the conventions of the Leipzig rules."""

import re
from functools import lru_cache
from typing import NamedTuple

import regex

STEM = "\0stem"
UNCHECKED = "*"
_LEXICAL = regex.compile(r"(?:^|[./:\s_(])(?:\p{Ll}\p{L}|\p{Lo})")
_NAME = regex.compile(r"\p{Lu}\p{Ll}")
# Labels after a stem's meaning, as in `go.PST`, or in brackets, for what has no form of its own.
_TAIL = regex.compile(r"(?<=\p{Ll})(?:[.:]\[?[\p{Lu}\d][\p{Lu}\d/]+\]?)+$|(?<=.)\.?\[.*\]$")
_PIECE = re.compile(r"[^.:/\[\]()\s]+")


class Morph(NamedTuple):
    form: str
    gloss: str


@lru_cache(maxsize=2**16)
def parts(gloss: str) -> tuple[str, str]:
    """Its core and its tail."""
    tail = _TAIL.search(gloss)
    return (gloss[: tail.start()], tail[0]) if tail else (gloss, "")


@lru_cache(maxsize=2**16)
def is_stem(morph: Morph) -> bool:
    """A name is told from a label such as `Perf` by its likeness to the form."""
    core = parts(morph.gloss)[0]
    if core == morph.form and any(map(str.isalpha, core)):
        return True
    if _NAME.match(core):
        return len(morph.form) > 3 and "." not in core and core[0].lower() == morph.form[0].lower()
    return bool(_LEXICAL.search(core)) and not core[0].isdigit()


@lru_cache(maxsize=2**16)
def class_of(morph: Morph) -> str:
    """An affix's is its gloss. Stems differ only by their tails."""
    return STEM + parts(morph.gloss)[1] if is_stem(morph) else morph.gloss


def pieces_of(gloss: str) -> list[str]:
    """Such as `go` and `PST`, in `go.PST`."""
    return _PIECE.findall(gloss)


def with_piece(gloss: str, old: str, new: str) -> str:
    return _PIECE.sub(lambda piece: new if piece[0] == old else piece[0], gloss)


def labels_of(morph: Morph) -> list[str]:
    return pieces_of(parts(morph.gloss)[1] if is_stem(morph) else morph.gloss)


def is_placeholder(value: str | None) -> bool:
    """Such as Toolbox's `***`, or our own starred guess."""
    return (
        not value
        or (value[0] == UNCHECKED and len(value) > 1)
        or bool(re.fullmatch(r"\?\?+", value))
    )
