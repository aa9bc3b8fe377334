"""The tiers with a sentence's words, morphemes and glosses: finding them, and reading them."""

import re
from dataclasses import dataclass, replace

from segmenter.documents import bundles, guesses, interlinear, old_guesses
from segmenter.documents.bundles import Reading
from segmenter.documents.document import PAUSE
from segmenter.documents.elan.tiers import ASSOCIATION, Annotation, Tier
from segmenter.documents.flex import morph_types
from segmenter.documents.interlinear import Item
from segmenter.documents.sentence import Morpheme, MorphType, Sentence, Word

# As ELAN's FLEx converter names tiers: a speaker, a level, a kind of item and a language.
FLEX_NAME = re.compile(r"(.*?)(phrase|word|morph)-([A-Za-z]+)(?:-(.+))?")
FLEX_ROLES = {
    "text": "phrase-txt",
    "translation": "phrase-gls",
    "note": "phrase-note",
    "words": "word-txt",
    "word_glosses": "word-gls",
    "morphemes": "morph-txt",
    "glosses": "morph-gls",
    "categories": "morph-msa",
    "citations": "morph-cf",
    "homographs": "morph-hn",
    "types": "morph-type",
}


def flex_role(name: str) -> str | None:
    """Such as `morph-gls`."""
    found = FLEX_NAME.fullmatch(name)
    return f"{found[2]}-{found[3]}" if found else None


def filled(annotations: list[Annotation]) -> list[Annotation]:
    return [each for each in annotations if each.value.strip() not in ("", PAUSE)]


def value_under(annotation: Annotation, tier: Tier | None, between: str = " ") -> str:
    return between.join(each.value.strip() for each in filled(annotation.under(tier)))


@dataclass
class Roles:
    """Attributes
    ----------
    marks
        Has a mark under each unchecked word.
    note
        Has a sentence's marks on one line. In a file from FLEx, it has other notes too.
    """

    words: Tier | None = None
    morphemes: Tier | None = None
    glosses: Tier | None = None
    categories: Tier | None = None
    word_glosses: Tier | None = None
    citations: Tier | None = None
    homographs: Tier | None = None
    types: Tier | None = None
    marks: Tier | None = None
    note: Tier | None = None

    @property
    def tiers(self) -> list[Tier]:
        return [tier for tier in vars(self).values() if tier]

    def _are_under(self, upper: Tier | None, *lower: Tier | None) -> bool:
        return all(tier is None or upper in tier.ancestors for tier in lower)

    @property
    def has_an_annotation_a_word(self) -> bool:
        cut = self.words is not None and self.words.kind != ASSOCIATION
        return cut and self._are_under(self.words, self.morphemes, self.glosses)

    @property
    def glosses_whole_words(self) -> bool:
        """Whether a word's glosses stand in one annotation, beside its morphemes."""
        return not self._are_under(self.morphemes, self.glosses)

    def can_be_filled(self) -> bool:
        """Whether each tier that is there hangs where it should."""
        if self.morphemes and not (self.words and self.morphemes.parent is self.words):
            return False
        if self.glosses and self.glosses_whole_words and self.glosses.parent is not self.words:
            return False
        return self.words is None or self.has_an_annotation_a_word

    def has_lines(self, text: Tier) -> bool:
        """Whether each tier that is there has one annotation for the whole sentence."""
        tiers = filter(None, (self.words, self.morphemes, self.glosses, self.categories))
        return self.morphemes is not None and all(tier.anchor is text.anchor for tier in tiers)

    def items(self, annotation: Annotation) -> list[Item]:
        """Of one word."""
        parts = filled(annotation.under(self.morphemes))
        if not self.glosses_whole_words:
            return [
                (p.value, value_under(p, self.glosses, "."), value_under(p, self.categories))
                for p in parts
            ]
        cut = interlinear.word_of("", [(each.value, None, None) for each in parts])
        categories = "-".join(value_under(each, self.categories) for each in parts)
        glosses = value_under(annotation, self.glosses, "-")
        return [(interlinear.joined(cut, "form"), glosses, categories.strip("-") and categories)]

    def _with_entry(self, morpheme: Morpheme, part: Annotation) -> Morpheme:
        citation = interlinear.unmarked(value_under(part, self.citations).removeprefix("*"))[1]
        number, kind = value_under(part, self.homographs), morpheme.type
        if kind not in (MorphType.REDUPLICANT, MorphType.CLITIC):
            kind = morph_types.type_named(value_under(part, self.types)) or kind
        homograph = int(number) if number.isdecimal() and len(number) < 9 else 0
        return replace(morpheme, type=kind, citation=citation or None, homograph=homograph or None)

    def word(self, annotation: Annotation, reading: Reading) -> Word:
        word = interlinear.word_of(
            annotation.value.strip(), self.items(annotation), reading.letters
        )
        parts = filled(annotation.under(self.morphemes))
        if (self.citations or self.types) and len(parts) == len(word.morphemes):
            word = replace(word, morphemes=tuple(map(self._with_entry, word.morphemes, parts)))
        if gloss := value_under(annotation, self.word_glosses):
            word = replace(word, gloss=gloss)
        if mark := value_under(annotation, self.marks, ""):
            word = (guesses.Mark.read(mark) or guesses.Mark()).put_on(word)
        return word

    def read(self, annotation: Annotation, sentence: Sentence, reading: Reading) -> Sentence:
        anchor = annotation.anchor
        if self.has_an_annotation_a_word:
            words = filled(anchor.under(self.words))
            sentence.tokens = tuple(self.word(each, reading) for each in words) or None
            return sentence
        tiers = self.words, self.morphemes, self.glosses, self.categories
        line, *lines = (value_under(anchor, tier) for tier in tiers)
        return bundles.analysed(sentence, [[line or sentence.text, *lines]], reading)

    @property
    def has_shared_note(self) -> bool:
        return self.note is not None and flex_role(self.note.name) == FLEX_ROLES["note"]

    def _marks_of(self, annotation: Annotation) -> str:
        notes = [each.value.strip() for each in annotation.anchor.under(self.note)]
        return guesses.marks_among(notes) if self.has_shared_note else " ".join(notes)

    def read_notes(self, annotations: list[Annotation], sentences: list[Sentence]) -> None:
        marks = [
            guesses.marks_in(note) + old_guesses.marks_in_note(note, row, sentences)
            for row, note in enumerate(map(self._marks_of, annotations))
        ]
        guesses.marked(sentences, marks)
