"""All that a run is told: by the run that it revises, by its project, and by `supervision`."""

import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from itertools import accumulate, pairwise
from pathlib import Path

from segmenter import read_sentences
from segmenter.documents import marks, run_outputs
from segmenter.documents.document import Example
from segmenter.documents.sentence import Sentence, identify
from segmenter.errors import InputError, warn
from segmenter.learning import knowledge_file
from segmenter.learning.items import Correction, Item, Phrase, WordList
from segmenter.learning.knowledge import Knowledge
from segmenter.learning.reading import Reader
from segmenter.pipeline import console
from segmenter.pipeline.config import Config, listed
from segmenter.pipeline.data import projects
from segmenter.pipeline.data.inputs import Inputs
from segmenter.pipeline.run.files import KNOWLEDGE, SNAPSHOT
from segmenter.pipeline.tasks.task import Workplace
from segmenter.project import runs
from segmenter.project.corrections import Corrector
from segmenter.project.handing_back import HandedBack
from segmenter.project.runs import StoredRun


def reader_for(config: Config, sentences: Sequence[Sentence] = ()) -> Reader:
    encoding = config.supervision.encoding
    return Reader(
        sentences, config.data, config.morphemes, config.separator, encoding, config.revise
    )


def as_taught(example: Example) -> marks.Segmented:
    """Its gold, as a supervised sentence."""
    gold, units = example.gold.text if example.gold else "", example.sentence.units
    if units is None:
        return gold
    ends = set(accumulate(map(len, gold.split())))
    edges = [k for k, end in enumerate(accumulate(map(len, units)), 1) if end in ends]
    return [units[start:end] for start, end in pairwise([0, *edges])]


def save(knowledge: Knowledge, out: Path) -> None:
    if knowledge.items:
        knowledge_file.save(knowledge, out / KNOWLEDGE)


@dataclass
class Teacher:
    """For the `sentences` that a run of some `task` takes of its `inputs`."""

    config: Config
    task: str
    inputs: Inputs | None
    sentences: Sequence[Sentence]
    takes_phrases: bool = True

    @property
    def reader(self) -> Reader:
        return reader_for(self.config, self.sentences)

    def inherited(self) -> tuple[Knowledge, Knowledge]:
        """The record of the run that is revised, and that with the work of an old page."""
        if not self.config.revise:
            return Knowledge(), Knowledge()
        run = StoredRun(Path(self.config.revise))
        own = run.own_record(self.sentences)
        return own, run.with_old_page(own, self.sentences)

    def with_project(self, record: Knowledge) -> Knowledge:
        """With the project's work as it stands now."""
        found = self.inputs and projects.snapshot(
            self.config, self.inputs, self.sentences, self.task
        )
        if not found:
            return record
        if not self.takes_phrases:
            found = replace(found, items=[p for p in found.items if not isinstance(p[1], Phrase)])
        if found.items and found.store:
            count = sum(isinstance(item, Correction) for _, item in found.items)
            home = console.relative(found.store.parent)
            console.say(f"With the work on {count:,} of the sentences that is kept in {home}")
        return found.added_to(record)

    def with_snapshot(self, record: Knowledge, place: Workplace) -> Knowledge:
        """A run that goes on, or is repeated, has the work that it had when it began."""
        if place.snapshot.exists():
            record = knowledge_file.load(place.snapshot)
        elif not (place.checkpoint.exists() or self.config.repeat):
            record = self.with_project(record)
            if record.stamps:
                place.snapshot.parent.mkdir(exist_ok=True)
                knowledge_file.save(record, place.snapshot)
        if place.snapshot.exists():
            shutil.copyfile(place.snapshot, place.out / SNAPSHOT)
        return record

    def _handed_back(self, path: str, record: Knowledge) -> list[Correction]:
        tiers = asdict(self.config.data.tiers)
        field = (
            self.config.data.field
            if path.lower().endswith((".csv", ".tsv", ".xlsx", ".eaf"))
            else None
        )
        encoding = self.reader.encoding_of(path)
        try:
            given = read_sentences(path, encoding=encoding, tiers=tiers, field=field)
        except InputError:
            if field is None:
                raise
            given = read_sentences(path, encoding=encoding, tiers=tiers)
        if not any(each.is_glossed or any(w.pending for w in each.all_tokens) for each in given):
            raise InputError(f"{path} has no sentences that are glossed and checked")
        sources = identify(self.sentences)
        standing = Corrector(sources).applied(record).sentences
        folders = [*Path(path).absolute().parents, *map(Path, filter(None, [self.config.revise]))]
        writer = next((StoredRun(each) for each in folders if runs.is_run(each)), None)
        earlier = writer.corrected_sources() if writer else ([], [])
        return HandedBack(sources, standing, *earlier).corrections(given)

    def _corrections(self, path: str, record: Knowledge) -> list[Correction]:
        revised = [Path(self.config.revise)] if self.config.revise else []
        if run_outputs.is_unedited(Path(path), revised):
            warn(
                f"{path} is as a run wrote it, with its guesses unmarked, so it is not learnt from"
            )
            return []
        if self.task == "gloss":
            return self._handed_back(path, record)
        return self.reader.corrections(path)

    def _given(self, record: Knowledge) -> list[Item]:
        given, reader, items = self.config.supervision, self.reader, list[Item]()
        if given.sentences:
            items += self._corrections(given.sentences, record)
        items += map(reader.dictionary, listed(given.lexicon))
        if given.words:
            items.append(WordList.of(reader.words(given.words), given.whole_words, given.words))
        if given.phrases:
            items += reader.phrases(reader.lines(given.phrases))
        return items

    def with_config(self, record: Knowledge) -> Knowledge:
        record, given = record.adding(self._given(record)), self.config.supervision
        if self.config.revise and given.take_back not in ([], None):
            record = record.taking_back(*listed(given.take_back))
        if self.config.revise and given.redo not in ([], None):
            record = record.redoing(*listed(given.redo))
        return record

    def knowledge(self, place: Workplace) -> tuple[Knowledge, Knowledge]:
        """That of the run which is revised, and this run's."""
        earlier, record = self.inherited()
        return earlier, self.with_config(self.with_snapshot(record, place))
