"""Computes a reduction as a formula of one term."""

from collections.abc import Sequence
from functools import lru_cache
from operator import index
from typing import Any

from elemtune._arrays.stand_ins import hand_over, stands_in
from elemtune._formulas.formula import Formula
from elemtune._native import run_again

USUAL_EPS = 1e-5  # as in formulas, which then need no variable for it
INPUTS_TEXT = {1: "x", 2: "a, b"}  # by their number, for all but the norms


def axes_of(name: str, axis: Any) -> tuple[int, ...] | None:
    if axis is None:
        return None
    axes = axis if isinstance(axis, tuple | list) else (axis,)
    for one in axes:
        if isinstance(one, bool) or not hasattr(one, "__index__") or getattr(one, "ndim", False):
            raise TypeError(f"{name}: an axis must be an integer, not {type(one).__name__}")
    return tuple([index(one) for one in axes])


@lru_cache(maxsize=256)
def _formula(name: str, inputs: str, axis: int | tuple[int, ...] | None, keepdims: bool) -> Formula:
    return Formula(f"{name}({inputs}, axis={axis}{', keepdims=True' * keepdims})", "accurate")


def compute(name: str, inputs: str, values: Any, axis: Any, keepdims: bool, out: Any) -> Any:
    """`inputs` is the text of the arguments, whose variables have these values."""
    if type(axis) is not int:
        axis = axes_of(name, axis)
    formula = _formula(name, inputs, axis, bool(keepdims))
    result = run_again(formula.shortcuts, values, out)
    if result is None and out is None and formula.tensor_shortcuts:
        result = run_again(formula.tensor_shortcuts, values, out, True)
    if result is None and any(stands_in(type(x)) for x in (*values, out)):
        keywords = {"name": name, "inputs": inputs, "axis": axis, "keepdims": keepdims, "out": out}
        return hand_over(compute_by_name, values, keywords, (*values, out))
    return formula(values, out) if result is None else result


def compute_by_name(*values: Any, **keywords: Any) -> Any:
    return compute(values=values, **keywords)


def compute_norm(name: str, inputs: Sequence[Any], axis: Any, eps: Any, out: Any) -> Any:
    x, weight, bias = inputs
    text, values = "x", [x]
    if weight is not None:
        text += ", weight"
        values.append(weight)
    if bias is not None:
        text += ", bias=bias"
        values.append(bias)
    if eps is not USUAL_EPS:
        text += ", eps=eps"
        values.append(eps)
    return compute(name, text, tuple(values), axis, False, out)
