"""Lines that arrive through a pipe."""

import os
import threading

import pytest

from segmenter.corpus.streams import arriving_lines
from segmenter.errors import InputError


def test_a_refused_stream_takes_nothing_from_the_next_file(tmp_path):
    (tmp_path / "next.txt").write_bytes(b"whole")
    source, sink = os.pipe()
    os.write(sink, b"\xe9\n")
    before = set(threading.enumerate())
    with pytest.raises(InputError, match="line 1"):
        list(arriving_lines(f"/dev/fd/{source}", "utf-8"))
    readers = set(threading.enumerate()) - before
    with open(tmp_path / "next.txt", "rb") as file:  # gets the descriptor that was just closed
        os.write(sink, b"more\n")
        os.close(sink)
        for reader in readers:
            reader.join(60)
        assert file.read() == b"whole"
    os.close(source)
