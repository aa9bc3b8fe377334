"""LIFT, in which FLEx exchanges lexicons."""

import uuid
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from segmenter.corpus.lines import explaining
from segmenter.documents import interlinear, xml_files
from segmenter.documents.flex import morph_types
from segmenter.documents.sentence import Morpheme
from segmenter.documents.xml_files import Element, new, text_of

_NAMESPACE = uuid.UUID("6f1d2c52-6f0b-4a7e-9a54-3b7c1e0d5a91")
_LONGEST_GLOSS = 3  # words of a definition


class NewEntry(NamedTuple):
    """One sense. `type` is FLEx's name for it."""

    form: str
    type: str
    gloss: str
    category: str | None


def _glosses(sense: Element) -> dict[str, list[str]]:
    """By language. A sense with no gloss has its definition for one."""
    found = defaultdict[str, list[str]](list)
    for each in sense.findall("gloss") or sense.findall("definition/form"):
        text = " ".join(text_of(each.find("text")).split())
        if each.tag != "gloss":
            words = text.replace(";", ",").partition(",")[0].removeprefix("to ").split()
            text = " ".join(words[:_LONGEST_GLOSS]).rstrip(".")
        found[each.get("lang", "")] += filter(None, map(str.strip, text.split(";")))
    return found


def _headword(entry: Element) -> Morpheme:
    form = text_of(entry.find("lexical-unit/form/text")).strip()
    name = "".join(entry.xpath("trait[@name='morph-type']/@value")[:1])
    lead, trail = morph_types.marks_of(name)
    found = interlinear.morpheme(form.removeprefix("*") if lead == "*" else form)
    if not (found.lead or found.trail) and lead != "*":
        found = replace(found, lead=lead, trail=trail)
    number = entry.get("order", "")
    return replace(
        found,
        type=morph_types.type_named(name) or found.type,
        citation=found.form,
        homograph=int(number) or None if number.isdecimal() and len(number) < 9 else None,
    )


def senses(path: str, language: str | None = None) -> Iterator[tuple[Morpheme, tuple[str, ...]]]:
    """A morpheme for each gloss in that language, or else in the commonest, with its variants. An
    entry with no such gloss gives one without."""
    with explaining(path, "utf-8", "its encoding"):
        root = xml_files.parsed(Path(path).read_bytes(), path, "lift", "a LIFT lexicon")
    counts = Counter(root.xpath("entry//gloss/@lang | entry//definition/form/@lang"))
    if language not in counts:
        language = counts.most_common(1)[0][0] if counts else ""
    for entry in root.iterfind("entry"):
        headword = _headword(entry)
        if not headword.form or entry.get("dateDeleted"):
            continue
        others = (text_of(each.find("form/text")).strip() for each in entry.iterfind("variant"))
        variants = tuple(interlinear.morpheme(each).form for each in others if each)
        for sense in list(entry.iter("sense", "subsense")) or [entry]:
            categories = sense.xpath("ancestor-or-self::*/grammatical-info/@value")
            by_language = _glosses(sense)
            own = by_language.pop(str(language), None) or [""]
            other_glosses = tuple((code, texts[0]) for code, texts in by_language.items() if texts)
            for gloss in own:
                category = categories[-1] if categories else None
                gloss = interlinear.unmarked(gloss)[1]
                sense_of = replace(headword, gloss=gloss or None, category=category)
                yield replace(sense_of, other_glosses=other_glosses), variants


def with_text(tag: str, language: str, text: str) -> Element:
    element = new(tag, {"lang": language})
    element.append(new("text", None, text))
    return element


def lasting_id(*facts: object) -> str:
    """The same for the same facts, so that importing a file twice adds nothing."""
    return str(uuid.uuid5(_NAMESPACE, repr(facts)))


def document_of(entries: Sequence[Element]) -> bytes:
    root = new("lift", {"version": "0.13", "producer": "segmenter"})
    root.extend(entries)
    etree.indent(root)
    for text in root.iter("text"):  # some readers take the space around it for part of it
        text.getparent().text = text.tail = None
    return bytes(etree.tostring(root, encoding="UTF-8", xml_declaration=True)) + b"\n"


def of_new_entries(senses: Sequence[NewEntry], vernacular: str, language: str) -> bytes:
    by_entry = defaultdict[tuple[str, str], dict[str, str | None]](dict)
    for each in senses:
        by_entry[each.form, each.type].setdefault(each.gloss, each.category)
    entries = []
    for (form, name), categories in by_entry.items():
        guid = lasting_id(vernacular, form, name)
        entry = new("entry", {"id": f"{form}_{guid}", "guid": guid})
        entry.append(unit := new("lexical-unit"))
        unit.append(with_text("form", vernacular, morph_types.headword(form, name)))
        entry.append(new("trait", {"name": "morph-type", "value": name}))
        for gloss, category in categories.items():
            entry.append(sense := new("sense", {"id": lasting_id(guid, gloss)}))
            if category:
                sense.append(new("grammatical-info", {"value": category}))
            sense.append(with_text("gloss", language, gloss))
        entries.append(entry)
    return document_of(entries)
