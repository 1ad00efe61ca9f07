"""elemtune's CUDA kernels beside PyTorch's and a device-to-device copy, on large arrays.

PYTHONPATH=bench python3 -m peers.gpu [BUILD]
"""

import ctypes as c
import importlib
import sys
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from .frameworks import spell_in_torch
from .harness import Call, Harness, Op

ARRAY_BYTES = 512 << 20
LAUNCHES = 8  # in a sample, so that waiting for the last one costs little
CUDA = 1
COPY_TARGET = 0.9

# In the order of their ids, which start at 1.
DTYPES = {
    "bf16": "bfloat16",
    "f16": "float16",
    "f32": "float32",
    "f64": "float64",
    "c64": "complex64",
    "c128": "complex128",
}


class _Array(c.Structure):
    _fields_ = (("data", c.c_void_p), ("dtype", c.c_int32), ("stride", c.c_int64))


class _Call(c.Structure):
    _fields_ = (
        ("size", c.c_size_t),
        ("op", c.c_int32),
        ("n", c.c_size_t),
        ("arrays", _Array * 3),
        ("params", c.c_void_p),
        *((name, c.c_int32) for name in ("tier", "threads", "device", "device_index")),
        ("stream", c.c_void_p),
    )


@dataclass(frozen=True)
class Row:
    op: str
    dtype: str
    gigabytes_per_second: float
    share_of_copy: float
    over_pytorch: float | None

    @property
    def misses(self) -> bool:
        bound_by_memory = self.dtype in ("bf16", "f16", "f32")
        return (bound_by_memory and self.share_of_copy < COPY_TARGET) or (
            self.over_pytorch is not None and self.over_pytorch < 1
        )

    def __str__(self) -> str:
        ratio = "-" if self.over_pytorch is None else f"{self.over_pytorch:.2f}x"
        return (
            f"| {self.op} | {self.dtype} | {self.gigabytes_per_second:.0f} "
            f"| {self.share_of_copy:.0%} | {ratio} | {'missed' if self.misses else 'met'} |"
        )


class Race:
    def __init__(self, build: Path) -> None:
        self._torch: Any = importlib.import_module("torch")
        self._library = c.CDLL(str(build.resolve() / "lib/libelemtune.so"))
        self._library.elt_last_error.restype = c.c_char_p
        self._types = [getattr(self._torch, name) for name in DTYPES.values()]
        self.harness = Harness(build)

    def _array(self, tensor: Any) -> _Array:
        return _Array(tensor.data_ptr(), self._types.index(tensor.dtype) + 1, 1)

    def _apply(self, call: _Call) -> None:
        if self._library.elt_apply(c.byref(call)):
            sys.exit(f"elemtune: {self._library.elt_last_error().decode()}")

    def _launch_and_wait(self, launch: Call) -> None:
        for _ in range(LAUNCHES):
            launch()
        self._torch.cuda.synchronize()

    def _inputs(self, op: Op, dtype: Any) -> Any:
        x = self._torch.empty(ARRAY_BYTES // dtype.itemsize, dtype=dtype, device="cuda")
        (self._torch.view_as_real(x) if x.is_complex() else x).uniform_(op.low, op.high)
        return x

    def run(self, op_id: int, op: Op, dtype_id: int, dtype_name: str) -> Row | None:
        result = c.c_int32()
        if self._library.elt_result_dtype(op_id, dtype_id, c.byref(result)):
            return None
        g, x = (self._inputs(op, self._types[dtype_id - 1]) for _ in range(2))
        out = self._torch.empty_like(x, dtype=self._types[result.value - 1])
        value = c.create_string_buffer(b"\x3f" * 16)
        arrays = (self._array(g if op.form == "BINARY" else x), self._array(x), self._array(out))
        params = c.addressof(value) if op.form == "FILL" else None
        call = _Call(c.sizeof(_Call), op_id, x.numel(), arrays, params, 0, 0, CUDA)

        launches: list[Call] = [partial(self._apply, call), partial(g.copy_, x)]
        if not (op.form == "LIFT" and x.is_complex()) and (
            peer := spell_in_torch(self._torch, op.name, g, x, out)
        ):
            launches.append(peer)
        ours, copy, *pytorch = self.harness.best_times(
            [partial(self._launch_and_wait, launch) for launch in launches]
        )

        reads_nothing = op.form == "FILL" or (op.name == "imag" and not x.is_complex())
        moved = (0 if reads_nothing else 2 if op.form == "BINARY" else 1) * x.nbytes + out.nbytes
        share = (moved / ours) / (2 * x.nbytes / copy)
        over_pytorch = pytorch[0] / ours if pytorch else None
        return Row(op.name, dtype_name, LAUNCHES * moved / ours, share, over_pytorch)


def main() -> None:
    race = Race(Path(sys.argv[1] if len(sys.argv) > 1 else "build"))
    print("| Op | dtype | GB/s | Of a copy's rate | PyTorch's time over ours | Targets |")
    print("|---|---|---|---|---|---|")
    for dtype_id, dtype in enumerate(DTYPES, 1):
        for op_id, op in enumerate(race.harness.ops().values(), 1):
            if row := race.run(op_id, op, dtype_id, dtype):
                print(row, flush=True)


if __name__ == "__main__":
    main()
