"""Recognises the reductions that a formula can make, and writes the statement for each."""

import sys
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from elemtune._fuse.flags import ignores_flags
from elemtune._reductions.calls import compute, compute_by_name

_KEEPING_SHAPE = ("softmax", "log_softmax")


class Reduction(NamedTuple):
    statement: bytes  # its result has the dtype of its input
    sources: tuple[int, ...]  # the input's axis for each of the result's, or -1 for a length of 1


def _numpy_name(np: Any, function: Any) -> str | None:
    for name in ("sum", "mean", "max", "min"):
        if function is getattr(np, name) or function is getattr(np.ndarray, name):
            return name
    return "max" if function is np.amax else "min" if function is np.amin else None


def _reduction(np: Any, name: str, ndim: int, keywords: Mapping[str, Any]) -> Reduction | None:
    axis, keepdims = keywords.get("axis"), keywords.get("keepdims", False)
    given = range(ndim) if axis is None else axis if type(axis) is tuple else [axis]
    if not given or any(type(i) is not int for i in given) or type(keepdims) is not bool:
        return None
    try:
        axes = np.lib.array_utils.normalize_axis_tuple(given, ndim)
    except (ValueError, OverflowError):
        return None
    kept = range(ndim) if name in _KEEPING_SHAPE else set(range(ndim)) - set(axes)
    return Reduction(
        f"$ = {name}(@0, axis={axes}{', keepdims=True' * keepdims}); ".encode(),
        tuple(i if i in kept else -1 for i in range(ndim) if keepdims or i in kept),
    )


def _has_scipys_order(x: Any, name: str, reduction: Reduction) -> bool:
    """Our totals are in C's order, and our rows in that of the strides, even of a stride of 0."""
    steps = [abs(x.strides[i]) for i in reduction.sources if i >= 0 and x.shape[i] > 1]
    return 0 not in steps and (name in _KEEPING_SHAPE or steps == sorted(steps, reverse=True))


def scipy_reduction(x: Any, /, *, name: str, **keywords: Any) -> Any:
    """SciPy's function on an array that is in memory. Ours serves if it would do the same."""
    reduction = reduction_for(scipy_reduction, x.dtype.type, x.ndim, name=name, **keywords)
    if reduction and ignores_flags() and _has_scipys_order(x, name, reduction):
        return compute(name, "x", (x,), keywords["axis"], keywords.get("keepdims", False), None)
    return getattr(sys.modules["scipy.special"], name)(x, **keywords)


def reduction_for(
    function: Any, kind: type, ndim: int, /, *arguments: Any, **keywords: Any
) -> Reduction | None:
    """The arguments are those after the array, whose elements are of this kind."""
    axis = arguments[0] if arguments else keywords.get("axis")
    if isinstance(axis, tuple) and any(type(i) is not int for i in axis):
        return None  # the cache would take (0.0, True) for (0, 1)
    try:
        return _find(function, kind, ndim, *arguments, **keywords)
    except TypeError:  # an argument has no hash
        return None


@lru_cache(maxsize=256, typed=True)
def _find(
    function: Any, kind: type, ndim: int, /, *arguments: Any, **keywords: Any
) -> Reduction | None:
    np = sys.modules["numpy"]
    if kind not in (np.float32, np.float64) or len(arguments) + ("axis" in keywords) > 1:
        return None
    keywords |= dict(zip(["axis"], arguments, strict=False))
    if function is scipy_reduction:
        return _reduction(np, keywords["name"], ndim, keywords)
    if function is compute_by_name:
        is_plain = (
            keywords["inputs"] == "x" and keywords["out"] is None and "norm" not in keywords["name"]
        )
        return _reduction(np, keywords["name"], ndim, keywords) if is_plain else None
    name = _numpy_name(np, function)
    is_plain = keywords.keys() <= {"axis", "keepdims"}
    return _reduction(np, name, ndim, keywords) if name and is_plain else None
