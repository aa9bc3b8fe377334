"""The saved view that a printed link opens: the few charts that matter, the objective first.

MLflow's UI keeps a view as JSON in a tag of the experiment. A browser test checks the form.
"""

import json
from collections.abc import Collection
from dataclasses import dataclass

from segmenter.pipeline.config import sign

TAG_PREFIX = "mlflow.sharedViewState."
_MOST_CHARTS = 6
_CHARTS = {
    "segment": ("bpa", "token_fscore", "log_joint", "types", "nbc", "tau"),
    "tag": ("accuracy", "mbr_accuracy", "log_joint", "nbc", "unknown_accuracy", "tau"),
    "gloss": (
        "word_accuracy",
        "morpheme_accuracy",
        "top3_accuracy",
        "expected_word_accuracy",
        "guessed_words",
    ),
}
# The UI adds a chart for every other metric to the section of this name.
_OTHERS = "Model metrics"


@dataclass
class Subject:
    """Some runs: what they do, and the names of their final `metrics` and of their `curves`."""

    task: str
    objective: str | None
    metrics: Collection[str]
    curves: Collection[str]


def _chart(key: str, is_curve: bool) -> dict[str, object]:
    return {
        "uuid": f"chart-{key}",
        "metricSectionId": "main",
        "type": "LINE" if is_curve else "BAR",
        "metricKey": key,
        "displayName": key,
        "isGenerated": False,
        "deleted": False,
        "runsCountToCompare": 100,
        "xAxisKey": "step",
        "lineSmoothness": 0,
        "scaleType": "linear",
        "xAxisScaleType": "linear",
    }


def _state(subject: Subject, search: str) -> dict[str, object]:
    wanted = dict.fromkeys(filter(None, (subject.objective, *_CHARTS[subject.task])))
    keys = [key for key in wanted if key in subject.metrics or key in subject.curves]
    keys = keys[:_MOST_CHARTS]
    return {
        "searchFilter": search,
        "selectedColumns": [f"metrics.`{key}`" for key in keys],
        "compareRunCharts": [_chart(key, key in subject.curves) for key in keys],
        "compareRunSections": [
            {"uuid": "main", "name": "Results", "display": True, "isReordered": True, "columns": 2},
            {"uuid": "others", "name": _OTHERS, "display": False, "isReordered": False},
        ],
        "isAccordionReordered": True,
    }


def of_sweep(subject: Subject, tag: str) -> str:
    """All of its jobs, the best first."""
    quote = '"' if "'" in tag else "'"
    state = _state(subject, f"tags.sweep = {quote}{tag}{quote}")
    state["runsHiddenMode"] = "SHOW_ALL"
    if subject.objective:
        state["orderByKey"] = f"metrics.`{subject.objective}`"
        state["orderByAsc"] = sign(subject.objective) < 0
    return json.dumps(state)


def of_run(subject: Subject) -> str:
    """The newest runs of its task."""
    return json.dumps(_state(subject, f"tags.task = '{subject.task}'"))
