"""Hydra's own record of a run, which it writes before the run is known to be good."""

import shutil
from pathlib import Path

from omegaconf import OmegaConf

_KEPT, _PROPOSED = ".hydra", ".hydra-next"


def register_resolver() -> None:
    """For `hydra.output_subdir`."""
    OmegaConf.register_new_resolver("hydra_subfolder", _subfolder_in, replace=True)


def _subfolder_in(folder: str) -> str:
    """Where Hydra is to write, so that an earlier run's record is not yet replaced."""
    return _PROPOSED if Path(folder, _KEPT).exists() else _KEPT


def _replace(source: Path, destination: Path) -> None:
    if source.exists():
        shutil.rmtree(destination, ignore_errors=True)
        source.rename(destination)


def hand_over(folder: Path, workspace: Path) -> None:
    """To a run that has begun."""
    _replace(folder / _PROPOSED, workspace / _KEPT)


def move_in(workspace: Path, folder: Path) -> None:
    """Those of a run that has replaced a finished one."""
    _replace(workspace / _KEPT, folder / _KEPT)


def discard(folder: Path) -> None:
    """Those that no run has taken."""
    shutil.rmtree(folder / _PROPOSED, ignore_errors=True)
