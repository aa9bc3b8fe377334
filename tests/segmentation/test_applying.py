"""The quick ways to apply a model, against plain ones."""

from itertools import pairwise

import numpy as np
import pytest

import segmenter as sg
from segmenter.arrays import offsets_of
from segmenter.corpus.rules import TextRules
from segmenter.corpus.text import Text
from segmenter.segmentation.lexicon.automaton import Walker, trie_of
from tests.helpers import STORIES, UNSPACED


@pytest.mark.parametrize("size", [40, 1025, 5003])
@pytest.mark.parametrize("longest", [3, 300])
def test_a_walk_finds_the_longest_prefix_that_ends_each_unit(size, longest):
    rng = np.random.default_rng(size)
    words = [tuple(rng.integers(0, 2, n)) for n in rng.integers(1, 9, 30)] + [(0,) * 40]
    edges = offsets_of(map(len, words))
    trie, _ = trie_of(np.concatenate(words).astype(np.int32), edges[:-1], edges[1:])
    spelled = [()]
    for parent, symbol in zip(trie.parents[1:], trie.symbols[1:], strict=True):
        spelled.append((*spelled[parent], symbol))
    nodes = {prefix: node for node, prefix in enumerate(spelled)}
    symbols = rng.choice([0, 1, 7], size, p=[0.88, 0.1, 0.02]).astype(np.int32)
    offsets = np.unique(offsets_of(rng.integers(1, longest, size)).clip(0, size))
    expected = []
    for first, last in pairwise(offsets):
        for end in range(first + 1, last + 1):
            suffixes = (tuple(symbols[k:end]) for k in range(max(first, end - 40), end + 1))
            expected.append(next(nodes[each] for each in suffixes if each in nodes))
    assert Walker(trie)(symbols, offsets).tolist() == expected


@pytest.mark.parametrize("base", [sg.UniformBase(), sg.UnigramBase()])
def test_words_without_context_are_found_as_the_general_search_finds_them(base):
    fitted = sg.Segmenter(iterations=20, base=base).fit(UNSPACED[:600], words=["q" * 14])
    model = fitted._trained.words
    lines = [*UNSPACED[600:], "the" + "q" * 14 + "dog", "zx" * 40, "a\u2060b c", "ñ" * 50 + "the"]
    text = Text.parse(lines, TextRules(), model.alphabet)
    corpus = model._strangers_apart(text.corpus)
    quick, general = (
        text.words(k, False) for k in (model.segment(corpus), model._in_context(corpus))
    )
    # Paths tie if their words are as frequent, and those that are known as long.
    counts = fitted.result.lexicon
    own, other = (
        [sorted((counts[w], len(w) * (w in counts)) for w in line) for line in found]
        for found in (quick, general)
    )
    assert own == other
    assert "q" * 14 in quick[-4] and len(quick[-3]) > 1


def test_a_short_string_is_cut_as_in_a_corpus():
    model = sg.Segmenter.universal().fit([], supervised=STORIES[:200])
    lines = [*UNSPACED[200:], "", " ", "中文thedog 12.5%", "a\nb", "e\u0301the\u200bcat"]
    assert list(map(model, lines)) == model.transform(lines)
