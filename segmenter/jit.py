"""The decorators that compile kernels, and their on-disk cache."""

import hashlib
import os
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
import platformdirs
from llvmlite import ir
from numba.core import event
from numba.core.runtime import rtsys
from numba.extending import intrinsic

# In a kernel, int() leaves an unsigned byte unsigned, and its negation wraps around.
cast_int: Callable[[Any], int] = cast(Any, np.int64)

Function = TypeVar("Function", bound=Callable[..., Any])


_ROOT = Path(__file__).parents[1]
_IMPORT = re.compile(r"^from (segmenter[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_INTERPRETED = bool(numba.config.DISABLE_JIT)


@cache
def _source(module: str) -> str:
    """Empty for a package, or for a name that is no module."""
    path = _ROOT.joinpath(*module.split(".")).with_suffix(".py")
    return path.read_text("utf-8") if path.is_file() else ""


@cache
def _imports(source: str) -> list[str]:
    return [
        name
        for package, names in _IMPORT.findall(source)
        for name in (package, *(f"{package}.{name}" for name in re.findall(r"\w+", names)))
        if _source(name)
    ]


def source_digest(module: str) -> str:
    """Changes with the module, and with any of ours that it imports, however indirectly."""
    modules = [module]
    for importer in modules:
        modules += [
            name for name in dict.fromkeys(_imports(_source(importer))) if name not in modules
        ]
    return hashlib.sha256("".join(map(_source, modules)).encode()).hexdigest()[:16]


@cache
def _cache_folder(module: str) -> str | None:
    """A writable folder for the module's kernels, or None if there is none.

    Numba only notices a change in a kernel's own file, and would keep a stale callee or constant.
    """
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_path("segmenter")
    folder = Path(root, "kernels", source_digest(module))
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return None
    return str(folder) if os.access(folder, os.W_OK) else None


class _Listener(event.Listener):
    def __init__(self, start: Callable[[], object], end: Callable[[], object] = tuple) -> None:
        self.start, self.end = start, end

    def on_start(self, _: object) -> None:
        self.start()

    def on_end(self, _: object) -> None:
        self.end()


@contextmanager
def announcing_compilation(announce: Callable[[], object], in_turn: bool = False) -> Iterator[None]:
    """Call `announce` once, when the block first needs a kernel that is not in the cache.

    Processes that are `in_turn` wait for each other, and so find what another has just compiled.
    """
    with ExitStack() as stack:
        stack.enter_context(event.install_listener("numba:compile", _Listener(cache(announce))))
        if in_turn and (folder := _cache_folder(__name__)):
            from filelock import FileLock

            # Numba takes its own lock before it looks into the cache.
            lock = FileLock(Path(folder, "lock"))
            turns = _Listener(lock.acquire, lock.release)
            stack.enter_context(event.install_listener("numba:compiler_lock", turns))
        yield


def record(**fields: type) -> np.dtype:
    """A dtype whose fields are attributes, in a kernel and in the interpreter alike."""
    return np.dtype((np.record, np.dtype(list(fields.items()), align=True)))


def _load_lightly(kernels: Any) -> None:
    """Numba imports its whole compiler before it reads its cache, which takes most of a second."""

    def load(signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        with kernels._guard_against_spurious_io_errors():
            return kernels._load_overload(signature, context)

    kernels.load_overload = load


def _compile(function: Function, **options: Any) -> Function:
    if _INTERPRETED:
        # Hashes wrap around on purpose, and kernels let infinities through.
        return np.errstate(all="ignore")(function)
    folder = _cache_folder(function.__module__)
    # Numba reads this global at decoration; other users of Numba must get theirs back.
    config: Any = numba.config
    previous, config.CACHE_DIR = config.CACHE_DIR, folder or ""
    try:
        decorate = numba.njit(cache=bool(folder), nogil=True, error_model="numpy", **options)
        dispatcher = decorate(function)
        if folder:
            _load_lightly(dispatcher._cache)
        return cast(Function, dispatcher)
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
rarely: Callable[[Any], bool] = bool if _INTERPRETED else intrinsic(_rarely)


def _prefetch(context: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer, word = ir.IntType(8).as_pointer(), ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [pointer, word, word, word])
        fetch = builder.module.declare_intrinsic("llvm.prefetch", [pointer], shape)
        builder.call(fetch, [builder.inttoptr(arguments[0], pointer), word(0), word(3), word(1)])

    return numba.void(numba.intp), generate


# In a kernel: start loading an address into the cache. Any address is harmless.
_prefetch_address: Callable[[int], object] = int if _INTERPRETED else intrinsic(_prefetch)


@inline
def prefetch_item(array: Any, index: Any) -> None:
    """Start loading ``array[index]``, or the start of that row."""
    _prefetch_address(array.ctypes.data + np.int64(index) * array.strides[0])
