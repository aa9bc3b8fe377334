"""Versioned files of arrays plus a JSON header: written atomically, read without pickle."""

import json
import math
import os
import sys
import time
import uuid
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, TypeVar

import numpy as np

from segmenter.arrays import Array, Arrays
from segmenter.errors import InputError

PathLike = str | os.PathLike[str]
Header = dict[str, Any]

VERSIONS = {"model": 3, "checkpoint": 3, "weights": 1, "draft": 2, "knowledge": 2, "project": 1}
# A packed archive may grow this much as it is read.
_MOST_GROWTH = 100
# As a lower bound, it asks for a positive number.
TINY = math.ulp(0)
_PATIENCE_SECONDS = 3.0
_Result = TypeVar("_Result")


def patiently(action: Callable[..., _Result], *arguments: Any) -> _Result:
    """Windows refuses to replace a file while it is read, and to read one while it is replaced."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while sys.platform == "win32" and time.monotonic() < deadline:
        with suppress(PermissionError):
            return action(*arguments)
        time.sleep(0.002)
    return action(*arguments)


def check_closed(paths: Iterable[Path]) -> None:
    """Windows can neither replace a file that Excel has open, nor give it its own name again."""
    for path in filter(Path.is_file, paths) if sys.platform == "win32" else ():
        try:
            patiently(path.replace, path)
        except PermissionError:
            raise InputError(f"close {path.name}: another program has {path} open") from None


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a sibling to write, which takes the place of `path` only once it is whole."""
    path = Path(path)
    partial = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.partial")
    try:
        yield partial
        with partial.open("rb+") as file:
            os.fsync(file.fileno())
        patiently(partial.replace, path)
    finally:
        partial.unlink(missing_ok=True)


def where_now(path: Path, ran_in: str | None, folder: Path) -> Path:
    """An input of a run that was made in the folder `ran_in`, and now lies in `folder`. The input
    may have been moved or copied together with it."""
    if ran_in and ran_in != str(folder) and path.anchor == folder.anchor:
        was_renamed = folder.name != Path(ran_in).name
        if was_renamed and path.exists():
            return path  # a run that was copied by itself still means the same file
        places = [Path(os.path.normpath(folder / os.path.relpath(path, ran_in)))]
    elif path.exists():
        return path
    else:
        tails = (Path(*path.parts[k:]) for k in range(1, len(path.parts)))
        places = [parent / tail for tail in tails for parent in folder.parents[:2]]
    return next((place for place in places if place.exists()), path)


def _checksum(header: Header, arrays: Arrays) -> int:
    """Of all parts together, since the archive's own cannot tell that one was replaced or lost."""
    total = zlib.crc32(_encoded(header))
    for name, array in sorted(arrays.items()):
        total = zlib.crc32(f"{name}{array.dtype.str}{array.shape}".encode(), total)
        total = zlib.crc32(np.ascontiguousarray(array).data, total)
    return total


def _encoded(header: Header) -> bytes:
    return json.dumps(header, default=lambda scalar: scalar.item()).encode()


def write(path: PathLike, kind: str, header: Header, arrays: Arrays, packed: bool = False) -> None:
    header = {"format": f"segmenter-{kind}", "version": VERSIONS[kind], **header}
    encoded = _encoded(header | {"checksum": _checksum(header, arrays)})
    contents: dict[str, Any] = {"header": np.frombuffer(encoded, np.uint8), **arrays}
    try:
        with replacing(path) as partial, partial.open("wb") as file:
            (np.savez_compressed if packed else np.savez)(file, **contents)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


@contextmanager
def blaming(path: PathLike, kind: str) -> Iterator[None]:
    """Whatever goes wrong in the block is the file's fault. Damage can raise nearly anything."""
    try:
        yield
    except InputError:
        raise
    except Exception:
        raise InputError(f"{path} is not a segmenter {kind}, or is truncated or damaged") from None


def _unpacked(file: IO[bytes]) -> Arrays:
    arrays: Arrays = {}
    with zipfile.ZipFile(file) as archive:
        members = archive.infolist()
        require(sum(m.file_size for m in members) <= _MOST_GROWTH * file.seek(0, os.SEEK_END))
        for member in members:
            with archive.open(member) as part:
                array = np.lib.format.read_array(part, allow_pickle=False)
                # Only the end of a part has its CRC verified, and a comment may hide later parts.
                require(not part.read(1) and not member.comment)
            arrays[member.filename.removesuffix(".npy")] = array
    return arrays


@contextmanager
def reading(path: PathLike, kind: str) -> Iterator[tuple[Header, Arrays]]:
    """Yield a file's header and arrays. The block must check them: kernels check no bounds."""
    try:
        file = open(path, "rb")  # noqa: SIM115
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    with blaming(path, kind):
        with file:
            arrays = _unpacked(file)
        header = json.loads(arrays.pop("header").tobytes())
        check_version(header, kind, path)
        if "checksum" in header:
            require(header.pop("checksum") == _checksum(header, arrays))
        yield header, arrays


def check_version(header: Header, kind: str, path: PathLike) -> None:
    require(header["format"] == f"segmenter-{kind}")
    if header["version"] > VERSIONS[kind]:
        raise InputError(
            f"{path} is a version {header['version']} {kind}, and this release reads up "
            f"to version {VERSIONS[kind]}: upgrade segmenter"
        )


def require(condition: object) -> None:
    if not condition:
        raise ValueError("inconsistent contents")


def expect(
    array: Array,
    dtype: Any,
    shape: tuple[int | None, ...],
    low: float = -math.inf,
    high: float = math.inf,
) -> Array:
    """As `dtype`, if it has the shape (None is any length) and finite values from low to high."""
    require(all(want in (None, size) for want, size in zip(shape, array.shape, strict=True)))
    require(array.dtype.kind == np.dtype(dtype).kind and np.isfinite(array).all())
    limits: Any = np.finfo(dtype) if array.dtype.kind == "f" else np.iinfo(dtype)
    if array.size:
        least, most = array.min().item(), array.max().item()
        require(max(low, np.asarray(limits.min).item()) <= least)
        require(most <= min(high, np.asarray(limits.max).item()))
    return array.astype(dtype, order="C", copy=False)


def expect_offsets(array: Array, total: int) -> Array:
    """Of spans that cover `total` items."""
    array = expect(array, np.int64, (None,), 0, total)
    require(array[0] == 0 and array[-1] == total and (np.diff(array) > 0).all())
    return array


def expect_names(names: object) -> tuple[str, ...]:
    """Distinct strings."""
    if not isinstance(names, list) or set(map(type, names)) - {str}:
        raise TypeError("not strings")
    require(len(set(names)) == len(names))
    return tuple(names)


def nest(prefix: str, arrays: Arrays) -> Arrays:
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def unnest(prefix: str, arrays: Arrays) -> Arrays:
    return {
        name.removeprefix(f"{prefix}."): array
        for name, array in arrays.items()
        if name.startswith(f"{prefix}.")
    }
