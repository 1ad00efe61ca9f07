"""Elementwise math on NumPy arrays and PyTorch tensors, by the kernels tuned for this machine."""

import os
from typing import NamedTuple

from elemtune import _native, _ops

# These only declare types. The values come from the registry, at the end of this file.
abs: _ops.Unary
acos: _ops.Unary
angle: _ops.Unary
asin: _ops.Unary
atan: _ops.Unary
conj: _ops.Unary
cos: _ops.Unary
cos_backward: _ops.Binary
cosh: _ops.Unary
erfc: _ops.Unary
exp2: _ops.Unary
expm1: _ops.Unary
fill: _ops.Fill
imag: _ops.Unary
imag_backward: _ops.Unary
nan_to_num: _ops.NanToNum
real: _ops.Unary
real_backward: _ops.Unary
rsqrt: _ops.Unary
sin: _ops.Unary
sinc: _ops.Unary
sinh: _ops.Unary
tan: _ops.Unary
tanh: _ops.Unary
tanh_backward: _ops.Binary


class Explanation(NamedTuple):
    variant: str
    source: str  # "table" or "default"
    table: str | None  # the path of the table in use
    threads: int


def explain(op: str, dtype: str, n: int, *, tier: _ops.Tier = "accurate") -> Explanation:
    """What a call on n contiguous elements in host memory runs, as in explain("sin", "f32", 64)."""
    variant, source, table, threads = _native.explain(op, dtype, n, tier)
    return Explanation(variant, source, None if table is None else os.fsdecode(table), threads)


def set_threads(threads: int) -> None:
    """Sets the most threads that a call may use. It starts as ELEMTUNE_THREADS, or 1."""
    _native.set_threads(threads)


def load_table(path: str | os.PathLike[str]) -> None:
    """Replaces the table in use. One that is refused changes nothing."""
    _native.load_table(os.fsencode(path))


def load_plugin(path: str | os.PathLike[str]) -> None:
    """Loads a plugin's shared object. Its ops become attributes of this module."""
    _native.load_plugin(os.fsencode(path))
    _add_ops()


def _add_ops() -> None:
    for name, op in _ops.registered_ops().items():
        globals().setdefault(name, op)


_add_ops()
