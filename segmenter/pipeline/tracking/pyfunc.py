"""A run's model as MLflow loads it: `mlflow.pyfunc.load_model("runs:/ID/model")`."""

from typing import Any

import numpy as np

import segmenter
from segmenter.documents.interlinear import line_of
from segmenter.errors import InputError

FOLDER, MODEL = "model", "model.npz"


def description(run_id: str, python_version: str) -> dict[str, Any]:
    """The contents of the file `MLmodel`."""
    flavour = {"loader_module": __name__, "data": MODEL, "python_version": python_version}
    return {"artifact_path": FOLDER, "run_id": run_id, "flavors": {"python_function": flavour}}


class Predictor:
    def __init__(self, path: str) -> None:
        self.model = segmenter.load(path)

    def predict(self, model_input: Any, params: Any = None) -> list[Any]:
        """For each string: its words with spaces between, a tag for each of its words, or its
        `morphemes` and `glosses`. A glosser takes a translation after a tab."""
        lines = _strings(model_input)
        if self.model.task == "segment":
            return self.model.segment(lines)
        if self.model.task == "tag":
            return self.model.viterbi([line.split() for line in lines])
        sentences = []
        for line in lines:
            text, _, translation = line.partition("\t")
            sentences.append(segmenter.Sentence(text, translation=translation or None))
        return [
            {"morphemes": line_of(each, "form"), "glosses": line_of(each, "gloss")}
            for each in self.model.gloss(sentences)
        ]


def _strings(model_input: Any) -> list[str]:
    """MLflow's server and its Spark function pass a table or an array in place of a list."""
    cells = np.asarray(model_input, object)
    is_one_column = cells.ndim < 2 or cells.shape[1:] == (1,)
    lines = cells.ravel().tolist()
    if not is_one_column or not all(isinstance(line, str) for line in lines):
        raise InputError("the model takes a list of strings, or a table with one column of them")
    return lines


def _load_pyfunc(path: str) -> Predictor:
    """MLflow calls this by name."""
    return Predictor(path)
