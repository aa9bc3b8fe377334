"""The decorators that compile kernels, and their on-disk cache."""

import hashlib
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
import platformdirs
from llvmlite import ir
from numba.extending import intrinsic

# In a kernel, int() leaves an unsigned byte unsigned, and its negation wraps around.
cast_int: Callable[[Any], int] = cast(Any, np.int64)

Function = TypeVar("Function", bound=Callable[..., Any])


@cache
def _cache_folder() -> str | None:
    """A writable folder named after all kernel sources, or None if there is none.

    Numba only notices a change in a kernel's own file, and would keep a stale callee.
    """
    digest = hashlib.sha256()
    for path in sorted(Path(__file__).parent.rglob("*.py")):
        source = path.read_bytes()
        if b"segmenter.jit" in source:  # true of this file too
            digest.update(source)
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_path("segmenter")
    folder = Path(root, "kernels", digest.hexdigest()[:16])
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return None
    return str(folder) if os.access(folder, os.W_OK) else None


def is_cold() -> bool:
    """Whether nothing has been compiled yet."""
    folder = _cache_folder()
    return folder is None or not any(Path(folder).rglob("*.nbc"))


def _compile(function: Function, **options: Any) -> Function:
    folder = _cache_folder()
    # Numba reads this global at decoration; other users of Numba must get theirs back.
    config: Any = numba.config
    previous, config.CACHE_DIR = config.CACHE_DIR, folder or ""
    try:
        decorate = numba.njit(cache=bool(folder), nogil=True, error_model="numpy", **options)
        return cast(Function, decorate(function))
    finally:
        config.CACHE_DIR = previous


def kernel(function: Function) -> Function:
    """Compile a function that allocates nothing: its caller passes every array in.

    Without Numba's runtime there is no reference counting, which otherwise costs far more
    than the work itself whenever a tuple of arrays is passed on.
    """
    return _compile(function, _nrt=False)


def inline(function: Function) -> Function:
    """A `kernel` that is compiled into its callers."""
    return _compile(function, _nrt=False, forceinline=True)


def vectorised(function: Function) -> Function:
    """An `inline` whose sums may be reordered, so that they run in SIMD lanes."""
    return _compile(function, _nrt=False, forceinline=True, fastmath={"reassoc", "contract"})


def _rarely(context: Any, condition: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        bit = ir.IntType(1)
        expect = builder.module.declare_intrinsic(
            "llvm.expect", [bit], ir.FunctionType(bit, [bit, bit])
        )
        return builder.call(expect, [arguments[0], bit(0)])

    return numba.boolean(numba.boolean), generate


# In a kernel: the condition itself, with a hint to keep the registers for the other branch.
rarely: Callable[[Any], bool] = intrinsic(_rarely)


def _prefetch(context: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer, word = ir.IntType(8).as_pointer(), ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [pointer, word, word, word])
        fetch = builder.module.declare_intrinsic("llvm.prefetch", [pointer], shape)
        builder.call(fetch, [builder.inttoptr(arguments[0], pointer), word(0), word(3), word(1)])

    return numba.void(numba.intp), generate


# In a kernel: start loading an address into the cache. Any address is harmless.
_prefetch_address: Callable[[int], None] = intrinsic(_prefetch)


@inline
def prefetch_item(array: Any, index: Any) -> None:
    """Start loading ``array[index]``, or the start of that row."""
    _prefetch_address(array.ctypes.data + np.int64(index) * array.strides[0])
