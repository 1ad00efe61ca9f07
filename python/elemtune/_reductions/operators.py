"""The reductions in PyTorch's dispatcher, as torch.ops.elemtune.NAME."""

import importlib
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

from elemtune import _native
from elemtune._arrays.dtypes import Type, name_of, types_of
from elemtune._calls.descriptions import is_plain_number
from elemtune._reductions.calls import INPUTS_TEXT, compute, compute_norm
from elemtune._reductions.gradients import Reduction, Rows
from elemtune._torch.calls import SYMBOLS, check_tensors
from elemtune._torch.operators import NORMS, REDUCTIONS, TOTALS, define_operator, tensors
from elemtune._torch.single_level import below_autograd

torch: Any = importlib.import_module("torch")

_OPTIONS = "*, int[] axis, bool keepdims, float eps"


def _inputs(name: str) -> str:
    if name in NORMS:
        return "Tensor x, Tensor? weight, Tensor? bias"
    return "Tensor a, Tensor b" if name == "dot" else "Tensor x"


def _input_shape(name: str, inputs: Sequence[Any]) -> Any:
    return torch.broadcast_shapes(*[x.shape for x in inputs]) if name == "dot" else inputs[0].shape


@cache
def _formula_dtype(name: str, default_float: Any, types: tuple[Type, ...]) -> Any:
    variables = tuple((f"x{i}", (name_of(dtype), kind)) for i, (dtype, kind) in enumerate(types))
    text = f"{name}({', '.join(variable for variable, _ in variables)}, axis=None)"
    _, (result,) = _native.compile_formula(text, variables, name_of(default_float), "accurate")
    return tensors.dtype(result)


def _dtype_for(name: str, default_float: Any, types: tuple[Type, ...]) -> Any:
    return _formula_dtype(name, default_float, types)


vars(_dtype_for)["_dynamo_marked_constant"] = True  # torch.compile runs it instead of tracing it


def _dtype(name: str, inputs: Sequence[Any]) -> Any:
    """That of the same call without a gradient. A lone bias promotes as a weight does."""
    given = [SYMBOLS.get(type(x), x) for x in inputs if x is not None]
    return _dtype_for(name, torch.get_default_dtype(), types_of(given))


def _empty(name: str, /, *inputs: Any, axis: Sequence[int], keepdims: bool, eps: float) -> Any:
    """The axes are negative."""
    shape = list(_input_shape(name, inputs))
    for dim in sorted(axis) if name in TOTALS else ():
        shape[dim : dim + 1 or None] = [1] if keepdims else []
    return inputs[0].new_empty(shape, dtype=_dtype(name, inputs))


def _kernel(name: str, /, *inputs: Any, axis: Sequence[int], keepdims: bool, eps: float) -> Any:
    out = _empty(name, *inputs, axis=axis, keepdims=keepdims, eps=eps)
    inputs = tuple(None if x is None else x.detach() for x in inputs)
    if name in NORMS:
        return compute_norm(name, inputs, axis, eps, out)
    return compute(name, INPUTS_TEXT[len(inputs)], inputs, axis, keepdims and name in TOTALS, out)


def _batched(
    overload: Callable[..., Any], info: Any, dims: Sequence[Any], /, *inputs: Any, **options: Any
) -> tuple[Any, int]:
    """Negative axes stay as they are when the batch goes in front."""
    pairs = list(zip(inputs, dims, strict=True))
    rank = max(x.ndim - (dim is not None) for x, dim in pairs if x is not None)
    aligned = [
        x if dim is None else x.movedim(dim, 0)[(slice(None), *[None] * (rank + 1 - x.ndim))]
        for x, dim in pairs
    ]
    if dims[0] is None:
        aligned[0] = inputs[0][(None,) * (rank - inputs[0].ndim)]
        aligned[0] = aligned[0].expand(info.batch_size, *aligned[0].shape)
    return overload(*aligned, **options), 0


def _differentiated(name: str, overload: Any, keys: Any, /, *inputs: Any, **options: Any) -> Any:
    rows = Rows(name, _input_shape(name, inputs), name in TOTALS, **options)
    return Reduction.record(rows, below_autograd(overload, keys, inputs, options), *inputs)


def call(name: str, inputs: Sequence[Any], axes: Any, keepdims: bool, eps: float, out: Any) -> Any:
    check_tensors([*inputs, out])
    if type(eps) not in SYMBOLS and not is_plain_number(eps):  # which refuses one with a gradient
        raise TypeError(f"{name}: eps must be one real number")
    dtype = _dtype(name, inputs)
    if out is not None and torch.promote_types(dtype, out.dtype) != out.dtype:
        raise TypeError(f"{name}: the output is {out.dtype}, to which {dtype} does not cast safely")
    inputs = _as_tensors(inputs, dtype)
    rank = len(_input_shape(name, inputs))
    for axis in axes or ():
        if not -rank <= axis < rank:
            raise ValueError(f"{name}: axis {axis} is out of range for {rank} dimensions")
    negative = list(range(-rank, 0)) if axes is None else [axis % rank - rank for axis in axes]
    if len(set(negative)) < len(negative):
        raise ValueError(f"{name}: an axis is given twice")
    inputs = [x.clone() if x is out and out is not None else x for x in inputs]  # for the gradient
    overload = getattr(torch.ops.elemtune, name).default
    result = overload(*inputs, axis=negative, keepdims=bool(keepdims), eps=float(eps)).to(dtype)
    if out is not None and out.shape != result.shape:
        raise ValueError(f"{name}: the output does not have the result's shape")
    return result if out is None else out.copy_(result)


def _as_tensors(inputs: Sequence[Any], dtype: Any) -> list[Any]:
    """Numbers keep the precision that a formula works in, which is never of 16 bits."""
    given = [x for x in inputs if isinstance(x, torch.Tensor)]
    has_wide_integers = any(
        x.ndim and x.dtype.itemsize >= 4 and not (x.is_floating_point() or x.is_complex())
        for x in given
    )
    work = torch.promote_types(dtype, torch.float64 if has_wide_integers else torch.float32)
    return [
        x if x is None or isinstance(x, torch.Tensor) else tensors.number(x, work, given[0])
        for x in inputs
    ]


for _name in REDUCTIONS:
    define_operator(
        _name,
        f"({_inputs(_name)}, {_OPTIONS}) -> Tensor",
        partial(_kernel, _name),
        partial(_differentiated, _name),
        partial(_empty, _name),
        _batched,
    )
