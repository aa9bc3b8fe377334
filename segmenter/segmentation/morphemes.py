"""Cutting words into morphemes, by a chain that works inside the words."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from segmenter.arrays import Array
from segmenter.corpus.corpus import BREAK, Corpus
from segmenter.mcmc.chain import Record
from segmenter.mcmc.estimates import MinimumBayesRisk
from segmenter.mcmc.loop import Plan
from segmenter.mcmc.schedules import ConstantSchedule
from segmenter.segmentation.bayes.bases.options import LearnedBase
from segmenter.segmentation.bayes.method import ChainMethod
from segmenter.segmentation.bayes.models import PitmanYorBigram
from segmenter.segmentation.bayes.samplers import BlockedSampler
from segmenter.segmentation.bayes.starts.em_init import EMInit
from segmenter.segmentation.cues.reading import SURE
from segmenter.segmentation.lexicon.word_table import word_ends
from segmenter.segmentation.methods import Problem, Progress, Solution
from segmenter.segmentation.supervision import Supervised, select
from segmenter.segmentation.teaching.tutor import Tutor

_METHOD = ChainMethod(
    PitmanYorBigram(), BlockedSampler(12, 5), LearnedBase(), EMInit(refinements=1), 0.5
)
_ITERATIONS = 20


def within_words(corpus: Corpus, words: Array) -> Corpus:
    """With a known boundary after each of the labels `words`, and around each hyphen."""
    hyphens = np.array([unit == "-" for unit in corpus.alphabet])[corpus.units]
    known = words.astype(bool) | hyphens | np.roll(hyphens, -1)
    return replace(corpus, constraints=np.where(known, np.uint8(BREAK), corpus.constraints))


def draft_morphemes(corpus: Corpus, seed: int, progress: Progress) -> Array:
    """The log odds of a boundary at each site. The corpus's known boundaries part its words."""
    ends = word_ends(corpus.constraints == BREAK)
    # With each word as a sentence, the bigrams learn which morphemes begin and end one.
    words = replace(corpus, offsets=np.append(0, ends))
    plan = Plan(ConstantSchedule(), MinimumBayesRisk(), _ITERATIONS, seed)
    problem = Problem(
        words,
        select(words, ends[:0])[0],
        plan,
        lambda *_: {},
        lambda _, done, total: progress("morphemes", done, total),
    )
    shares = _METHOD.sample(problem).samples.marginals()
    # A chain seldom changes its mind, so even all its samples are far from proof.
    return np.log((shares + 0.1) / (1.1 - shares)).astype(np.float32)


def revised(
    corpus: Corpus, letters: tuple[str, ...], draft: Array, words: Array, marked: Supervised | None
) -> Solution:
    """Morphemes inside `words`, from a draft and from the sentences that mark theirs."""
    inside = within_words(corpus, words)
    if marked is None:
        return Tutor(inside, letters, draft, None).revise(inside.constraints, np.zeros(0, int))
    is_word_end, truth = inside.constraints == BREAK, marked.corpus.constraints
    constraints = np.where(is_word_end, inside.constraints, truth)
    tutor = Tutor(inside, letters, np.where(is_word_end, np.float32(SURE), draft), None)
    return tutor.revise(constraints, marked.corrected)


def has_its_spaces(lines: Sequence[str]) -> bool:
    """Whether the spaces are those between words, and not only between phrases as in Thai."""
    counts = [len(line.split()) for line in lines if line.strip()]
    several = sum(count > 1 for count in counts)
    return 3 * several > len(counts) and sum(map(len, lines)) < 16 * sum(counts)


def named(metrics: Record) -> Record:
    return {f"morpheme_{key}": value for key, value in metrics.items()}
