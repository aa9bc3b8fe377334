"""What the page needs from whoever opens a project for it."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

from segmenter import Project, Sentence
from segmenter.learning.knowledge import Knowledge
from segmenter.segmentation.methods import Progress, unobserved

_RECORDINGS = ".wav .mp3 .m4a .aac .flac .ogg .oga .opus .mp4 .m4v .mov .webm"


class Workspace(ABC):
    """Attributes
    ----------
    sentences
        The project's, as the model reads them: as their files had them when the page was opened.
    """

    name: str
    task: str
    project: Project
    sentences: list[Sentence]
    morphemes: bool

    @abstractmethod
    def fit(self, knowledge: Knowledge, progress: Progress = unobserved) -> Any:
        """A new `Segmenter` or `Glosser`."""

    @abstractmethod
    def export(self, knowledge: Knowledge) -> list[str]:
        """Make copies of the files and a model from what is saved. Returns the warnings."""

    @abstractmethod
    def exports(self) -> dict[Path, list[str]]:
        """The folders that were made so, the last first, each with the files to offer."""

    @abstractmethod
    def edited_files(self) -> list[str]:
        """Those of the text that have changed since `sentences` were read."""

    def recording(self, sentence: Sentence) -> Path | None:
        """Only one that its file names, and that lies in the project's folder."""
        root = self.project.root.resolve()
        with self.project.reading(afresh=False) as ledger:
            file = ledger.files.get(sentence.file)
        for name in file.recordings if file else ():
            path = (root / name).resolve()
            is_sound = path.suffix.lower() in _RECORDINGS.split()
            if is_sound and path.is_relative_to(root) and path.is_file():
                return path
        return None
