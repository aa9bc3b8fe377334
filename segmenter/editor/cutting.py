"""Where the model would cut a sentence, around the words that a person has settled."""

from collections.abc import Collection, Iterable, Iterator
from copy import copy
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise
from typing import NamedTuple

from segmenter import Morpheme, Segmenter, Sentence, Word
from segmenter.corpus.characters import is_punctuation, unpunctuated
from segmenter.documents.sentence import Guess
from segmenter.editor.background import Learner, Work
from segmenter.editor.contents import Contents
from segmenter.learning.knowledge import Knowledge
from segmenter.project.places import Placed, characters, is_work, placed, spelling_at
from segmenter.stages.changes import Changes

_QUEUE = 300


class Site(NamedTuple):
    """What a model says of a place between two letters."""

    ends_word: bool
    ends_morpheme: bool = False
    doubt: float = 0.0


def spelling(words: Iterable[Word]) -> str:
    """In the characters that places count."""
    return "".join(characters(word.text) for word in words)


def ends_of(texts: Iterable[str]) -> list[int]:
    return list(accumulate(len(characters(text)) for text in texts))


def spaces_in(sentence: Sentence) -> set[int]:
    """The places of the text's own spaces, which no one can take out."""
    if spelling(sentence.all_tokens) != characters(sentence.text):
        return set()
    return set(ends_of(word.text for word in Sentence(sentence.text).all_tokens))


def cut_at(sentence: Sentence, ends: Collection[int]) -> list[Placed]:
    """Its words that end there. One that it has already stays as it is."""
    tokens = placed(sentence.all_tokens)
    known = {each[:2]: each for each in tokens}
    return [
        known.get((start, end))
        or Placed(start, end, Word(spelling_at(tokens, start, end), guessed=True))
        for start, end in pairwise([0, *sorted({*ends, tokens[-1].end})])
    ]


def is_settled(word: Word) -> bool:
    return is_work(word) or word.pending is not None


def _with_morphemes(word: Placed, sites: dict[int, Site]) -> Word:
    inner = [k for k in range(word.start + 1, word.end) if k in sites and sites[k].ends_morpheme]
    spans = pairwise([word.start, *inner, word.end])
    pieces = (spelling_at([word], start, end).strip("-") for start, end in spans)
    forms = [unpunctuated(piece) for piece in pieces if not is_punctuation(piece)]
    morphemes = (Morpheme(form, guessed=Guess.FORM) for form in forms)
    return replace(word.word, morphemes=tuple(morphemes))


@dataclass(frozen=True)
class Cuts:
    """Attributes
    ----------
    contents
        What the model has learnt from. With none, it was trained on another text.
    queue
        The ids of the sentences that would teach it most.
    estimates
        Its token F, by the number of corrected sentences.
    """

    model: Segmenter
    contents: Contents | None = None
    queue: list[str] = field(default_factory=list)
    changes: Changes | None = None
    estimates: dict[int, float] = field(default_factory=dict)

    def sites(self, sentence: Sentence) -> dict[int, Site]:
        """By their places. There are none if its words do not spell its text."""
        letters = spelling(sentence.all_tokens)
        if letters != characters(sentence.text):
            return {}
        source = self.contents and self.contents.by_id.get(sentence.id)
        if not (self.contents and source and characters(source.text) == letters):
            words = self.model.transform([sentence.line])[0]
            return dict.fromkeys(ends_of(words), Site(ends_word=True))
        units = self.model.result.units(self.contents.rows[sentence.id])
        return {
            end: Site(u.ends_word, u.ends_morpheme, min(u.probability, 1 - u.probability))
            for end, u in zip(ends_of(unit.text for unit in units), units, strict=True)
        }

    def of(self, sentence: Sentence, ends: Collection[int] | None = None) -> Sentence:
        """Cut by the model, or at those `ends`, and with any morphemes that the model finds."""
        sites = {} if sentence.unpaired else self.sites(sentence)
        if ends is None and not sites:
            return sentence
        if ends is None:
            ends = {end for end, site in sites.items() if site.ends_word} | spaces_in(sentence)
            for start, end, word in placed(sentence.all_tokens):
                if is_settled(word):
                    ends -= set(range(start, end))
                    ends |= {start, end} - {0}
        has_morphemes = "morphemes" in self.model.levels
        words = (
            _with_morphemes(each, sites)
            if has_morphemes and not is_settled(replace(each.word, cut_by_person=False))
            else each.word
            for each in cut_at(sentence, ends)
        )
        return replace(sentence, tokens=tuple(words))


class Cutter(Learner[Cuts]):
    task = "segment"

    def _learn(self, work: Work, knowledge: Knowledge) -> Iterator[Cuts]:
        if self.workspace.word_finder:
            yield Cuts(self.workspace.word_finder)
            return
        before, changes, sources = self.model, None, work.contents.sources
        if before and before.contents is work.contents:
            model = copy(before.model)  # the one in use keeps its own result
            changes = model.relearn(knowledge)
        else:
            if before:
                before.model.save_draft(self.workspace.draft)
            model = self.workspace.segmenter(sources, knowledge, self._report)
        metrics = model.result.metrics
        count = int(metrics.get("corrections", 0))
        earlier = before.estimates if before else {}
        estimates = {number: score for number, score in earlier.items() if number < count}
        if "estimated_token_fscore" in metrics:
            estimates[count] = metrics["estimated_token_fscore"]
        queue = [sources[row].id for row, _ in model.result.to_correct(_QUEUE)]
        yield Cuts(model, work.contents, queue, changes, estimates)
