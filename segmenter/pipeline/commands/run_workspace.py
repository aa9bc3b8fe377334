"""A run's project, with the run's settings. Nothing is written into the run's own folder."""

import re
import shutil
import warnings
from dataclasses import fields
from pathlib import Path

from segmenter import Glosser, Project, Segmenter
from segmenter.api.unspaced import with_words
from segmenter.documents.options import ReadOptions
from segmenter.editor.workspace import Workspace
from segmenter.errors import InputError, InputWarning
from segmenter.learning.knowledge import Knowledge
from segmenter.pipeline.data import projects
from segmenter.pipeline.data.inputs import Inputs
from segmenter.pipeline.job import Job
from segmenter.pipeline.run.files import DRAFT, digest, owning
from segmenter.pipeline.run.revising import copy_draft, revisable
from segmenter.pipeline.run.run_file import FINISHED, NAME, RunFile
from segmenter.pipeline.tasks.glossing import Glossing, word_finder
from segmenter.pipeline.tasks.segmenting import Segmenting
from segmenter.pipeline.tasks.task import NOTHING_NEW
from segmenter.project.runs import StoredRun
from segmenter.segmentation.methods import Progress, unobserved

_OFFERED = ("segmented", "glossed", "morphemes.", "lexicon.", "model.")
_NUMBERS = re.compile(r"(-corrected-\d+)+$")


def _is_finished(folder: Path) -> bool:
    return (folder / NAME).exists() and RunFile.read(folder).status == FINISHED


class RunWorkspace(Workspace):
    def __init__(self, folder: Path, scratch: Path) -> None:
        run = revisable(folder)
        self.folder, self.name, self.config, self.task = (
            folder,
            folder.name,
            run.config,
            str(run.task),
        )
        if self.config.data.spaces == "symbol" or not Inputs.are_named(self.config):
            raise InputError("a run with data.spaces=symbol, or no text, cannot take corrections")
        self.draft, self.morphemes = scratch / DRAFT, self.config.morphemes
        self.project = self._opened_project()
        self._paths = [self.project.root / name for name in self.project.files]
        self._digests = self._current_digests()
        self.sentences, stored = self.project.sources(), StoredRun(folder)
        own = stored.own_record(self.sentences)
        self.project.take_in(stored.with_old_page(own, self.sentences))
        self._own_items = len(list(own))
        if self.task == "gloss":
            known = [each for each in self.project.sentences if each.is_glossed]
            self.sentences = with_words(self.sentences, word_finder(self.config), known)

    def _opened_project(self) -> Project:
        inputs = Inputs(self.config)
        keys = {each.name: getattr(inputs.data, each.name) for each in fields(ReadOptions)}
        keys["tiers"] = vars(keys["tiers"])
        if self.task == "gloss":
            keys["spaces"] = "fixed"
        home = projects.home_for(inputs, self.folder)
        return Project(keys.pop("path"), home=home, morphemes=self.morphemes, **keys)

    def fit(self, knowledge: Knowledge, progress: Progress = unobserved) -> Segmenter | Glosser:
        if self.task == "gloss":
            glosser = Glossing.build(self.config)
            return glosser.fit(self.sentences, knowledge=knowledge, progress=progress)
        copy_draft(self.folder, self.draft, len(knowledge.items) == self._own_items)
        model = Segmenting.build(self.config)
        return model.fit(self.sentences, knowledge=knowledge, draft=self.draft)

    def _current_digests(self) -> dict[str, int | None]:
        return {str(path): digest(path) if path.is_file() else None for path in self._paths}

    def edited_files(self) -> list[str]:
        return [path for path, now in self._current_digests().items() if now != self._digests[path]]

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
        """As a run that revises this one."""
        first, family = self._family()
        new = self.folder.with_name(f"{first}-corrected-{max(family, default=0) + 1}")
        revised = revisable(self.folder)
        run = RunFile(
            revised.config, revised.choices, [f"revise={self.folder}"], None, folder=str(new)
        )
        try:
            new.mkdir()
            with owning(new), warnings.catch_warnings(record=True) as said:
                warnings.simplefilter("always", InputWarning)
                job = Job(run, new)
                if self.task == "segment" and self.edited_files():
                    self.fit(knowledge)  # for the other sentences to stay as the page shows them
                    job.draft = self.draft
                job.complete()
        except (InputError, OSError) as error:
            shutil.rmtree(new, ignore_errors=True)
            raise InputError(f"the export failed: {error}") from None
        messages = (str(each.message) for each in said if each.category is InputWarning)
        # That one is advice for the command line.
        return [each for each in dict.fromkeys(messages) if not each.startswith(NOTHING_NEW)]
