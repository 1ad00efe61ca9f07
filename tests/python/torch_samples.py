"""A call of each built-in op, on real and on complex tensors, made from its description."""

import pytest
import torch

from elemtune._ops.op import by_name

# Inside the domains, and away from kinks. These broadcast, and each input of clip wins somewhere.
REAL = [[-0.7, 0.2, 0.6], [[0.45], [-0.35]], 0.5]
MOVED = {"acosh": 2, "log": 1, "log2": 1, "log10": 1, "sqrt": 1, "rsqrt": 1, "pow": 1}


def sample(op, dtype):
    """Its inputs and its keywords."""
    inputs = []
    for values, is_bool in zip(REAL, op.description.bool_inputs or [False], strict=False):
        x = torch.tensor(values, dtype=torch.float64) + MOVED.get(op.__name__, 0)
        if is_bool or dtype == torch.bool:
            inputs.append(x > 0)
        else:
            inputs.append((x + 0.3j * x.cos() if dtype.is_complex else x).requires_grad_())
    keywords = {name: 0.3 for name, _ in op.description.params}
    if op.description.changes_dtype:
        keywords["dtype"] = dtype
    return inputs, keywords if op.description.bool_inputs else {"value": 1.5}


def _takes(op, dtype):
    inputs = [torch.ones(1, dtype=torch.bool if b else dtype) for b in op.description.bool_inputs]
    try:
        return op.description.changes_dtype or not inputs or op(*inputs) is not None
    except TypeError:
        return False


def _dtypes(op):
    return [d for d in (torch.float64, torch.complex128) if _takes(op, d)] or [torch.bool]


CASES = [
    pytest.param(op, dtype, id=f"{name}-{str(dtype).removeprefix('torch.')}")
    for name, op in by_name.items()
    if name == op.__name__
    for dtype in _dtypes(op)
]
