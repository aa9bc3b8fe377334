"""The one exception that bad input raises, and the checks that raise it."""

import math
import warnings
from collections.abc import Collection
from numbers import Integral, Real


class InputError(ValueError):
    """A setting or a file cannot be used. The message is one line that names the cause."""


class InputWarning(UserWarning):
    """The input can be used, but probably does not do what was meant."""


def warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=2)


def is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


def check_probability(key: str, value: float) -> None:
    if not (is_number(value) and 0 < value < 1):
        raise InputError(f"{key} must lie strictly between 0 and 1, not {value!r}")


def check_positive(key: str, value: float) -> None:
    if not (is_number(value) and value > 0):
        raise InputError(f"{key} must be a positive number, not {value!r}")


def check_integer(key: str, value: int, least: int, most: float = math.inf) -> None:
    if not (is_number(value) and isinstance(value, Integral) and least <= value <= most):
        bounds = f"of at least {least}" if most == math.inf else f"from {least} to {most}"
        raise InputError(f"{key} must be a whole number {bounds}, not {value!r}")


def check_choice(key: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{key} must be one of {', '.join(choices)}, not {value!r}")


def check_flag(key: str, value: object) -> None:
    if not isinstance(value, bool):
        raise InputError(f"{key} must be true or false, not {value!r}")
