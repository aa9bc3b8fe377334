"""Infixes in angle brackets, as in `t<um>akol` with the gloss `<AV>run`.

Such an item is two morphemes, in the order of its gloss. The infix knows its `place` in the other.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from segmenter.documents.sentence import Morpheme, MorphType, Word

_INSIDE = re.compile(r"([^<>]+)<([^<>]+)>([^<>]+)")
_BEFORE = re.compile(r"<(?P<infix>[^<>]+)>(?P<host>[^<>]+)")
_AFTER = re.compile(r"(?P<host>[^<>]+)<(?P<infix>[^<>]+)>")
_MISSING = "?"


def _values(value: str | None) -> tuple[str | None, str | None]:
    """The infix's gloss or category, and its host's."""
    found = _BEFORE.fullmatch(value or "") or _AFTER.fullmatch(value or "")
    if not found:
        return None, value
    infix, host = (None if found[name] == _MISSING else found[name] for name in ("infix", "host"))
    return infix, host


def taken_out(morpheme: Morpheme) -> list[Morpheme]:
    """The morpheme itself, unless both its form and its gloss show one infix."""
    form = _INSIDE.fullmatch(morpheme.form) if "<" in morpheme.form else None
    comes_last = bool(_AFTER.fullmatch(morpheme.gloss or ""))
    comes_first = not morpheme.gloss or bool(_BEFORE.fullmatch(morpheme.gloss))
    if not form or not (comes_first or comes_last):
        return [morpheme]
    start, inner, end = form.groups()
    infix_gloss, host_gloss = _values(morpheme.gloss)
    infix_category, host_category = _values(morpheme.category)
    place = len(start) if comes_first else -len(end)
    infix = Morpheme(inner, infix_gloss, infix_category, "-", "-", morpheme.guessed, place=place)
    infix = replace(infix, type=MorphType.INFIX)
    host = replace(morpheme, form=start + end, gloss=host_gloss, category=host_category)
    # The item's marks stay at its two ends.
    if comes_first:
        return [replace(infix, lead=host.lead or "-"), replace(host, lead="")]
    return [replace(host, trail=""), replace(infix, trail=host.trail or "-")]


def _bracketed_value(inner: str | None, outer: str | None, comes_first: bool) -> str | None:
    if not (inner or outer):
        return None
    inner, outer = f"<{inner or _MISSING}>", outer or _MISSING
    return inner + outer if comes_first else outer + inner


def _bracketed(infix: Morpheme, host: Morpheme) -> Morpheme:
    place = infix.place or 0
    form = f"{host.form[:place]}<{infix.form}>{host.form[place:]}"
    gloss = _bracketed_value(infix.gloss, host.gloss, place > 0)
    category = host.category
    if infix.category:
        category = _bracketed_value(infix.category, host.category, place > 0)
    lead = infix.lead.strip("-") if place > 0 else host.lead
    trail = host.trail if place > 0 else infix.trail.strip("-")
    return replace(host, form=form, gloss=gloss, category=category, lead=lead, trail=trail)


def _host_of(morphemes: Sequence[Morpheme], index: int) -> int | None:
    place = morphemes[index].place
    if not place:
        return None
    host = index + 1 if place > 0 else index - 1
    if not 0 <= host < len(morphemes) or morphemes[host].place:
        return None
    return host if abs(place) < len(morphemes[host].form) else None


def put_in(morphemes: Sequence[Morpheme]) -> Sequence[Morpheme]:
    """The inverse of `taken_out`, for the morphemes of a word."""
    if not any(each.place for each in morphemes):
        return morphemes
    found = dict(enumerate(morphemes))
    for index, each in enumerate(morphemes):
        host = _host_of(morphemes, index)
        if host is not None and "<" not in found[host].form:
            found[host] = _bracketed(each, found[host])
            del found[index]
    return list(found.values())


def _place_in(text: str, infix: str, host: str) -> int | None:
    places = range(1, len(host))
    return next((k for k in places if host[:k] + infix + host[k:] in text), None)


def placed(word: Word) -> Word:
    """Where a file has an infix apart, as in `-um- takol`, the word's letters tell its place."""
    morphemes, text = list(word.morphemes), word.text.lower()
    for index, each in enumerate(morphemes):
        if each.type != MorphType.INFIX or each.place:
            continue
        before = morphemes[index - 1].form.lower() if index else ""
        after = morphemes[index + 1].form.lower() if index + 1 < len(morphemes) else ""
        if place := _place_in(text, each.form.lower(), after):
            morphemes[index] = replace(each, place=place)
        elif place := _place_in(text, each.form.lower(), before):
            morphemes[index] = replace(each, place=place - len(before))
    return replace(word, morphemes=tuple(morphemes))
