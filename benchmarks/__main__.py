"""python -m benchmarks [NAME...]: each figure beside its target. Needs CBT, Brent and EWT."""

import sys

from benchmarks import (
    applying,
    corrections,
    glossing,
    grammars,
    learner,
    mixing,
    page,
    processes,
    project,
    publishing,
    release,
    sweeps,
    world,
)

# Whole runs go first, while this process is small: a child's peak memory starts at its parent's.
BENCHMARKS = {
    "glossing_cost": glossing.cost,
    "overhead": processes.overhead,
    "scaling": processes.scaling,
    "type_scaling": processes.type_scaling,
    "tagger_memory": processes.tagger_memory,
    "best": processes.best,
    "universal": processes.universal,
    "grammar_speed": grammars.speed,
    "treebank": learner.treebank,
    "first_run": release.first_run,
    "whole_runs": release.whole_runs,
    "sweep_time": release.sweep_time,
    "cut": release.cut,
    "kernels": release.kernels,
    "pointwise": sweeps.pointwise,
    "types": mixing.speed,
    "convergence": mixing.convergence,
    "blocked": sweeps.blocked,
    "tagger": sweeps.tagger,
    "trigram": sweeps.trigram,
    "apply": applying.corpus,
    "short_strings": applying.short_strings,
    "search": applying.search,
    "model_size": applying.model_size,
    "world": world.table,
    "new_text": world.new_text,
    "sizes": world.sizes,
    "corrections": corrections.corrections,
    "correction_time": corrections.correction_time,
    "effects": learner.effects,
    "dictionary": corrections.dictionary,
    "morphemes": corrections.morphemes,
    "grammars": grammars.accuracy,
    "morphology": grammars.morphology,
    "project": project.costs,
    "publishing": publishing.scaling,
    "page": page.latency,
    "glossing": glossing.accuracy,
    "from_nothing": glossing.from_nothing,
}

chosen = set(sys.argv[1:] or BENCHMARKS)
if unknown := chosen - set(BENCHMARKS):
    sys.exit(f"no benchmark {', '.join(unknown)}: choose from {', '.join(BENCHMARKS)}")
for name in filter(chosen.__contains__, BENCHMARKS):
    for line in BENCHMARKS[name]():
        print(f"{name}: {line}", flush=True)
