"""Examples for gb4e or ExPex, and a whole document of them for LuaLaTeX."""

import re
from collections.abc import Iterator, Sequence

from fontTools import unicodedata as unicode_scripts

from segmenter.publishing.abbreviations import Abbreviation
from segmenter.publishing.about import About
from segmenter.publishing.examples import LEGEND, Example, Run, by_file
from segmenter.publishing.wrapping import Cell, cells_of

_ESCAPES = str.maketrans(
    {
        **{character: "\\" + character for character in "{}$%&#_"},
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\textquotedbl{}",
        "'": r"\textquotesingle{}",
        "`": r"\textasciigrave{}",
        "\ufffd": r"\symbol{65533}",  # LuaTeX takes it for a broken file
    }
)
# Between two signs of which TeX would make one.
_IN_LIGATURE = re.compile(r"(?<=-)(?=-)|(?<=[,'`<>!?])(?=[,'`<>])")
_EXPEX_COMMANDS = ("+", "@", "[", "]")  # at the start of a word
_PACKAGES = {
    "gb4e": r"\usepackage{gb4e}\noautomath\exewidth{(0000)}",
    "expex": r"\usepackage{expex}\lingset{everygla=,aboveglftskip=0pt,glhangstyle=none}",
}
# The first that is installed is the main one. The others supply the letters that it lacks.
_FONTS = ("Charis SIL", "Charis", "Noto Serif", "Times New Roman", "DejaVu Serif")
_SYMBOL_FONTS = ("DejaVu Sans", "Noto Sans Symbols", "Noto Sans Symbols2", "Segoe UI Symbol")
_IN_MAIN_FONTS = {"Latn", "Cyrl", "Grek", "Zyyy", "Zinh", "Zzzz"}
_EAST_ASIAN = {"Hani", "Hira", "Kana", "Hang", "Bopo"}
_EAST_ASIAN_FONTS = ("Noto Serif CJK SC", "Noto Sans CJK SC", "SimSun", "Songti SC")
_PREAMBLE = r"""% Compile with lualatex.
% It stops at a letter that none of the fonts below has: add one that does.
\documentclass[a4paper,11pt]{article}
\usepackage[margin=2.5cm]{geometry}
\usepackage[english,bidi=basic]{babel}
\usepackage{fontspec}
\tracinglostchars=3
\directlua{fallbacks = {}}
\newcommand\tryfont[2]{\IfFontExistsTF{#1}{\providecommand\mainfont{#1}%
  \directlua{table.insert(fallbacks, "name:#1:mode=harf;script=#2")}}{}}"""
_MAIN_FONT = r"""\directlua{luaotfload.add_fallback("others", fallbacks)}
\providecommand\mainfont{Latin Modern Roman}
\defaultfontfeatures[\rmfamily]{}
\setmainfont{\mainfont}[Renderer=HarfBuzz, RawFeature={fallback=others}]"""


def escaped(text: str) -> str:
    return r"\/".join(each.translate(_ESCAPES) for each in _IN_LIGATURE.split(text))


def _run(run: Run) -> str:
    if run.is_label:
        return rf"\textsc{{{escaped(run.text.lower())}}}"
    return escaped(run.text)


def _cell(cell: Cell) -> str:
    """In braces, so that it is one column even if it is empty or has spaces."""
    text = "".join(map(_run, cell))
    if text.startswith(_EXPEX_COMMANDS):
        text = rf"\mbox{{{text}}}"
    return f"{{{text}}}"


def _rows(example: Example) -> list[str]:
    return [" ".join(map(_cell, row)) for row in cells_of(example, example.columns)]


def _last_line(example: Example) -> str:
    translation = f"‘{escaped(example.translation)}’ " if example.translation else ""
    return f"{{{translation}({escaped(example.source)})}}"


def _gb4e(example: Example) -> Iterator[str]:
    yield r"\begin{exe}"
    if example.columns:
        rows = _rows(example)
        yield r"\ex \g" + "l" * len(rows)
        yield from (row + r"\\" for row in rows)
    else:
        yield rf"\ex \relax {escaped(example.text)}"
    yield rf"\glt {_last_line(example)}"
    yield r"\end{exe}"


def _expex(example: Example) -> Iterator[str]:
    if example.columns:
        yield r"\ex \begingl"
        commands = r"\gla", r"\glb", r"\glc"
        yield from (f"{name} {row} //" for name, row in zip(commands, _rows(example), strict=False))
        yield rf"\glft {_last_line(example)} //"
        yield r"\endgl \xe"
    else:
        yield rf"\ex \relax {escaped(example.text)}\par"
        yield rf"{_last_line(example)} \xe"


def snippet(examples: Sequence[Example], style: str) -> str:
    lines_of = _gb4e if style == "gb4e" else _expex
    blocks = ["\n".join(lines_of(each)) for each in examples]
    if any(each.has_marks for each in examples):
        blocks.append(escaped(LEGEND))
    return "\n\n".join(blocks) + "\n"


def _fonts_for(text: str) -> Iterator[tuple[str, str]]:
    """Each with OpenType's name of the script that it is to shape."""
    yield from ((name, "latn") for name in _FONTS)
    for script in sorted(set(map(unicode_scripts.script, set(text))) - _IN_MAIN_FONTS):
        name = unicode_scripts.script_name(script)
        fonts = [f"Noto Serif {name}", f"Noto Naskh {name}", f"Noto Sans {name}", "Arial"]
        tag = unicode_scripts.ot_tags_from_script(script)[-1].strip()
        yield from ((font, tag) for font in (_EAST_ASIAN_FONTS if script in _EAST_ASIAN else fonts))
    yield from ((name, "latn") for name in _SYMBOL_FONTS)


def _body(
    examples: Sequence[Example], abbreviations: Sequence[Abbreviation], about: About
) -> Iterator[str]:
    yield rf"\title{{{escaped(about.heading('texts'))}}}"
    yield rf"\author{{{escaped(about.authors)}}}\date{{{escaped(about.licence)}}}\maketitle"
    for file, in_file in by_file(examples).items():
        yield rf"\section*{{{escaped(file)}}}"
        yield snippet(in_file, about.latex)
    if abbreviations:
        yield r"\section*{Abbreviations}"
    for label, meaning, _ in abbreviations:
        yield rf"\noindent{_run(Run(label, True))}\quad {escaped(meaning)}\par"


def document(
    examples: Sequence[Example], abbreviations: Sequence[Abbreviation], about: About
) -> str:
    body = "\n".join(_body(examples, abbreviations, about))
    fonts = (rf"\tryfont{{{name}}}{{{script}}}" for name, script in _fonts_for(body))
    preamble = [_PREAMBLE, *fonts, _MAIN_FONT, _PACKAGES[about.latex]]
    return "\n".join([*preamble, r"\begin{document}\raggedright", body, r"\end{document}", ""])
