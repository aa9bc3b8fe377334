"""The config with which a finished run goes on."""

import warnings
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from segmenter import storage
from segmenter.corpus.lines import read_lines
from segmenter.corpus.rules import TextRules
from segmenter.corpus.text import Text
from segmenter.documents.plain import UNIT_FORMATS
from segmenter.errors import InputError, InputWarning
from segmenter.learning.items import Dictionary, WordList
from segmenter.learning.lattice import log_odds_of
from segmenter.pipeline.config import Plain, listed
from segmenter.pipeline.run.files import DRAFT, KNOWLEDGE
from segmenter.pipeline.run.run_file import FINISHED, RunFile
from segmenter.project.runs import StoredRun

_MAY_CHANGE = ("revise", "supervision", "tracking", "report", "data.path", "data.gold", "data.test")


def revisable(folder: Path, changes: Plain | None = None) -> RunFile:
    """The run, with the keys `changes` set. Its record has what its own supervision files said."""
    run, changes = RunFile.read(folder), changes or {}
    can_go_on = run.task == "gloss" or (folder / DRAFT).exists()
    if run.status != FINISHED or run.config.mode != "train" or not can_go_on:
        raise InputError(f"{folder} is not a finished run of experiment=universal or model=glosser")
    for key in changes:
        if key not in _MAY_CHANGE and key.partition(".")[0] not in _MAY_CHANGE:
            raise InputError(f"a run is revised with its own config: leave out {key}")
    run.follow(folder)
    config = replace(run.config, revise=str(folder), resume=None, repeat=None)
    config.supervision = replace(
        config.supervision, sentences=None, phrases=None, take_back=[], redo=[]
    )
    for key, kind in ("supervision.words", WordList), ("supervision.lexicon", Dictionary):
        paths = listed(config.flat()[key])
        if paths and KNOWLEDGE in run.files:
            with warnings.catch_warnings(action="ignore", category=InputWarning):
                known = StoredRun(folder).saved_record()
            sources = {number: item.source for number, item in known if isinstance(item, kind)}
            # Those that are still in force are read again, for any edits.
            again = [path for path in paths if path in sources.values() and Path(path).exists()]
            config = config.changed({key: again if len(again) > 1 else next(iter(again), None)})
            if key in changes and changes[key] is None:
                config.supervision.take_back = list(sources)
    run.config = config.changed(changes)
    return run


def copy_draft(folder: Path, destination: Path, knows_no_more: bool) -> None:
    """Version 1 has no revision in it, and its learner is gone. While there is nothing new to
    learn, the run's own output stands in for that."""
    with storage.reading(folder / DRAFT, "draft") as (header, arrays):
        is_old = header["version"] == 1
    config = RunFile.read(folder).config
    if is_old and knows_no_more and "words" in arrays and config.data.format not in UNIT_FORMATS:
        with suppress(OSError, ValueError):  # its files may be gone, or edited
            lines, chances = read_lines(folder / "segmented.txt"), folder / "probabilities.txt"
            spaced = [line.replace(config.separator or " ", " ") for line in lines]
            bits = Text.parse(spaced, TextRules(digraphs=config.data.digraphs)).gaps
            own = np.array(chances.read_text().split(), float) if chances.exists() else bits
            log_odds = (np.abs(log_odds_of(own.clip(0.002, 0.998))) + 0.01) * (2 * bits - 1)
            arrays["revised_words"] = np.pad(log_odds, (0, len(arrays["words"]) - len(bits)))
            header["digests"]["revised_words"] = header["digests"]["words"]
    storage.write(destination, "draft", header, arrays)
