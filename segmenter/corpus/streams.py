"""Reading lines as soon as they arrive, and in large batches when they arrive fast."""

import codecs
import io
import os
import sys
import threading
from collections.abc import Iterator
from queue import Queue

from segmenter.corpus.lines import MAX_LINE, NOT_TEXT, advice, check_line, explaining
from segmenter.errors import InputError

_CHUNK, _BATCH = 2**16, 2**20


def _pump(descriptor: int, chunks: Queue[bytes | OSError]) -> None:
    try:
        while chunk := os.read(descriptor, _CHUNK):
            chunks.put(chunk)
        chunks.put(b"")
    except OSError as error:
        chunks.put(error)
    finally:
        os.close(descriptor)


def _batches(descriptor: int) -> Iterator[tuple[bytes, bool]]:
    """All that has arrived, and whether more is waiting. The last one is empty."""
    chunks = Queue[bytes | OSError](2 * _BATCH // _CHUNK)
    # The thread may outlive the caller's descriptor, whose number would pass to another file.
    threading.Thread(target=_pump, args=(os.dup(descriptor), chunks), daemon=True).start()
    batch = bytearray()
    while True:
        if isinstance(chunk := chunks.get(), OSError):
            raise chunk
        batch += chunk
        if not chunk or chunks.empty() or len(batch) >= _BATCH:
            if batch:
                yield bytes(batch), not chunks.empty()
            batch.clear()
        if not chunk:
            yield b"", False
            return


def arriving_lines(name: str, encoding: str) -> Iterator[tuple[list[str], bool]]:
    """Of a file, or of standard input for `-`: some lines, and whether more are waiting."""
    shown, rest, count = "standard input" if name == "-" else name, "", 0
    source = sys.stdin.fileno() if name == "-" else name
    with (
        explaining(shown, encoding, "--encoding"),
        open(source, "rb", 0, closefd=name != "-") as file,
    ):
        "".encode(encoding)  # refuses a codec that is not for text
        decoder = codecs.getincrementaldecoder(encoding)("surrogateescape")
        decode = io.IncrementalNewlineDecoder(decoder, translate=True).decode
        for batch, more in _batches(file.fileno()):
            text = rest + decode(batch, final=not batch)
            if bad := ("\0" in text or not text.isascii()) and NOT_TEXT.search(text):
                *lines, _ = text[: bad.start()].split("\n")
                yield lines, False
                number = count + len(lines) + 1
                raise InputError(f"{shown}, line {number} {advice(encoding, '--encoding')}")
            *lines, rest = text.split("\n")
            count += len(lines)
            if len(rest) > MAX_LINE:
                check_line(rest, f"{shown}, line {count + 1}")
            lines += [rest] * bool(rest and not batch)
            if lines:
                yield [line.removeprefix("\ufeff") for line in lines], more
