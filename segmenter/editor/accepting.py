"""From the words that the page shows to the sentence that is stored, and what to ask first."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from segmenter import Sentence, Word
from segmenter.documents.labels import pieces_of
from segmenter.documents.sentence import as_given
from segmenter.editor.showing import cut_into, fits
from segmenter.editor.typed import FIELDS, Lines, analysed, lines_of
from segmenter.errors import InputError
from segmenter.learning.items import Renaming
from segmenter.project.ledger import Ledger, Question
from segmenter.project.listing import described
from segmenter.project.places import is_work


@dataclass(frozen=True)
class ShownWord:
    """`typed` has the names of those of its lines that a person has typed or chosen."""

    text: str
    lines: Lines
    typed: Sequence[str]

    @property
    def typing(self) -> dict[str, str]:
        return {"text": self.text} | {
            name: self.lines[name] for name in FIELDS if name in self.typed
        }


def _as_shown(word: Word, shown: ShownWord) -> Word:
    kept = word if word.pending else as_given(word)
    if lines_of(kept) == shown.lines:
        return kept
    found = analysed(kept, shown.lines, needs_categories="categories" in shown.typed)
    if lines_of(kept)["categories"] and "categories" in shown.typed:
        # To a project, an empty string removes what None would keep.
        morphemes = (replace(each, category=each.category or "") for each in found.morphemes)
        found = replace(found, morphemes=tuple(morphemes))
    was_only_a_gloss = kept.gloss and not kept.morphemes
    return replace(found, gloss="") if was_only_a_gloss else found


def as_accepted(
    sentence: Sentence, shown: Sequence[ShownWord], chosen: Collection[int], finds_words: bool
) -> Sentence:
    """The sentence as it stands, with the words that are `chosen` of those shown."""
    texts = [each.text for each in shown]
    if not fits(texts, sentence):
        raise InputError("the sentence has been changed in its file: look at it again")
    words = cut_into(sentence, texts)
    for index in chosen:
        is_cut = finds_words or words[index].guessed or words[index].cut_by_person
        try:
            word = _as_shown(words[index], shown[index])
        except InputError as error:
            raise Question(str(error), word=index) from None
        words[index] = replace(word, guessed=False, cut_by_person=is_cut)
    if not any(map(is_work, [*words, *sentence.all_tokens])):
        raise InputError("nothing is glossed here yet: type a gloss, or skip the sentence")
    return replace(sentence, tokens=tuple(words))


def summary_of(sentence: Sentence) -> str:
    return " | ".join(described(as_given(word)) for word in sentence.all_tokens)


def renamings_since(ledger: Ledger, revision: int, words: Sequence[Word]) -> list[str]:
    """A remark on each gloss of these words that has been given another name since then."""
    glosses = {each.gloss for word in words for each in word.morphemes if each.gloss}
    names = glosses | {piece for gloss in glosses for piece in pieces_of(gloss)}
    changes = (each for each in ledger.history[revision:] if not ledger.is_undone(each))
    return [
        f"{each.teaching.old} has been renamed {each.teaching.new} since you began on this sentence"
        for each in changes
        if isinstance(each.teaching, Renaming) and each.teaching.old in names
    ]
