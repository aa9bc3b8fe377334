"""A FLEx text as sentences. A guess has FLEx's own `analysisStatus`, and our mark in a note."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from segmenter.documents import guesses, old_guesses, xml_files
from segmenter.documents.document import AnnotatedDocument, Layout
from segmenter.documents.flex import items, lift
from segmenter.documents.flex.filling import Filler
from segmenter.documents.flex.items import APPROVED, OURS, STATUS, WordReader
from segmenter.documents.sentence import Guess, Pending, Sentence, Word, as_checked
from segmenter.documents.xml_files import Element, text_of
from segmenter.errors import InputError

NEW_MORPHEMES = ".new-morphemes.lift"


def _is_approved_in_flex(element: Element) -> bool:
    """FLEx leaves our note as it is, but exports each morph with the id of its type."""
    holder = element.find("morphemes")
    has_ids = all(each.get("guid") for each in items.morphs_of(element))
    return holder.get(STATUS) == APPROVED or (
        has_ids and not any(map(items.is_guess, holder.iter()))
    )


def _without_guessed_spaces(sentence: Sentence) -> str:
    """FLEx needs our word boundaries in the text, where a model would take them for certain."""
    text, position = sentence.text, 0
    for first, second in pairwise(sentence.all_tokens):
        position = max(text.find(first.text, position), 0) + len(first.text)
        if (first.guessed or second.guessed) and text.startswith(f" {second.text}", position):
            text = text[:position] + text[position + 1 :]
    return text


def _keeping_analyses(words: tuple[Word, ...], old: tuple[Word, ...]) -> tuple[Word, ...]:
    """A segmenter's morphemes go only to words that have no analysis."""
    if [word.text for word in words] != [word.text for word in old]:
        return words
    return tuple(
        before if before.morphemes or before.gloss else replace(before, morphemes=word.morphemes)
        for word, before in zip(words, old, strict=True)
    )


class FlexText(AnnotatedDocument):
    suffix = ".flextext"

    def _phrases(self) -> tuple[Element, list[Element]]:
        root = xml_files.parsed(self.data, self.path, "document", "a FLEx text")
        return root, root.xpath("interlinear-text/paragraphs/paragraph/phrases/*")

    def _language(self, role: str, there: list[str]) -> str | None:
        """The one of those that `data.tiers` chooses, if it does."""
        if not (wanted := getattr(self.options.tiers, role)):
            return None
        if found := [each for each in there if each.lower() == str(wanted).lower()]:
            return found[0]
        listed = ", ".join(there) or "none"
        raise InputError(f"data.tiers.{role}: {self.path} has no language {wanted!r}, but {listed}")

    def _read(self) -> None:
        root, phrases = self._phrases()
        languages = items.gloss_languages(root)
        declared = root.xpath("//language[not(@vernacular='true')]/@lang")
        there = list(dict.fromkeys([*languages, *declared]))
        self.reader = WordReader(self._language("glosses", there) or [*there, "en"][0])
        translations = list(dict.fromkeys(root.xpath("//phrase/item[@type='gls']/@lang")))
        self._translation = self._language("translation", translations)
        self.sentences = list(map(self._sentence, phrases))
        self._read_marks(phrases)
        places = (each.get("location", "").replace("\\", "/") for each in root.iter("media"))
        names = (each.rpartition("/")[2] for each in places)
        self.recordings = {Path(self.path).parent / name: 0 for name in names if name}
        self._new_entries: list[lift.NewEntry] = []

    def _sentence(self, phrase: Element) -> Sentence:
        words = tuple(map(self.reader.word, items.words_of(phrase)))
        translation = items.value(phrase, "gls", language=self._translation or self.reader.language)
        if not (translation or self._translation):
            translation = items.value(phrase, "gls")
        sentence = Sentence(
            items.value(phrase, "txt") or " ".join(word.text for word in words),
            words or None,
            phrase.get("guid", ""),
            phrase.get("speaker"),
            translation or None,
            reference=items.value(phrase, "segnum"),
        )
        start, end = (phrase.get(f"{edge}-time-offset", "") for edge in ("begin", "end"))
        if start.isdecimal() and end.isdecimal():
            sentence.times = int(start) / 1000, int(end) / 1000
        return sentence

    def _read_marks(self, phrases: Sequence[Element]) -> None:
        marks = []
        for row, phrase in enumerate(phrases):
            note = guesses.marks_among(map(text_of, items.items(phrase, "note")))
            marks.append(
                guesses.marks_in(note) + old_guesses.marks_in_note(note, row, self.sentences)
            )
        guesses.marked(self.sentences, marks)
        for phrase, sentence in zip(phrases, self.sentences, strict=True):
            elements = items.words_of(phrase)
            if sentence.tokens and elements:
                sentence.tokens = tuple(map(self._with_status, sentence.tokens, elements))
                sentence.text = _without_guessed_spaces(sentence)

    def _with_status(self, word: Word, element: Element) -> Word:
        """A guess that FLEx made may be replaced. One of ours without its mark may be edited."""
        if not word.morphemes:
            return word
        is_marked = any(each.guessed for each in word.morphemes)
        if is_marked and word.morphemes[0].guessed & Guess.FORM and _is_approved_in_flex(element):
            return as_checked(word)
        if is_marked:
            return word
        word = self.reader.with_status(word, element)
        if any(each.get(STATUS) == OURS for each in element.iter()):
            return replace(word, pending=Pending.EDITED)
        return word

    def _written(
        self, sentences: Sequence[Sentence | None], destination: Path, layout: Layout
    ) -> bytes:
        root, phrases = self._phrases()
        filler = Filler(root, self.reader, layout.known)
        for phrase, old, new in zip(phrases, self.sentences, sentences, strict=True):
            if new and new.tokens:
                words = new.tokens
                if layout.is_segmenters:
                    words = _keeping_analyses(words, old.all_tokens)
                if words != old.tokens:
                    filler.fill(phrase, old, words)
            if new and "glosses" in layout.levels:
                filler.complete(phrase, new.all_tokens)
        self._new_entries, self._languages = filler.new_entries(), filler.languages
        return xml_files.serialised(root, self.data)

    def companions(self) -> dict[str, bytes]:
        if not self._new_entries:
            return {}
        return {NEW_MORPHEMES: lift.of_new_entries(self._new_entries, *self._languages)}
