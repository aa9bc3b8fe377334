"""What a job does. Each task reads, runs, scores and reports in its own way."""

from importlib import import_module
from typing import Any

from segmenter import load
from segmenter.pipeline import settings
from segmenter.pipeline.config import Config
from segmenter.pipeline.tasks.task import Outcome, Task, Workplace

_TASKS = {
    "segment": ("segmenting", "Segmenting"),
    "tag": ("tagging", "Tagging"),
    "gloss": ("glossing", "Glossing"),
}


def task_class(name: str) -> type[Task]:
    module, cls = _TASKS[name]
    return getattr(import_module(f"{__name__}.{module}"), cls)


def chosen(config: Config) -> tuple[str, Any]:
    """The name of the run's task, and the saved model that it is to apply, if any."""
    if config.mode == "stats":
        return "segment", None
    model = load(config.model_path) if config.model_path else None
    name = model.task if model else settings.task_of(config)
    settings.check_task(config, name)
    return name, model


def perform(place: Workplace, name: str, model: Any) -> Outcome:
    task = task_class(name)(place)
    if place.config.mode == "stats":
        return task.stats()
    if place.config.mode == "evaluate":
        return task.evaluate()
    return task.apply(model) if model else task.train()
