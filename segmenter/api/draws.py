"""Handing the draws of some chains to ArviZ."""

import csv
import os
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from segmenter.errors import InputError, check_integer
from segmenter.mcmc.chain import Record
from segmenter.mcmc.convergence import chain_keys, kept_records

# These tell of the sampler's work, and are no functions of its state.
_NOT_DRAWS = (
    "iteration",
    "tau",
    "nbc",
    "sweep_seconds",
    "acceptance_rate",
    "type_moves",
    "occurrences_moved",
    "mbr_accuracy",
)


def to_arviz(*runs: Any, row: int = 1) -> Any:
    """The second half of each run's curves, as the `posterior` of an xarray DataTree.

    A run is a run's folder, or a result with a `history`. A sweep's folder gives the runs of that
    `row` of its summary.csv, which is the best setting unless it is given.
    """
    check_integer("row", row, 1)
    histories = [history for run in runs for history in _histories(run, row)]
    kept = [kept_records(history) for history in histories]
    if not kept or not all(kept):
        raise InputError("draws need a chain whose tau is constant in its second half: extend it")
    if len(set(map(len, kept))) > 1:
        raise InputError("these chains differ in length: extend the shorter ones")
    joints = [_column(records, key) for records in kept for key in chain_keys(records[0])]
    posterior = {"log_joint": np.array(joints)}
    # A run of several chains has the other curves for its first chain alone.
    if len(joints) == len(kept):
        for key in kept[0][0]:
            if key not in _NOT_DRAWS and all(key in each for records in kept for each in records):
                posterior[key] = np.array([_column(records, key) for records in kept])
    try:
        arviz_base = import_module("arviz_base")
    except ImportError:
        raise InputError("to_arviz needs ArviZ: pip install '.[arviz]'") from None
    return arviz_base.from_dict({"posterior": posterior})


def _column(records: Sequence[Record], key: str) -> list[float]:
    return [record[key] for record in records]


def _rows(path: Path) -> list[dict[str, str]]:
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))
    except OSError:
        raise InputError(f"{path.parent} has no {path.name}: it is no finished chain") from None


def _histories(run: Any, row: int) -> list[list[Record]]:
    if not isinstance(run, str | os.PathLike):
        if not hasattr(run, "history"):
            raise InputError(f"a run is a folder or a result with a history, not {run!r:.60}")
        return [run.history]
    folders = [Path(run)]
    if Path(run, "summary.csv").exists():
        settings = _rows(Path(run, "summary.csv"))
        check_integer("row", row, 1, len(settings))
        folders = [Path(run, job) for job in settings[row - 1]["folders"].split()]
    tables = (_rows(folder / "history.csv") for folder in folders)
    return [[{k: float(v) for k, v in each.items() if v} for each in table] for table in tables]
