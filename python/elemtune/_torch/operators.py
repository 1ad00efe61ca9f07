"""Defines an op in PyTorch's dispatcher: its schema, its kernel, its shapes and its vmap rule."""

import importlib
import keyword
import threading
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from elemtune import _native
from elemtune._arrays.dtypes import ARRAY, SCALAR, types_of
from elemtune._arrays.libraries import PyTorch, has_operators
from elemtune._arrays.results import Tier
from elemtune._calls import direct
from elemtune._calls.descriptions import Description, by_number
from elemtune._torch.autograd import autograd_kernel
from elemtune._torch.mending import batches_first

torch: Any = importlib.import_module("torch")  # so that checking our types never reads PyTorch's
if not has_operators(torch):
    raise ImportError(f"elemtune.torch needs PyTorch 2.8 or later, not {torch.__version__}")


tensors = PyTorch(torch)
_namespace = torch.library.Library("elemtune", "DEF")
TOTALS = ("sum", "mean", "dot", "max", "min", "logsumexp")
NORMS = ("rms_norm", "layer_norm")
REDUCTIONS = (*TOTALS, "softmax", "log_softmax", *NORMS)
_lock = threading.Lock()
_names: dict[int, str | None] = {}  # by the op's number


def _name(op: Description) -> str:
    """Gradients and saved graphs name the built-in ops, so a plugin cannot take those names."""
    builtins = {other.name for other in by_number.values() if other.is_builtin} | {*REDUCTIONS}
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


def _plan(op: Description, types: Any, dtype: Any) -> direct.Plan:
    outs = (dtype,) * len(op.bool_outputs)
    return direct.plan_for(op.number, tensors, torch.get_default_dtype(), types, outs)


def in_work_dtype(op: Description, inputs: Sequence[Any], work: Any, result: Any) -> list[Any]:
    """Inputs on which the operator does what was planned, whichever of them are 0-d."""
    return [
        x if is_bool or x.dtype == result else x.to(work)
        for x, is_bool in zip(inputs, op.bool_inputs, strict=True)
    ]


def _empty_results(inputs: Sequence[Any], dtypes: Sequence[Any]) -> list[Any]:
    """Real and fake tensors share this, as compiled code relies on the strides that it foresaw."""
    like, device = inputs[0], None
    if len(inputs) > 1:
        whole = torch.broadcast_tensors(*inputs)[0]
        like = next((x for x in inputs if x.ndim == whole.ndim and x.shape == whole.shape), whole)
        device = next((x.device for x in inputs if not x.is_cpu), None)  # 0-d ones follow the rest
    return [torch.empty_like(like, dtype=dtype, device=device) for dtype in dtypes]


def _one_or_tuple(results: Sequence[Any]) -> Any:
    return results[0] if len(results) == 1 else tuple(results)


def _fake(op: Description, /, *inputs: Any, dtype: Any = None, **_: Any) -> Any:
    dtypes = _plan(op, types_of(inputs), dtype).results if op.bool_inputs else [inputs[0].dtype]
    return _one_or_tuple(_empty_results(inputs, dtypes))


def _kernel(
    op: Description, /, *inputs: Any, dtype: Any = None, tier: Tier = "accurate", **params: Any
) -> Any:
    """By now the dispatcher has dealt with all that a tensor means, so none is checked."""
    if not op.bool_inputs:
        return direct.write_value(op, tensors, torch.empty_like(inputs[0]), params["value"], ())
    if not params and dtype is None:
        result = _native.short_call(op.number, tuple(map(torch.Tensor.detach, inputs)), None, tier)
        if result is not None:
            return result
    plan = _plan(op, types_of(inputs), dtype)
    results = _empty_results(inputs, plan.results)
    direct.run(op, tensors, plan, inputs, results, (), tier, params)
    return _one_or_tuple(results)


def _batched(
    op: Description,
    overload: Callable[..., Any],
    _: Any,
    dims: Sequence[int | None],
    /,
    *inputs: Any,
    **params: Any,
) -> tuple[Any, int]:
    aligned = batches_first(inputs, dims)
    if len(inputs) == 1:
        return overload(*aligned, **params), 0
    pairs = zip(inputs, dims, strict=True)
    types = tuple((x.dtype, ARRAY if x.ndim > (dim is not None) else SCALAR) for x, dim in pairs)
    plan = _plan(op, types, None)  # a batch of 0-d tensors is as weak as each of them
    results = overload(*in_work_dtype(op, aligned, plan.work, plan.results[0]), **params)
    return (results.to(plan.results[0]) if len(plan.results) == 1 else results), 0


def define_operator(
    name: str,
    schema: str,
    kernel: Callable[..., Any],
    differentiated: Callable[..., Any],
    fake: Callable[..., Any],
    batched: Callable[..., Any],
) -> None:
    """`differentiated` and `batched` take the operator itself first."""
    _namespace.define(name + schema, tags=[torch.Tag.pt2_compliant_tag])
    overload = getattr(torch.ops.elemtune, name).default
    for device in ("CPU", "CUDA"):
        _namespace.impl(name, kernel, device)
    _namespace.impl(name, partial(differentiated, overload), "Autograd", with_keyset=True)
    torch.library.register_fake(overload, fake, lib=_namespace)
    torch.library.register_vmap(overload, partial(batched, overload), lib=_namespace)


def _define(op: Description) -> str:
    parts = (partial(part, op) for part in (_kernel, autograd_kernel, _fake, _batched))
    name = _name(op)
    define_operator(name, _schema(op), *parts)
    return name


def register(number: int) -> str | None:
    """The op's name in torch.ops.elemtune, or None if it can have none."""
    op = by_number[number]
    with _lock:
        if number not in _names:
            _names[number] = _define(op) if _has_usable_names(op) else None
        return _names[number]


# torch.compile runs it instead of tracing it. The decorator that does this would load the compiler.
vars(register)["_dynamo_marked_constant"] = True


def register_all() -> None:
    for number in list(by_number):
        register(number)


register_all()  # as gradients call other operators
