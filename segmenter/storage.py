"""Versioned files of arrays plus a JSON header: written atomically, read without pickle."""

import json
import os
import uuid
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from segmenter.arrays import Arrays
from segmenter.errors import InputError

PathLike = str | os.PathLike[str]
Header = dict[str, Any]

VERSIONS = {"model": 2, "checkpoint": 2, "weights": 1, "draft": 1}


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a sibling to write, which takes the place of `path` only once it is whole."""
    path = Path(path)
    partial = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.partial")
    try:
        yield partial
        with partial.open("rb+") as file:
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write(path: PathLike, kind: str, header: Header, arrays: Arrays) -> None:
    header = {"format": f"segmenter-{kind}", "version": VERSIONS[kind], **header}
    encoded = json.dumps(header, default=lambda scalar: scalar.item()).encode()
    contents: dict[str, Any] = {"header": np.frombuffer(encoded, np.uint8), **arrays}
    try:
        with replacing(path) as partial, partial.open("wb") as file:
            np.savez(file, **contents)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


@contextmanager
def reading(path: PathLike, kind: str) -> Iterator[tuple[Header, Arrays]]:
    """Yield a file's header and arrays. A part that the block finds missing is bad input."""
    try:
        with open(path, "rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            header = json.loads(archive["header"].tobytes())
            if header["format"] != f"segmenter-{kind}":
                raise KeyError("format")
            if header["version"] > VERSIONS[kind]:
                raise InputError(
                    f"{path} is a version {header['version']} {kind}, and this release reads up "
                    f"to version {VERSIONS[kind]}: upgrade segmenter"
                )
            arrays = {name: archive[name] for name in archive.files if name != "header"}
        yield header, arrays
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError):
        raise InputError(f"{path} is not a segmenter {kind}, or is truncated or damaged") from None


def nest(prefix: str, arrays: Arrays) -> Arrays:
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def unnest(prefix: str, arrays: Arrays) -> Arrays:
    return {
        name.removeprefix(f"{prefix}."): array
        for name, array in arrays.items()
        if name.startswith(f"{prefix}.")
    }
