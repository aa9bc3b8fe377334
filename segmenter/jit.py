"""The decorators that compile kernels, and what kernels may use beside NumPy."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from segmenter.compiling.kernels import Kernel

# In a kernel, int() leaves an unsigned byte unsigned, and its negation wraps around.
cast_int: Callable[[Any], int] = cast(Any, np.int64)

Function = TypeVar("Function", bound=Callable[..., Any])

_INTERPRETED = bool(numba.config.DISABLE_JIT)


def record(**fields: type) -> np.dtype:
    """A dtype whose fields are attributes, in a kernel and in the interpreter alike."""
    return np.dtype((np.record, np.dtype(list(fields.items()), align=True)))


def _compile(function: Function, **options: Any) -> Function:
    if _INTERPRETED:
        # Hashes wrap around on purpose, and kernels let infinities through.
        return np.errstate(all="ignore")(function)
    return cast(Function, Kernel(function, **options))


def kernel(function: Function) -> Function:
    """Compile a function that allocates nothing: its caller passes every array in.

    Without Numba's runtime there is no reference counting, which otherwise costs far more
    than the work itself whenever a tuple of arrays is passed on.
    """
    # Unless told, Numba would hand down the choice of its first caller.
    return _compile(function, forceinline=False)


def inline(function: Function) -> Function:
    """A `kernel` that is compiled into its callers."""
    return _compile(function, forceinline=True)


def vectorised(function: Function) -> Function:
    """An `inline` whose sums may be reordered, so that they run in SIMD lanes."""
    return _compile(function, forceinline=True, fastmath={"reassoc", "contract"})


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


def _choose(context: Any, condition: Any, chosen: Any, other: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        select = builder.select(*arguments)
        select.set_metadata("unpredictable", builder.module.add_metadata([]))
        return select

    return chosen(numba.boolean, chosen, chosen), generate


# In a kernel: ``chosen if condition else other``, in the type of `chosen`, and without a branch.
choose: Callable[[Any, Any, Any], Any] = (
    (lambda condition, chosen, other: chosen if condition else other)
    if _INTERPRETED
    else intrinsic(_choose)
)


def _trailing_zeros(context: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(0))

    return numba.int64(numba.uint64), generate


# In a kernel: the place of the lowest 1 in an unsigned number that has one.
trailing_zeros: Callable[[Any], int] = (
    (lambda bits: (int(bits) & -int(bits)).bit_length() - 1)
    if _INTERPRETED
    else intrinsic(_trailing_zeros)
)


def _prefetch(context: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        place = [context.cast(builder, arguments[1], index, numba.intp)]
        place += [context.get_constant(numba.intp, 0)] * (array.ndim - 1)
        own = context.make_array(array)(context, builder, arguments[0])
        item = cgutils.get_item_pointer(context, builder, array, own, place)
        pointer, word = ir.IntType(8).as_pointer(), ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [pointer, word, word, word])
        fetch = builder.module.declare_intrinsic("llvm.prefetch", [pointer], shape)
        builder.call(fetch, [builder.bitcast(item, pointer), word(0), word(3), word(1)])

    return numba.void(array, index), generate


# In a kernel: start loading ``array[index]``, or the start of that row. Any index is harmless.
prefetch_item: Callable[[Any, Any], object] = slice if _INTERPRETED else intrinsic(_prefetch)
