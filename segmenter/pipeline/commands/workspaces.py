"""The projects that the page opens: that of some texts, or that of a run, with its settings.

An export is a new run beside the texts or the run. Nothing is written into a run's own folder.
"""

import re
import shutil
import warnings
from abc import abstractmethod
from dataclasses import fields
from pathlib import Path
from typing import Any

from hydra import compose, initialize_config_dir

from segmenter import Glosser, Project, Segmenter, Sentence
from segmenter.api.unspaced import needs_cutting
from segmenter.documents.options import ReadOptions
from segmenter.editor.workspace import Workspace
from segmenter.errors import InputError, InputWarning
from segmenter.learning.knowledge import Knowledge
from segmenter.pipeline import keys as config_keys
from segmenter.pipeline import schema
from segmenter.pipeline.config import GROUPS, flatten
from segmenter.pipeline.data import projects
from segmenter.pipeline.data.inputs import Inputs
from segmenter.pipeline.job import Job
from segmenter.pipeline.planning.new_runs import config_of
from segmenter.pipeline.run import hydra_files
from segmenter.pipeline.run.files import DRAFT, owning
from segmenter.pipeline.run.revising import copy_draft, revisable
from segmenter.pipeline.run.run_file import FINISHED, NAME, RunFile
from segmenter.pipeline.tasks.glossing import Glossing, word_finder
from segmenter.pipeline.tasks.segmenting import Segmenting
from segmenter.pipeline.tasks.task import NOTHING_NEW
from segmenter.project.runs import StoredRun
from segmenter.segmentation.methods import Progress

_OFFERED = ("segmented", "glossed", "morphemes.", "lexicon.", "model.")
_NUMBERS = re.compile(r"(-corrected-\d+)+$")


def _is_finished(folder: Path) -> bool:
    return (folder / NAME).exists() and RunFile.read(folder).status == FINISHED


class _Exporting(Workspace):
    """Exports are named after `path`."""

    def __init__(self, path: Path, scratch: Path) -> None:
        self.path, self.name, self.draft = path, path.name, scratch / DRAFT
        self.publishing_folder = path.with_name(f"{path.stem}-published")

    @abstractmethod
    def _job(self, folder: Path, is_glossed: bool) -> Job: ...

    def _family(self) -> tuple[str, dict[int, Path]]:
        """The name that the exports share, and the folders that are named as such."""
        first, family = _NUMBERS.sub("", self.name if self.path.is_dir() else self.path.stem), {}
        for path in self.path.parent.iterdir():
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

    def export(self, is_glossed: bool) -> list[str]:
        first, family = self._family()
        new = self.path.with_name(f"{first}-corrected-{max(family, default=0) + 1}")
        try:
            new.mkdir()
            with owning(new), warnings.catch_warnings(record=True) as said:
                warnings.simplefilter("always", InputWarning)
                self._job(new, is_glossed).complete()
        except (InputError, OSError) as error:
            shutil.rmtree(new, ignore_errors=True)
            raise InputError(f"the export failed: {error}") from None
        messages = (str(each.message) for each in said if each.category is InputWarning)
        # That one is advice for the command line.
        return [each for each in dict.fromkeys(messages) if not each.startswith(NOTHING_NEW)]


class TextsWorkspace(_Exporting):
    """`keys` say how to read the files."""

    def __init__(self, path: Path, scratch: Path, author: str | None, keys: dict[str, Any]) -> None:
        super().__init__(path, scratch)
        self.project = Project(path, author=author, **keys)
        if not (sources := self.project.sources()):
            raise InputError(f"{path} has no sentences")
        with self.project.reading(afresh=False) as ledger:
            self._keys = ledger.files[sources[0].file].keys | keys
        self.digraphs = list(map(str, self._keys.get("digraphs", ())))
        self.finds_words = needs_cutting(sources)
        self.is_for_glossing = not self.finds_words

    def segmenter(
        self, sentences: list[Sentence], knowledge: Knowledge, progress: Progress
    ) -> Segmenter:
        model = Segmenter.universal(digraphs=self.digraphs, letters=self._keys.get("letters", ()))
        return model.fit(sentences, knowledge=knowledge, draft=self.draft, progress=progress)

    def _job(self, folder: Path, is_glossed: bool) -> Job:
        is_glossers = is_glossed or not self.finds_words
        overrides = ["model=glosser" if is_glossers else "experiment=universal", "data=file"]
        schema.register()
        hydra_files.register_resolver()
        with initialize_config_dir(str(config_keys.config_folder()), version_base="1.3"):
            composed = compose("config", [*overrides, "tracking.uri=null"])
            hydra = compose("config", overrides, return_hydra_config=True).hydra
        data = dict(flatten({"data": self._keys | {"path": str(self.path)}}))
        choices = {group: hydra.runtime.choices.get(group) for group in GROUPS}
        config = config_of(composed).changed(data)
        return Job(RunFile(config, choices, overrides, None, folder=str(folder)), folder)


class RunWorkspace(_Exporting):
    def __init__(self, folder: Path, scratch: Path, author: str | None = None) -> None:
        super().__init__(folder, scratch)
        run = revisable(folder)
        self.config, self.is_for_glossing = run.config, run.task == "gloss"
        if self.config.data.spaces == "symbol" or not Inputs.are_named(self.config):
            raise InputError("a run with data.spaces=symbol, or no text, cannot take corrections")
        self.project = self._opened_project(author)
        sources, stored = self.project.sources(), StoredRun(folder)
        record = stored.own_record(sources)
        self.project.take_in(stored.with_old_page(record, sources))
        self._runs_items, self._first_texts = len(list(record)), [each.text for each in sources]
        self.digraphs = list(map(str, self.config.data.digraphs))
        self.word_finder = word_finder(self.config) if self.is_for_glossing else None
        has_finder = self.word_finder is not None or not self.is_for_glossing
        self.finds_words = has_finder or needs_cutting(sources)

    def _opened_project(self, author: str | None) -> Project:
        inputs = Inputs(self.config)
        keys = {each.name: getattr(inputs.data, each.name) for each in fields(ReadOptions)}
        keys["tiers"] = vars(keys["tiers"])
        if self.is_for_glossing:
            keys["spaces"] = "fixed"
        home, morphemes = projects.home_for(inputs, self.path), self.config.morphemes
        return Project(keys.pop("path"), author=author, home=home, morphemes=morphemes, **keys)

    def segmenter(
        self, sentences: list[Sentence], knowledge: Knowledge, progress: Progress
    ) -> Segmenter:
        model = Segmenter.universal() if self.is_for_glossing else Segmenting.build(self.config)
        if not (self.is_for_glossing or self.draft.exists()):
            copy_draft(self.path, self.draft, len(knowledge.items) == self._runs_items)
        return model.fit(sentences, knowledge=knowledge, draft=self.draft, progress=progress)

    def glosser(self) -> Glosser:
        return Glossing.build(self.config) if self.is_for_glossing else Glosser()

    def _job(self, folder: Path, is_glossed: bool) -> Job:
        """One that revises this run."""
        run, overrides = revisable(self.path), [f"revise={self.path}"]
        job = Job(RunFile(run.config, run.choices, overrides, None, folder=str(folder)), folder)
        was_edited = [each.text for each in self.project.sources()] != self._first_texts
        if was_edited and not self.is_for_glossing:
            job.draft = self.draft  # for the other sentences to stay as the page shows them
        return job
