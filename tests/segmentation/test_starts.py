"""The parts that `experiment=best` rests on, each against its definition."""

import itertools
import math
from collections import Counter

import numpy as np
import pytest

import segmenter as sg
from segmenter.segmentation.bayes.blocked import type_moves
from segmenter.segmentation.bayes.restaurants.franchise import new_table_weight
from segmenter.segmentation.bayes.starts import evidence, stepwise_em
from segmenter.segmentation.lexicon.word_table import new_table
from tests import oracles
from tests.helpers import STORIES, UNSPACED
from tests.segmentation.chains import make_chain, parse


def test_stepwise_em_against_brute_force():
    lines, exponent, passes = ["abab", "a\u2060bba", "bab", "aab"], 1.3, 3
    sentences = [line.replace("\u2060", "") for line in lines]
    counts = {s[i:j]: 1.0 for s in sentences for i, j in itertools.combinations(range(5), 2)}
    counts.pop("", None)
    em = stepwise_em.StepwiseEM(parse(lines))
    unused = em.size - len(counts)

    def weighted(index):
        total = sum(counts.values()) + unused
        for bits in oracles.segmentations([sentences[index]]):
            if index != 1 or not bits[0]:
                (words,) = oracles.split([sentences[index]], bits)
                weights = (counts[w] / total * math.exp(-(len(w) ** exponent)) for w in words)
                yield math.prod(weights), bits, words

    rng = np.random.default_rng(0)
    for update, index in enumerate(np.concatenate([rng.permutation(4) for _ in range(passes)])):
        paths, step = list(weighted(index)), (update + 2) ** -0.7
        counts, unused = {w: (1 - step) * c for w, c in counts.items()}, (1 - step) * unused
        for weight, _, words in paths:
            for word in words:
                counts[word] += step * weight / sum(path[0] for path in paths)

    weights = em.fit(exponent, passes, np.random.default_rng(0), lambda: None)
    found, total = weights.counts / weights.total, sum(counts.values()) + unused
    for length in range(1, 5):
        assert found[em.ids[0, length - 1]] == pytest.approx(counts["abab"[:length]] / total)
    best = [bit for index in range(4) for bit in max(weighted(index))[1]]
    assert em.decode(weights).tolist() == best


def predicted_in_turn(symbols, base, discount, strength):
    """Two levels of Pitman-Yor, with a fraction of a table for each customer."""
    customers, tables, total = Counter(), Counter(), 0.0
    for previous, symbol in zip(np.roll(symbols, 1), symbols, strict=True):
        p, opens = base, {}
        for context in None, previous:
            old = customers[context, symbol] - discount * tables[context, symbol]
            new = (strength + discount * tables[context]) * p
            p, opens[context] = (old + new) / (strength + customers[context]), new / (old + new)
        total, arriving = total + math.log(p), 1.0
        for context in previous, None:
            for key in context, (context, symbol):
                customers[key] += arriving
                tables[key] += arriving * opens[context]
            arriving *= opens[context]
    return total


def test_the_evidence_predicts_each_symbol_from_its_past(monkeypatch):
    symbols = np.array([1, 2, 1, 2, 0, 3, 1, 2, 2, 0, 1, 2, 0])
    log_base = np.full(len(symbols), math.log(0.25))
    tuned = evidence.predict_in_turn(symbols, log_base, 2).sum()
    monkeypatch.setattr(evidence, "_DISCOUNTS", ())
    monkeypatch.setattr(evidence, "_STRENGTHS", ())
    fixed = evidence.predict_in_turn(symbols, log_base, 2).sum()
    assert tuned > fixed == pytest.approx(predicted_in_turn(symbols, 0.25, 0.6, 1.0))


def test_the_evidence_prefers_words_to_letters_and_to_sentences():
    corpus = parse(UNSPACED)
    words = [k == len(w) - 1 for line in STORIES for w in line.split() for k in range(len(w))]
    right, *wrong = (
        evidence.prequential_log_joint(corpus, new_table(corpus.units), corpus.constrain(bits))
        for bits in (np.array(words), np.ones(len(corpus)), np.zeros(len(corpus)))
    )
    assert right > max(wrong)


@pytest.mark.parametrize(
    ("before", "after", "cut", "length"),
    [("ab ab c ab", "a b a b c a b", 1, 2), ("a a c a a b", "aa c aa b", 1, 2)],
    ids=["split", "merge equal words"],
)
def test_the_hurdle_is_the_change_in_a_unigram_joint(before, after, cut, length):
    sentences = [before.replace(" ", "")]
    chain, rng = make_chain(sentences, sg.PitmanYorBigram(), sg.BlockedSampler())
    chain.jump_to(np.array([k == len(w) - 1 for w in before.split() for k in range(len(w))]), rng)
    franchise, _ = chain.seated_franchise()
    strength, log_g0 = new_table_weight(franchise), oracles.log_g0(sentences, 0.5)

    def log_joint(line):
        # The sentence's end is a word too, and has half of G0.
        seen, total = Counter("$"), 0.0
        for word in line.split():
            mass = strength * math.exp(log_g0(word)) / 2
            total += math.log((seen[word] + mass) / (seen.total() + strength))
            seen[word] += 1
        return total

    added = len(after.split()) - len(before.split())
    expected = 1.2 * abs(added) - (log_joint(after) - log_joint(before)) - 3.5 * added
    found = type_moves._hurdle(franchise, chain.tokens, 0, cut, length, abs(added))
    assert found == pytest.approx(expected)
