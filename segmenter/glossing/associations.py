"""What goes with what in the glossed sentences: glosses with the words of the translations, and a
stem's affixes and neighbours with the class of its meaning."""

import math
from collections.abc import Iterable, Iterator
from functools import cache

from segmenter.documents.labels import Morph, is_stem, parts
from segmenter.glossing.concordance import Concordance, word_class
from segmenter.glossing.keys import ALONE, PairCounts, Table, count_of, key_of
from segmenter.glossing.lessons import Lesson
from segmenter.glossing.lexicon import key_of_class
from segmenter.glossing.spelling import letters_of
from segmenter.glossing.translations import WordClass
from segmenter.jit import inline

# Paired with a lemma, it counts the sentences in which a gloss has that lemma too.
GLOSSED = key_of("\0glossed")
# The cues to a stem's class, beside the classes of its word's morphemes. The last two are added to
# the key of a neighbour's letters, or to 0 at the sentence's edge.
ANY_STEM, NO_AFFIX, WORD_BEFORE, WORD_AFTER = (number << 33 for number in range(1, 5))
_ANY_CLASS = len(WordClass) + 1
_DOUBT = 2.0  # a cue is taken to have been seen this often with stems of the usual classes


def _cues(lesson: Lesson, position: int) -> Iterator[int]:
    analysis, words = lesson.analyses[position] or (), lesson.words
    yield ANY_STEM
    yield from map(key_of_class, analysis)
    if len(analysis) == 1:
        yield NO_AFFIX
    for side, index in (WORD_BEFORE, position - 1), (WORD_AFTER, position + 1):
        yield side + (key_of(letters_of(words[index].text)) if 0 <= index < len(words) else 0)


def associate(
    counts: PairCounts, lessons: Iterable[Lesson], concordance: Concordance, times: int
) -> None:
    """With `times` -1 the lessons are taken out again."""
    language = concordance.language

    @cache
    def stem_facts(morph: Morph) -> tuple[list[int], WordClass | None]:
        lemmas = language.lemmas_in(morph.gloss) if is_stem(morph) else []
        is_known = lemmas and lemmas[0] in concordance.class_votes
        return list(map(key_of, lemmas)), word_class(lemmas[0], [concordance]) if is_known else None

    for lesson in lessons:
        if not (lemmas := language.lemma_keys(lesson.sentence.translation or "")):
            continue
        cores, in_glosses = set[int](), set[int]()
        for position, analysis in enumerate(lesson.analyses):
            for morph in analysis or ():
                cores.add(key_of(parts(morph.gloss)[0]))
                own_lemmas, found = stem_facts(morph)
                in_glosses.update(own_lemmas)
                if found:
                    counts.add_all(list(_cues(lesson, position)), [found, _ANY_CLASS], times)
        counts.add_all([*cores, ALONE], [*lemmas, ALONE], times)
        counts.add_all([GLOSSED], list(in_glosses.intersection(lemmas)), times)


@inline
def dice(counts: Table, core: int, lemma: int) -> float:
    """From 0 to 1: how surely each of the two comes with the other."""
    together = count_of(counts, core, lemma)
    if together == 0:
        return 0.0
    return 2 * together / (count_of(counts, core, ALONE) + count_of(counts, ALONE, lemma) + 1)


@inline
def class_odds(counts: Table, cue: int, found: int) -> float:
    """How much likelier a stem's meaning is of that class, given the cue, as a log."""
    usual = (count_of(counts, ANY_STEM, found) + 1) / (count_of(counts, ANY_STEM, _ANY_CLASS) + 4)
    given = (count_of(counts, cue, found) + _DOUBT * usual) / (
        count_of(counts, cue, _ANY_CLASS) + _DOUBT
    )
    return math.log(given / usual)
