"""A trained model: on a corpus, on one short string, and as a file."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from importlib.resources import files
from itertools import accumulate, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import segmenter as sg
from benchmarks.corrections import chinese
from benchmarks.learner import thai
from benchmarks.processes import enlarged, on_one_core
from benchmarks.sweeps import cbt, seconds
from benchmarks.world import token_f, trained_sentencepiece, unspaced


def _fastest(*tasks: Callable[[], object]) -> list[float]:
    with on_one_core():
        return np.min([list(map(seconds, tasks)) for _ in range(9)], axis=0).tolist()


def corpus() -> Iterator[str]:
    lines = cbt()
    size, peer = sum(map(len, lines)), trained_sentencepiece(lines, 3000)
    for name, model, target in (
        ("dp", sg.Segmenter(), 1),
        ("universal", sg.Segmenter.universal(), 1),
        ("best", sg.Segmenter.best(init=sg.EMInit(exponent=1.46), iterations=5), 0.25),
    ):
        own, long, other = _fastest(
            partial(model.fit(lines).segment, lines),
            partial(model.segment, ["".join(lines)]),
            partial(peer.encode, lines, out_type=str, num_threads=1),
        )
        yield (
            f"{name}: {size / own / 1e6:.1f} million characters a second, {other / own:.2f} of "
            f"SentencePiece's speed (at least {target}); as one line it costs {long / own:.2f} "
            "times as much (at most 2)"
        )


def short_strings() -> Iterator[str]:
    """With 200 corrections, and jieba's own dictionary for a word list."""
    import jieba

    warnings.simplefilter("ignore")
    gold = [line for k, line in enumerate(chinese()) if k % 10]
    words = [entry.split()[0] for entry in sg.read_lines(str(files("jieba") / "dict.txt"))]
    model = sg.Segmenter.universal().fit(unspaced(gold), supervised=gold[:200], words=words)
    held_out = "".join(unspaced(chinese()[::10]))
    for size, target in (4, ""), (12, " (at least 1)"), (30, " (at least 2)"):
        strings = [held_out[start : start + size] for start in range(0, len(held_out) - size, size)]
        own, other = _fastest(*(partial(_each, cut, strings) for cut in (model, jieba.lcut)))
        yield (
            f"{size} characters of new Chinese: {1e6 * own / len(strings):.0f} µs, "
            f"{other / own:.2f} of jieba's speed{target}"
        )


def _each(cut: Callable[[str], list[str]], strings: list[str]) -> list[list[str]]:
    return list(map(cut, strings))


def search() -> Iterator[str]:
    """Trained on a treebank."""
    warnings.simplefilter("ignore")
    most_of_chinese = [line for k, line in enumerate(chinese()) if k % 10]
    for name, train, test in (
        ("Chinese", most_of_chinese, chinese()[::10]),
        ("Thai", thai("train"), thai("test")),
    ):
        model, lines = sg.Segmenter.universal().fit([], supervised=train), unspaced(test)
        found, hits, total = model.tokenize(lines, search=True), 0, 0
        for tokens, gold in zip(found, test, strict=True):
            spans = set(pairwise(accumulate(map(len, gold.split()), initial=0)))
            hits += len(spans & {(token.start, token.end) for token in tokens})
            total += len(spans)
        growth = sum(map(len, found)) / sum(map(len, model.tokenize(lines)))
        yield (
            f"{name}: {100 * hits / total:.2f}% of the gold words (at least 99), in {growth:.2f} "
            f"times the tokens (at most 2); token F {token_f(model.segment(lines), test):.2f}"
        )


def model_size() -> Iterator[str]:
    lines = unspaced(enlarged(6))
    with TemporaryDirectory() as folder:
        path = Path(folder, "model.npz")
        for name, model in ("dp", sg.Segmenter()), ("universal", sg.Segmenter.universal()):
            model.fit(lines).save(path)
            model.segment(lines[:1])
            ready = seconds(lambda: sg.load(path)(lines[0]))
            yield (
                f"{name} on {sum(map(len, lines)):,} characters: {path.stat().st_size / 1e6:.1f} "
                f"MB (under 20), ready in {ready:.2f} s (under 1)"
            )
