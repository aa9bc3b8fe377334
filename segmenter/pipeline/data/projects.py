"""The project that a run's texts belong to, and the snapshot that a run takes of it."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from segmenter.documents.sentence import Sentence, identify
from segmenter.pipeline.config import Config
from segmenter.pipeline.data.inputs import Inputs
from segmenter.project import copies
from segmenter.project.project import usual_author
from segmenter.project.records import Snapshot, Snapshots
from segmenter.project.texts import FOLDER, Texts, reading_keys


def home_for(inputs: Inputs, run: Path | None) -> Path | None:
    """None if the store lies beside the texts. For a named corpus, and for texts in a folder that
    is read-only, it lies beside the run on which the page was opened."""
    beside_texts = Texts(inputs.data, None)
    is_usable = beside_texts.store.path.exists() or os.access(beside_texts.root, os.W_OK)
    if run is None or (is_usable and not inputs.bundled):
        return None
    return run.absolute().parent / f"{FOLDER}-{beside_texts.path.name}"


def snapshot(
    config: Config, inputs: Inputs, sentences: Sequence[Sentence], task: str
) -> Snapshot | None:
    """None if the texts have no project. `sentences` are those that the run takes of them."""
    revised = Path(config.revise) if config.revise else None
    if not config.supervision.project or (inputs.bundled and not revised):
        return None
    keys = reading_keys(inputs.data, config.morphemes)
    texts = Texts(inputs.data, keys, home_for(inputs, revised))
    if not (all(map(os.path.isfile, inputs.files.values())) and copies.has_store(texts)):
        return None
    names = {name: texts.name_of(path) for name, path in inputs.files.items()}
    ledger = copies.as_it_stands(texts, usual_author(), list(names.values()))
    by_id = {}
    for sentence in identify(sentences):
        in_file = ledger.files[names[sentence.file]].sentences
        if sentence.row < len(in_file):  # unless the file was edited just now
            by_id[in_file[sentence.row].id] = sentence
    return replace(Snapshots(by_id, task).of(ledger), store=texts.store.path)
