"""Building chains by hand, and watching where they go."""

from collections import Counter

import numpy as np
from hypothesis import strategies as st

import segmenter as sg
from segmenter.corpus.corpus import BREAK, JOIN
from segmenter.corpus.rules import TextRules
from segmenter.corpus.text import Text
from segmenter.learning.knowledge import WordList
from segmenter.learning.supervision import listed_words
from segmenter.segmentation.bayes.bases.measure import BaseMeasure

BASES = {"uniform": sg.UniformBase(), "unigram": sg.UnigramBase(), "bigram": sg.BigramBase()}
corpora = st.lists(st.text("ab", min_size=1, max_size=40), min_size=1, max_size=6)
seeds = st.integers(0, 1000)


def parse(lines):
    return Text.parse(lines, TextRules()).corpus


def make_chain(sentences, model, sampler=None, base=None, p=0.5, seed=0, words=(), fixed=()):
    """`fixed` has pairs of a site and its bit."""
    corpus = parse(sentences)
    for site, bit in fixed:
        corpus.constraints[site] = BREAK if bit else JOIN
    listed = listed_words([WordList.of(words, False)], TextRules(), corpus.alphabet, 0.3).corpus
    measure = BaseMeasure(corpus, base or sg.UniformBase(), model.beta, listed, 0.3)
    rng = np.random.default_rng(seed)
    labels = corpus.constrain(rng.random(len(corpus)) < p)
    return (sampler or sg.PointwiseSampler()).chain(model, measure, labels, rng), rng


def visits(chain, rng, tau, sweeps):
    counts = Counter()
    for _ in range(sweeps):
        chain.sweep(tau, rng)
        counts[tuple(chain.labels.tolist())] += 1
    return counts
