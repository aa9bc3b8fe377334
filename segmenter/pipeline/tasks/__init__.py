"""What a job does. Each task reads, runs, scores and reports in its own way."""

from collections.abc import Callable
from importlib import import_module

from segmenter import load
from segmenter.pipeline import settings
from segmenter.pipeline.tasks.task import Outcome, Task, Workplace

_TASKS = {
    "segment": ("segmenting", "Segmenting"),
    "tag": ("tagging", "Tagging"),
    "gloss": ("glossing", "Glossing"),
}


def task_class(name: str) -> type[Task]:
    module, cls = _TASKS[name]
    return getattr(import_module(f"{__name__}.{module}"), cls)


def perform(place: Workplace, announce: Callable[[str], None]) -> Outcome:
    """`announce` is told the task's name, as soon as that is known."""
    config = place.config
    if config.mode == "stats":
        announce("segment")
        return task_class("segment")(place).stats()
    model = load(config.model_path) if config.model_path else None
    name = model.task if model else settings.task_of(config)
    announce(name)
    settings.check_task(config, name)
    task = task_class(name)(place)
    if config.mode == "evaluate":
        return task.evaluate()
    return task.apply(model) if model else task.train()
