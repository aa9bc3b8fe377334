"""The learner: on a treebank, on odd corrections, with word lists, and as a saved model."""

import resource
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.base import clone

import segmenter as sg
from benchmarks.corrections import longest_match
from benchmarks.sweeps import seconds
from benchmarks.world import corpora, data_folder, token_f, unspaced


def thai(part: str) -> list[str]:
    return sg.read_corpus(data_folder() / f"ud/th_tud-{part}.conllu")[1]


def _character_crf(gold: list[str], path: str) -> None:
    import pycrfsuite

    trainer = pycrfsuite.Trainer(params={"c2": 1.0, "max_iterations": 100}, verbose=False)
    windows = [(k, k + size) for size in (1, 2, 3) for k in range(7 - size + 1)]
    for line in gold:
        padded = f"^^^{''.join(line.split())}$$$"
        features = [
            [f"{a}:{padded[i + a : i + b]}" for a, b in windows] for i in range(len(padded) - 6)
        ]
        trainer.append(
            features, [tag for word in line.split() for tag in "I" * (len(word) - 1) + "E"]
        )
    trainer.train(path)


def treebank() -> Iterator[str]:
    warnings.simplefilter("ignore")
    train, test, model = thai("train"), thai("test"), sg.Segmenter.universal()
    model.fit([], supervised=train[:50]).segment(["a"])
    with TemporaryDirectory() as folder:
        own = seconds(lambda: model.fit([], supervised=train).save(Path(folder, "model.npz")))
        found = sg.load(Path(folder, "model.npz")).segment(unspaced(test))
        other = seconds(lambda: _character_crf(train, f"{folder}/crf"))
    yield f"Thai: {token_f(found, test):.1f} (90.5), in {own / other:.2f} of the CRF's time"
    gold = [
        line
        for name in ("fi_tdt", "es_gsd", "de_gsd", "tr_boun", "wo_wtb", "tsez")
        for line in corpora()[name]
    ]
    model.fit([], supervised=gold).segment(["a"])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    yield f"{len(''.join(unspaced(gold))):,} characters of gold: a peak of {peak:.2f} GB (1.5)"


def _lists(gold: list[str]) -> tuple[list[str], list[str]]:
    """The commonest words up to 95% of the tokens, and fifty words at random."""
    counts, rng = Counter(" ".join(gold).split()), np.random.default_rng(0)
    ranked = sorted(counts, key=lambda word: (-counts[word], rng.random()))
    covered = np.cumsum([counts[word] for word in ranked]) / counts.total()
    return ranked[: np.searchsorted(covered, 0.95) + 1], rng.choice(ranked, 50, False).tolist()


def _effects(gold: list[str]) -> dict[str, float]:
    lines = unspaced(gold)
    fitted = sg.Segmenter.universal().fit(lines, gold=gold)
    before = token_f(fitted.result.lines, gold)

    def after(sentences: list[str], words: list[str] = ()) -> float:
        (model := clone(fitted)).correct(sentences, dict.fromkeys(words, 1))
        return 100 * model.result.metrics["token_fscore"]

    alone = [line for line in dict.fromkeys(gold) if len(line.split()) == 1] or gold[0].split()
    most, few = _lists(gold)
    held = sg.Segmenter.universal().fit([line for k, line in enumerate(lines) if k % 10])
    return {
        "a line of one word": after(alone[:1]) - before,
        "three such lines": after(alone[:3]) - before,
        "an unedited line": min(after([lines[row]]) for row in (0, 1, 2)) - before,
        "a list of 50 words": after([], few) - before,
        "the 50 commonest words": after([], most[:50]) - before,
        "a list that covers 95%, over longest match": after([], most)
        - token_f(longest_match(lines, most), gold),
        "the saved model on held-out lines, against the run": token_f(
            held.segment(lines[::10]), gold[::10]
        )
        - token_f(fitted.result.lines[::10], gold[::10]),
    }


def effects() -> Iterator[str]:
    warnings.simplefilter("ignore")
    rows = {name: _effects(gold) for name, gold in corpora().items()}
    for key in next(iter(rows.values())):
        values = {name: row[key] for name, row in rows.items()}
        worst = min(values, key=values.get)
        yield f"{key}: {fmean(values.values()):+.2f}, at worst {values[worst]:+.2f} ({worst})"
    words, test = dict.fromkeys(" ".join(thai("train")).split(), 1), thai("test")
    found = sg.Segmenter.universal().fit(unspaced(test), words=words).result.lines
    yield f"Thai with its training words as a list: {token_f(found, test):.1f} (at least 86)"
