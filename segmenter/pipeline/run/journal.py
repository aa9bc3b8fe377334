"""A run's records: in its journal while it goes, where the mirror reads them, and then in CSV."""

import csv
import json
import os
from pathlib import Path

from segmenter.mcmc.chain import Record

JOURNAL = ".journal"


def append(folder: Path, record: Record) -> None:
    with open(os.path.join(folder, JOURNAL), "ab", buffering=0) as file:
        file.write(json.dumps(record, default=float).encode() + b"\n")


def records(folder: Path, name: str) -> list[Record]:
    """Of the journal, or of a CSV file of records. A file that is not there has none."""
    try:
        text = (folder / name).read_text("utf-8-sig")
    except FileNotFoundError:
        return []
    if name == JOURNAL:
        return list(map(json.loads, text.split("\n")[:-1]))  # the last line may be half written
    rows = csv.DictReader(text.splitlines())
    return [{key: float(value) for key, value in row.items() if value} for row in rows]
