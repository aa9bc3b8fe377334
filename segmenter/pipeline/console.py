"""What the terminal shows."""

import errno
import os
import re
import shlex
import subprocess
import sys
import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar, NoReturn, TextIO

from segmenter.errors import InputWarning
from segmenter.mcmc.chain import Record
from segmenter.report.labels import SUMMARY, brief, label, shown

_SWEEP_SECONDS = 15.0


def discard(stream: TextIO) -> None:
    """Send all further output nowhere, or Python would complain as it flushes on its way out."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def is_closed(error: OSError) -> bool:
    """Whether a write failed because nobody reads any more. Windows calls that invalid."""
    return error.errno in (errno.EPIPE, errno.EINVAL, errno.EBADF)


def open_streams() -> None:
    """Redirected output is UTF-8, here and in workers. Closed output goes nowhere."""
    for name in "stdout", "stderr":
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115
        elif stream.isatty() or "PYTHONIOENCODING" in os.environ:
            stream.reconfigure(errors="replace")
        else:
            stream.reconfigure(encoding="utf-8", errors="replace")
    if sys.platform == "win32":
        os.environ.setdefault("PYTHONIOENCODING", "utf-8:replace")


@contextmanager
def _until_closed(stream: TextIO) -> Iterator[None]:
    """A reader that has seen enough, such as `head`, is no reason to stop a run."""
    try:
        yield
    except OSError as error:
        if not is_closed(error):
            raise
        discard(stream)


def say(text: str) -> None:
    # One write, so that the lines of parallel jobs do not mix.
    with _until_closed(sys.stdout):
        sys.stdout.write(_printable(text) + "\n")
        sys.stdout.flush()


def warn(text: str, kind: str = "warning") -> None:
    with _until_closed(sys.stderr):
        line = _printable(f"{kind}: {text}\n")
        if Progress.is_drawing:
            from tqdm import tqdm

            tqdm.write(line, sys.stderr, end="")
        else:
            sys.stderr.write(line)


@contextmanager
def plain_warnings(only_first: bool = False) -> Iterator[None]:
    """Show each warning about the input as one line, and leave the others to Python."""
    with warnings.catch_warnings():
        usual = warnings.showwarning

        def show(message: Warning | str, category: type[Warning], *rest: Any, **named: Any) -> None:
            if issubclass(category, InputWarning):
                warn(str(message))
                if only_first:
                    warnings.simplefilter("ignore", InputWarning)
            else:
                usual(message, category, *rest, **named)

        warnings.simplefilter("always", InputWarning)
        warnings.showwarning = show
        yield


def _printable(text: str) -> str:
    """Users' text must not be able to send commands to the terminal."""
    return text.translate(
        {code: "\ufffd" for code in (*range(32), *range(127, 160)) if code not in (9, 10)}
    )


def relative(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def quoted(text: str) -> str:
    """For the shell. Windows' cmd knows double quotes only."""
    return subprocess.list2cmdline([text]) if sys.platform == "win32" else shlex.quote(text)


def override(key: str, value: object) -> str:
    """As it must be typed: in one kind of quotes for Hydra, inside the other for the shell."""
    from hydra.core.override_parser.types import Quote, QuotedString  # slow to load

    text, (inner, outer) = str(value), "'\"" if sys.platform == "win32" else "\"'"
    if re.fullmatch(r"[\w./-]+", text, re.ASCII):
        return f"{key}={text}"
    if text.startswith("[") and text.endswith("]"):
        text = f"[{','.join(inner + item.strip() + inner for item in text[1:-1].split(','))}]"
    else:
        text = QuotedString(text, Quote.single if inner == "'" else Quote.double).with_quotes()
    return f'"{key}={text}"' if outer == '"' else shlex.quote(f"{key}={text}")


def fail(message: str) -> NoReturn:
    # Any other exception would make Hydra print a line of its own.
    warn(message, "error")
    raise SystemExit(1)


def summary(metrics: Record) -> str:
    return table([[label(key), shown(key, metrics[key])] for key in SUMMARY if key in metrics])


def table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


class Progress:
    """A bar on a terminal. In a pipe, or in a sweep whose jobs share the terminal, plain lines."""

    is_drawing: ClassVar[bool] = False

    def __init__(self, job: str | None) -> None:
        self.job, self.stage = job, ""
        self.bar: Any = None
        self.said_at = time.monotonic()

    def show(self, stage: str, done: int, total: int, record: Record | None = None) -> None:
        if self.job is None and sys.stdout.isatty():
            if self.bar is None or stage != self.stage:
                from tqdm import tqdm  # a sweep's workers never need it

                self.close()
                Progress.is_drawing = True
                self.bar = tqdm(
                    desc=stage, total=total, initial=done, file=sys.stdout, dynamic_ncols=True
                )
            self.bar.set_postfix_str(brief(record or {}), refresh=False)
            self.bar.update(done - self.bar.n)
        elif time.monotonic() - self.said_at > _SWEEP_SECONDS or (
            self.job is None and (done % max(total // 10, 1) == 0 or done == total)
        ):
            say(f"{self.job or ''} {stage} {done}/{total}  {brief(record or {})}".strip())
            self.said_at = time.monotonic()
        self.stage = stage

    def close(self) -> None:
        if self.bar is not None:
            self.bar.close()
        self.bar = None
        Progress.is_drawing = False
