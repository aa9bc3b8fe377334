"""Paths on the command line, as people type them.

Hydra's grammar has no letters but ASCII, and takes a backslash for an escape and an apostrophe for
a quote. The quotes that it wants differ from shell to shell, so they are added here.
"""

import os
import sys

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.errors import HydraException

from segmenter.pipeline.config import is_path
from segmenter.pipeline.sweep.composing import path_override

_FOLDER_KEYS = ("resume", "revise", "repeat", "hydra.run.dir", "hydra.sweep.dir")


def _is_read_as_typed(argument: str) -> bool:
    if sys.platform == "win32" and "\\" in argument:
        return False
    try:
        OverridesParser.create().parse_overrides([argument])
    except HydraException:
        return False
    return True


def with_path_quoted(argument: str) -> str:
    """Commas part the values of a sweep, unless they are in the name of something that exists."""
    key, _, value = argument.partition("=")
    is_a_path = key in _FOLDER_KEYS or is_path(key, value)
    is_written_for_hydra = value.startswith(("'", '"', "[")) or "${" in value
    if not is_a_path or is_written_for_hydra or _is_read_as_typed(argument):
        return argument
    paths = [value] if os.path.exists(value) else value.split(",")
    return f"{key}=" + ",".join(path_override(key, each).partition("=")[2] for each in paths)
