"""The contenders that are called from Python. Each op is spelt in the quickest way that the
framework offers, with its output and any temporaries allocated beforehand where it allows that."""

import importlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from .arrays import FILL_VALUE, Array, Cell, Dtype
from .harness import Call, Op
from .machine import Machine


@dataclass(frozen=True)
class Allocating:
    """A call that takes no output. It is not timed for `keep`, which copies its result there."""

    call: Call
    keep: Callable[[Any], object]

    def __call__(self) -> object:
        return self.call()


def _steps(*steps: Call) -> Call:
    def run() -> None:
        for step in steps:
            step()

    return run


def _is_undefined(op: Op, is_complex: bool) -> bool:
    """The gradients of real and imag are real in both frameworks."""
    return is_complex and op.name in ("real_backward", "imag_backward")


_TORCH_NAMES = {"conj": "conj_physical", "equal": "eq", "rint": "round"}

# ATen's name for each activation, and the arguments that follow the input and our params.
_ACTIVATIONS: dict[str, tuple[str, tuple[object, ...]]] = {
    "elu": ("elu", ()),
    "gelu": ("gelu", ()),
    "gelu_backward": ("gelu_backward", ()),
    "gelu_tanh": ("gelu", ()),
    "gelu_tanh_backward": ("gelu_backward", ()),
    "leaky_relu": ("leaky_relu", ()),
    "leaky_relu_backward": ("leaky_relu_backward", (False,)),
    "relu_backward": ("threshold_backward", (0,)),
    "sigmoid_backward": ("sigmoid_backward", ()),
    "silu": ("silu", ()),
    "silu_backward": ("silu_backward", ()),
    "softplus": ("softplus", ()),
    "softplus_backward": ("softplus_backward", (1, 20)),
    "tanh_backward": ("tanh_backward", ()),
}


def _in_torch(torch: Any, op: Op, inputs: Sequence[Any], outputs: Sequence[Any]) -> Call:
    name, out = op.name, outputs[0]
    g, x = (inputs[0], inputs[-1]) if inputs else (out, out)
    if name in _ACTIVATIONS:
        aten_name, more = _ACTIVATIONS[name]
        output = "grad_input" if name.endswith("backward") else "out"
        keywords = {output: out} | ({"approximate": "tanh"} if "gelu_tanh" in name else {})
        function = getattr(getattr(torch.ops.aten, aten_name), output)
        return partial(function, *inputs, *op.params, *more, **keywords)
    conj = [out.conj_physical_] if x.is_complex() else []
    spellings: dict[str, Callable[[], Call]] = {
        "cast": lambda: partial(out.copy_, x),
        "cis": lambda: partial(torch.polar, torch.ones_like(x), x, out=out),
        "cos_backward": lambda: _steps(
            partial(torch.sin, x, out=out), *conj, partial(out.mul_, g), out.neg_
        ),
        "elu_backward": lambda: partial(
            torch.ops.aten.elu_backward.grad_input, g, *op.params, 1, 1, False, x, grad_input=out
        ),
        "fill": lambda: partial(out.fill_, FILL_VALUE),
        "imag": lambda: partial(out.copy_, x.imag) if x.is_complex() else out.zero_,
        "imag_backward": lambda: partial(torch.complex, torch.zeros_like(x), x, out=out),
        "isfinite": lambda: Allocating(x.isfinite, out.copy_),
        "isnan": lambda: partial(torch.ne, x, x, out=out),
        "real": lambda: partial(out.copy_, x.real),
        "real_backward": lambda: partial(out.copy_, x),
        "relu": lambda: partial(torch.clamp_min, x, 0, out=out),
        "sincos": lambda: _steps(
            partial(torch.sin, x, out=out), partial(torch.cos, x, out=outputs[1])
        ),
    }
    if name in spellings:
        return spellings[name]()
    return partial(getattr(torch, _TORCH_NAMES.get(name, name)), *inputs, out=out)


def spell_in_torch(
    torch: Any, op: Op, inputs: Sequence[Any], outputs: Sequence[Any]
) -> Call | None:
    if _is_undefined(op, any(x.is_complex() for x in inputs)):
        return None
    try:
        call = _in_torch(torch, op, inputs, outputs)
        call()
    except (AttributeError, RuntimeError):  # it lacks the op, or this dtype of it
        return None
    return call


class PyTorch:
    name = "PyTorch"

    def __init__(self, machine: Machine) -> None:
        self._torch: Any = importlib.import_module("torch")
        self._torch.set_num_threads(1)
        self.note = f"{self._torch.__version__}, {self._torch.backends.cpu.get_cpu_capability()}"
        if self._torch.backends.mkl.is_available() and not machine.is_intel:
            self.note += (
                "; it hands some f32 and f64 ops to MKL's dispatcher, and so is slower at those on"
                " this CPU than on Intel's, where it would be level with MKL HA"
            )

    def _tensor(self, array: Array, dtype: Dtype) -> Any:
        tensor = self._torch.from_numpy(array)
        return tensor.view(self._torch.bfloat16) if dtype.name == "bf16" else tensor

    def bind(self, cell: Cell) -> Call | None:
        inputs = list(map(self._tensor, cell.inputs, cell.input_dtypes))
        outputs = list(map(self._tensor, cell.outputs, cell.output_dtypes))
        return spell_in_torch(self._torch, cell.op, inputs, outputs)


class NumPy:
    name = "NumPy"
    note = np.__version__

    def bind(self, cell: Cell) -> Call | None:
        name, out = cell.op.name, cell.outputs[0]
        g, x = (cell.inputs[0], cell.inputs[-1]) if cell.inputs else (out, out)
        has_bf16 = "bf16" in (cell.dtype.name, cell.output_dtypes[0].name)
        if has_bf16 or _is_undefined(cell.op, cell.dtype.is_complex):
            return None
        if isinstance(ufunc := getattr(np, name, None), np.ufunc):
            return partial(ufunc, *cell.inputs, out=out)
        conj = [partial(np.conj, out, out)] if cell.dtype.is_complex else []
        times_g = partial(np.multiply, out, g, out)
        spellings: dict[str, Callable[[], Call]] = {
            "angle": lambda: partial(np.arctan2, x.imag, x.real, out),
            "cast": lambda: partial(np.copyto, out, x, casting="unsafe"),
            "cis": lambda: _steps(partial(np.cos, x, out.real), partial(np.sin, x, out.imag)),
            "clip": lambda: partial(np.clip, *cell.inputs, out=out),
            "cos_backward": lambda: _steps(
                partial(np.sin, x, out), *conj, times_g, partial(np.negative, out, out)
            ),
            "fill": lambda: partial(out.fill, FILL_VALUE),
            "imag": lambda: partial(np.copyto, out, x.imag) if conj else partial(out.fill, 0),
            "imag_backward": lambda: partial(np.multiply, x, 1j, out),
            "nan_to_num": lambda: _steps(
                partial(np.copyto, out, x), partial(np.nan_to_num, out, copy=False)
            ),
            "real": lambda: partial(np.copyto, out, x.real),
            "real_backward": lambda: partial(np.copyto, out, x),
            "relu": lambda: partial(np.maximum, x, 0, out=out),
            "rsqrt": lambda: _steps(partial(np.sqrt, x, out), partial(np.divide, 1, out, out)),
            "sinc": lambda: Allocating(partial(np.sinc, x), partial(np.copyto, out)),
            "sincos": lambda: _steps(partial(np.sin, x, out), partial(np.cos, x, cell.outputs[1])),
            "tanh_backward": lambda: _steps(
                partial(np.square, x, out), partial(np.subtract, 1, out, out), *conj, times_g
            ),
            "where": lambda: Allocating(partial(np.where, *cell.inputs), partial(np.copyto, out)),
        }
        return spellings[name]() if name in spellings else None
