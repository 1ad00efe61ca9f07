"""Defines an op in PyTorch's dispatcher: its schema, its kernel, its shapes and its vmap rule."""

import importlib
import keyword
import threading
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from elemtune._arrays.libraries import PyTorch, has_operators
from elemtune._ops.op import Description, Op, Tier, _by_number
from elemtune._torch.autograd import autograd_kernel

torch: Any = importlib.import_module("torch")  # so that checking our types never reads PyTorch's
if not has_operators(torch):
    raise ImportError(f"elemtune.torch needs PyTorch 2.8 or later, not {torch.__version__}")


class _BelowAutograd(PyTorch):
    """By the time that a kernel runs, the dispatcher has dealt with all that a tensor means."""

    def check(self, x: Any) -> None:
        return


_tensors = _BelowAutograd(torch)
_namespace = torch.library.Library("elemtune", "DEF")
_lock = threading.Lock()
_names: dict[int, str | None] = {}  # by the op's number


def _name(op: Description) -> str:
    """Gradients and saved graphs name the built-in ops, so a plugin cannot take those names."""
    builtins = {o.__name__ for o in _by_number.values() if o.description.is_builtin}
    return f"plugin_{op.name}" if op.name in builtins and not op.is_builtin else op.name


def _input_names(op: Description) -> list[str]:
    count = len(op.bool_inputs)
    return [f"x{i + 1}" for i in range(count)] if count > 1 else ["x"]


def _has_usable_names(op: Description) -> bool:
    """PyTorch writes them into Python code."""
    params = {name for name, _ in op.params}
    are_words = all(n.isidentifier() and not keyword.iskeyword(n) for n in (op.name, *params))
    is_free = not hasattr(torch.ops.elemtune, _name(op))
    return are_words and is_free and params.isdisjoint([*_input_names(op), "tier", "dtype"])


def _schema(op: Description) -> str:
    arguments = [*(f"Tensor {name}" for name in _input_names(op)), "*"]
    arguments += ["ScalarType dtype"] * op.changes_dtype
    arguments += [f"float? {name}=None" for name, _ in op.params]
    arguments.append('str tier="accurate"' if op.bool_inputs else "Scalar value")
    results = ", ".join(["Tensor"] * len(op.bool_outputs))
    return f"({', '.join(arguments)}) -> ({results})"


def _empty_results(op: Op, inputs: Sequence[Any], dtype: Any) -> list[Any]:
    """Real and fake tensors share this, as compiled code relies on the strides that it foresaw."""
    if not op.description.bool_inputs:
        dtype = inputs[0].dtype
    dtypes = [dtype] if dtype else op._result_dtypes(_tensors, *(x.dtype for x in inputs))
    like = inputs[0]
    if len(inputs) > 1:
        whole = torch.broadcast_tensors(*inputs)[0]
        like = next((x for x in inputs if x.ndim == whole.ndim and x.shape == whole.shape), whole)
    return [torch.empty_like(like, dtype=dtype) for dtype in dtypes]


def _one_or_tuple(results: Sequence[Any]) -> Any:
    return results[0] if len(results) == 1 else tuple(results)


def _fake(op: Op, /, *inputs: Any, dtype: Any = None, **_: Any) -> Any:
    return _one_or_tuple(_empty_results(op, inputs, dtype))


def _kernel(
    op: Op, /, *inputs: Any, dtype: Any = None, tier: Tier = "accurate", **params: Any
) -> Any:
    results = _empty_results(op, inputs, dtype)
    if not op.description.bool_inputs:
        inputs = (_tensors.element(params.pop("value"), results[0].dtype),)
    read = tuple(map(_tensors.reading, inputs))
    op._run(_tensors, read, results, (), op._param_values(params), tier)
    return _one_or_tuple(results)


def _batched(
    overload: Callable[..., Any], _: Any, dims: Sequence[int | None], /, *inputs: Any, **params: Any
) -> tuple[Any, int]:
    """Each batch goes in front of all other dimensions, and broadcasting does the rest."""
    rank = max(x.ndim - (dim is not None) for x, dim in zip(inputs, dims, strict=True))
    aligned = [
        x if dim is None else x.movedim(dim, 0)[(slice(None), *[None] * (rank + 1 - x.ndim))]
        for x, dim in zip(inputs, dims, strict=True)
    ]
    return overload(*aligned, **params), 0


def _define(op: Op) -> str:
    name = _name(op.description)
    _namespace.define(name + _schema(op.description), tags=[torch.Tag.pt2_compliant_tag])
    overload = getattr(torch.ops.elemtune, name).default
    for device in ("CPU", "CUDA"):
        _namespace.impl(name, partial(_kernel, op), device)
    _namespace.impl(name, autograd_kernel(op.description, overload), "Autograd", with_keyset=True)
    torch.library.register_fake(overload, partial(_fake, op), lib=_namespace)
    torch.library.register_vmap(overload, partial(_batched, overload), lib=_namespace)
    return name


def register(number: int) -> str | None:
    """The op's name in torch.ops.elemtune, or None if it can have none."""
    op = _by_number[number]
    with _lock:
        if number not in _names:
            _names[number] = _define(op) if _has_usable_names(op.description) else None
        return _names[number]


# torch.compile runs it instead of tracing it. The decorator that does this would load the compiler.
vars(register)["_dynamo_marked_constant"] = True
