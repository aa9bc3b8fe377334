import itertools
import math
from collections import Counter

import pytest

import segmenter as sg
from tests import oracles

TRAINING = ["ab ab c", "c ab", "abc c a", "a b ab"] * 2
NEW = ["".join(units) for length in (1, 3, 6) for units in itertools.product("abc", repeat=length)][
    ::7
]


def check_best(model, score):
    for line, found in zip(NEW, model.segment(NEW), strict=True):
        best = max(score(oracles.split([line], bits)[0]) for bits in oracles.segmentations([line]))
        assert score(found.split()) == pytest.approx(best)


@pytest.mark.parametrize("sampler", [sg.PointwiseSampler(), sg.BlockedSampler()], ids=repr)
def test_dp_viterbi_finds_the_best_path(sampler):
    lines, words = [line.replace(" ", "") for line in TRAINING], {"ca", "ab"}
    model = sg.Segmenter(
        model=sg.DirichletProcess(0.3, 0.4, 20), base=sg.BigramBase(), sampler=sampler, iterations=1
    )
    model.fit(lines, supervised=TRAINING, words=words)
    counts = Counter(" ".join(TRAINING).split())
    log_g0 = oracles.with_word_list(oracles.log_g0(lines, 0.4, "bigram"), words, 0.5)
    check_best(
        model,
        lambda path: sum(
            math.log(0.7 * (counts[w] + 20 * math.exp(log_g0(w))) / (counts.total() + 20))
            for w in path
        ),
    )


def test_bigram_viterbi_finds_the_best_path():
    lines = [line.replace(" ", "") for line in TRAINING]
    model = sg.Segmenter(model=sg.PitmanYorBigram(), iterations=3).fit(lines, supervised=TRAINING)
    frozen, log_g0 = model._trained.words, oracles.log_g0(lines, 0.5)
    _, _, d1, a1, d2, a2 = frozen.parameters
    names = [
        "".join(frozen.alphabet[u] for u in frozen.units[a:b])
        for a, b in itertools.pairwise(frozen.offsets)
    ]
    dishes = dict(zip(names, frozen.dishes.tolist(), strict=True))
    pairs = {(names[v], names[w]): (c, t) for v, w, c, t in frozen.pairs.tolist()}
    seen = Counter(
        pair for line in TRAINING for pair in itertools.pairwise(["", *line.split(), ""])
    )
    assert {pair: c for pair, (c, _) in pairs.items()} == seen

    def predict(counts, word, d, a, below):
        c, t = counts.get(word, (0, 0))
        customers, tables = (sum(each[k] for each in counts.values()) for k in (0, 1))
        return (c - d * t + (a + d * tables) * below) / (customers + a)

    def p(v, w):
        unigram = predict(dishes, w, d1, a1, 0.5 * math.exp(log_g0(w)) if w else 0.5)
        return predict({b: each for (a, b), each in pairs.items() if a == v}, w, d2, a2, unigram)

    check_best(
        model, lambda path: sum(math.log(p(*pair)) for pair in itertools.pairwise(["", *path, ""]))
    )
