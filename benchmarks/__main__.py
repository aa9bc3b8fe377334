"""python -m benchmarks [NAME...]: each figure beside its target. Needs CBT, Brent and EWT."""

import sys

from benchmarks import processes, sweeps

BENCHMARKS = {
    "pointwise": sweeps.pointwise,
    "blocked": sweeps.blocked,
    "tagger": sweeps.tagger,
    "apply": sweeps.apply,
    "overhead": processes.overhead,
    "scaling": processes.scaling,
    "tagger_memory": processes.tagger_memory,
    "best": processes.best,
}

if unknown := set(sys.argv[1:]) - set(BENCHMARKS):
    sys.exit(f"no benchmark {', '.join(unknown)}: choose from {', '.join(BENCHMARKS)}")
for name in sys.argv[1:] or BENCHMARKS:
    for line in BENCHMARKS[name]():
        print(f"{name}: {line}", flush=True)
