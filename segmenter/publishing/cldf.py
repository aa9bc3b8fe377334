"""Examples and morphemes as a CLDF dictionary, for an archive."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from segmenter.corpus.characters import is_punctuation, unpunctuated
from segmenter.documents.document import optional
from segmenter.documents.interlinear import MARKS, MISSING
from segmenter.publishing.about import UNDETERMINED, About
from segmenter.publishing.dictionary import Entry
from segmenter.publishing.examples import LEGEND, Column, Example

Row = dict[str, Any]
_TERMS = "http://cldf.clld.org/v1.0/terms.rdf#"
_FORMULA = ("=", "+", "-", "@")
_MARK = re.compile(f"[{MARKS}]")
_COLUMNS: dict[str, list[Any]] = {
    "ExampleTable": ["Reference", "Text", "Speaker"],
    "EntryTable": [
        "Morpheme_Type",
        {"name": "Homograph", "datatype": "integer"},
        {"name": "Variants", "separator": "\t"},
        {"name": "Count", "datatype": "integer"},
    ],
    "SenseTable": [
        "Part_Of_Speech",
        {"name": "Count", "datatype": "integer"},
        {"name": "Example_IDs", "separator": " ", "propertyUrl": _TERMS + "exampleReference"},
        {"name": "Comment", "propertyUrl": _TERMS + "comment"},
    ],
}


def _inert(value: Any) -> Any:
    """A space keeps a spreadsheet from reading text as a formula. The dialect tells readers of CLDF
    to drop it, which they would not do with an apostrophe."""
    if isinstance(value, list) and value:
        return [_inert(value[0]), *value[1:]]
    return f" {value}" if isinstance(value, str) and value.startswith(_FORMULA) else value


def _pair(column: Column) -> tuple[str, str]:
    """Its morphemes and their glosses, with `?` for each that is not known."""
    forms = column.forms or unpunctuated(column.text)
    if column.glosses != column.mark:
        return forms, column.glosses
    return forms, re.sub(f"[^{MARKS}]+", MISSING, forms) + column.mark


def _example(number: int, example: Example, language: str) -> Row:
    words = (each for each in example.columns if each.runs or not is_punctuation(each.text))
    pairs = list(map(_pair, words))
    is_aligned = all(_MARK.findall(forms) == _MARK.findall(glosses) for forms, glosses in pairs)
    conformance = "MORPHEME_ALIGNED" if is_aligned else "WORD_ALIGNED"
    return {
        "ID": str(number),
        "Language_ID": language,
        "Primary_Text": example.text,
        "Analyzed_Word": [forms for forms, _ in pairs],
        "Gloss": [glosses for _, glosses in pairs],
        "Translated_Text": example.translation,
        "LGR_Conformance": conformance if pairs and example.is_paired else None,
        "Comment": LEGEND if example.has_marks else None,
        "Reference": example.reference,
        "Text": example.file,
        "Speaker": example.speaker,
    }


def _entry(number: int, entry: Entry, language: str) -> Row:
    return {
        "ID": str(number),
        "Language_ID": language,
        "Headword": entry.written,
        "Part_Of_Speech": ", ".join(entry.categories),
        "Morpheme_Type": entry.headword.type,
        "Homograph": entry.headword.homograph or None,
        "Variants": [entry.headword.marked(form) for form, _ in entry.variants.most_common()],
        "Count": entry.count,
    }


def _senses(entries: Sequence[Entry]) -> Iterator[Row]:
    for number, entry in enumerate(entries, 1):
        for rank, sense in enumerate(entry.senses, 1):
            yield {
                "ID": f"{number}-{rank}",
                "Entry_ID": str(number),
                "Description": sense.gloss,
                "Part_Of_Speech": sense.category,
                "Count": sense.count,
                "Example_IDs": [str(row + 1) for row in sense.best_rows],
                "Comment": None if sense.count else "A guess, which nobody has checked",
            }


def write(
    folder: Path, examples: Sequence[Example], entries: Sequence[Entry], about: About
) -> None:
    dataset = optional("pycldf", "publish", "CLDF").Dictionary.in_dir(folder)
    dataset.add_component("LanguageTable")
    dataset.add_component("ExampleTable")
    for table, columns in _COLUMNS.items():
        dataset.add_columns(table, *columns)
    dataset.tablegroup.dialect = optional("csvw", "publish", "CLDF").Dialect(
        commentPrefix=None, trim="start"
    )
    stated = {"dc:title": about.title, "dc:creator": about.authors, "dc:license": about.licence}
    dataset.properties.update({name: value for name, value in stated.items() if value})

    language = about.glottocode or about.code or UNDETERMINED
    iso_code = about.code.partition("-")[0].lower()
    languages = {
        "ID": language,
        "Name": about.language,
        "Glottocode": about.glottocode or None,
        "ISO639P3code": iso_code if len(iso_code) == 3 else None,
    }
    tables = {
        "LanguageTable": [languages],
        "ExampleTable": [_example(k, each, language) for k, each in enumerate(examples, 1)],
        "EntryTable": [_entry(k, each, language) for k, each in enumerate(entries, 1)],
        "SenseTable": list(_senses(entries)),
    }
    for rows in tables.values():
        for row in rows:
            row.update({name: _inert(value) for name, value in row.items()})
    dataset.write(**tables)
