"""Runs a gradient's formula, and again with unbounded exponents for the elements that need it.

Which elements do depends on their values, which a tracer or vmap cannot know. So for them the
mending is an operator, whose derivative is that of the formula as it first ran.
"""

import importlib
import math
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

from elemtune._arrays.libraries import is_watched
from elemtune._torch import gradients
from elemtune._torch.single_level import Function, below_autograd
from elemtune._torch.slopes import Fused
from elemtune._torch.unbounded import Unbounded, UnboundedOps

torch: Any = importlib.import_module("torch")


class _Check(NamedTuple):
    """A formula is right where the witness lies in this range; its magnitude does, if low > 0."""

    witness: Any
    low: float
    high: float


@cache
def _least_ordinary(dtype: Any) -> float:
    """The margin covers a step that lost digits as a subnormal, before a later one enlarged it."""
    limits = torch.finfo(dtype)
    return float(2**10 * limits.tiny / limits.eps)


class Ops:
    """torch.ops.elemtune in one tier, and the steps by which a formula says when it is right."""

    def __init__(self, tier: str) -> None:
        self._tier = tier
        self.checks: list[_Check] = []

    def __getattr__(self, name: str) -> Callable[..., Any]:
        return partial(getattr(torch.ops.elemtune, name).default, tier=self._tier)

    def checked(self, x: Any) -> Any:
        """x, which must be far from both ends of its dtype's range, and not 0 or NaN."""
        least = _least_ordinary(x.dtype)
        self.checks.append(_Check(x, least, 1 / least))
        return x

    def fused(self, fused: Fused, g: Any, x: Any, *params: float) -> Any:
        if x.dtype != torch.float16:  # whose largest g cannot lift a tail into range
            self.checks.append(_Check(x, *fused.reach(x.dtype, *params)))
        return fused.kernel(self, g, x, *params)

    # PyTorch's complex product and quotient overflow on the way.

    def times(self, a: Any, b: Any) -> Any:
        return self.multiply(a, b) if b.is_complex() else a * b

    def over(self, a: Any, b: Any) -> Any:
        return self.divide(a, b) if b.is_complex() else a / b


class Formula(NamedTuple):
    """One of the table's, by the plain values that an operator's schema can hold."""

    op: str
    place: int  # in the op's row
    is_complex: bool
    param: float | None
    tier: str

    def run(self, ops: Any, tensors: Sequence[Any]) -> Any:
        """The tensors are those that it names, in its order."""
        formula = gradients.formulas(self.op, self.is_complex)[self.place]
        before = [ops] * ("op" in gradients.needs(formula))
        return formula(*before, *tensors, *[self.param] * (self.param is not None))

    def evaluate(self, tensors: Sequence[Any], dims: Sequence[int] = ()) -> Any:
        """Its value, summed over the given dimensions, which count from the end."""
        ops = Ops(self.tier)
        result = self.run(ops, tensors)
        for check in ops.checks:
            result = self._mended(result, check, tensors, ())
        if dims:
            total = result.sum(dims, keepdim=True)
            result = self._mended(total, _Check(result, -math.inf, math.inf), tensors, dims)
        return result

    def _mended(self, rough: Any, check: _Check, tensors: Sequence[Any], dims: Any) -> Any:
        is_hidden = rough.is_meta or torch._C._functorch.is_legacy_batchedtensor(rough)
        if is_hidden or is_watched((rough,)):
            padded = [*tensors, None, None, None][:4]
            return _operator(rough, check.witness, *padded, check.low, check.high, dims, *self)
        return self.mend(rough, check, tensors, dims)

    def mend(self, rough: Any, check: _Check, tensors: Sequence[Any], dims: Any) -> Any:
        """In place. With dims, `rough` is a sum, and the witness holds its terms."""
        if dims:
            return self._mend_sum(rough, check.witness, tensors, dims)
        is_rare = _outside(*check)
        if is_rare is None:
            return rough
        if vanishes := gradients.VANISHES.get(self.op):
            is_rare = is_rare & ~(vanishes(*tensors[1:]) & (check.witness == 0))
        is_double = rough.dtype.to_real() == torch.float64
        return _replace(rough, is_rare, self._unbounded if is_double else self._in_double, tensors)

    def _in_double(self, tensors: Sequence[Any]) -> Any:
        """What leaves the range of f64 is far out of that of f32, so an underflow does no harm."""
        tensors = [x.to(torch.promote_types(x.dtype, torch.float64)) for x in tensors]
        result = self.run(Ops(self.tier), tensors)
        return _replace(result, ~result.isfinite(), self._unbounded, tensors)

    def _unbounded(self, tensors: Sequence[Any]) -> Any:
        g, *inputs = map(Unbounded.of, tensors)
        return self.run(UnboundedOps(Ops(self.tier)), [g, *(x.as_limit() for x in inputs)]).value()

    def _mend_sum(self, total: Any, terms: Any, tensors: Sequence[Any], dims: Any) -> Any:
        """A term or a partial sum may overflow although the whole sum fits."""
        if total.sum().isfinite():
            return total
        unbounded = [x if x.dtype == torch.bool else Unbounded.of(x) for x in tensors]
        again = self.run(UnboundedOps(Ops(self.tier)), unbounded)
        summed = Unbounded.of(terms).where(terms.isfinite(), again).sum(dims)
        return total.copy_(total.where(total.isfinite(), summed.value()))


def _replace(
    result: Any, is_wrong: Any, compute: Callable[[Sequence[Any]], Any], tensors: Sequence[Any]
) -> Any:
    whole = torch.atleast_1d(result)
    places = is_wrong.expand_as(whole).nonzero(as_tuple=True)
    if places[0].numel():
        whole[places] = compute([x.expand_as(whole)[places] for x in tensors]).to(result.dtype)
    return result


def _outside(witness: Any, low: float, high: float) -> Any:
    """Which elements fail a check, or None if none does, which takes one pass to see."""
    if not witness.numel():
        return None
    if witness.is_complex():
        witness = torch.ops.elemtune.abs.default(witness)
    least, most = map(float, witness.aminmax())
    if low > 0 and not least >= 0:
        if low <= -most and -least <= high:
            return None
        witness = witness.abs()
        least, most = map(float, witness.aminmax())
    if low <= least and most <= high:
        return None
    return ~(witness >= low) if most <= high else witness.clamp(low, high) != witness


# ---- The operator ----

_namespace = torch.library.Library("elemtune", "FRAGMENT")
_namespace.define(
    "_mend(Tensor rough, Tensor witness, Tensor g, Tensor? a, Tensor? b, Tensor? c, float low,"
    " float high, int[] dims, str op, int place, bool is_complex, float? param, str tier)"
    " -> Tensor",
    tags=[torch.Tag.pt2_compliant_tag],
)
_operator = torch.ops.elemtune._mend.default
_TENSORS = 6  # how many of its arguments are


def _kernel(*arguments: Any) -> Any:
    rough, witness, *tensors = (x for x in arguments[:_TENSORS] if x is not None)
    low, high, dims, *formula = arguments[_TENSORS:]
    return Formula(*formula).mend(rough.clone(), _Check(witness, low, high), tensors, dims)


class _Unchanged(Function):
    @staticmethod
    def forward(ctx: Any, run: Callable[[], Any], rough: Any) -> Any:
        return run()

    @staticmethod
    def backward(ctx: Any, g: Any) -> tuple[Any, ...]:
        return None, g

    @staticmethod
    def jvp(ctx: Any, _: None, tangent: Any) -> Any:
        return tangent


def _autograd_kernel(keys: Any, *arguments: Any) -> Any:
    return _Unchanged.record(below_autograd(_operator, keys, arguments, {}), arguments[0])


def _batched(info: Any, dims: Sequence[int | None], *arguments: Any) -> tuple[Any, int]:
    rough, *others = batches_first(arguments[:_TENSORS], dims[:_TENSORS])
    if dims[0] is None:
        rough = rough.expand(info.batch_size, *rough.shape)
    return _operator(rough, *others, *arguments[_TENSORS:]), 0


def batches_first(tensors: Sequence[Any], dims: Sequence[int | None]) -> list[Any]:
    """Each batch goes in front of all other dimensions, and broadcasting does the rest."""
    pairs = list(zip(tensors, dims, strict=True))
    rank = max(x.ndim - (dim is not None) for x, dim in pairs if x is not None)
    return [
        x if dim is None else x.movedim(dim, 0)[(slice(None), *[None] * (rank + 1 - x.ndim))]
        for x, dim in pairs
    ]


for _device in ("CPU", "CUDA"):
    _namespace.impl("_mend", _kernel, _device)
_namespace.impl("_mend", _autograd_kernel, "Autograd", with_keyset=True)
torch.library.register_fake(_operator, lambda rough, *_: torch.empty_like(rough), lib=_namespace)
torch.library.register_vmap(_operator, _batched, lib=_namespace)
