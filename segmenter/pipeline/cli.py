"""The entry point of `run.py` and of the `segmenter` command."""

import atexit
import gc
import os
import signal
import sys
from importlib import import_module

import segmenter

_COMMANDS = (
    "--compile",
    "--correct",
    "--cut",
    "--knowledge",
    "--learn-weights",
    "--project",
    "--publish",
)


def main() -> None:
    # Nothing needs saving yet, and an import would turn Ctrl-C into a traceback.
    signal.signal(signal.SIGINT, lambda number, _: os._exit(128 + number))
    from segmenter.errors import InputError
    from segmenter.pipeline import console
    from segmenter.pipeline.processes import collect_seldom
    from segmenter.pipeline.run.stopping import stop

    console.open_streams()
    # Collecting Numba's objects on the way out would take most of a second.
    atexit.register(gc.freeze)
    collect_seldom()
    try:
        stop.listen()
        code = _dispatch(*sys.argv[1:])
    except KeyboardInterrupt:
        code = stop.exit_code
    except (InputError, OSError) as error:
        console.fail(str(error).strip().partition("\n")[0])
    except Exception:
        if not stop.signal:
            raise
        code = stop.exit_code  # a later import has turned Ctrl-C into another error
    sys.exit(code)


def _dispatch(first: str = "", *rest: str) -> int:
    """Each branch imports only what it needs."""
    if first == "--ui":
        import_module("segmenter.pipeline.tracking.store").serve(list(rest))
    elif first in _COMMANDS:
        name = first.removeprefix("--").replace("-", "_")
        import_module(f"segmenter.pipeline.commands.{name}").main(list(rest))
    elif (first, *rest) == ("--version",):
        print(f"segmenter {segmenter.__version__}")
    else:
        return int(import_module("segmenter.pipeline.experiments").main())
    return 0


if __name__ == "__main__":
    main()
