"""elemtune's CUDA kernels beside PyTorch's and a device-to-device copy, on large arrays.

PYTHONPATH=bench python3 -m peers.gpu [BUILD [DTYPE...]]
"""

import importlib
import sys
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from .arrays import BOOL, DTYPES, Dtype, Task, tasks_of
from .frameworks import spell_in_torch
from .harness import Call, Harness
from .options import TIERS, UsageError
from .ours import Elemtune

ARRAY_BYTES = 512 << 20
LAUNCHES = 8  # in a sample, so that waiting for the last one costs little
CUDA = 1
COPY_TARGET = 0.9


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
        self._ours = Elemtune(build, TIERS[0])
        self.harness = Harness(build)

    def _launch_and_wait(self, launch: Call) -> None:
        for _ in range(LAUNCHES):
            launch()
        self._torch.cuda.synchronize()

    def _empty(self, count: int, dtype: Dtype) -> Any:
        name = "bfloat16" if dtype.name == "bf16" else np.dtype(dtype.storage).name
        return self._torch.empty(count, dtype=getattr(self._torch, name), device="cuda")

    def _input(self, count: int, dtype: Dtype, bounds: tuple[float, float]) -> Any:
        x = self._empty(count, dtype)
        if dtype is BOOL:
            return x.bernoulli_()
        (self._torch.view_as_real(x) if x.is_complex() else x).uniform_(*bounds)
        return x

    def run(self, task: Task) -> Row:
        count = ARRAY_BYTES // task.dtype.bytes
        ranges = zip(task.input_dtypes, task.op.ranges, strict=True)
        inputs = [self._input(count, dtype, bounds) for dtype, bounds in ranges]
        outputs = [self._empty(count, dtype) for dtype in task.output_dtypes]
        source, target = (self._empty(count, task.dtype) for _ in range(2))
        addresses = [tensor.data_ptr() for tensor in (*inputs, *outputs)]
        call = self._ours.generic(task, count, addresses, CUDA)

        launches: list[Call] = [
            lambda: self._ours.check(call()),
            partial(target.copy_, source),
            *filter(None, [spell_in_torch(self._torch, task.op, inputs, outputs)]),
        ]
        launches[0]()  # an error could not leave the timing loop
        ours, copy, *pytorch = self.harness.best_times(
            [partial(self._launch_and_wait, launch) for launch in launches]
        )

        moved = count * task.bytes_moved
        share = (moved / ours) / (2 * source.nbytes / copy)
        over_pytorch = pytorch[0] / ours if pytorch else None
        return Row(task.label, task.dtype.name, LAUNCHES * moved / ours, share, over_pytorch)


def main() -> None:
    known = {dtype.name: dtype for dtype in DTYPES}
    names = sys.argv[2:] or [*known]
    if unknown := [name for name in names if name not in known]:
        raise UsageError(f"{unknown[0]!r} is not one of the dtypes {', '.join(known)}")
    race = Race(Path(sys.argv[1] if len(sys.argv) > 1 else "build"))
    print("| Op | dtype | GB/s | Of a copy's rate | PyTorch's time over ours | Targets |")
    print("|---|---|---|---|---|---|")
    for name in names:
        for op in race.harness.ops().values():
            for task in tasks_of(race.harness, op, known[name]):
                print(race.run(task), flush=True)


if __name__ == "__main__":
    try:
        main()
    except UsageError as error:
        sys.exit(f"elemtune: {error}")
