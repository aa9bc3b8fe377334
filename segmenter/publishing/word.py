"""Texts as a Word document. Words are aligned by tab stops, so that they stay easy to edit."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import Any

from lxml import etree

from segmenter.corpus.characters import direction_of
from segmenter.documents.document import optional
from segmenter.documents.xml_files import Element
from segmenter.publishing.abbreviations import Abbreviation
from segmenter.publishing.about import About
from segmenter.publishing.examples import LEGEND, Example, Run, by_file
from segmenter.publishing.wrapping import Cell, Measured, cells_of, lines_of, places_of

FONT, SIZE = "Times New Roman", 11
# In points. The room is what is left of a page of A4 or Letter, beside an example's number.
_MARGIN, _INDENT, _ROOM, _GAP = 72, 40, 405, 7
_TWIPS = 20  # to a point
_LONGEST_PROPERTY = 255
_NAMESPACE = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_KEEP_SPACES = {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}


@lru_cache(maxsize=2**12)
def _ems(character: str) -> float:
    """Rather too many than too few, since any font may stand in for ours."""
    if places_of(character) != 1:
        return places_of(character) / 2
    if character in "fijlrt.,:;'-()[] ":
        return 0.36
    if character in "mwMW@%&—…":
        return 0.95
    if character.isupper():
        return 0.75
    if character.isascii():
        return 0.55
    return 0.7 if unicodedata.name(character, "").startswith(("LATIN", "CYRILLIC")) else 0.8


def _width(text: str) -> float:
    return SIZE * sum(map(_ems, text))


def measured_lines(example: Example) -> list[list[Measured]]:
    """With widths in points."""
    return lines_of(example, _width, _GAP, _ROOM)


def _child(parent: Element, tag: str, **attributes: str) -> Element:
    qualified = {_NAMESPACE + name: value for name, value in attributes.items()}
    return etree.SubElement(parent, _NAMESPACE + tag, qualified)


def _add_run(paragraph: Element, run: Run) -> None:
    element = _child(paragraph, "r")
    if run.is_label:
        _child(_child(element, "rPr"), "rStyle", val="Label")
    elif not run.text.isascii() and direction_of(run.text) == "rtl":
        _child(_child(element, "rPr"), "rtl")
    text = etree.SubElement(element, _NAMESPACE + "t", _KEEP_SPACES)
    text.text = run.text.lower() if run.is_label else run.text


def _add_paragraph(
    body: Element, style: str, cells: Iterable[Cell], stops: Sequence[float] = ()
) -> None:
    """With a tab between two cells. python-docx's own methods search the whole document for each
    paragraph, which takes minutes for a corpus."""
    paragraph = _child(body, "p")
    properties = _child(paragraph, "pPr")
    _child(properties, "pStyle", val=style)
    if stops:
        tabs = _child(properties, "tabs")
        for stop in stops:
            _child(tabs, "tab", val="left", pos=str(round(stop * _TWIPS)))
    for index, cell in enumerate(cells):
        if index:
            _child(_child(paragraph, "r"), "tab")
        for run in cell:
            _add_run(paragraph, run)


def _add_example(body: Element, number: int, example: Example) -> None:
    margin: Cell = [Run(f"({number})")]
    if not example.columns:
        _add_paragraph(body, "ExampleWords", [margin, [Run(example.text)]])
    for line in measured_lines(example):
        columns, widths = zip(*line, strict=True)
        stops = list(accumulate(widths[:-1], initial=_INDENT))
        for index, row in enumerate(cells_of(example, columns)):
            _add_paragraph(body, "ExampleLine" if index else "ExampleWords", [margin, *row], stops)
            margin = []
    translation = ["‘", example.translation, "’ "] if example.translation else []
    runs = map(Run, [*translation, f"({example.source})"])
    _add_paragraph(body, "ExampleTranslation", [list(runs)])


def _add_styles(docx: Any, styles: Any) -> None:
    points, kinds = docx.shared.Pt, docx.enum.style.WD_STYLE_TYPE
    styles["Normal"].font.name, styles["Normal"].font.size = FONT, points(SIZE)
    styles.add_style("Label", kinds.CHARACTER).font.small_caps = True
    for name, before, after in ("Words", 5, 0), ("Line", 0, 0), ("Translation", 2, 8):
        style = styles.add_style(f"Example {name}", kinds.PARAGRAPH)
        style.base_style, layout = styles["Normal"], style.paragraph_format
        layout.space_before, layout.space_after = points(before), points(after)
        layout.line_spacing, layout.left_indent = 1, points(_INDENT)
        if name != "Translation":
            layout.first_line_indent, layout.keep_with_next = points(-_INDENT), True


def write(
    path: Path, examples: Sequence[Example], abbreviations: Sequence[Abbreviation], about: About
) -> None:
    docx = optional("docx", "publish", "Word")
    document = docx.Document()
    _add_styles(docx, document.styles)
    document.sections[0].left_margin = document.sections[0].right_margin = docx.shared.Pt(_MARGIN)
    properties = document.core_properties
    properties.title = about.heading("texts")[:_LONGEST_PROPERTY]
    properties.author, properties.comments = about.authors[:_LONGEST_PROPERTY], ""

    body, number = document.element.body, 0
    page_layout = body.sectPr
    _add_paragraph(body, "Title", [[Run(about.heading("texts"))]])
    _add_paragraph(body, "Normal", [[Run(about.credits)]])
    if any(each.has_marks for each in examples):
        _add_paragraph(body, "Normal", [[Run(LEGEND)]])
    for file, in_file in by_file(examples).items():
        _add_paragraph(body, "Heading1", [[Run(file)]])
        for example in in_file:
            number += 1
            _add_example(body, number, example)
    if abbreviations:
        _add_paragraph(body, "Heading1", [[Run("Abbreviations")]])
    for label, meaning, _ in abbreviations:
        _add_paragraph(body, "NoSpacing", [[Run(label, True)], [Run(meaning)]], [2 * _INDENT])
    body.append(page_layout)  # which must come last
    document.save(str(path))
