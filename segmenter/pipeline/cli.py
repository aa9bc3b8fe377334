"""The entry point of `run.py` and of the `segmenter` command."""

import atexit
import gc
import os
import re
import sys
from importlib import import_module
from pathlib import Path

import hydra
from hydra.errors import HydraException, MissingConfigException, OverrideParseException
from omegaconf.errors import OmegaConfBaseException

import segmenter
from segmenter.errors import InputError
from segmenter.pipeline import console
from segmenter.pipeline.run.job import GROUPS, run_job
from segmenter.pipeline.run.stopping import stop
from segmenter.pipeline.sweep import watcher
from segmenter.pipeline.tracking import store

_COMMANDS = ("--learn-weights",)


def config_folder() -> Path:
    """Inside the package when it is installed, and beside it in a checkout."""
    package = Path(segmenter.__file__).parent
    return package / "conf" if (package / "conf").is_dir() else package.parent / "conf"


def main() -> None:
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    # Collecting MLflow's and Numba's objects on the way out would take over a second.
    atexit.register(gc.freeze)
    stop.listen()
    code = 0
    try:
        _launch()
    except KeyboardInterrupt:
        code = stop.exit_code
    except (InputError, HydraException, OmegaConfBaseException, OSError) as error:
        console.warn(_one_line(error), "error")
        code = 1
    except Exception as error:
        # A worker that dies takes the launcher down with it.
        if stop.sweep is None:
            raise
        if not stop.signal:
            console.warn(f"the sweep broke off: {_one_line(error)}", "error")
        code = stop.exit_code if stop.signal else 1
    if stop.sweep and not watcher.finish(stop.sweep):
        code = stop.exit_code if stop.signal else 1
    sys.exit(code)


def _launch() -> None:
    if sys.argv[1:2] == ["--ui"]:
        store.serve(sys.argv[2:])
    if sys.argv[1:] and sys.argv[1] in _COMMANDS:
        name = sys.argv[1].removeprefix("--").replace("-", "_")
        import_module(f"segmenter.pipeline.commands.{name}").main(sys.argv[2:])
        return
    if sys.argv[1:] == ["--version"]:
        console.say(f"segmenter {segmenter.__version__}")
        return
    for argument in sys.argv:
        group, _, option = argument.partition("=")
        if group in GROUPS and "null" in option.lower().split(","):
            raise InputError(f"{group} cannot be null: leave it out, or see --help for its options")
    for index, argument in enumerate(sys.argv):
        if argument.startswith("resume=") and argument != "resume=null":
            # The run has a folder already.
            sys.argv[index:index] = ["hydra.run.dir=.", "hydra.output_subdir=null"]
            break
    # Makes Hydra raise its errors instead of printing them.
    os.environ["HYDRA_FULL_ERROR"] = "1"
    hydra.main(str(config_folder()), "config", version_base="1.3")(run_job)()


def _one_line(error: Exception) -> str:
    first = str(error).strip().partition("\n")[0]
    if isinstance(error, OverrideParseException):
        key, equals, value = error.override.partition("=")
        if equals and value and not value.startswith(("'", '"')):
            return f"Hydra cannot read {error.override}: quote it as {console.override(key, value)}"
        return f"Hydra cannot read {error.override!r}: write KEY=VALUE"
    if isinstance(error, MissingConfigException) and error.options:
        group, _, option = str(error.missing_cfg_file).rpartition("/")
        return f"{group} must be one of {', '.join(error.options)}, not {option!r}"
    if unknown := re.match(r"Could not override '(.+?)'", first):
        return f"{unknown[1]} is not a key with these options (--cfg job lists the keys)"
    if isinstance(error, FileExistsError):
        return f"{error.filename} is a file, and cannot be the folder of a run"
    if first.startswith("Ambiguous value"):
        return f"{first}: add -m to sweep over it, or write a list as [a,b]"
    return first
