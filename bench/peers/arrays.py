"""The dtypes, and the arrays that every contender of a cell shares."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .harness import Op

Array = NDArray[Any]

PAGE = 4096
DISTINCT_INPUTS = 1 << 16  # longer arrays repeat these; errors are measured on them
FILL_VALUE = 1.5


@dataclass(frozen=True)
class Dtype:
    name: str
    storage: type[np.generic]
    precision: int
    min_exponent: int
    is_complex: bool = False

    @property
    def bytes(self) -> int:
        return np.dtype(self.storage).itemsize

    def encode(self, values: Array) -> Array:
        if self.name == "bf16":
            return (values.astype(np.float32).view(np.uint32) >> 16).astype(np.uint16)
        return values.astype(self.storage)

    def decode(self, stored: Array) -> Array:
        if self.name == "bf16":
            stored = (stored.astype(np.uint32) << 16).view(np.float32)
        return stored.astype(np.clongdouble if self.is_complex else np.longdouble)


# In the order of their ids, which start at 1.
DTYPES = (
    Dtype("bf16", np.uint16, 8, -126),
    Dtype("f16", np.float16, 11, -14),
    Dtype("f32", np.float32, 24, -126),
    Dtype("f64", np.float64, 53, -1022),
    Dtype("c64", np.complex64, 24, -126, is_complex=True),
    Dtype("c128", np.complex128, 53, -1022, is_complex=True),
)


@dataclass(frozen=True)
class Cell:
    op: Op
    dtype: Dtype
    result: Dtype
    x: Array
    g: Array  # the gradient of a binary op; otherwise x again
    out: Array

    def first(self, count: int) -> "Cell":
        return replace(self, x=self.x[:count], g=self.g[:count], out=self.out[:count])


def aligned(count: int, storage: type[np.generic], offset: int) -> Array:
    """Zeros that start `offset` bytes into a page, with a register or more to spare at the end."""
    size = count * np.dtype(storage).itemsize
    memory = np.zeros(size + 2 * PAGE, np.uint8)
    start = (offset - memory.ctypes.data) % PAGE
    return memory[start : start + size].view(storage)


def _inputs(op: Op, dtype: Dtype, count: int, nan_share: float, offset: int) -> Array:
    random = np.random.default_rng(offset)
    distinct = min(count, DISTINCT_INPUTS)
    values = random.uniform(op.low, op.high, distinct * (2 if dtype.is_complex else 1))
    values[random.random(len(values)) < nan_share] = np.nan
    array = aligned(count, dtype.storage, offset)
    tile = dtype.encode(values.view(complex if dtype.is_complex else float))
    for start in range(0, count, distinct):
        array[start : start + distinct] = tile[: count - start]
    return array


def make_cell(op: Op, dtype: Dtype, result: Dtype, count: int, nan_share: float) -> Cell:
    """The arrays start at different places in their pages, so that no load aliases a store."""
    x = _inputs(op, dtype, count, nan_share, 0)
    g = _inputs(op, dtype, count, nan_share, PAGE // 4) if op.form == "BINARY" else x
    return Cell(op, dtype, result, x, g, aligned(count, result.storage, PAGE // 2))
