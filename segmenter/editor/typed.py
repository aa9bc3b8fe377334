"""Analyses as they are typed: reading them, completing them, and doubting labels."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches

from segmenter import Morpheme, Word
from segmenter.corpus.characters import nfc, unpunctuated, visible
from segmenter.documents.interlinear import MISSING, as_one_morpheme, joined, word_of
from segmenter.documents.labels import Morph, is_placeholder, labels_of, pieces_of
from segmenter.documents.morph_types import Types
from segmenter.documents.sentence import MorphType
from segmenter.errors import InputError

# A word's `forms`, `glosses` and `categories`, as in `kan-u`, `dog-PL` and `n-num`.
Lines = Mapping[str, str]
FIELDS = {"forms": "form", "glosses": "gloss", "categories": "category"}
_COMPLETIONS, _LONGEST = 8, 500
_ALIKE = 0.66  # two labels that share two letters of three


def as_searched(text: str) -> str:
    return nfc(visible(text)).lower()


def lines_of(word: Word) -> dict[str, str]:
    return {name: joined(as_one_morpheme(word), part, " ") for name, part in FIELDS.items()}


def _tidy(text: str) -> str:
    text = re.sub(r" ?([-=~]) ?", r"\1", " ".join(text.split()))
    if len(text) > _LONGEST or any(unicodedata.category(each) in ("Cc", "Cs") for each in text):
        raise InputError(f"an analysis may have no control character, and {_LONGEST} letters")
    return text


def as_gloss(text: str) -> str:
    """That of one morpheme."""
    if is_placeholder(gloss := nfc(_tidy(text))) or re.search(r"[-=~]|^\?$", gloss):
        raise InputError("write one gloss, without - = ~, and with no * before it")
    return gloss


def _with_category_on_stem(word: Word, category: str) -> Word:
    types = [each.type for each in Types().typed(word).morphemes]
    stem = types.index(MorphType.STEM) if MorphType.STEM in types else 0
    morphemes = list(word.morphemes)
    morphemes[stem] = replace(morphemes[stem], category=category)
    return replace(word, morphemes=tuple(morphemes))


def _with_entry(morpheme: Morpheme, earlier: Sequence[Morpheme]) -> Morpheme:
    """One that stays keeps what the page does not show of it."""
    gloss = None if morpheme.gloss == MISSING else morpheme.gloss
    for each in earlier:
        if (each.form, each.gloss) == (morpheme.form, gloss) and not each.guessed:
            shown = {name: getattr(morpheme, name) for name in ("category", "lead", "trail")}
            is_alike = (each.lead + each.trail).strip("-") == morpheme.lead.strip("-") == ""
            return replace(each, **shown, type=each.type if is_alike else morpheme.type)
    return replace(morpheme, gloss=gloss)


def analysed(word: Word, lines: Lines, needs_categories: bool = True) -> Word:
    """`word` with those lines. Categories that do not pair up are left out, unless needed."""
    forms, glosses, categories = (_tidy(lines.get(name, "")) for name in FIELDS)
    if glosses or categories:
        forms = forms or unpunctuated(word.text)
    if " " in forms and " " not in word.text:
        raise InputError(f"put - or = between the morphemes of “{word.text}”, not a space")
    found = word_of(word.text, [(forms, glosses, categories)])
    if found.unpaired:
        raise InputError(f"“{forms}” and “{glosses}” do not pair up")
    if categories.strip("-=~?") and not any(each.category for each in found.morphemes):
        if not re.search("[-=~]", categories):
            found = _with_category_on_stem(found, categories)
        elif needs_categories:
            raise InputError(f"“{forms}” and “{categories}” do not pair up")
    morphemes = (_with_entry(each, word.morphemes) for each in found.morphemes)
    return replace(found, morphemes=tuple(morphemes), units=word.units)


class Vocabulary:
    """Of the morphemes that are `known`, the commonest first."""

    def __init__(self, known: Sequence[Morph] = ()) -> None:
        self.known = known
        self._pieces = {piece for each in known for piece in pieces_of(each.gloss)}
        self._labels = {label.lower(): label for each in known[::-1] for label in labels_of(each)}

    def _nearest(self, label: str) -> str | None:
        mixed = [each for each in self._labels if sorted(each) == sorted(label)]
        near = mixed or get_close_matches(label, self._labels, cutoff=_ALIKE)
        return self._labels[near[0]] if near else None

    def slips(self, words: Iterable[Word]) -> list[str]:
        """A remark on each new label that is like a known one, and each gloss that is not cut."""
        found = {}
        for morph in (Morph(m.form, m.gloss) for w in words for m in w.morphemes if m.gloss):
            if re.search("[-=~]", morph.gloss) and morph.gloss not in self._pieces:
                found[morph.gloss] = f"{morph.gloss} is one new gloss, as {morph.form} is not cut"
            for piece in () if is_placeholder(morph.gloss) else pieces_of(nfc(morph.gloss)):
                is_label = piece in labels_of(morph) or piece.lower() in self._labels
                is_new = is_label and piece not in self._pieces
                if is_new and (near := self._nearest(piece.lower())):
                    found.setdefault(piece, f"{piece} is a new label (you have {near})")
        return list(found.values())

    def completions(self, field: str, form: str, gloss: str) -> list[Morph]:
        """While that field of a morpheme is typed. Those that fit its other field come first."""
        if field == "forms":
            started = [m for m in self.known if as_searched(m.form).startswith(as_searched(form))]
            fitting = [each for each in started if each.gloss == nfc(gloss)]
        else:
            started = [m for m in self.known if as_searched(m.gloss).startswith(as_searched(gloss))]
            fitting = [each for each in started if each.form == nfc(form)]
        has_begun = bool(form if field == "forms" else gloss)
        return list(dict.fromkeys(fitting + started if has_begun else fitting))[:_COMPLETIONS]
