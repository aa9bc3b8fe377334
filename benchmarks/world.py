"""Accuracy on many languages, beside other tools. Needs `world/test` in SEGMENTER_DATA."""

import io
import os
import random
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import fmean

import joblib
import regex

import segmenter as sg
from segmenter.pipeline.data.corpora import locate

# Their transcriptions use punctuation marks as letters, which only `universal` finds out.
_MARKS_ARE_LETTERS = ("cds_", "arapaho", "tsez")


def data_folder() -> Path:
    return Path(os.environ.get("SEGMENTER_DATA", "."))


def corpora() -> dict[str, list[str]]:
    folder = data_folder() / "world/test"
    if not (paths := sorted(folder.glob("*.txt"))):
        raise SystemExit(f"{folder} must hold texts with spaces between their words")
    return {path.stem: sg.read_lines(path) for path in paths}


def unspaced(gold: list[str]) -> list[str]:
    return ["".join(line.split()) for line in gold]


def token_f(found: list[str], gold: list[str]) -> float:
    return 100 * sg.evaluate(found, gold)["token_fscore"]


def trained_sentencepiece(lines: list[str], pieces: int) -> object:
    import sentencepiece

    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(lines),
        model_writer=(model := io.BytesIO()),
        vocab_size=pieces,
        hard_vocab_limit=False,
        character_coverage=1.0,
        add_dummy_prefix=False,
        normalization_rule_name="identity",
        minloglevel=2,
    )
    return sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())


def _universal(gold: list[str], _: bool) -> float:
    return token_f(sg.Segmenter.universal().fit(unspaced(gold)).result.lines, gold)


def _best(gold: list[str], punctuation: bool) -> float:
    return token_f(
        sg.Segmenter.best(punctuation=punctuation).fit(unspaced(gold)).result.lines, gold
    )


def _sentencepiece(gold: list[str], _: bool) -> float:
    lines = unspaced(gold)
    sizes = [size for size in (1000, 3000, 8000) if size > len(set("".join(lines))) + 3]
    encoded = (trained_sentencepiece(lines, size).encode(lines, out_type=str) for size in sizes)
    return max(token_f(list(map(" ".join, pieces)), gold) for pieces in encoded)


def _morfessor(gold: list[str], punctuation: bool) -> float:
    import morfessor

    random.seed(0)
    morfessor.utils.show_progress_bar = False
    pattern = r"\p{P}|\P{P}+" if punctuation else ".+"
    lines = [regex.findall(pattern, line) for line in unspaced(gold)]
    model = morfessor.BaselineModel()
    model.load_data([(1, part) for part in dict.fromkeys(p for line in lines for p in line)])
    model.train_batch(max_epochs=2)
    return token_f([[w for part in line for w in model.segment(part)] for line in lines], gold)


SYSTEMS: dict[str, Callable[[list[str], bool], float]] = {
    "`universal`": _universal,
    "`best`": _best,
    "SentencePiece": _sentencepiece,
    "Morfessor": _morfessor,
}


def table() -> Iterator[str]:
    yield f"| Corpus | {' | '.join(SYSTEMS)} |"
    texts = corpora()
    rows = joblib.Parallel(-1, return_as="generator")(
        joblib.delayed(_row)(name, gold) for name, gold in texts.items()
    )
    scores = []
    for name, row in zip(texts, rows, strict=True):
        scores.append(row)
        yield f"| {name} | {' | '.join(f'{score:.1f}' for score in row)} |"
    yield f"| Mean | {' | '.join(f'{fmean(column):.1f}' for column in zip(*scores, strict=True))} |"


def _row(name: str, gold: list[str]) -> list[float]:
    return [system(gold, not name.startswith(_MARKS_ARE_LETTERS)) for system in SYSTEMS.values()]


def new_text() -> Iterator[str]:
    gaps = {}
    for name, gold in corpora().items():
        seen = [line for row, line in enumerate(gold) if row % 10]
        model = sg.Segmenter.universal().fit(unspaced(seen))
        held_out = token_f(model.segment(unspaced(gold[::10])), gold[::10])
        gaps[name] = token_f(model.result.lines, seen) - held_out
    worst = max(gaps, key=gaps.__getitem__)
    yield (
        f"every tenth line, unseen, scores {fmean(gaps.values()):.1f} below the run (at most 4); "
        f"the most is {gaps[worst]:.1f}, on {worst}"
    )


def sizes() -> Iterator[str]:
    english = {name: sg.read_lines(locate(name)["path"]) for name in ("brent", "cbt_spaces")}
    warnings.simplefilter("ignore", sg.InputWarning)
    for count in 100, 1000, 10_000:
        own = ", ".join(f"{k} {_universal(gold[:count], False):.1f}" for k, gold in english.items())
        if count < 10_000:
            own += f", world {fmean(_universal(g[:count], False) for g in corpora().values()):.1f}"
        yield f"{count:,} sentences: {own}"
