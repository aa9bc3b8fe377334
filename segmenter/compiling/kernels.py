"""A function that is compiled in one way for Python to call, and in another for other kernels.

Numba gives every function wrappers, optimises it and makes its machine code. For a callee all that
is wasted, since its caller takes in its body and does the same again.
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, cached_property, update_wrapper
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numba
from numba.core import codegen, compiler, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numba.core.runtime import rtsys

from segmenter.compiling.folders import cache_folder
from segmenter.errors import warn

_OPTIONS = {
    "nopython": True,
    "nogil": True,
    "error_model": "numpy",
    "_nrt": False,
    "no_cfunc_wrapper": True,
}
_watchers: list[Callable[[str], object]] = []


@contextmanager
def watching_compilation(tell: Callable[[str], object]) -> Iterator[None]:
    """`tell` gets the name of each kernel that the block needs and the cache lacks."""
    _watchers.append(tell)
    try:
        yield
    finally:
        _watchers.remove(tell)


class _Unoptimised(codegen.JITCodeLibrary):
    # It has no machine code, into which Numba could write the address of Python's objects.
    codegen = SimpleNamespace(set_env=lambda name, environment: None)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _CalleeCompiler(compiler.Compiler):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.state.library = _Unoptimised(self.state.targetctx.codegen(), "callee")


class _Callee(CPUDispatcher):
    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        """One version serves all constants, which LLVM folds anyway."""
        return super().get_call_template(tuple(map(numba.types.unliteral, arguments)), keywords)


class _Entry(CPUDispatcher):
    """Of the processes that lack a kernel, one compiles it, and the others wait and load it."""

    def keep_in(self, folder: str) -> None:
        # Numba reads this global now; other users of Numba must get theirs back.
        config: Any = numba.config
        previous, config.CACHE_DIR = config.CACHE_DIR, folder
        try:
            self.enable_caching()
        finally:
            config.CACHE_DIR = previous
        self._lock_path = Path(folder, f"{self.__name__}.lock")
        self._cache.load_overload = self._load
        self._cache.save_overload = self._save

    def compile(self, signature: Any) -> Any:
        with global_compiler_lock, ExitStack() as self._held:
            return super().compile(signature)

    def _load(self, signature: Any, context: Any) -> Any:
        """Numba's own imports the whole compiler first, which takes most of a second."""
        rtsys.initialize(context)
        if found := self._read(signature, context):
            return found
        from filelock import FileLock

        for tell in _watchers:
            tell(f"{self.__module__}.{self.__name__}")
        with suppress(OSError):  # `_save` will say what is wrong with the folder
            self._held.enter_context(FileLock(self._lock_path))
        return self._read(signature, context)

    def _read(self, signature: Any, context: Any) -> Any:
        """None if the kernel has to be compiled. Unpickling a damaged file can raise anything."""
        try:
            return self._cache._load_overload(signature, context)
        except Exception:
            with suppress(OSError):
                Path(self._cache._cache_file._index_path).unlink()
            return None

    def _save(self, signature: Any, compiled: Any) -> None:
        """A kernel that cannot be kept still runs."""
        try:
            self._cache._save_overload(signature, compiled)
        except OSError as error:
            _warn_of_cache(str(self._lock_path.parents[1]), error.strerror)


@cache
def _warn_of_cache(folder: str, cause: str | None) -> None:
    warn(
        f"the kernel cache {folder} cannot be written ({cause}), so the next run will compile "
        "again: make room there, or set NUMBA_CACHE_DIR"
    )


class Kernel:
    def __init__(self, function: Callable[..., Any], **options: Any) -> None:
        update_wrapper(self, function)
        self._function, self._options = function, _OPTIONS | options

    def __call__(self, *arguments: Any) -> Any:
        return self._entry(*arguments)

    @cached_property
    def _entry(self) -> _Entry:
        entry = _Entry(self._function, targetoptions=self._options)
        if folder := cache_folder(self._function.__module__):
            entry.keep_in(folder)
        return entry

    @cached_property
    def _callee(self) -> _Callee:
        options = self._options | {"no_cpython_wrapper": True}
        return _Callee(self._function, targetoptions=options, pipeline_class=_CalleeCompiler)

    @property
    def _numba_type_(self) -> Any:
        return types.Dispatcher(self._callee)
