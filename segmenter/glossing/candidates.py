"""From a candidate's numbers back to its morphemes."""

from typing import NamedTuple

from segmenter.corpus.characters import unpunctuated
from segmenter.documents.labels import Morph, parts
from segmenter.documents.sentence import Word
from segmenter.glossing.choices import ITSELF
from segmenter.glossing.lessons import Analysis
from segmenter.glossing.matching import NEW
from segmenter.glossing.passages import Passage


class Candidate(NamedTuple):
    """`meaning` is the gloss of the parse's new stem, without any tail; or None if that is its own
    gloss, or there is none."""

    parse: int
    meaning: str | None = None


def candidate_of(passage: Passage, parse: int, meaning: int, way: int) -> Candidate:
    return Candidate(parse, None if meaning == ITSELF else passage.glosses[meaning][way])


def _new_morph(gloss: str, letters: str, as_written: str, meaning: str | None) -> Morph:
    """A name keeps its capital, and a word at the start of a sentence does not."""
    core, tail = parts(gloss)
    if core != NEW:
        return Morph(as_written, gloss)
    if meaning is None:
        return Morph(as_written, as_written + tail)
    return Morph(as_written if meaning[0].isupper() else letters, meaning + tail)


def analysis_of(passage: Passage, word: Word, candidate: Candidate) -> tuple[Analysis, list[int]]:
    """Also the indices of its new stems."""
    found = passage.arrays.found
    _, _, lattice, first, size, _, main, _, _ = found.parses[candidate.parse].item()
    morphs, new, written = [], [], unpunctuated(word.text)
    for index, (number, start, end, _, _) in enumerate(found.steps[first : first + size].tolist()):
        morph = passage.morphs[number]
        if not morph.form:
            letters = as_written = passage.spelled[lattice][start:end]
            if word.morphemes:
                letters = as_written = word.morphemes[index].form
            elif size == 1:
                letters, as_written = written.lower(), written
            elif index == 0 and written.lower().startswith(letters):
                as_written = written[:end]
            morph = _new_morph(
                morph.gloss, letters, as_written, candidate.meaning if index == main else None
            )
            new.append(index)
        morphs.append(morph)
    return tuple(morphs), new
