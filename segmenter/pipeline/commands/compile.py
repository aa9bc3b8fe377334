"""Compiles the kernels of every model now, on all cores, so that no run has to. For clusters and
container images, set NUMBA_CACHE_DIR to a folder that the runs will see."""

from segmenter.compiling.folders import cache_folder
from segmenter.errors import InputError, check_integer
from segmenter.pipeline import console
from segmenter.pipeline.commands.arguments import Parser
from segmenter.pipeline.rehearsals import CUES_CHAIN, rehearsal
from segmenter.threads import in_threads

_APPLY = "mode=apply model_path=run/model.npz hydra.run.dir=applied"
# The runs of a row share a folder. The longest come first, so that the cores end together.
_REHEARSALS = (
    ("experiment=universal", _APPLY, "experiment=universal supervision.gold_part=20"),
    (CUES_CHAIN, _APPLY),
    ("model=adaptor iterations=2", _APPLY),
    ("model=glosser",),
    ("experiment=best iterations=1",),
    ("iterations=1", _APPLY),
    ("sampler=blocked iterations=1",),
    ("model=trigram iterations=1",),
    ("model=hmm iterations=1",),
    ("experiment=puddle", _APPLY),
    ("experiment=entropy", _APPLY),
)


def main(arguments: list[str]) -> None:
    parser = Parser("--compile", __doc__)
    parser.add_argument("--jobs", type=int, help="processes at a time (default: one a core)")
    if (jobs := parser.parse_args(arguments).jobs) is not None:
        check_integer("--jobs", jobs, 1)
    if not cache_folder(__name__):
        raise InputError("there is nowhere to keep kernels: set NUMBA_CACHE_DIR to a folder")
    progress, done = console.Progress(None), []

    def rehearse(runs: tuple[str, ...]) -> None:
        with rehearsal(*runs) as process:
            assert process.stderr
            complaint = process.stderr.read().strip().rpartition("\n")[2]
            if process.wait():
                raise InputError(f"{runs[0]} failed: {complaint}")
        done.append(runs)
        progress.show("compiling", len(done), len(_REHEARSALS))

    progress.show("compiling", 0, len(_REHEARSALS))
    in_threads(rehearse, _REHEARSALS, jobs)
    progress.close()
