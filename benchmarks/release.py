"""This tree in turns with an earlier release, which is taken from git, and with dpseg."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.processes import peer
from benchmarks.sweeps import cbt, seconds
from segmenter.pipeline.data.corpora import locate

ROOT, _RELEASE = Path(__file__).parents[1], "d45c3d8"
_SWEEPS = """
import statistics, sys, segmenter as sg
lines = open(sys.argv[1]).read().split()
for model in sg.Segmenter(), sg.Segmenter.best(
    init=sg.EMInit(exponent=1.46, iterations=1), sampler=sg.BlockedSampler(), iterations=10
):
    print(statistics.median(r["sweep_seconds"] for r in model.fit(lines).result.history[1:]))
"""


@contextmanager
def workshop() -> Iterator[Path]:
    """A folder with the release in `old`, and CBT in `cbt.txt`."""
    with TemporaryDirectory() as name:
        archive = ["git", "archive", "--prefix=old/", _RELEASE]
        tar = subprocess.check_output(archive, cwd=ROOT)
        subprocess.run(["tar", "-x"], input=tar, cwd=name, check=True)
        Path(name, "cbt.txt").write_text("\n".join(cbt()) + "\n")
        yield Path(name)


def _time(folder: Path, command: list[str], **variables: str) -> float:
    options = {"cwd": folder, "env": os.environ | {"PYTHONDONTWRITEBYTECODE": ""} | variables}
    return seconds(lambda: subprocess.run(command, capture_output=True, check=True, **options))


def _run(tree: Path, arguments: str) -> list[str]:
    return [sys.executable, str(tree / "run.py"), *arguments.split()]


def _in_turns(folder: Path, *commands: list[str], turns: int = 3) -> list[float]:
    """The median time of each command, after a turn that compiles."""
    rows = [[_time(folder, command) for command in commands] for _ in range(turns + 1)]
    return list(map(median, zip(*rows[1:], strict=True)))


def _against(name: str, own: float, old: float, target: float) -> str:
    return f"{name}: {own:.2f} s against {old:.2f}, {own / old:.2f} (at most {target})"


def first_run() -> Iterator[str]:
    with workshop() as folder:
        trees = ROOT, folder / "old"
        _in_turns(folder, *(_run(tree, "experiment=tp") for tree in trees), turns=0)
        own, old = (
            _time(folder, _run(tree, "experiment=universal"), NUMBA_CACHE_DIR=f"{folder}/{k}")
            for k, tree in enumerate(trees)
        )
        yield _against("universal with no kernels", own, old, 1)


def whole_runs() -> Iterator[str]:
    with workshop() as folder:
        trees, run = (ROOT, folder / "old"), "data=cbt model.s=20 anneal=steps"
        own, old = _in_turns(folder, *(_run(tree, run) for tree in trees), turns=5)
        yield _against("100 iterations of CBT", own, old, 1)
        if dpseg := peer("dpseg"):
            options = "-a20", "-b0.5", "-i100", "-r1", locate("cbt_spaces")["path"]
            yield f"{_time(folder, [str(dpseg), *options]) / own:.1f} times as fast as dpseg"
        sweeps = (_run(tree, "-m model.gamma=0.1,0.5 anneal=linear") for tree in trees)
        yield _against("a sweep of two", *_in_turns(folder, *sweeps), 1)


def sweep_time() -> Iterator[str]:
    """With tracking and reports. Each sweep has a new folder, and all share one store."""
    grid = "-m anneal=steps model.gamma=0.1,0.2,0.5 model.s=1,20,1000,100000"
    with workshop() as folder:
        for name, data, target in (
            ("24 Brent jobs", "data=brent seed=0,1", 0.5),
            ("12 CBT jobs", "data=cbt", 0.7),
        ):
            sweeps = (_run(tree, f"{grid} {data}") for tree in (ROOT, folder / "old"))
            yield _against(name, *_in_turns(folder, *sweeps), target)


def cut() -> Iterator[str]:
    with workshop() as folder:
        old, text = folder / "old", (folder / "cbt.txt").read_text()
        _time(folder, _run(old, "data=cbt hydra.run.dir=run"))
        (folder / "line.txt").write_text(text.partition("\n")[0])
        (folder / "large.txt").write_text(text * 100)
        cutting = "--cut run/model.npz"
        commands = (_run(tree, f"{cutting} line.txt") for tree in (ROOT, old))
        yield _against("one line", *_in_turns(folder, *commands), 1)
        commands = (_run(ROOT, f"{cutting} large.txt --jobs {jobs}") for jobs in (1, 2))
        one, two = _in_turns(folder, *commands, turns=1)
        yield f"100 times CBT: {two:.1f} s on two cores, {one / two:.2f} times one (at least 1.6)"


def kernels() -> Iterator[str]:
    with workshop() as folder:
        command = [sys.executable, "-c", _SWEEPS, str(folder / "cbt.txt")]
        turns = [
            subprocess.check_output(command, cwd=tree).split()
            for _ in range(3)
            for tree in (ROOT, folder / "old")
        ]
    for column, (name, target) in enumerate((("pointwise", 1), ("blocked", 1))):
        own, old = (median(float(turn[column]) for turn in turns[k::2]) for k in (0, 1))
        yield f"{name}: {1e3 * own:.0f} ms, {old / own:.2f} times as fast (at least {target})"
