"""What the page needs from whoever opens a run for it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path

from segmenter.api.segmenting import Segmenter
from segmenter.segmentation.supervision import Segmented


@dataclass(frozen=True)
class Work:
    """All that the user has said, in order. Something later overrules."""

    sentences: tuple[Segmented, ...] = ()
    phrases: tuple[str, ...] = ()


class Project(ABC):
    """Attributes
    ----------
    notes
        For each line, its translation or the like. Empty if the text has none.
    has_units
        A sentence is stored as lists of units, and not as a string.
    """

    name: str
    path: Path
    notes: list[str]
    morphemes: bool
    has_units: bool

    @abstractmethod
    def load(self) -> Work: ...

    @abstractmethod
    def save(self, work: Work) -> None:
        """It is on disk when this returns."""

    @abstractmethod
    def fit(self, work: Work) -> Segmenter: ...

    @abstractmethod
    def export(self) -> list[Path]:
        """Make a new run from what is saved, and name the files to offer."""
