"""Handing the command line to Hydra, and its errors back in one line."""

import os
import re
import sys
from pathlib import Path
from typing import Any

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.errors import HydraException, MissingConfigException, OverrideParseException
from hydra.types import RunMode
from omegaconf import DictConfig
from omegaconf.errors import OmegaConfBaseException

from segmenter.errors import InputError
from segmenter.pipeline import console, keys, processes, schema
from segmenter.pipeline.config import GROUPS, MINIMISED, masked
from segmenter.pipeline.paths import with_path_quoted
from segmenter.pipeline.planning import new_runs
from segmenter.pipeline.run import hydra_files
from segmenter.pipeline.run.run_file import is_sweep
from segmenter.pipeline.run.stopping import stop
from segmenter.pipeline.sweep.composing import path_override
from segmenter.pipeline.sweep.watcher import Sweep
from segmenter.pipeline.tracking.tracker import mirror


def task(composed: DictConfig) -> None:
    """Hydra's task function. A job's objective reaches the sweeper through its folder."""
    settings: Any = HydraConfig.get()
    # With hydra.job.chdir, paths and the store are still relative to where the user is.
    os.chdir(settings.runtime.cwd)
    # Users' own options are modules there. It comes last, so that no file can hide a library.
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    folder = Path(settings.runtime.output_dir)
    if settings.mode == RunMode.MULTIRUN:
        processes.settle_worker()
        from segmenter.pipeline.launch import run_planned

        run_planned(folder, Path(settings.sweep.dir).absolute(), settings.job.num == 0)
        return
    try:
        config = new_runs.config_of(composed)
        if config.tracking.uri:
            mirror.start()  # MLflow loads in its process while Numba does in this one
        from segmenter.pipeline.launch import run_alone

        run_alone(config, settings)
    except (InputError, OmegaConfBaseException) as error:
        console.fail(str(error).partition("\n")[0])
    finally:
        hydra_files.discard(folder)


def main() -> int:
    code = 0
    try:
        sys.argv[1:] = _prepared(sys.argv[1:])
        if _is_tracked_sweep(sys.argv[1:]):
            mirror.start()  # the second core is idle while Hydra composes
        # Makes Hydra raise its errors instead of printing them.
        os.environ["HYDRA_FULL_ERROR"] = "1"
        schema.register()
        hydra_files.register_resolver()
        hydra.main(str(keys.config_folder()), "config", version_base="1.3")(task)()
    except KeyboardInterrupt:
        code = stop.exit_code
    except (InputError, HydraException, OmegaConfBaseException, OSError) as error:
        if not stop.signal:
            console.warn(_one_line(error), "error")
        code = stop.exit_code if stop.signal else 1
    except Exception as error:
        # A worker that dies takes the launcher down with it.
        if Sweep.current is None:
            raise
        if not stop.signal:
            console.warn(f"the sweep broke off: {_one_line(error)}", "error")
        code = stop.exit_code if stop.signal else 1
    if Sweep.current and not Sweep.current.finish():
        code = stop.exit_code if stop.signal else 1
    return code


def _is_tracked_sweep(arguments: list[str]) -> bool:
    """As far as the command line tells."""
    return "-m" in arguments and "tracking.uri=null" not in arguments


def _prepared(arguments: list[str]) -> list[str]:
    arguments = list(map(with_path_quoted, arguments))
    # Hydra cannot list a null among a group's options.
    arguments = [
        re.sub(r"\bnull\b", "default", each) if each.startswith("experiment=") else each
        for each in arguments
    ]
    # Hydra wants the overrides in one row, so -m may not stand among them.
    arguments.sort(key=lambda each: each not in ("-m", "--multirun"))
    given = {key: value for key, _, value in (each.partition("=") for each in arguments)}
    for group in GROUPS:
        if "null" in given.get(group, "").lower().split(","):
            raise InputError(f"{group} cannot be null: leave it out, or see --help for its options")
    added = []
    if given.get("resume", "null") != "null":
        added += _for_resuming(given["resume"], "-m" in given or "--multirun" in given)
    if given.get("hydra/sweeper") == "optuna" and "hydra.sweeper.direction" not in given:
        by_ratio = "select.ratio" in given or "select.reference" in given
        objective = given.get("objective", "ratio_gap" if by_ratio else "bpa")
        added.append(
            f"hydra.sweeper.direction={'minimize' if objective in MINIMISED else 'maximize'}"
        )
    places = [k for k, each in enumerate(arguments) if "=" in each and not each.startswith("-")]
    end = places[-1] + 1 if places else 0
    return [*arguments[:end], *added, *arguments[end:]]


def _for_resuming(typed: str, is_multirun: bool) -> list[str]:
    """What is resumed has a folder already. A sweep's jobs go through the launcher again."""
    override = OverridesParser.create().parse_overrides([f"resume={typed}"])[0]
    if override.is_sweep_override():
        raise InputError("resume takes one folder: that of a run, or of a sweep")
    folder = Path(str(override.value())).expanduser()
    if is_sweep(folder):
        return ["hydra.mode=MULTIRUN", path_override("hydra.sweep.dir", folder)]
    if is_multirun:
        raise InputError(f"{folder} is not a sweep's folder: leave out -m")
    return ["hydra.run.dir=.", "hydra.output_subdir=null"]


def _one_line(error: Exception) -> str:
    first = str(error).strip().partition("\n")[0]
    if isinstance(error, OverrideParseException):
        key, equals, value = error.override.partition("=")
        if key == "tracking.uri":
            value = masked(value)
        if equals and value and not value.startswith(("'", '"')):
            return f"Hydra cannot read {key}={value}: quote it as {console.override(key, value)}"
        return f"Hydra cannot read {masked(error.override)!r}: write KEY=VALUE"
    if isinstance(error, MissingConfigException) and error.options:
        group, _, option = str(error.missing_cfg_file).rpartition("/")
        return f"{group} must be one of {', '.join(error.options)}, not {option!r}"
    if unknown := re.match(r"Could not override '(.+?)'", first):
        near = keys.hint(unknown[1]) or " (--cfg job lists the keys)"
        return f"{unknown[1]} is not a key with these options{near}"
    if merging := re.match(r"Error merging override \+*([^=]+)=(.*)", first):
        return keys.mistyped(*merging.groups())
    if isinstance(error, FileExistsError):
        return f"{error.filename} is a file, and cannot be the folder of a run"
    if first.startswith("Ambiguous value"):
        return f"{first}: add -m to sweep over it, or write a list as [a,b]"
    return first
