"""The glosser on nine languages, from their texts and translations alone."""

import re
import subprocess
import sys
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean, median

import segmenter as sg
from benchmarks.release import ROOT, workshop
from benchmarks.world import data_folder
from segmenter.api.glossing import hidden
from segmenter.corpus.characters import is_punctuation, nfc
from segmenter.documents.interlinear import line_of
from segmenter.glossing.scores import accuracies

LANGUAGES = "bainounk", "dolgan", "kamas", "komnzo", "sanzhi", "teop", "lezgi", "natugu", "tsez"
_FIRST_SHOWN = 150

# Run in either tree. It trains on some of Tsez, glosses so many more sentences, and prints the
# seconds and the peak of memory in MB.
_JOB = """
import itertools, resource, sys, time, warnings
import segmenter as sg
from segmenter.api.glossing import hidden
warnings.simplefilter("ignore")
tsez, (glossed, others) = sg.read_sentences(sys.argv[1]), map(int, sys.argv[2:])
sg.Glosser().fit(tsez[:20]).gloss(["a"])
rest = list(map(hidden, itertools.islice(itertools.cycle(tsez[glossed:]), others)))
start = time.perf_counter()
model = sg.Glosser().fit([*tsez[:glossed], *rest])
others and model.result.sentences
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
"""


def _path(name: str, part: str) -> Path:
    return data_folder() / f"glossed/{name}-{part}.txt"


def _read(name: str, part: str) -> list[sg.Sentence]:
    warnings.simplefilter("ignore")
    return sg.read_sentences(_path(name, part))


def _glosses(sentence: sg.Sentence) -> list[str]:
    words = nfc(line_of(sentence, "gloss")).split()
    return [each for word in words if not is_punctuation(word) for each in re.split("[-=]", word)]


def _edit_distance(first: Sequence[str], second: Sequence[str]) -> int:
    row = list(range(len(second) + 1))
    for done, item in enumerate(first, 1):
        above, row = row, [done]
        for k, other in enumerate(second):
            row.append(min(above[k] + (item != other), above[k + 1] + 1, row[k] + 1))
    return row[-1]


def _morpheme_error_rate(found: Sequence[sg.Sentence], gold: Sequence[sg.Sentence]) -> float:
    pairs = zip(map(_glosses, found), map(_glosses, gold), strict=True)
    return fmean(min(_edit_distance(got, true) / len(true), 1) for got, true in pairs if true)


def _percentages(scores: dict[str, float]) -> str:
    return ", ".join(f"{name} {100 * value:.1f}" for name, value in scores.items())


def accuracy() -> Iterator[str]:
    rows = []
    for name in LANGUAGES:
        train, test = _read(name, "train"), _read(name, "test")
        model = sg.Glosser().fit(train)
        others = {
            "morphemes_given": model.score(test, morphemes=True),
            "first_100": sg.Glosser().fit(train[:100]).score(test),
            "no_translation": sg.Glosser(translations=False).fit(train).score(test),
        }
        row = model.score(test) | {key: each["word_accuracy"] for key, each in others.items()}
        row["error_rate"] = _morpheme_error_rate(model.gloss(map(hidden, test)), test)
        rows.append(row)
        yield f"{name}: {_percentages(row)}"
    yield "mean: " + _percentages({key: fmean(row[key] for row in rows) for key in rows[0]})


def _first_shown(train: Sequence[sg.Sentence]) -> float:
    """The whole file is there, unglossed. Each sentence is corrected after it is shown."""
    model, shown = sg.Glosser().fit(map(hidden, train)), []
    for row, gold in enumerate(train[:_FIRST_SHOWN]):
        shown.append(model.result[row].sentence)
        model.correct([gold])
        if model.is_outgrown:
            model.refit()
    return accuracies(shown, train[:_FIRST_SHOWN])["word_accuracy"]


def from_nothing() -> Iterator[str]:
    scores = {name: _first_shown(_read(name, "train")) for name in LANGUAGES}
    yield f"{_percentages(scores)}; mean {100 * fmean(scores.values()):.1f} (at least 60)"


def _job(tree: Path, glossed: int, others: int) -> list[float]:
    command = [sys.executable, "-c", _JOB, str(_path("tsez", "train")), str(glossed), str(others)]
    return list(map(float, subprocess.check_output(command, cwd=tree).split()))


def cost() -> Iterator[str]:
    whole = len(_read("tsez", "train"))
    _job(ROOT, 20, 1)  # compiling would count in the first job's memory
    with workshop() as folder:
        for name, sizes, turns, target in (
            ("training on Tsez", (whole, 0), 2, 3),
            ("glossing 10,000 sentences", (500, 10_000), 1, 5),
        ):
            jobs = [_job(tree, *sizes) for _ in range(turns) for tree in (ROOT, folder / "old")]
            seconds, memory = map(median, zip(*jobs[::2], strict=True))
            old_seconds, old_memory = map(median, zip(*jobs[1::2], strict=True))
            yield (
                f"{name}: {seconds:.1f} s, {old_seconds / seconds:.1f} times as fast (at least "
                f"{target}), in {memory:.0f} MB, {memory / old_memory:.2f} as much (at most 1)"
            )
    tenth, _ = _job(ROOT, 500, 1_000)
    yield f"ten times the sentences take {seconds / tenth:.1f} times as long (about 10)"
