"""What a job does: train, apply or evaluate, for either task, or describe a corpus."""

from segmenter import Tagger, load
from segmenter.errors import InputError
from segmenter.pipeline import settings
from segmenter.pipeline.modes.apply import apply_segmenter, apply_tagger
from segmenter.pipeline.modes.evaluate import evaluate_tags, evaluate_words
from segmenter.pipeline.modes.stats import describe
from segmenter.pipeline.modes.task import Outcome, Task
from segmenter.pipeline.modes.train import train_segmenter, train_tagger


def perform(task: Task) -> Outcome:
    config = task.config
    if config["mode"] == "apply":
        model = load(config["model_path"])
        settings.check_task(config, isinstance(model, Tagger))
        if task.judge.has_target:
            raise InputError(
                "select.ratio and select.reference are for mode=train and mode=evaluate"
            )
        return (
            apply_tagger(task, model) if isinstance(model, Tagger) else apply_segmenter(task, model)
        )
    if config["mode"] == "stats":
        return describe(task)
    tagging = settings.is_tagging(config)
    settings.check_task(config, tagging)
    if config["mode"] == "evaluate":
        return evaluate_tags(task) if tagging else evaluate_words(task)
    return train_tagger(task) if tagging else train_segmenter(task)
