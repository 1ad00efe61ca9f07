"""The contenders that are called from Python. Each op is spelt in the quickest way that the
framework offers, with its output and any temporaries allocated beforehand where it allows that."""

import importlib
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from .arrays import FILL_VALUE, Array, Cell, Dtype
from .harness import Call
from .native import LIBM_OPS, Machine


def _steps(*steps: Call) -> Call:
    def run() -> None:
        for step in steps:
            step()

    return run


def _is_undefined(cell: Cell) -> bool:
    """The gradients of real and imag are real in both frameworks."""
    return cell.op.form == "LIFT" and cell.dtype.is_complex


def spell_in_torch(torch: Any, name: str, g: Any, x: Any, out: Any) -> Call | None:
    conj = [out.conj_physical_] if x.is_complex() else []
    spellings: dict[str, Callable[[], Call]] = {
        "conj": lambda: partial(torch.conj_physical, x, out=out),
        "cos_backward": lambda: _steps(
            partial(torch.sin, x, out=out), *conj, partial(out.mul_, g), out.neg_
        ),
        "fill": lambda: partial(out.fill_, FILL_VALUE),
        "imag": lambda: partial(out.copy_, x.imag) if x.is_complex() else out.zero_,
        "imag_backward": lambda: partial(torch.complex, torch.zeros_like(x), x, out=out),
        "real": lambda: partial(out.copy_, x.real),
        "real_backward": lambda: partial(out.copy_, x),
        "tanh_backward": lambda: partial(
            torch.ops.aten.tanh_backward.grad_input, g, x, grad_input=out
        ),
    }
    call = spellings[name]() if name in spellings else partial(getattr(torch, name), x, out=out)
    try:
        call()
    except RuntimeError:  # not implemented for this dtype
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
        if _is_undefined(cell):
            return None
        g, x = self._tensor(cell.g, cell.dtype), self._tensor(cell.x, cell.dtype)
        out = self._tensor(cell.out, cell.result)
        return spell_in_torch(self._torch, cell.op.name, g, x, out)


class NumPy:
    name = "NumPy"
    note = np.__version__

    def bind(self, cell: Cell) -> Call | None:
        name, g, x, out = cell.op.name, cell.g, cell.x, cell.out
        if cell.dtype.name == "bf16" or name == "erfc" or _is_undefined(cell):
            return None
        if name in (*LIBM_OPS, "abs", "conj"):
            return partial(getattr(np, name), x, out)
        conj = [partial(np.conj, out, out)] if cell.dtype.is_complex else []
        times_g = partial(np.multiply, out, g, out)
        spellings: dict[str, Callable[[], Call]] = {
            "angle": lambda: partial(np.arctan2, x.imag, x.real, out),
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
            "rsqrt": lambda: _steps(partial(np.sqrt, x, out), partial(np.divide, 1, out, out)),
            "sinc": lambda: lambda: np.copyto(out, np.sinc(x)),
            "tanh_backward": lambda: _steps(
                partial(np.square, x, out), partial(np.subtract, 1, out, out), *conj, times_g
            ),
        }
        return spellings[name]()
