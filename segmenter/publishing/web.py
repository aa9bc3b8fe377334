"""Web pages that need no network, and examples as the HTML that a word processor pastes."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import groupby

import jinja2

from segmenter.publishing import word
from segmenter.publishing.abbreviations import Abbreviation
from segmenter.publishing.about import About
from segmenter.publishing.alphabet import Alphabet
from segmenter.publishing.dictionary import Entry
from segmenter.publishing.examples import GUESS, LEGEND, Example, by_file
from segmenter.publishing.wrapping import cells_of


def _searchable(entry: Entry) -> str:
    """In small letters and without accents, as the page's script makes what is typed."""
    inflected = (each.text for each in entry.inflected)
    glosses = (g for sense in entry.senses for g in (sense.gloss, *sense.other_glosses.values()))
    text = " ".join(dict.fromkeys([entry.written, *entry.variants, *glosses, *inflected]))
    letters = unicodedata.normalize("NFD", text.lower())
    return "".join(each for each in letters if not "\u0300" <= each <= "\u036f")


@cache
def _template(name: str) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("segmenter.publishing"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(cells_of=cells_of, searchable=_searchable, guess_mark=GUESS)
    return environment.get_template(name)


def _legend(examples: Sequence[Example]) -> str:
    return LEGEND if any(each.has_marks for each in examples) else ""


def texts(examples: Sequence[Example], abbreviations: Sequence[Abbreviation], about: About) -> str:
    return _template("texts.html").render(
        title=about.heading("texts"),
        about=about,
        legend=_legend(examples),
        abbreviations=abbreviations,
        files=by_file(examples),
    )


def dictionary(
    entries: Sequence[Entry],
    examples: Sequence[Example],
    abbreviations: Sequence[Abbreviation],
    about: About,
) -> str:
    alphabet = Alphabet(about.alphabet)
    letters = groupby(entries, lambda entry: alphabet.initial(entry.headword.form))
    return _template("dictionary.html").render(
        title=about.heading("dictionary"),
        about=about,
        legend=_legend(examples),
        abbreviations=abbreviations,
        examples=examples,
        letters=[(letter, list(listed)) for letter, listed in letters],
    )


def snippet_for_word(examples: Sequence[Example]) -> str:
    """A table with no borders for each line."""
    return _template("pasted.html").render(
        examples=examples, legend=_legend(examples), lines_of=word.measured_lines, font=word.FONT
    )
