"""A finished run, as the page sees it. Nothing is written into the run's own folder."""

import re
import shutil
import subprocess
from pathlib import Path

from hydra.core.override_parser.types import Quote, QuotedString

from segmenter import Glosser, Segmenter, Sentence
from segmenter.documents.sentence import identify
from segmenter.editor.project import Project
from segmenter.errors import InputError
from segmenter.learning.knowledge import Knowledge
from segmenter.pipeline.data import supervision
from segmenter.pipeline.data.inputs import Inputs
from segmenter.pipeline.processes import own_process
from segmenter.pipeline.run.files import DRAFT, digest
from segmenter.pipeline.run.revising import copy_draft, pages_draft, revisable
from segmenter.pipeline.run.run_file import FINISHED, NAME, RunFile
from segmenter.pipeline.tasks.glossing import Glossing, sentences_of
from segmenter.pipeline.tasks.segmenting import Segmenting
from segmenter.pipeline.tasks.task import NOTHING_NEW
from segmenter.segmentation.methods import Progress, unobserved

_OFFERED = ("segmented", "glossed", "morphemes.", "lexicon.", "model.")
_RECORDINGS = ".wav .mp3 .m4a .aac .flac .ogg .oga .opus .mp4 .m4v .mov .webm"
_WARNING = "warning: "
_NUMBERS = re.compile(r"(-corrected-\d+)+$")


def _is_finished(folder: Path) -> bool:
    return (folder / NAME).exists() and RunFile.read(folder).status == FINISHED


class RunProject(Project):
    def __init__(self, folder: Path, scratch: Path) -> None:
        self.folder, self.name, self.config = folder, folder.name, revisable(folder).config
        if self.config.data.spaces == "symbol" or not Inputs.are_named(self.config):
            raise InputError("a run with data.spaces=symbol, or no text, cannot take corrections")
        self.inputs, self.is_glossing = Inputs(self.config), not (folder / DRAFT).exists()
        self._digests = self._current_digests()
        if self.is_glossing:
            self.sentences = sentences_of(self.inputs, self.config)
        else:
            self.sentences = identify(each.sentence for each in self.inputs.examples())
        self.draft, self.morphemes = scratch / DRAFT, self.config.morphemes
        self.files = supervision.page_files(supervision.Reader(self.config, self.sentences))
        self.path = self.files.path

    def load(self) -> Knowledge:
        return self.files.load()

    def save(self, knowledge: Knowledge) -> None:
        self.files.save(knowledge)

    def fit(self, knowledge: Knowledge, progress: Progress = unobserved) -> Segmenter | Glosser:
        if self.is_glossing:
            glosser = Glossing.build(self.config)
            return glosser.fit(self.sentences, knowledge=knowledge, progress=progress)
        copy_draft(self.folder, self.draft, knowledge == self.files.inherited)
        model = Segmenting.build(self.config)
        return model.fit(self.sentences, knowledge=knowledge, draft=self.draft)

    def _current_digests(self) -> dict[str, int | None]:
        paths = map(Path, self.inputs.files.values())
        return {str(path): digest(path) if path.is_file() else None for path in paths}

    def edited_files(self) -> list[str]:
        return [path for path, now in self._current_digests().items() if now != self._digests[path]]

    def recording(self, sentence: Sentence) -> Path | None:
        """Only one that its file names, and that lies in the project's folder."""
        if (document := self.inputs.documents.get(sentence.file)) is None:
            return None
        top = Path(document.path).resolve().parents[max(len(Path(sentence.file).parts) - 1, 0)]
        for path in map(Path.resolve, document.recordings):
            is_sound = path.suffix.lower() in _RECORDINGS.split()
            if is_sound and path.is_relative_to(top) and path.is_file():
                return path
        return None

    def _family(self) -> tuple[str, dict[int, Path]]:
        """The name of the first run, and the folders that are named as exports of it."""
        first, family = _NUMBERS.sub("", self.name), {}
        for path in self.folder.parent.iterdir():
            number = path.name.removeprefix(f"{first}-corrected-")
            if number != path.name and number.isdecimal():
                family[int(number)] = path
        return first, family

    def exports(self) -> dict[Path, list[str]]:
        return {
            path: [name for name in RunFile.read(path).files or () if name.startswith(_OFFERED)]
            for _, path in sorted(self._family()[1].items(), reverse=True)
            if _is_finished(path)
        }

    def export(self, knowledge: Knowledge) -> list[str]:
        """By the very command that a user would type."""
        first, family = self._family()
        new = self.folder.with_name(f"{first}-corrected-{max(family, default=0) + 1}")
        overrides = [
            f"{key}={QuotedString(str(path), Quote.double).with_quotes()}"
            for key, path in {"revise": self.folder, "hydra.run.dir": new}.items()
        ]
        try:
            if self.edited_files() and not self.is_glossing:
                self.fit(knowledge)
                shutil.copyfile(self.draft, pages_draft(self.folder))
            process = own_process("cli", *overrides, stderr=subprocess.PIPE)
            said = process.communicate()[1].strip().split("\n")
        finally:
            pages_draft(self.folder).unlink(missing_ok=True)
        if not _is_finished(new):
            shutil.rmtree(new, ignore_errors=True)
            raise InputError(f"the export failed: {said[-1].removeprefix('error: ')}")
        warnings = (line.removeprefix(_WARNING) for line in said if line.startswith(_WARNING))
        # That one is advice for the command line.
        return [each for each in warnings if not each.startswith(NOTHING_NEW)]
