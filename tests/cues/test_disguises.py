from collections import Counter

import numpy as np
import pytest

from segmenter.corpus.alignment import boundary_bits
from segmenter.corpus.corpus import JOIN
from segmenter.segmentation.cues.training import disguises
from segmenter.segmentation.cues.training.scripts import _vowels
from tests.helpers import STORIES
from tests.segmentation.chains import parse

LOGOGRAPHS = [
    " ".join(chr(0x4E00 + sum(w.encode()) * 7 % 3000) for w in s.split()) for s in STORIES
]


def test_vowels_are_found():
    assert set(_vowels(Counter(" ".join(STORIES).split()))) >= set("aeiou")


@pytest.mark.parametrize("seed", range(30))
def test_a_disguise_never_forbids_a_true_boundary(seed):
    sentences = disguises.sentences_of((STORIES if seed % 5 else LOGOGRAPHS)[:300])
    spaced = disguises.disguise(sentences, np.random.default_rng(seed))
    corpus = parse([line.replace(" ", "") for line in spaced])
    bits = boundary_bits(corpus, spaced)
    assert bits.sum() == len(" ".join(spaced).split())
    assert not bits[corpus.constraints == JOIN].any()
