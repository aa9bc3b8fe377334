"""The dictionary as LIFT, for FLEx and its kin."""

from collections.abc import Sequence

from segmenter.documents.flex.lift import document_of, lasting_id, with_text
from segmenter.documents.xml_files import Element, new
from segmenter.publishing.about import UNDETERMINED, About
from segmenter.publishing.dictionary import Entry, Sense
from segmenter.publishing.examples import Example


def _with_form(tag: str, attributes: dict[str, str] | None, language: str, text: str) -> Element:
    element = new(tag, attributes)
    element.append(with_text("form", language, text))
    return element


def _example(example: Example, about: About) -> Element:
    source = {"source": example.source}
    element = _with_form("example", source, about.code or UNDETERMINED, example.text)
    if example.translation:
        kind = {"type": "Free translation"}
        element.append(_with_form("translation", kind, about.translation_code, example.translation))
    return element


def _sense(sense: Sense, guid: str, examples: Sequence[Example], about: About) -> Element:
    element = new("sense", {"id": lasting_id(guid, sense.gloss, sense.category)})
    if sense.category:
        element.append(new("grammatical-info", {"value": sense.category}))
    element.append(with_text("gloss", about.translation_code, sense.gloss))
    for code, gloss in sense.other_glosses.items():
        if code != about.translation_code:
            element.append(with_text("gloss", code, gloss))
    element.extend(_example(examples[row], about) for row in sense.best_rows)
    note = f"Uses in the texts: {sense.count}"
    if not sense.count:
        note = "A guess, which nobody has checked"
        element.append(new("trait", {"name": "status", "value": "Tentative"}))
    element.append(_with_form("note", None, "en", note))
    return element


def _entry(entry: Entry, examples: Sequence[Example], about: About) -> Element:
    headword, language = entry.headword, about.code or UNDETERMINED
    guid = lasting_id(language, *headword)
    element = new("entry", {"id": f"{headword.form}_{guid}", "guid": guid})
    if headword.homograph:
        element.set("order", str(headword.homograph))
    element.append(_with_form("lexical-unit", None, language, entry.written))
    element.append(new("trait", {"name": "morph-type", "value": headword.kind}))
    for form, _ in entry.variants.most_common():
        element.append(_with_form("variant", None, language, headword.marked(form)))
    element.extend(_sense(sense, guid, examples, about) for sense in entry.senses)
    return element


def document(entries: Sequence[Entry], examples: Sequence[Example], about: About) -> bytes:
    return document_of([_entry(each, examples, about) for each in entries])
