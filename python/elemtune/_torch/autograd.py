"""Turns the table of gradients into reverse- and forward-mode differentiation.

torch.library.register_autograd has no forward mode and fails under torch.func.grad. So this does
what PyTorch's own operators do: it records one level of differentiation at the Autograd key, and
passes the call on to the levels below.
"""

import importlib
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from elemtune._ops.op import Description
from elemtune._torch.gradients import AS_GIVEN, ON_CONJUGATES, Gradient

torch: Any = importlib.import_module("torch")
_forward_ad = torch.autograd.forward_ad


class _Ops:
    """torch.ops.elemtune, in the tier of the call that is being differentiated."""

    def __init__(self, tier: str) -> None:
        self._tier = tier

    def __getattr__(self, name: str) -> Callable[..., Any]:
        return partial(getattr(torch.ops.elemtune, name).default, tier=self._tier)


def _needs(gradient: Gradient) -> Sequence[str]:
    return gradient.__code__.co_varnames[: gradient.__code__.co_argcount]


def _as_dtype(x: Any, dtype: Any) -> Any:
    return (x if dtype.is_complex else x.real).to(dtype)


class _Rules:
    """An op's row of the table."""

    def __init__(self, op: Description) -> None:
        row = (ON_CONJUGATES | AS_GIVEN).get(op.name, ()) if op.is_builtin else ()
        count = max(len(op.bool_inputs), 1)
        self.op = op
        self.by_output = [row[start : start + count] for start in range(0, len(row), count)]
        self.names = [*("abc"[:count] if count > 1 else "x"), "y"]
        self.needs = [{n for rule in row[i::count] for n in _needs(rule)} for i in range(count)]

    def scope(self, ctx: Any, saved: Sequence[Any]) -> dict[str, Any]:
        """What the formulas may name. Mixed inputs take the dtype that the op worked in."""
        ops = _Ops(ctx.params.get("tier", "accurate"))
        scope = dict(ctx.defaults, op=ops, **ctx.params)
        is_bool = dict(zip(self.names, self.op.bool_inputs, strict=False))
        for name, x in zip(self.names, saved, strict=True):
            if x is not None:
                x = x.to(ctx.dtype) if len(is_bool) > 1 and not is_bool.get(name) else x
                scope[name] = ops.conj(x) if x.is_complex() and self.op.name in ON_CONJUGATES else x
        return scope


def _gradient(rule: Gradient, scope: Mapping[str, Any], g: Any) -> Any:
    return rule(*(g if name == "g" else scope[name] for name in _needs(rule)))


def _tangent(rule: Gradient, scope: Mapping[str, Any], t: Any, y: Any) -> Any:
    """A rule applies the transpose of an element's Jacobian, which between reals is the Jacobian.

    Otherwise the tangent's real part is the dot product of t with the gradient that 1 gives, and
    its imaginary part that with the gradient that i gives.
    """
    if not (t.is_complex() or y.is_complex()):
        return _as_dtype(_gradient(rule, scope, t.to(y.dtype)), y.dtype)
    parts = [
        (_gradient(rule, scope, torch.full_like(y, unit)).conj() * t).real
        for unit in ((1, 1j) if y.is_complex() else (1,))
    ]
    return (torch.complex(*parts) if y.is_complex() else parts[0]).to(y.dtype)


class Elemtune(torch.autograd.function._SingleLevelFunction):  # type: ignore[misc]
    @staticmethod
    def forward(
        ctx: Any, rules: _Rules, params: Mapping[str, Any], run: Callable[[], Any], *inputs: Any
    ) -> Any:
        result = run()
        y = result[0] if isinstance(result, tuple) else result
        ctx.rules, ctx.params, ctx.dtype = rules, params, y.dtype
        ctx.defaults, ctx.input_dtypes = rules.op.params, [x.dtype for x in inputs]
        wanted = zip(rules.needs, ctx.needs_input_grad[3:], strict=True)
        needed = {name for names, is_wanted in wanted if is_wanted for name in names}
        named = zip(rules.names, (*inputs, y), strict=True)
        ctx.save_for_backward(*[x if name in needed else None for name, x in named])
        ctx.save_for_forward(*inputs, y)
        ctx.set_materialize_grads(False)
        return result

    @staticmethod
    def backward(ctx: Any, *gs: Any) -> tuple[Any, ...]:
        scope = ctx.rules.scope(ctx, ctx.saved_tensors)
        totals: list[Any] = [None] * len(ctx.input_dtypes)
        for row, g in zip(_rows(ctx.rules), gs, strict=True):
            for i, rule in enumerate(row):
                if g is not None and ctx.needs_input_grad[3 + i]:
                    term = _as_dtype(_gradient(rule, scope, g), ctx.input_dtypes[i])
                    totals[i] = term if totals[i] is None else totals[i] + term
        return None, None, None, *totals  # autograd sums over what was broadcast

    @staticmethod
    def jvp(ctx: Any, *tangents: Any) -> tuple[Any, ...]:
        # Autograd turned forward mode off, which would lose the tangents of an enclosing jvp.
        with _forward_ad._set_fwd_grad_enabled(True):
            saved = [torch._unpack_dual(x, 0)[0] for x in ctx.saved_tensors]
            scope, y = ctx.rules.scope(ctx, saved), saved[-1]
            given = [(i, t) for i, t in enumerate(tangents[3:]) if t is not None]
            return tuple(
                sum((_tangent(row[i], scope, t, y) for i, t in given), torch.zeros_like(y))
                for row in _rows(ctx.rules)
            )


def _rows(rules: _Rules) -> Sequence[Sequence[Gradient]]:
    if not rules.by_output:
        raise RuntimeError(
            f"the plugin's op {rules.op.name} has no gradient: call it inside a"
            " torch.autograd.Function that has one, or use .detach()"
        )
    return rules.by_output


def autograd_kernel(op: Description, overload: Any) -> Callable[..., Any]:
    rules = _Rules(op)

    def kernel(keys: Any, /, *inputs: Any, **params: Any) -> Any:
        has_grad, has_forward_grad = torch.is_grad_enabled(), torch._C._is_fwd_grad_enabled()

        def run() -> Any:
            # A Function's forward turns both modes off, but an enclosing transform needs them.
            with (
                torch.set_grad_enabled(has_grad),
                _forward_ad._set_fwd_grad_enabled(has_forward_grad),
                torch._C._AutoDispatchBelowAutograd(),
            ):
                return overload.redispatch(
                    keys & torch._C._after_autograd_keyset, *inputs, **params
                )

        if all(op.bool_outputs):
            return run()
        with torch._functorch.utils.enable_single_level_autograd_function():
            return Elemtune.apply(rules, params, run, *inputs)

    return kernel
