"""Morphemes and glosses as they are typed: reading them, completing them, and doubting labels."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace
from difflib import get_close_matches

from segmenter import Word
from segmenter.corpus.characters import nfc
from segmenter.documents.interlinear import word_of
from segmenter.documents.labels import Morph, is_placeholder, labels_of, pieces_of
from segmenter.editor.lexicon import as_searched
from segmenter.errors import InputError

_COMPLETIONS, _LONGEST = 8, 500
_MISSING = "?"


def _tidy(text: str) -> str:
    text = re.sub(r" ?([-=~]) ?", r"\1", " ".join(nfc(text).split()))
    if len(text) > _LONGEST or any(unicodedata.category(each) in ("Cc", "Cs") for each in text):
        raise InputError(f"an analysis may have no control character, and {_LONGEST} letters")
    return text


def _dotted(gloss: str) -> str:
    return ".".join(gloss.split())


def as_gloss(text: str) -> str:
    """That of one morpheme."""
    if is_placeholder(gloss := _dotted(_tidy(text))) or re.search(r"[-=~]|^\?$", gloss):
        raise InputError("write one gloss, without - = ~, and with no * before it")
    return gloss


class Vocabulary:
    """Of the morphemes that are `known`, the commonest first."""

    def __init__(self, known: Sequence[Morph]) -> None:
        self.known = known
        self._pieces = {piece for each in known for piece in pieces_of(each.gloss)}
        self._labels = {label.lower(): label for each in known[::-1] for label in labels_of(each)}

    def analysed(self, word: Word, forms: str, glosses: str) -> Word:
        """`word` with what was typed for it. Its morphemes that stay keep their categories."""
        forms, glosses = _tidy(forms), _dotted(_tidy(glosses))
        if " " in forms:
            raise InputError(f"put - or = between the morphemes of “{word.text}”, not a space")
        found = word_of(word.text, [(forms or word.text * bool(glosses), glosses, None)])
        if found.unpaired:
            raise InputError(f"“{forms or word.text}” and “{glosses}” do not pair up")
        spaced = {(m.form, _dotted(m.gloss)): m.gloss for m in self.known if " " in m.gloss}
        categories = {nfc(each.form): each.category for each in word.morphemes}
        morphemes = (
            replace(
                m,
                gloss=None if m.gloss == _MISSING else spaced.get((m.form, m.gloss or ""), m.gloss),
                category=categories.get(m.form),
            )
            for m in found.morphemes
        )
        return replace(found, morphemes=tuple(morphemes))

    def new_labels(self, words: Iterable[Word]) -> dict[str, str]:
        """Each with a remark. A known label in another case is new too."""
        found = {}
        for morph in (Morph(m.form, m.gloss) for w in words for m in w.morphemes if m.gloss):
            if re.search("[-=~]", morph.gloss) and morph.gloss not in self._pieces:
                found[morph.gloss] = f"{morph.gloss} is one new gloss, as {morph.form} is not cut"
            for piece in () if is_placeholder(morph.gloss) else pieces_of(nfc(morph.gloss)):
                is_label = piece in labels_of(morph) or piece.lower() in self._labels
                if is_label and piece not in self._pieces and piece not in found:
                    near = self._nearest(piece.lower())
                    found[piece] = f"{piece} is a new label" + f" (you have {near})" * bool(near)
        return found

    def _nearest(self, label: str) -> str:
        mixed = [each for each in self._labels if sorted(each) == sorted(label)]
        near = mixed or get_close_matches(label, self._labels)
        return self._labels[near[0]] if near else ""

    def completions(self, start: str, is_gloss: bool, other: str) -> list[Morph]:
        """For the start of a form or a gloss. Those that fit its `other` half come first."""
        wanted = as_searched(start).strip()
        found = [m for m in self.known if as_searched(m[is_gloss]).startswith(wanted)]
        fitting = [each for each in found if each[not is_gloss] == nfc(other)]
        ranked = dict.fromkeys(fitting + found * bool(wanted))
        return [Morph(m.form, _dotted(m.gloss)) for m in ranked][:_COMPLETIONS]
