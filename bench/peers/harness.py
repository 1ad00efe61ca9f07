"""The bridge to harness.c: the list of ops, and timing through the Google Benchmark shim."""

import ctypes as c
import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .options import UsageError

SAMPLE_NS = 100e3
CELL_NS = 0.5e9
CALIBRATIONS = 5
FEWEST_ROUNDS, MOST_ROUNDS = 4, 101


@dataclass(frozen=True)
class Op:
    name: str
    form: str
    by_magnitude: bool
    low: float
    high: float


@dataclass(frozen=True)
class NativeCall:
    """A C function and its integer or pointer arguments. `owner` keeps what they point to alive."""

    function: int
    args: tuple[int, ...]
    owner: object = None

    def __call__(self) -> object:
        return c.CFUNCTYPE(c.c_int, *[c.c_size_t] * len(self.args))(self.function)(*self.args)


Call = Callable[[], object]


def address(function: Any) -> int:
    return c.cast(function, c.c_void_p).value or 0


def symbol(library: c.CDLL, name: str) -> int | None:
    return address(getattr(library, name)) if hasattr(library, name) else None


class _OpRow(c.Structure):
    _fields_ = (
        *((name, c.c_char_p) for name in ("name", "form", "traits")),
        *((name, c.c_double) for name in ("low", "high")),
    )


class _Job(c.Structure):
    _fields_ = (("run", c.c_void_p), ("state", c.c_void_p), ("iterations", c.c_size_t))


def _python_loop(call: Call) -> Any:
    def loop(_state: int, iterations: int) -> None:
        for _ in range(iterations):
            call()

    return c.CFUNCTYPE(None, c.c_void_p, c.c_size_t)(loop)


class Harness:
    def __init__(self, build: Path) -> None:
        self.library = c.CDLL(str(build.resolve() / "lib/libelemtune_peers.so"))
        self.library.peers_op_at.restype = c.POINTER(_OpRow)
        self.library.peers_time.restype = c.c_bool
        self._random = random.Random(1)

    def ops(self) -> dict[str, Op]:
        ops: dict[str, Op] = {}
        while pointer := self.library.peers_op_at(c.c_size_t(len(ops))):
            row = pointer.contents
            name = row.name.decode()
            ops[name] = Op(name, row.form.decode(), b"MAGNITUDE" in row.traits, row.low, row.high)
        return ops

    def best_times(self, calls: Sequence[Call]) -> list[float]:
        """Each call's least time in ns, over rounds that sample each once in random order."""
        loops = [self._loop(call) for call in calls]
        jobs = (_Job * len(calls))(*(_Job(address(run), address(state), 1) for run, state in loops))
        times = [math.inf] * len(jobs)
        for _ in range(CALIBRATIONS):  # early times are cold, and have the timer's bias
            times = list(map(min, times, self._best_of(jobs, 1)))
            for job, ns in zip(jobs, times, strict=True):
                job.iterations = math.ceil(SAMPLE_NS / ns)
            if min(times) > 100 * SAMPLE_NS:
                break
        round_ns = sum(max(ns, SAMPLE_NS) for ns in times)
        return self._best_of(jobs, min(max(int(CELL_NS / round_ns), FEWEST_ROUNDS), MOST_ROUNDS))

    def _loop(self, call: Call) -> tuple[Any, Any]:
        if isinstance(call, NativeCall):
            return self.library.peers_repeat, (c.c_size_t * 5)(call.function, *call.args)
        return _python_loop(call), None

    def _best_of(self, jobs: c.Array[_Job], rounds: int) -> list[float]:
        count = len(jobs)
        order = [i for _ in range(rounds) for i in self._random.sample(range(count), count)]
        samples = (c.c_double * len(order))()
        indices = (c.c_size_t * len(order))(*order)
        if not self.library.peers_time(
            jobs, c.c_size_t(count), indices, c.c_size_t(len(order)), samples
        ):
            raise UsageError("Google Benchmark dropped samples; unset any BENCHMARK_* variable")
        best = [math.inf] * count
        for i, ns in zip(order, samples, strict=True):
            best[i] = min(best[i], ns)
        return best
