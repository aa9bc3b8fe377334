"""Publishing ten times as many sentences."""

import warnings
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import segmenter as sg
from benchmarks.sweeps import seconds
from benchmarks.world import data_folder
from segmenter.documents.interlinear import record


def _publishing(sentences: Sequence[sg.Sentence], size: int) -> float:
    with TemporaryDirectory() as folder:
        path = Path(folder, "texts.txt")
        path.write_text("".join(map(record, islice(cycle(sentences), size))), "utf-8")
        project = sg.Project(path)
        return seconds(lambda: sg.publish(project, Path(folder, "out")))


def scaling() -> Iterator[str]:
    warnings.simplefilter("ignore")
    tsez = sg.read_sentences(data_folder() / "glossed/tsez-train.txt")
    _, few, many = (_publishing(tsez, size) for size in (10, 1_000, 10_000))
    yield f"10,000 sentences of Tsez in {many:.1f} s, {many / few:.1f} times 1,000 (about 10)"
