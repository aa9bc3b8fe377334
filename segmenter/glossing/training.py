"""The examples that the chooser is trained on."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from itertools import pairwise
from typing import Any

import numpy as np

from segmenter.arrays import Array, offsets_of
from segmenter.documents.interlinear import MISSING
from segmenter.documents.labels import is_stem, parts
from segmenter.documents.sentence import Word
from segmenter.glossing import chooser
from segmenter.glossing.associations import associate
from segmenter.glossing.choices import UNKNOWN, choices_of
from segmenter.glossing.chooser import Choices, Examples, Weights
from segmenter.glossing.concordance import Concordance
from segmenter.glossing.keys import PairCounts, key_of
from segmenter.glossing.lessons import Analysis, Lesson
from segmenter.glossing.lexicon import Lexicon, key_of_morph
from segmenter.glossing.matching import NEW, Matcher
from segmenter.glossing.passages import Arrays, Evidence, Passage, ToGloss
from segmenter.glossing.readings import LONGEST, steps_of
from segmenter.glossing.spelling import letters_of
from segmenter.jit import inline, kernel, record

# Each fold counts a lexicon anew, so a large text has fewer.
_FEWEST_FOLDS, _MOST_FOLDS, _WORDS_IN_FOLDS = 3, 12, 120_000
# New words cost most, and those among so many words teach all that they can.
_WORDS_WITH_NEW = 10_000
# The chooser goes through a large text fewer times, which is about as accurate.
_FEWEST_PASSES, _MOST_PASSES, _WORDS_IN_PASSES = 2, 4, 80_000
_SENTENCES_AT_ONCE = 60
# One morpheme of a true analysis. `as_new` is the key of the gloss that it would have as a new stem
# before its `core` is put in. `folded` is that in small letters, and `size` the length of its form.
_TRUTH = record(key=int, gloss=int, as_new=int, core=int, folded=int, size=int, is_stem=bool)
_WRONG, _SAME_SHAPE, _SAME_GLOSSES, _SAME = range(4)


@inline
def _agreement(arrays: Arrays, candidate: Any, truth: Array) -> int:
    if candidate.parse < 0 or arrays.found.parses[candidate.parse].size != len(truth):
        return _WRONG
    agreement = _SAME
    for index, step in enumerate(arrays.found.steps[steps_of(arrays, candidate.parse)]):
        morph, wanted = arrays.grammar.morphs[step.morph], truth[index]
        if morph.needs_meaning:
            has_its_core = arrays.stems[arrays.stem_of[candidate.parse]].key == wanted.folded
            if candidate.meaning >= 0:
                meaning = arrays.vocabulary[candidate.meaning]
                has_its_core = meaning.glosses[candidate.way] == wanted.core
            if candidate.meaning == UNKNOWN:
                has_its_core = wanted.is_stem and abs(step.end - step.start - wanted.size) < 2
            is_right = has_its_core and morph.gloss == wanted.as_new
        else:
            is_right = morph.gloss == wanted.gloss
        if not is_right:
            return _WRONG
        has_its_form = (
            step.end - step.start == wanted.size if morph.is_new else morph.key == wanted.key
        )
        if not has_its_form:
            agreement = _SAME_GLOSSES
    return _SAME_SHAPE if candidate.meaning == UNKNOWN else agreement


@kernel
def _fill_right(
    arrays: Arrays, choices: Choices, offsets: Array, truths: Array, right: Array
) -> None:
    """The true analysis or, failing that, those with its glosses, or else "none of these". For a
    word without one, all."""
    for word in range(len(choices.offsets) - 1):
        truth = truths[offsets[word] : offsets[word + 1]]
        candidates, best = range(choices.offsets[word], choices.offsets[word + 1]), _WRONG
        for each in candidates:
            best = max(best, _agreement(arrays, choices.candidates[each], truth))
        for each in candidates:
            is_best = best != _WRONG and _agreement(arrays, choices.candidates[each], truth) == best
            right[each] = is_best or len(truth) == 0
        right[candidates.stop - 1] |= best == _WRONG


def _truths(analyses: Sequence[Analysis]) -> tuple[Array, Array]:
    """For each word, its range among the morphemes."""
    rows = {}
    for morph in {morph for each in analyses for morph in each}:
        core, tail = parts(morph.gloss)
        keys = key_of_morph(morph), key_of(morph.gloss), key_of(NEW + tail), key_of(core)
        rows[morph] = *keys, key_of(core.lower()), len(morph.form), is_stem(morph)
    truths = np.array([rows[morph] for each in analyses for morph in each], _TRUTH)
    return offsets_of(map(len, analyses)), truths


def _hidden(
    lessons: Sequence[Lesson], evidence: Evidence, share: float
) -> tuple[Passage, list[Analysis]]:
    """The sentences without their analyses, and each word's analysis. Only that `share` of the
    sentences have their new words parsed."""
    hidden, analyses, known = [], list[Analysis](), evidence.matcher.lexicon.analyses
    for index, lesson in enumerate(lessons):
        takes_new_words = int(index * share) < int((index + 1) * share)
        words = []
        for word, analysis in zip(lesson.words[:LONGEST], lesson.analyses, strict=False):
            is_taken = takes_new_words or letters_of(word.text) in known
            words.append(Word(word.text, unpaired=None if is_taken else MISSING))
            analyses.append(analysis if analysis and is_taken else ())
        hidden.append(ToGloss(lesson.sentence, words, lesson.place))
    return Passage(hidden, evidence), analyses


def _examples(passage: Passage, analyses: Sequence[Analysis]) -> list[Examples]:
    (offsets, truths), examples, count = _truths(analyses), [], len(passage.sentences)
    for start in range(0, count, _SENTENCES_AT_ONCE):
        choices = choices_of(passage, range(start, min(start + _SENTENCES_AT_ONCE, count)))
        right = np.zeros(len(choices.candidates), bool)
        first_word = passage.arrays.token_offsets[start]
        _fill_right(passage.arrays, choices, offsets[first_word:], truths, right)
        examples.append(Examples(choices, right))
    return examples


def trained(
    lessons: Sequence[Lesson],
    lexicon: Lexicon,
    associations: PairCounts,
    concordance: Concordance,
    on_lesson: Callable[[int], object],
) -> Weights:
    """A sentence's candidates come from the other sentences, so that new words are as common as in
    use. The `lexicon` and the `associations` are those of all the lessons."""
    if len(lessons) < 2:
        return Weights.of_priors()
    words = sum(len(each.words) for each in lessons)
    folds = min(max(_WORDS_IN_FOLDS // words, _FEWEST_FOLDS), _MOST_FOLDS, len(lessons))
    share = min(_WORDS_WITH_NEW / words, 1)
    folded: list[Future[list[Examples]]] = []
    # One fold's kernels run on another core while the next fold is counted.
    with ThreadPoolExecutor(1) as other_core:
        for start, end in pairwise(np.linspace(0, len(lessons), folds + 1).astype(int).tolist()):
            on_lesson(start)
            held_out = lessons[start:end]
            matcher = Matcher(lexicon.without({each.place for each in held_out}))
            wait(folded)  # the fold before holds a copy of the associations until it is done
            others = associations.copy()
            associate(others, held_out, concordance, -1)
            evidence = Evidence(matcher, others.table, concordance)
            folded.append(other_core.submit(_examples, *_hidden(held_out, evidence, share)))
            del matcher, evidence, others  # or two folds' counts would be held at once
    passes = min(max(_WORDS_IN_PASSES // words, _FEWEST_PASSES), _MOST_PASSES)
    return chooser.trained([each for fold in folded for each in fold.result()], passes)
