"""Opening a saved model."""

from segmenter import storage
from segmenter.api.segmenting import Segmenter
from segmenter.api.tagging import Tagger


def load(path: storage.PathLike) -> Segmenter | Tagger:
    """The `Segmenter` or `Tagger` that was saved at `path`, ready to apply."""
    with storage.reading(path, "model") as (header, arrays):
        estimator: type[Segmenter | Tagger] = Tagger if header["task"] == "tag" else Segmenter
        return estimator._from_contents(header, arrays)
