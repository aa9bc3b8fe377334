"""Whole runs of the command line: their time and their peak memory."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

import numpy as np

from segmenter.corpus.lines import read_lines
from segmenter.pipeline.data.corpora import locate

_RUN = Path(__file__).parents[1] / "run.py"


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    sampling: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.megabytes:.0f} MB"


def measure(folder: str, *overrides: str) -> Cost:
    started = perf_counter()
    command = [
        sys.executable,
        str(_RUN),
        "hydra.run.dir=run",
        "tracking.uri=sqlite:///mlflow.db",
        *overrides,
    ]
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"failed: {overrides}")
    elapsed = perf_counter() - started
    history = np.genfromtxt(Path(folder, "run/history.csv"), delimiter=",", names=True)
    kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
    return Cost(elapsed, kilobytes / 1024, float(history["sweep_seconds"].sum()))


def peer(name: str) -> Path | None:
    """Another group's program: in SEGMENTER_PEERS, or in `peers` beside the corpora."""
    beside = Path(os.environ.get("SEGMENTER_DATA", "data")).parent / "peers"
    path = Path(os.environ.get("SEGMENTER_PEERS", beside), name).absolute()
    return path if path.is_file() else None


@contextmanager
def on_one_core() -> Iterator[None]:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def overhead() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        measure(folder, "iterations=1")
        short, long = measure(folder, "data=cbt"), measure(folder, "data=cbt", "iterations=1600")
        bare = measure(folder, "data=cbt", "report=false")
    yield f"100 iterations of CBT: {short} (about 10 s, under 600 MB); without the report {bare}"
    sweeps = long.sampling - short.sampling
    rest = long.seconds - short.seconds - sweeps
    yield f"scoring and logging cost {rest / sweeps:.2f} times the sweep (under 1)"


def enlarged(times: int) -> list[str]:
    """CBT several times over, each copy with its letters rotated so that its words are new."""
    lines, letters = read_lines(locate("cbt_spaces")["path"]), "abcdefghijklmnopqrstuvwxyz"
    copies = (str.maketrans(letters, letters[k:] + letters[:k]) for k in range(times))
    return [line.translate(copy) for copy in copies for line in lines]


def _enlarged(folder: str, times: int) -> list[str]:
    Path(folder, f"{times}.txt").write_text("\n".join(enlarged(times)) + "\n")
    return ["data=file", f"data.path={times}.txt", "data.spaces=gold"]


def _growth(small: Cost, large: Cost) -> str:
    return (
        f"{large}: time {large.seconds / small.seconds:.1f}-fold (sampling alone "
        f"{large.sampling / small.sampling:.1f}), "
        f"memory {large.megabytes / small.megabytes:.1f}-fold"
    )


def scaling() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        measure(folder, "iterations=1")
        small, large = (measure(folder, *_enlarged(folder, times)) for times in (1, 10))
    yield f"ten times CBT: {_growth(small, large)} (at most 12)"


def type_scaling() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        run = folder, "sampler=types", "base=unigram", "model.s=1000", "iterations=30"
        measure(*run)
        small, large = (measure(*run, *_enlarged(folder, times)) for times in (1, 10))
        yield f"CBT: {small}; ten times CBT: {_growth(small, large)} (about 10)"
        for name, text in (
            ("one letter", "a" * 1_000_000),
            ("one line repeated", "thedogranhometoitsoldandkindmistress\n" * 28_000),
        ):
            Path(folder, "dull.txt").write_text(text)
            dull = measure(*run, "data=file", "data.path=dull.txt")
            yield f"as much text of {name}: {_growth(small, dull)}"


def tagger_memory() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        run = folder, "model=hmm", "data=ewt", "decode=mbr"
        _, short, long = (measure(*run, f"iterations={count}") for count in (1, 10, 3000))
    yield f"3,000 iterations take {long.megabytes / short.megabytes:.2f} times the memory of 10"


def best() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        measure(folder, "experiment=best", "iterations=1")
        yield f"Brent: {measure(folder, 'experiment=best', 'data=brent')} (about 60 s)"
        small = measure(folder, "experiment=best", "data=cbt")
        yield f"CBT: {small} (about 300 s, at most 1,500 MB)"
        large = measure(folder, "experiment=best", *_enlarged(folder, 2))
        yield f"twice CBT: {_growth(small, large)}"


def universal() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        presets = "experiment=universal", "experiment=best"
        for preset in presets:
            measure(folder, preset, "iterations=1")
        own, other = (measure(folder, preset, "data=cbt") for preset in presets)
        ratio = own.seconds / other.seconds
        yield f"CBT: {own} (under 1,000 MB), {ratio:.2f} of the time of best (at most 0.25)"
        large = measure(folder, presets[0], *_enlarged(folder, 10))
        yield f"ten times CBT: {_growth(own, large)} (at most 12)"
