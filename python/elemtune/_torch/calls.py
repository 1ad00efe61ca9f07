"""A call such as elemtune.sin(t) that PyTorch must see, made through torch.ops.elemtune.

torch.compile traces this file, so it has no caches and calls nothing native.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import elemtune.torch  # noqa: F401
from elemtune._arrays.dtypes import NUMBERS
from elemtune._arrays.libraries import PyTorch
from elemtune._ops.op import Op, Tier
from elemtune._torch.operators import register, torch

_tensors = PyTorch(torch)
_SYMBOLS = {torch.SymBool: bool, torch.SymInt: int, torch.SymFloat: float}

# What tracers put in the place of a plain tensor.
_PLAIN = (
    torch.Tensor,
    torch.nn.Parameter,
    torch._subclasses.FakeTensor,
    torch._subclasses.functional_tensor.FunctionalTensor,
)


def _overload(op: Op, operands: Sequence[Any]) -> Any:
    for x in operands:
        if isinstance(x, torch.Tensor):
            if type(x) not in _PLAIN:
                _tensors.check_subclass(type(x))
            _tensors.check_dense(x)
    name = register(op.description.number)
    if name is None:
        raise RuntimeError(f"PyTorch cannot record {op.__name__}: it cannot use the plugin's names")
    return getattr(torch.ops.elemtune, name).default


def _as_tensors(op: Op, inputs: Sequence[Any], beside: Any) -> list[Any]:
    kinds = [
        x.dtype if isinstance(x, torch.Tensor) else _SYMBOLS.get(type(x), type(x)) for x in inputs
    ]
    return [
        x if isinstance(x, torch.Tensor) else _tensors.number(x, _tensors.dtype(dtype), beside)
        for x, dtype in zip(inputs, op._find_input_dtypes(_tensors, *kinds), strict=True)
    ]


def _is_float(x: Any) -> bool:
    return bool(x.is_floating_point() or x.is_complex())


def _for_out(op: Op, inputs: Sequence[Any], out: Any) -> list[Any]:
    """Integers are worked on in f64 if out is; and a gradient may need what out overwrites."""
    is_double = out.dtype in (torch.float64, torch.complex128) and not op.description.keeps_integers
    return [
        x.double() if is_double and not (is_bool or _is_float(x)) else x.clone() if x is out else x
        for x, is_bool in zip(inputs, op.description.bool_inputs, strict=True)
    ]


def _check_fits(op: Op, result: Any, out: Any) -> None:
    """PyTorch would let any float take any integer."""
    might_round = _is_float(out) and not _is_float(result) and result.dtype != torch.bool
    if torch.promote_types(result.dtype, out.dtype) != out.dtype or (
        might_round and out.dtype.to_real().itemsize < min(2 * result.dtype.itemsize, 8)
    ):
        raise TypeError(f"{op.__name__}: {result.dtype} does not cast safely to out's {out.dtype}")


def call(
    op: Op,
    inputs: Sequence[Any],
    outs: Sequence[Any],
    tier: Tier,
    params: Mapping[str, Any],
    dtype: object,
) -> Any:
    operands = [*inputs, *outs]
    overload = _overload(op, operands)
    op._param_values(params)  # which refuses unknown names, and tensors that have gradients
    keywords = {name: float(value) for name, value in params.items() if value is not None}
    inputs = _as_tensors(op, inputs, next(x for x in operands if isinstance(x, torch.Tensor)))
    if op.description.changes_dtype:
        asked = outs[0].dtype if dtype is None else dtype
        keywords["dtype"] = op._asked_dtype(_tensors, asked, outs[0])
    for out in outs:
        inputs = inputs if out is None else _for_out(op, inputs, out)

    results = overload(*inputs, **keywords, tier=tier)
    pairs = list(zip(results if len(outs) > 1 else [results], outs, strict=True))
    for result, out in pairs:
        if out is not None:
            _check_fits(op, result, out)
    written = [result if out is None else out.copy_(result) for result, out in pairs]
    return tuple(written) if len(outs) > 1 else written[0]


def fill(op: Op, out: Any, value: Any) -> Any:
    if type(value) not in NUMBERS and hasattr(value, "item"):  # a scalar of NumPy or PyTorch
        value = value.item()
    return out.copy_(_overload(op, [out])(out, value=value))
