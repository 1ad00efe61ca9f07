"""The reductions' derivatives, in reverse and forward mode.

They are made of differentiable ops, the reductions among them, so they have derivatives too. Those
of 16-bit tensors are worked out in float32 and rounded once.
"""

import importlib
import math
from collections.abc import Callable, Sequence
from functools import reduce
from operator import add
from typing import Any, NamedTuple

from elemtune._arrays.libraries import is_watched
from elemtune._formulas.formula import evaluate
from elemtune._reductions.calls import INPUTS_TEXT, compute
from elemtune._torch.operators import NORMS, TOTALS
from elemtune._torch.single_level import Function

torch: Any = importlib.import_module("torch")


def _may_skip_dispatcher(inputs: Sequence[Any]) -> bool:
    """Whether nothing watches them, and they have memory, unlike those of `is_grads_batched`."""
    return not is_watched(inputs) and all(
        type(x) in (torch.Tensor, torch.nn.Parameter)
        and x.is_cpu
        and torch._C._has_storage(x)
        and not x._is_zerotensor()
        for x in inputs
    )


class Rows(NamedTuple):
    name: str
    shape: Any  # of the input
    is_total: bool
    axis: Sequence[int]
    keepdims: bool
    eps: float

    def over(self, name: str, *inputs: Any) -> Any:
        """A reduction along the same axes, which it keeps."""
        if name not in NORMS and _may_skip_dispatcher(inputs):
            values = tuple(x.detach() for x in inputs)
            return compute(name, INPUTS_TEXT[len(values)], values, self.axis, name in TOTALS, None)
        overload = getattr(torch.ops.elemtune, name).default
        return overload(*inputs, axis=self.axis, keepdims=True, eps=self.eps)

    @property
    def length(self) -> Any:
        return math.prod(self.shape[dim] for dim in self.axis)

    @property
    def kept_shape(self) -> list[Any]:
        rank = len(self.shape)
        return [1 if i - rank in self.axis else size for i, size in enumerate(self.shape)]


def _slope(rows: Rows, i: int, inputs: Sequence[Any]) -> Any:
    """Of a total, by each element of an input. Equal extremes share it, as in torch.amax."""
    x = inputs[0]
    if rows.name == "dot":
        return inputs[1 - i]
    if rows.name == "logsumexp":
        return rows.over("softmax", x)
    is_extreme = (x == rows.over(rows.name, x.detach())).to(x.dtype)
    return is_extreme / rows.over("sum", is_extreme)


# The same with no temporary arrays, which cost more than a second exp.
_BACKWARD_FORMULAS = {
    "softmax": "y = softmax(x, {0}); y * (v - dot(v, y, {0}, keepdims=True))",
    "log_softmax": "v - softmax(x, {0}) * sum(v, {0}, keepdims=True)",
}


def _through_softmax(rows: Rows, x: Any, v: Any, is_reverse: bool) -> Any:
    if is_reverse and _may_skip_dispatcher((x, v)):
        text = _BACKWARD_FORMULAS[rows.name].format(f"axis={tuple(rows.axis)}")
        return evaluate(text, {"x": x.detach(), "v": v.detach()})
    y = rows.over("softmax", x)
    if rows.name == "softmax":
        return y * (v - rows.over("dot", v, y))
    return v - (y * rows.over("sum", v) if is_reverse else rows.over("dot", v, y))


def _spread(rows: Rows, x: Any) -> Any:
    """What the norm divides by. Scales keep each step in range, and have no derivative."""
    limits = torch.finfo(x.dtype)
    least = min(max(math.sqrt(abs(rows.eps)), limits.tiny), limits.max)
    largest = rows.over("max", x.detach().abs()).clamp(min=least)
    unit = largest / (2 * torch.frexp(largest)[0])  # a power of two, so x keeps its digits
    x = x / unit
    if rows.name == "layer_norm":
        x = x - rows.over("mean", x)
        x = x - rows.over("mean", x)  # what the rounded mean left
    variance = rows.over("mean", x * x)
    scale = (variance.detach().sqrt() * unit).clamp(min=least)
    ratio = (unit / scale).clamp(max=limits.eps**-2)  # which is more only beside a variance of 0
    return torch.sqrt(variance * ratio**2 + rows.eps / scale / scale) * scale


def _through_norm(rows: Rows, x: Any, standard: Any, v: Any) -> Any:
    """The Jacobian of the norm without weights is symmetric, so this serves both modes."""
    if rows.name == "layer_norm":
        v = v - rows.over("mean", v)
    return (v - standard * (rows.over("dot", v, standard) / rows.length)) / _spread(rows, x)


def _term(rows: Rows, i: int, v: Any, inputs: Sequence[Any], is_reverse: bool) -> Any:
    """A gradient by input i, before it is summed to that input's shape; or the result's tangent."""
    x = inputs[0]
    if rows.is_total and is_reverse:
        v = v.reshape(rows.kept_shape)
        if rows.name in ("sum", "mean"):
            return (v if rows.name == "sum" else v / rows.length).expand(rows.shape)
        return (v * _slope(rows, i, inputs).conj()).expand(rows.shape)
    if rows.name in ("sum", "mean"):
        return rows.over(rows.name, v)
    if rows.is_total:
        return rows.over("dot", v, _slope(rows, i, inputs))
    if len(inputs) == 1:
        return _through_softmax(rows, x, v, is_reverse)
    if i == 2 or rows.length == 0:
        return v
    standard, weight = rows.over(rows.name, x, None, None), 1 if inputs[1] is None else inputs[1]
    if i == 1:
        return v * standard
    if is_reverse:
        return _through_norm(rows, x, standard, v * weight)
    return _through_norm(rows, x, standard, v) * weight


def _widened(tensors: Sequence[Any], dtype: Any) -> list[Any]:
    wide = torch.promote_types(dtype, torch.float32)
    return [None if x is None else x.to(wide) for x in tensors]


class Reduction(Function):
    @staticmethod
    def forward(ctx: Any, rows: Rows, run: Callable[[], Any], *inputs: Any) -> Any:
        y = run()
        ctx.rows, ctx.dtype, ctx.shape = rows, y.dtype, y.shape
        ctx.likes = [None if x is None else (x.shape, x.dtype) for x in inputs]
        needed = [None] if rows.name in ("sum", "mean") else inputs
        ctx.save_for_backward(*needed)
        ctx.save_for_forward(*needed)
        return y

    @staticmethod
    def backward(ctx: Any, g: Any) -> tuple[Any, ...]:
        g, *inputs = _widened([g, *ctx.saved_tensors], ctx.dtype)

        def gradient(i: int) -> Any:
            shape, dtype = ctx.likes[i]
            term = _term(ctx.rows, i, g, inputs, True).sum_to_size(shape)
            return (term if dtype.is_complex else term.real).to(dtype)

        wanted = enumerate(ctx.needs_input_grad[2:])
        return None, None, *(gradient(i) if is_wanted else None for i, is_wanted in wanted)

    @staticmethod
    def jvp(ctx: Any, *tangents: Any) -> Any:
        # Autograd turned forward mode off, which would lose the tangents of an enclosing jvp.
        with torch.autograd.forward_ad._set_fwd_grad_enabled(True):
            primals = [x if x is None else torch._unpack_dual(x, 0)[0] for x in ctx.saved_tensors]
            inputs, given = (
                _widened(primals, ctx.dtype),
                enumerate(_widened(tangents[2:], ctx.dtype)),
            )
            terms = [_term(ctx.rows, i, t, inputs, False) for i, t in given if t is not None]
            total = reduce(add, terms).to(ctx.dtype)
            total = total.reshape(ctx.shape) if ctx.rows.is_total else total
            return total + total.new_zeros(ctx.shape)  # in memory of its own
