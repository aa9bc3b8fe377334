"""What a large project costs: opening it, and one accept."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import segmenter as sg
from benchmarks.sweeps import seconds
from benchmarks.world import data_folder
from segmenter.documents.interlinear import record

_SENTENCES_A_FILE = 100


def _write_texts(folder: Path, files: int) -> None:
    tsez = cycle(sg.read_sentences(data_folder() / "glossed/tsez-train.txt"))
    for number in range(files):
        sentences = enumerate(islice(tsez, _SENTENCES_A_FILE))
        text = "".join(f"\\ref {number}.{row}\n{record(each)}" for row, each in sentences)
        (folder / f"{number}.toolbox").write_text(text, "utf-8")


def _accept(project: sg.Project, name: str, gloss: str) -> None:
    sentence = project.sentence(name)
    first, *rest = sentence.all_tokens
    word = sg.Word(first.text, (sg.Morpheme(first.text, gloss),))
    project.accept(replace(sentence, tokens=(word, *rest)))


def _opening(folder: Path) -> float:
    return seconds(lambda: sg.Project(folder).sentences)


def costs() -> Iterator[str]:
    with TemporaryDirectory() as small, TemporaryDirectory() as large:
        _write_texts(Path(small), 20)
        _write_texts(Path(large), 200)
        tenth, first, again = _opening(Path(small)), _opening(Path(large)), _opening(Path(large))
        yield f"200 files: opened in {first:.1f} s, {first / tenth:.1f} times 20 files (about 10)"
        yield f"reopened in {again:.2f} s, {again / first:.2f} of that (at most 0.2)"
        project = sg.Project(large)
        names = [each.id for each in project.sentences if not each.unpaired]
        times = [
            seconds(lambda k=k, name=name: _accept(project, name, f"g{k}"))
            for k, name in enumerate(islice(cycle(names), 20_200))
        ]
        early, late = median(times[20:220]), median(times[20_000:])
        yield (
            f"an accept: {1e3 * early:.1f} ms after 20 changes, and {late / early:.2f} times that "
            "after 20,000 (about 1)"
        )
        yield f"reopened with those changes in {_opening(Path(large)):.1f} s"
