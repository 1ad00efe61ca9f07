"""Turns the table of gradients into reverse- and forward-mode differentiation."""

import importlib
from collections.abc import Callable, Mapping, Sequence
from functools import cache, reduce
from operator import add
from typing import Any

from elemtune._calls.descriptions import Description
from elemtune._torch import gradients
from elemtune._torch.mending import Formula, Ops
from elemtune._torch.single_level import Function, below_autograd

torch: Any = importlib.import_module("torch")

_POSITIONS = {"x": 0, "a": 0, "b": 1, "c": 2}


@cache
def _inputs_named(op: str, is_complex: bool) -> list[list[int]]:
    """For each formula of the op, the positions of the inputs that it needs."""
    return [
        [_POSITIONS[name] for name in gradients.needs(formula) if name in _POSITIONS]
        for formula in gradients.formulas(op, is_complex)
    ]


def _as_dtype(x: Any, dtype: Any) -> Any:
    return (x if dtype.is_complex else x.real).to(dtype)


def _broadcast_dims(shape: Sequence[int], whole: Sequence[int]) -> list[int]:
    return [
        dim
        for dim in range(-len(whole), 0)
        if whole[dim] != 1 and (-dim > len(shape) or shape[dim] == 1)
    ]


class _Call:
    """What the gradients of a call depend on, apart from its inputs' values."""

    def __init__(self, op: Description, params: Mapping[str, Any], inputs: Sequence[Any]) -> None:
        self.op, self.tier = op, params.get("tier", "accurate")
        self.params = dict(op.params) | {n: v for n, v in params.items() if v is not None}
        self.dtypes, self.shapes = [x.dtype for x in inputs], [x.shape for x in inputs]
        self.is_complex = any(dtype.is_complex for dtype in self.dtypes)

    def needed(self, are_wanted: Sequence[bool]) -> set[int]:
        named = _inputs_named(self.op.name, self.is_complex) if self.op.is_builtin else []
        count = len(are_wanted)
        return {i for place, row in enumerate(named) if are_wanted[place % count] for i in row}

    def term(
        self,
        output: int,
        i: int,
        g: Any,
        inputs: Sequence[Any],
        y_dtype: Any,
        is_alone: bool,
        dims: Sequence[int] = (),
    ) -> Any:
        """The formula for an output and an input. Unless it is alone, it will be part of a sum."""
        name = self.op.name
        if not self.op.is_builtin:
            raise RuntimeError(
                f"the plugin's op {name} has no gradient: call it inside a"
                " torch.autograd.Function that has one, or use .detach()"
            )
        place = output * len(inputs) + i
        named = [inputs[j] for j in _inputs_named(name, self.is_complex)[place]]
        real = torch.promote_types(y_dtype, self.dtypes[i]).to_real()
        is_uniform = all(x.dtype in (real, torch.bool) for x in named)
        if not (is_alone and is_uniform and (name, place) in gradients.KEEP_16_BITS):
            real = torch.promote_types(real, torch.float32)

        is_choice = name == "where"
        working = real.to_complex() if self.is_complex else real
        named = [x if is_choice else x.to(working) for x in named]
        if self.is_complex and name in gradients.ON_CONJUGATES:
            named = [Ops(self.tier).conj(x) for x in named]
        g = g.to(real.to_complex() if g.is_complex() or y_dtype.is_complex else real)
        needs = gradients.needs(gradients.formulas(name, self.is_complex)[place])
        formula = Formula(name, place, self.is_complex, self.params.get(needs[-1]), self.tier)
        return formula.evaluate([g, *named], dims)


class Elemtune(Function):
    @staticmethod
    def forward(ctx: Any, call: _Call, run: Callable[[], Any], *inputs: Any) -> Any:
        result = run()
        y = result[0] if isinstance(result, tuple) else result
        ctx.call, ctx.dtype = call, y.dtype
        needed = call.needed(ctx.needs_input_grad[2:])
        ctx.save_for_backward(*[x if i in needed else None for i, x in enumerate(inputs)])
        ctx.save_for_forward(*inputs, y)
        ctx.set_materialize_grads(False)
        return result

    @staticmethod
    def backward(ctx: Any, *gs: Any) -> tuple[Any, ...]:
        call, inputs = ctx.call, ctx.saved_tensors
        given = [(output, g) for output, g in enumerate(gs) if g is not None]

        def gradient(i: int) -> Any:
            dims = _broadcast_dims(call.shapes[i], given[0][1].shape)
            is_alone = len(given) == 1 and not dims
            terms = (call.term(o, i, g, inputs, ctx.dtype, is_alone, dims) for o, g in given)
            return _as_dtype(reduce(add, terms), call.dtypes[i])

        wanted = enumerate(ctx.needs_input_grad[2:])
        return (
            None,
            None,
            *(gradient(i) if is_wanted and given else None for i, is_wanted in wanted),
        )

    @staticmethod
    def jvp(ctx: Any, *tangents: Any) -> tuple[Any, ...]:
        # Autograd turned forward mode off, which would lose the tangents of an enclosing jvp.
        with torch.autograd.forward_ad._set_fwd_grad_enabled(True):
            call = ctx.call
            *inputs, y = (torch._unpack_dual(x, 0)[0] for x in ctx.saved_tensors)
            given = [(i, t) for i, t in enumerate(tangents[2:]) if t is not None]

            def term(output: int, i: int, t: Any) -> Any:
                """Where a formula is g conj(s), the tangent is t s."""
                if (call.op.name, i) in gradients.ANTILINEAR:
                    return call.term(output, i, t, inputs, y.dtype, len(given) == 1)
                return call.term(output, i, t.conj(), inputs, y.dtype, len(given) == 1).conj()

            # The zeros give a tangent the output's shape, and memory of its own.
            return tuple(
                _as_dtype(reduce(add, (term(output, i, t) for i, t in given)), y.dtype)
                + torch.zeros_like(y)
                for output in range(len(call.op.bool_outputs))
            )


def autograd_kernel(
    op: Description, overload: Any, keys: Any, /, *inputs: Any, **params: Any
) -> Any:
    run = below_autograd(overload, keys, inputs, params)
    if all(op.bool_outputs) or all(x.dtype == torch.bool for x in inputs):
        return run()
    return Elemtune.record(_Call(op, params, inputs), run, *inputs)
