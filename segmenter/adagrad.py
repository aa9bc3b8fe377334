"""The optimiser that every learner of weights shares."""

import math
from typing import Any

from segmenter.arrays import Array
from segmenter.jit import inline


@inline
def step(
    weights: Array, squares: Array, index: Any, gradient: float, rate: float, patience: float
) -> None:
    """Move one weight up its gradient, the less the more it has moved before.

    `squares` sums each weight's squared gradients, and `patience` is added to that sum.
    """
    squares[index] += gradient * gradient
    weights[index] += rate * gradient / math.sqrt(squares[index] + patience)
