"""This tree in turns with the first release, which is taken from git."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.sweeps import cbt, seconds

_ROOT, _RELEASE = Path(__file__).parents[1], "76f2d08"
_SWEEPS = """
import statistics, sys, segmenter as sg
lines = open(sys.argv[1]).read().split()
for model in sg.Segmenter(), sg.Segmenter.best(
    init=sg.EMInit(exponent=1.46, iterations=1), sampler=sg.BlockedSampler(), iterations=10
):
    print(statistics.median(r["sweep_seconds"] for r in model.fit(lines).result.history[1:]))
"""


@contextmanager
def _workshop() -> Iterator[Path]:
    """A folder with the release in `old`, and CBT in `cbt.txt`."""
    with TemporaryDirectory() as name:
        archive = ["git", "archive", "--prefix=old/", _RELEASE]
        tar = subprocess.check_output(archive, cwd=_ROOT)
        subprocess.run(["tar", "-x"], input=tar, cwd=name, check=True)
        Path(name, "cbt.txt").write_text("\n".join(cbt()) + "\n")
        yield Path(name)


def _in_turns(folder: Path, *commands: tuple[Path, str], turns: int = 3) -> list[float]:
    """The median time of each tree's command, after a turn that compiles."""

    def time(tree: Path, arguments: str) -> float:
        command = [sys.executable, str(tree / "run.py"), *arguments.split()]
        quiet = {"stdout": subprocess.DEVNULL, "check": True}
        return seconds(lambda: subprocess.run(command, cwd=folder, **quiet))

    rows = [[time(*command) for command in commands] for _ in range(turns + 1)]
    return list(map(median, zip(*rows[1:], strict=True)))


def _against(name: str, own: float, old: float, target: float) -> str:
    return f"{name}: {own:.2f} s against {old:.2f}, {own / old:.2f} (at most {target})"


def whole_runs() -> Iterator[str]:
    with _workshop() as folder:
        old, run, sweep = folder / "old", "data=cbt", "-m model.gamma=0.1,0.5 anneal=linear"
        bare = f"{run} tracking.uri=null report=false"
        before, own, off = _in_turns(folder, (old, run), (_ROOT, run), (_ROOT, bare))
        yield _against("100 iterations of CBT", own, before, 0.6)
        yield _against("without tracking or report", off, before, 0.4)
        yield _against("a sweep of two", *_in_turns(folder, (_ROOT, sweep), (old, sweep)), 0.7)


def cut() -> Iterator[str]:
    with _workshop() as folder:
        old, text = folder / "old", (folder / "cbt.txt").read_text()
        _in_turns(folder, (old, "data=cbt hydra.run.dir=run"), turns=0)
        (folder / "line.txt").write_text(text.partition("\n")[0])
        (folder / "large.txt").write_text(text * 100)
        own, apply = "--cut run/model.npz", "mode=apply model_path=run/model.npz data=file"
        commands = (_ROOT, f"{own} line.txt"), (old, f"{apply} data.path=line.txt")
        yield _against("one line", *_in_turns(folder, *commands), 0.2)
        commands = ((_ROOT, f"{own} large.txt --jobs {jobs}") for jobs in (1, 2))
        one, two = _in_turns(folder, *commands, turns=1)
        yield f"100 times CBT: {two:.1f} s on two cores, {one / two:.2f} times one (at least 1.6)"


def kernels() -> Iterator[str]:
    with _workshop() as folder:
        command = [sys.executable, "-c", _SWEEPS, str(folder / "cbt.txt")]
        turns = [
            subprocess.check_output(command, cwd=tree).split()
            for _ in range(3)
            for tree in (_ROOT, folder / "old")
        ]
    for column, (name, target) in enumerate((("pointwise", 1), ("blocked", 1.5))):
        own, old = (median(float(turn[column]) for turn in turns[k::2]) for k in (0, 1))
        yield f"{name}: {1e3 * own:.0f} ms, {old / own:.2f} times as fast (at least {target})"
