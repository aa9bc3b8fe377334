"""Paths on the command line, as people type them.

Hydra's grammar has no letters but ASCII. It takes a backslash for an escape, an apostrophe for a
quote, and `2024_01` for a number. The quotes that it wants differ from shell to shell,
so they are added here.
"""

import os
import sys

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import ValueType
from hydra.errors import HydraException

from segmenter.pipeline.config import is_path
from segmenter.pipeline.sweep.composing import path_override

_FOLDER_KEYS = ("resume", "revise", "repeat", "hydra.run.dir", "hydra.sweep.dir")


def _is_read_as_typed(argument: str, value: str) -> bool:
    if sys.platform == "win32" and "\\" in value:
        return False
    try:
        (override,) = OverridesParser.create().parse_overrides([argument])
    except HydraException:
        return False
    if os.path.exists(value):
        return not override.is_sweep_override() and override.value() in (value, None)
    if override.value_type == ValueType.SIMPLE_CHOICE_SWEEP:
        return not any(type(each) in (int, float) for each in override.sweep_iterator())
    return type(override.value()) not in (int, float)


def with_path_quoted(argument: str) -> str:
    """Commas part the values of a sweep, and `[` opens a list, unless they are in the name of
    something that exists."""
    key, _, value = argument.partition("=")
    is_a_path = key in _FOLDER_KEYS or is_path(key, value)
    is_a_list = value.startswith("[") and not os.path.exists(value)
    is_written_for_hydra = is_a_list or value.startswith(("'", '"')) or "${" in value
    if not is_a_path or is_written_for_hydra or _is_read_as_typed(argument, value):
        return argument
    paths = [value] if os.path.exists(value) else value.split(",")
    return f"{key}=" + ",".join(path_override(key, each).partition("=")[2] for each in paths)
