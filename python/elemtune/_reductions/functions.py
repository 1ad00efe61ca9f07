"""The reductions as functions.

An axis is an integer, a tuple of those, or None for all. Weights and biases broadcast to x.
"""

import sys
from collections.abc import Sequence
from typing import Any, SupportsIndex, TypeVar

from elemtune._arrays.dtypes import NUMBERS
from elemtune._arrays.libraries import is_recording, is_watched
from elemtune._reductions.calls import INPUTS_TEXT, USUAL_EPS, axes_of, compute, compute_norm

Axis = SupportsIndex | Sequence[SupportsIndex] | None
_Array = TypeVar("_Array")


def _is_for_pytorch(values: Any, out: Any) -> bool:
    torch = sys.modules.get("torch")
    if torch is None:
        return False
    if not isinstance(values[0], torch.Tensor) and not (
        type(values[0]) in NUMBERS and isinstance(values[-1], torch.Tensor)
    ):
        return False
    is_plain = len(values) == 1 and out is None and not values[0].requires_grad
    return (not is_plain or is_recording(torch)) and is_watched((*values, out))


def _reduce(name: str, inputs: tuple[Any, ...], axis: Axis, keepdims: bool, out: Any) -> Any:
    if _is_for_pytorch(inputs, out):
        from elemtune._reductions.operators import call

        return call(name, inputs, axes_of(name, axis), keepdims, 0.0, out)
    return compute(name, INPUTS_TEXT[len(inputs)], inputs, axis, keepdims, out)


def _normalise(name: str, inputs: tuple[Any, ...], axis: Axis, eps: float, out: Any) -> Any:
    if _is_for_pytorch(inputs, out):
        from elemtune._reductions.operators import call

        return call(name, inputs, axes_of(name, axis), False, eps, out)
    return compute_norm(name, inputs, axis, eps, out)


def sum(x: Any, axis: Axis = None, keepdims: bool = False, *, out: Any = None) -> Any:
    """The sum along the axes. Its error does not grow with their length."""
    return _reduce("sum", (x,), axis, keepdims, out)


def mean(x: Any, axis: Axis = None, keepdims: bool = False, *, out: Any = None) -> Any:
    """The mean along the axes."""
    return _reduce("mean", (x,), axis, keepdims, out)


def dot(a: Any, b: Any, axis: Axis = -1, keepdims: bool = False, *, out: Any = None) -> Any:
    """sum(a * b, axis), where a and b broadcast. Neither is conjugated."""
    return _reduce("dot", (a, b), axis, keepdims, out)


def max(x: Any, axis: Axis = None, keepdims: bool = False, *, out: Any = None) -> Any:
    """The largest element along the axes, or NaN if there is one. Empty rows are refused."""
    return _reduce("max", (x,), axis, keepdims, out)


def min(x: Any, axis: Axis = None, keepdims: bool = False, *, out: Any = None) -> Any:
    """The least element along the axes, or NaN if there is one. Empty rows are refused."""
    return _reduce("min", (x,), axis, keepdims, out)


def logsumexp(x: Any, axis: Axis = None, keepdims: bool = False, *, out: Any = None) -> Any:
    """log(sum(exp(x), axis)), without overflow."""
    return _reduce("logsumexp", (x,), axis, keepdims, out)


def softmax(x: _Array, axis: Axis = -1, *, out: _Array | None = None) -> _Array:
    """exp(x) over its sum along the axes. -inf gives 0, and a row of nothing else gives NaN."""
    result: _Array = _reduce("softmax", (x,), axis, False, out)
    return result


def log_softmax(x: _Array, axis: Axis = -1, *, out: _Array | None = None) -> _Array:
    """x - logsumexp(x, axis)."""
    result: _Array = _reduce("log_softmax", (x,), axis, False, out)
    return result


def rms_norm(
    x: _Array,
    weight: Any = None,
    eps: float = USUAL_EPS,
    *,
    axis: Axis = -1,
    out: _Array | None = None,
) -> _Array:
    """x / sqrt(mean(x**2, axis) + eps) * weight."""
    result: _Array = _normalise("rms_norm", (x, weight, None), axis, eps, out)
    return result


def layer_norm(
    x: _Array,
    weight: Any = None,
    bias: Any = None,
    eps: float = USUAL_EPS,
    *,
    axis: Axis = -1,
    out: _Array | None = None,
) -> _Array:
    """rms_norm(x - mean(x, axis)) * weight + bias."""
    result: _Array = _normalise("layer_norm", (x, weight, bias), axis, eps, out)
    return result
