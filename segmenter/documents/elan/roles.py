"""The tiers with a sentence's words, morphemes and glosses, and reading those."""

from dataclasses import dataclass

from segmenter.documents import guesses, interlinear, old_guesses
from segmenter.documents.document import PAUSE
from segmenter.documents.elan.tiers import ASSOCIATION, Annotation, Tier
from segmenter.documents.sentence import Sentence, Word


def filled(annotations: list[Annotation]) -> list[Annotation]:
    return [each for each in annotations if each.value.strip() not in ("", PAUSE)]


def value_under(annotation: Annotation, tier: Tier | None, between: str = " ") -> str:
    return between.join(each.value.strip() for each in filled(annotation.under(tier)))


@dataclass
class Roles:
    """`marks` has a mark under each unchecked word, and `note` has a sentence's on one line."""

    words: Tier | None = None
    morphemes: Tier | None = None
    glosses: Tier | None = None
    categories: Tier | None = None
    marks: Tier | None = None
    note: Tier | None = None

    def _are_under(self, upper: Tier | None, *lower: Tier | None) -> bool:
        return all(tier is None or upper in tier.ancestors for tier in lower)

    @property
    def has_an_annotation_a_word(self) -> bool:
        cut = self.words is not None and self.words.kind != ASSOCIATION
        return cut and self._are_under(self.words, self.morphemes, self.glosses)

    def can_be_filled(self) -> bool:
        """Whether each tier that is there hangs directly on the one that it should."""
        pairs = [
            (self.words, self.morphemes),
            *((self.morphemes, t) for t in (self.glosses, self.categories)),
        ]
        direct = all(lower is None or (upper and lower.parent is upper) for upper, lower in pairs)
        return direct and (self.words is None or self.has_an_annotation_a_word)

    def has_lines(self, text: Tier) -> bool:
        """Whether each tier that is there has one annotation for the whole sentence."""
        tiers = filter(None, (self.words, self.morphemes, self.glosses, self.categories))
        return self.morphemes is not None and all(tier.anchor is text.anchor for tier in tiers)

    def _marked_word(self, annotation: Annotation) -> Word:
        word = self.word(annotation)
        written = value_under(annotation, self.marks, "")
        if not written:
            return word
        return (guesses.Mark.read(written) or guesses.Mark()).put_on(word)

    def word(self, annotation: Annotation) -> Word:
        parts = filled(annotation.under(self.morphemes))
        if self._are_under(self.morphemes, self.glosses):
            items = (
                (p.value, value_under(p, self.glosses, "."), value_under(p, self.categories))
                for p in parts
            )
            return interlinear.word_of(annotation.value.strip(), items)
        forms = interlinear.joined(
            interlinear.word_of("", [(p.value, None, None) for p in parts]), "form"
        )
        return interlinear.word_of(
            annotation.value.strip(), [(forms, value_under(annotation, self.glosses, "-"), None)]
        )

    def read(self, annotation: Annotation, sentence: Sentence) -> Sentence:
        anchor = annotation.anchor
        if self.has_an_annotation_a_word:
            sentence.tokens = (
                tuple(map(self._marked_word, filled(anchor.under(self.words)))) or None
            )
        else:
            tiers = self.words, self.morphemes, self.glosses, self.categories
            words, *lines = (value_under(anchor, tier) for tier in tiers)
            interlinear.analysed(sentence, [[words or sentence.text, *lines]])
        return sentence

    def read_notes(self, annotations: list[Annotation], sentences: list[Sentence]) -> None:
        notes = [value_under(each.anchor, self.note) for each in annotations]
        marks = [
            guesses.marks_in(note) + old_guesses.marks_in_note(note, row, sentences)
            for row, note in enumerate(notes)
        ]
        guesses.marked(sentences, marks)
