"""One sentence as the page shows it: what the store holds, then typing, and then guesses."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from segmenter import Sentence, Word
from segmenter.corpus.characters import direction_of, is_punctuation
from segmenter.documents.interlinear import own_gloss
from segmenter.documents.sentence import Guess, Pending, as_given
from segmenter.editor import letters
from segmenter.editor.contents import is_done, words_done
from segmenter.editor.cutting import Cuts, Site, cut_at, ends_of, is_settled, spaces_in, spelling
from segmenter.editor.desk import Typing
from segmenter.editor.guessing import Guesses
from segmenter.editor.typed import FIELDS, Lines, analysed, lines_of
from segmenter.errors import InputError
from segmenter.glossing.model import Alternative
from segmenter.project.history import id_from
from segmenter.project.listing import Conflict
from segmenter.project.places import characters, meaning, placed

View = dict[str, Any]
_SURE, _DOUBTFUL_SITE = 0.9, 0.1


def version_of(sentence: Sentence) -> str:
    """It changes with anything that a person has said of the sentence."""
    words = ((w.text, meaning(w), w.cut_by_person) for w in sentence.all_tokens)
    return id_from(*words, sentence.unpaired)


def fits(texts: Sequence[str], sentence: Sentence) -> bool:
    """Whether those words spell it."""
    is_spelled = "".join(map(characters, texts)) == spelling(sentence.all_tokens)
    return is_spelled and (all(map(characters, texts)) or _has_these_words(sentence, texts))


def _has_these_words(sentence: Sentence, texts: Sequence[str]) -> bool:
    return [word.text for word in sentence.all_tokens] == list(texts)


def cut_into(sentence: Sentence, texts: Sequence[str]) -> list[Word]:
    """Into words that `fit` it."""
    if _has_these_words(sentence, texts):
        return list(sentence.all_tokens)
    return [each.word for each in cut_at(sentence, ends_of(texts))]


def _typed_lines(typed: Lines) -> dict[str, str]:
    return {name: typed[name] for name in FIELDS if name in typed}


def _to_gloss(word: Word, typed: Lines) -> Word:
    """Morphemes that were typed without glosses are the ones to be glossed."""
    if typed.keys() & FIELDS == {"forms"} and not any(m.gloss for m in as_given(word).morphemes):
        with suppress(InputError):
            return analysed(word, typed)
    return word


def _beside_typing(word: Word, alternatives: Sequence[Alternative], typed: Lines) -> dict[str, str]:
    """Its lines. Those not typed come from the first guess that pairs up with the rest."""
    options = [lines_of(each.word) for each in alternatives] or [lines_of(word)]
    if not typed:
        return options[0]
    for lines in options:
        with suppress(InputError):
            analysed(word, lines | dict(typed))
            return lines | dict(typed)
    kept = lines_of(as_given(word)) | dict(typed)
    if "categories" not in typed:
        with suppress(InputError):  # those that no longer pair up are left out
            paired = analysed(word, kept, needs_categories=False)
            kept["categories"] = lines_of(paired)["categories"]
    return kept


def _other_versions(word: Word, conflicts: Sequence[Conflict]) -> list[View]:
    versions = (version for conflict in conflicts for version in conflict.versions)
    return [
        {"lines": lines_of(each), "note": version.author}
        for version in versions
        for each in version.words
        if each.text == word.text
    ]


def _offered(alternative: Alternative) -> View:
    is_new = any(each.guessed & Guess.STEM for each in alternative.word.morphemes)
    note = f"{alternative.probability:.0%}" + (", new stem" if is_new else "")
    return {"lines": lines_of(alternative.word), "note": note}


@dataclass(frozen=True)
class Shower:
    """With the models as they are at one time."""

    cuts: Cuts | None
    guesses: Guesses | None
    finds_words: bool
    needs_gloss: bool
    digraphs: Sequence[str]

    def cut(self, sentence: Sentence, texts: Sequence[str] | None = None) -> Sentence:
        """By the model, or into those words."""
        if texts is not None and (not self.cuts or _has_these_words(sentence, texts)):
            sentence = replace(sentence, tokens=tuple(cut_into(sentence, texts)))
        if not self.cuts or not all(characters(word.text) for word in sentence.all_tokens):
            return sentence
        return self.cuts.of(sentence, None if texts is None else ends_of(texts))

    def filled(self, sentence: Sentence) -> Sentence:
        """With the best guesses."""
        sentence = self.cut(sentence)
        return self.guesses.of(sentence).sentence if self.guesses else sentence

    def _alternatives(self, sentence: Sentence) -> list[list[Alternative]]:
        if not self.guesses:
            return [[] for _ in sentence.all_tokens]
        pairs = zip(sentence.all_tokens, self.guesses.of(sentence).alternatives, strict=True)
        return [[] if is_done(word, True) and word.checked else found for word, found in pairs]

    def _state(self, word: Word, alternatives: Sequence[Alternative]) -> str:
        if word.pending:
            return "conflict" if word.pending == Pending.CONFLICT else "edited"
        best = alternatives[0] if alternatives else Alternative(word, 1.0)
        if any(each.guessed for each in best.word.morphemes):
            return "guessed" if best.probability >= _SURE else "doubtful"
        if is_done(word, self.needs_gloss):
            return "punctuation" if is_punctuation(word.text) else "checked"
        return "guessed" if self.finds_words and not is_settled(word) else "open"

    def _word(
        self,
        word: Word,
        alternatives: Sequence[Alternative],
        typed: Lines,
        conflicts: Sequence[Conflict],
    ) -> View:
        offered = [_offered(each) for each in alternatives if each.word.has_guess]
        if word.pending:
            offered = _other_versions(word, conflicts) if word.pending == Pending.CONFLICT else []
        return {
            "text": word.text,
            "lines": _beside_typing(word, alternatives, typed),
            "typed": list(typed),
            "state": self._state(word, alternatives),
            "gloss": own_gloss(word) if word.morphemes else None,
            "alternatives": offered,
        }

    def heading(self, sentence: Sentence) -> str:
        done, count = words_done(sentence, self.needs_gloss)
        if any(word.pending == Pending.CONFLICT for word in sentence.all_tokens):
            return "has a conflict"
        if done == count:
            return "checked"
        if done and self.finds_words and words_done(sentence, False)[0] < count:
            return "partly checked"
        return f"partly checked: {done} of {count} words" if done else "not checked"

    def to_read(
        self, sentence: Sentence, typing: Typing | None = None, conflicts: Sequence[Conflict] = ()
    ) -> View:
        """Of the sentence as it stands. Any `typing` must fit it."""
        cut = self.cut(sentence, [each["text"] for each in typing.words] if typing else None)
        words = cut.all_tokens
        typed = [_typed_lines(each) for each in typing.words] if typing else [{} for _ in words]
        found = self._alternatives(replace(cut, tokens=tuple(map(_to_gloss, words, typed))))
        return {
            "id": sentence.id,
            "file": sentence.file,
            "reference": sentence.reference or str(sentence.row + 1),
            "speaker": sentence.speaker,
            "heading": self.heading(sentence),
            "translation": sentence.translation or sentence.note,
            "direction": direction_of(sentence.text),
            "unpaired": sentence.unpaired,
            "words": [
                self._word(*each, conflicts) for each in zip(words, found, typed, strict=True)
            ],
        }

    def _units(self, sentence: Sentence, texts: Sequence[str]) -> list[list[str]]:
        """Of each word."""
        given = sentence.units or ()
        ends, word_ends = ends_of(given), ends_of(texts)
        if "".join(given) != "".join(texts) or not set(word_ends) <= set(ends):
            return [letters.units_of(text, self.digraphs) for text in texts]
        edges = [0, *(ends.index(end) + 1 for end in word_ends)]
        return [list(given[start:end]) for start, end in pairwise(edges)]

    def to_edit(
        self, sentence: Sentence, typing: Typing | None, conflicts: Sequence[Conflict]
    ) -> View:
        """With each word's units, and what is known of the site after each unit."""
        view = self.to_read(sentence, typing, conflicts)
        by_word = self._units(sentence, [word["text"] for word in view["words"]])
        for word, units in zip(view["words"], by_word, strict=True):
            word["units"] = units
        units = [unit for each in by_word for unit in each]
        sites, spaces = self.cuts.sites(sentence) if self.cuts else {}, spaces_in(sentence)
        settled = (each for each in placed(sentence.all_tokens) if is_settled(each.word))
        known = {place for start, end, _ in settled for place in range(start, end + 1)}
        ends = ends_of(units)
        view["runs"] = letters.runs(units, view["direction"])
        view["sites"] = [
            {
                "isFixed": end in spaces,
                "isJoined": is_joined,
                "isDoubtful": end not in known
                and sites.get(end, Site(False)).doubt >= _DOUBTFUL_SITE,
            }
            for end, is_joined in zip(ends, letters.joins(units), strict=False)
        ]
        return view
