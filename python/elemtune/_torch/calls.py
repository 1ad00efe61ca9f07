"""A call such as elemtune.sin(t) that PyTorch must see, made through torch.ops.elemtune.

torch.compile traces this file, so it reaches caches and native code only through functions that
are marked as constant.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from elemtune._arrays.dtypes import NUMBERS, types_of
from elemtune._arrays.results import Tier
from elemtune._calls import direct
from elemtune._calls.descriptions import Description, param_values
from elemtune._torch.operators import in_work_dtype, register, tensors, torch

# Numbers of the types that these stand for.
SYMBOLS = {torch.SymBool: False, torch.SymInt: 0, torch.SymFloat: 0.0}

# What tracers put in the place of a plain tensor.
_PLAIN = (
    torch.Tensor,
    torch.nn.Parameter,
    torch._subclasses.FakeTensor,
    torch._subclasses.functional_tensor.FunctionalTensor,
)


def check_tensors(operands: Sequence[Any]) -> None:
    for x in operands:
        if isinstance(x, torch.Tensor):
            if type(x) not in _PLAIN:
                tensors.check_subclass(type(x))
            tensors.check_dense(x)


def _overload(op: Description, operands: Sequence[Any]) -> Any:
    check_tensors(operands)
    name = register(op.number)
    if name is None:
        raise RuntimeError(f"PyTorch cannot record {op.name}: it cannot use the plugin's names")
    return getattr(torch.ops.elemtune, name).default


def _dtypes(number: int, default_float: Any, types: Any, outs: Any) -> tuple[Any, ...]:
    """The dtype that the op works in, and then those of its results."""
    plan = direct.plan_for(number, tensors, default_float, types, outs)
    return plan.work, *plan.results


vars(_dtypes)["_dynamo_marked_constant"] = True  # as `register` is


def call(
    op: Description,
    inputs: Sequence[Any],
    outs: Sequence[Any],
    tier: Tier,
    params: Mapping[str, Any],
    dtype: object,
) -> Any:
    operands = [*inputs, *outs]
    overload = _overload(op, operands)
    are_tensors = all(isinstance(x, torch.Tensor) for x in inputs)
    if are_tensors and not params and dtype is None and all(out is None for out in outs):
        return overload(*inputs, tier=tier)
    param_values(op, params)  # which refuses unknown names, and tensors that have gradients
    keywords = {name: float(value) for name, value in params.items() if value is not None}
    types = types_of([SYMBOLS.get(type(x), x) for x in inputs])
    wanted = direct.wanted_dtypes(op, tensors, outs, dtype)
    work, *dtypes = _dtypes(op.number, torch.get_default_dtype(), types, wanted)
    if op.changes_dtype:
        keywords["dtype"] = dtypes[0]

    beside = next(x for x in operands if isinstance(x, torch.Tensor))
    inputs = direct.as_arrays(op, tensors, inputs, work, beside)
    for out in outs:  # a gradient may need what out overwrites
        inputs = [x.clone() if x is out else x for x in inputs]
    results = overload(*in_work_dtype(op, inputs, work, dtypes[0]), **keywords, tier=tier)
    written = [
        result.to(dtype) if out is None else out.copy_(result)
        for result, dtype, out in zip(
            results if len(outs) > 1 else [results], dtypes, outs, strict=True
        )
    ]
    return tuple(written) if len(outs) > 1 else written[0]


def fill(op: Description, out: Any, value: Any) -> Any:
    if type(value) not in NUMBERS and hasattr(value, "item"):  # a scalar of NumPy or PyTorch
        value = value.item()
    return out.copy_(_overload(op, [out])(out, value=value))
