"""The runs in a sweep's folder."""

import json
import re
import zlib
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from segmenter.errors import InputError
from segmenter.mcmc.chain import Record
from segmenter.pipeline.run import journal
from segmenter.pipeline.run.files import NEXT, STAGING
from segmenter.pipeline.run.run_file import NAME, RunFile, is_sweep

# They decide which text is scored, and in which units. The other `data` keys are a method's.
_CORPUS_KEYS: tuple[str, ...] = ("name", "path", "gold", "test", "field", "unit", "tagset")
_CORPUS_KEYS += ("hold_out", "phonemes", "speakers", "skip_speakers")
CORPUS_OVERRIDES = ("data", *(f"data.{key}" for key in _CORPUS_KEYS))


@dataclass
class Run:
    folder: Path
    file: RunFile

    @property
    def corpus(self) -> tuple[str, ...]:
        return tuple(str(getattr(self.file.config.data, key) or "") for key in _CORPUS_KEYS)

    @property
    def portion(self) -> tuple[str, ...]:
        data = self.file.config.data
        return str(data.size), str(data.shuffle)

    @property
    def method(self) -> tuple[str | None, ...]:
        config, choices = self.file.config, self.file.choices
        experiment = choices.get("experiment") or "default"
        return choices.get("model"), experiment, config.predicted, config.model_path

    @cached_property
    def metrics(self) -> Record:
        try:
            return json.loads((self.folder / "metrics.json").read_text("utf-8"))
        except (OSError, ValueError):
            raise InputError(
                f"{self.folder} has no readable metrics.json: delete the folder, to run it again"
            ) from None

    @cached_property
    def history(self) -> list[Record]:
        try:
            return journal.records(self.folder, "history.csv")
        except (TypeError, ValueError):  # saved again by a spreadsheet, say
            return []


def corpus_names(runs: list[Run]) -> dict[tuple[str, ...], str]:
    """Each corpus by its name or its file's, and by whatever else tells it from a namesake."""
    corpora = list(dict.fromkeys(run.corpus for run in runs))
    short = {corpus: Path(corpus[1]).stem or corpus[0] for corpus in corpora}

    def name(corpus: tuple[str, ...]) -> str:
        alike = zip(*(other for other in corpora if short[other] == short[corpus]), strict=True)
        telling = (own for own, all_ in zip(corpus, alike, strict=True) if len(set(all_)) > 1)
        return " ".join([short[corpus], *filter(None, telling)])

    return {corpus: name(corpus) for corpus in corpora}


def tag_of(sweep: Path) -> str:
    """A folder that is named by the time is unique; another's name gets a hash of its path."""
    if re.fullmatch(r"[\d_-]{20,}", sweep.name):
        return sweep.name
    return f"{sweep.name}#{zlib.crc32(bytes(sweep.absolute())):08x}"


def sweep_around(folder: Path) -> Path | None:
    """That of which the run is a job."""
    if not RunFile.read(folder).sweep:
        return None
    return next(filter(is_sweep, folder.parents), None)


def jobs(sweep: Path) -> dict[Path, RunFile]:
    """Whatever else has the name of a run's file is passed over, and so is an inner sweep."""
    found = {}
    for path in sorted(sweep.rglob(NAME), key=lambda path: (len(str(path)), path)):
        folder = path.parent
        between = [parent for parent in folder.parents if sweep in parent.parents]
        if folder.name in (NEXT, STAGING) or any(map(is_sweep, between)):
            continue
        with suppress(InputError):
            run = RunFile.read(folder)
            if run.sweep:
                found[folder] = run
    return found
