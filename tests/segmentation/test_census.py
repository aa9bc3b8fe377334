"""Counts and scores that follow the changed bits, against counting everything again."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import segmenter as sg
from segmenter.segmentation.lexicon import census
from segmenter.segmentation.lexicon.word_table import new_table
from tests import oracles
from tests.helpers import STORIES, UNSPACED, untimed
from tests.segmentation.chains import corpora, parse, seeds


@given(corpora, st.sampled_from([0.02, 0.5]), st.sampled_from([0.03, 0.4]), seeds)
def test_following_changes_equals_a_recount(monkeypatch, sentences, density, change, seed):
    monkeypatch.setattr(census, "_TOKENS_A_CHANGE", 0)
    corpus, rng = parse(sentences), np.random.default_rng(seed)
    labels = corpus.constrain(rng.random(len(corpus)) < density)
    counter = census.Census(new_table(corpus.units))
    counter.recount(labels)
    for _ in range(6):
        redrawn = rng.random(len(corpus)) < change
        labels = corpus.constrain(np.where(redrawn, rng.random(len(corpus)) < density, labels))
        found = [(corpus.spell(a, b), n) for a, b, n in zip(*counter.follow(labels), strict=True)]
        wanted = Counter(word for words in oracles.split(sentences, labels) for word in words)
        assert sorted(found) == sorted(wanted.items())


@pytest.mark.parametrize("base", [sg.UnigramBase(), sg.BigramBase(), sg.LearnedBase()], ids=repr)
def test_no_record_shows_how_the_words_were_counted(monkeypatch, base):
    def history(tokens_a_change):
        monkeypatch.setattr(census, "_TOKENS_A_CHANGE", tokens_a_change)
        model = sg.Segmenter(base=base, anneal=sg.LinearSchedule(), iterations=15)
        return untimed(model.fit(UNSPACED[:200], gold=STORIES[:200]).result.history)

    assert history(0) == history(10**6)
