"""What the page needs from whoever opens a project for it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path

from segmenter import Glosser, Project, Segmenter, Sentence
from segmenter.learning.knowledge import Knowledge
from segmenter.segmentation.methods import Progress


class Workspace(ABC):
    """Attributes
    ----------
    finds_words
        Whether the text's words are still to be found, or else are given by its spaces.
    is_for_glossing
        Whether a word needs a gloss to be done, even before any has one.
    word_finder
        A trained model that finds the words, in place of one that learns.
    draft
        A file from which the segmenter goes on, once the text has been edited.
    publishing_folder
        What the page offers to publish into.
    """

    name: str
    project: Project
    draft: Path
    publishing_folder: Path
    finds_words: bool
    is_for_glossing: bool
    word_finder: Segmenter | None = None
    digraphs: Sequence[str] = ()

    @abstractmethod
    def segmenter(
        self, sentences: list[Sentence], knowledge: Knowledge, progress: Progress
    ) -> Segmenter:
        """One that has learnt from these."""

    def glosser(self) -> Glosser:
        """One that has not learnt yet."""
        return Glosser()

    @abstractmethod
    def export(self, is_glossed: bool) -> list[str]:
        """Make copies of the files and a model from what is stored. Returns the warnings."""

    @abstractmethod
    def exports(self) -> dict[Path, list[str]]:
        """The folders that were made so, the last first, each with the files to offer."""
