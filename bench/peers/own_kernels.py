"""Tunes the kernels of examples/kernels, and has Kernel Tuner's C back end do so in the same time.

    pip install kernel_tuner
    PYTHONPATH=bench python -m peers.own_kernels BUILD [--seconds 60] [--record]

Neither tuner is the judge: what each chose is compiled again, and timed here in random turns.
"""

import argparse
import contextlib
import ctypes
import importlib
import json
import os
import random
import subprocess
import tempfile
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

from .data import ROOT, store
from .machine import Machine
from .records import Record, mean, split

STRATEGY = "adaptive_tabu_greywolf"  # its best on recorded spaces
ROUNDS = 101
Setting = dict[str, int]
Shape = list[int]

# The elements of each array that a kernel takes before its sizes.
ARRAYS: dict[str, Callable[..., list[int]]] = {
    "transpose": lambda rows, columns: [rows * columns] * 2,
    "gemm": lambda m, n, k: [m * k, k * n, m * n],
    "stencil": lambda rows, columns: [(rows + 4) * (columns + 4), 25, rows * columns],
}

# Kernel Tuner has a C kernel time itself. The comment keeps it from taking this for C++.
TIMED = """/* no extern "C" */
#include <time.h>
#include "{source}"
static double now(void) {{
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec * 1e3 + t.tv_nsec * 1e-6;
}}
float timed({parameters}) {{
    __typeof__({name}) *volatile kernel = {name};
    const double start = now();
    for (int calls = 1;; calls++) {{
        kernel({arguments});
        if (now() - start > 0.1)
            return (now() - start) / calls;
    }}
}}
"""

DISPATCH = """#include <stdio.h>
#include <time.h>
#include "gemm_tuned.h"
int main(void) {
    const size_t calls = 1 << 26;
    for (size_t i = 0; i < calls; i++)
        gemm_for(64 + i % 16, 512, 512);
    printf("%f", 1e9 * clock() / CLOCKS_PER_SEC / calls);
}
"""


def _output(*command: str | Path | float) -> str:
    return subprocess.check_output([str(word) for word in command], text=True)


@dataclass(frozen=True)
class Kernel:
    elemtune: Path
    file: Path
    description: dict[str, Any]

    @property
    def name(self) -> str:
        return str(self.description["name"])

    def arguments(self, shape: Shape) -> list[Any]:
        generator = np.random.default_rng(1)
        arrays = [generator.random(n, dtype=np.float32) for n in ARRAYS[self.name](*shape)]
        return [*arrays, *map(np.int64, shape)]

    def timed_source(self) -> Path:
        sizes = self.description["sizes"]
        arrays = [f"array{i}" for i in range(len(ARRAYS[self.name](*[1] * len(sizes))))]
        path = self.file.with_suffix(".timed.c")
        text = TIMED.format(
            source=self.file.parent / self.description["source"][0],
            name=self.name,
            parameters=", ".join([*(f"float *{a}" for a in arrays), *(f"long {s}" for s in sizes)]),
            arguments=", ".join([*arrays, *sizes]),
        )
        path.write_text(text)
        return path

    def tune(self, seconds: float) -> list[Setting]:
        """It goes on from any earlier call."""
        _output(self.elemtune, "tune", "--kernel", self.file, "--budget", seconds)
        return [self._serving(shape) for shape in self.description["shapes"]]

    def _serving(self, shape: Shape) -> Setting:
        text = ",".join(map(str, shape))
        account = _output(self.elemtune, "explain", "--kernel", self.file, text, "--json")
        pairs = (pair.split("=") for pair in json.loads(account)["variant"].split())
        return {knob: int(value) for knob, value in pairs}

    def tune_with_peer(self, shape: Shape, seconds: float) -> Setting:
        knobs = self.description["knobs"]
        results, _ = importlib.import_module("kernel_tuner").tune_kernel(
            "timed",
            str(self.timed_source()),
            1,
            self.arguments(shape),
            knobs,
            restrictions=[text.replace("&&", "and") for text in self.description["constraints"]],
            lang="C",
            compiler=self.description["compiler"],
            compiler_options=self.description["options"],
            strategy=STRATEGY,
            strategy_options={"time_limit": seconds, "max_fevals": 10**6},
            quiet=True,
        )
        best = min(
            (r for r in results if isinstance(r.get("time"), float)), key=lambda r: r["time"]
        )
        return {knob: int(best[knob]) for knob in knobs}

    def _load(self, setting: Setting) -> Any:
        flags = [*self.description["options"], *(f"-D{k}={v}" for k, v in setting.items())]
        path = self.file.with_name("-".join([self.name, *map(str, setting.values())]) + ".so")
        if not path.exists():
            compiler = self.description["compiler"]
            _output(compiler, *flags, "-shared", "-fPIC", self.timed_source(), "-o", path)
        timed = ctypes.CDLL(str(path)).timed
        timed.restype = ctypes.c_float
        return timed

    def judge(self, shape: Shape, settings: list[Setting]) -> list[list[float]]:
        """Each setting's time in each round."""
        kept = self.arguments(shape)
        words = [ctypes.c_size_t(a.ctypes.data if a.ndim else int(a)) for a in kept]
        functions = [self._load(setting) for setting in settings]
        times: list[list[float]] = [[] for _ in settings]
        for _ in range(ROUNDS):
            for i in random.sample(range(len(settings)), len(settings)):
                times[i].append(functions[i](*words))
        return times


def _contest(kernel: Kernel, seconds: float) -> list[Record]:
    shapes = kernel.description["shapes"]
    start = time.monotonic()
    early = kernel.tune(seconds / 2)
    late = kernel.tune(seconds - (time.monotonic() - start))
    records = []
    for shape, half, whole in zip(shapes, early, late, strict=True):
        peer = kernel.tune_with_peer(shape, seconds / len(shapes))
        default, theirs, ours_early, ours = kernel.judge(
            shape, [kernel.description["default"], peer, half, whole]
        )
        for case, slower, faster in (
            ("over the default", default, ours),
            ("over Kernel Tuner", theirs, ours),
            ("over Kernel Tuner in half its time", theirs, ours_early),
        ):
            ratio = median(a / b for a, b in zip(slower, faster, strict=True))
            label = "x".join(map(str, shape))
            records.append({"kernel": kernel.name, "op": label, "case": case, "ratio": ratio})
    return records


def _dispatch_ns(build: Path, examples: Path) -> float:
    source, program = examples / "dispatch.c", examples / "dispatch"
    source.write_text(DISPATCH)
    libraries = [f"{examples}/libgemm.a", f"{build}/lib/libelemtune.so", f"-Wl,-rpath,{build}/lib"]
    _output("cc", "-O2", f"-I{ROOT}/include", source, *libraries, "-o", program)
    return median(float(_output(program)) for _ in range(5))


def _measure(build: Path, names: list[str], seconds: float) -> tuple[list[Record], float]:
    """In an empty folder, which also has the table, the store and the cache."""
    work = Path.cwd()
    os.environ.update(XDG_DATA_HOME=str(work), XDG_CACHE_HOME=str(work))
    _output("cmake", "-S", ROOT / "examples/kernels", "-B", work, f"-Delemtune_DIR={build}")
    _output("cmake", "--build", work)
    records = []
    for name in names:
        file = work / f"{name}.kernel"
        records += _contest(
            Kernel(build / "bin/elemtune", file, json.loads(file.read_text())), seconds
        )
    return records, _dispatch_ns(build, work)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("build", type=lambda path: Path(path).resolve())
    parser.add_argument("--seconds", type=float, default=60, help="for each kernel and tuner")
    parser.add_argument("--kernel", choices=ARRAYS, action="append")
    parser.add_argument("--record", action="store_true", help="store the figures for the manual")
    given = parser.parse_args()
    peer_version = importlib.import_module("kernel_tuner").__version__
    warnings.filterwarnings("ignore", module="kernel_tuner")
    with tempfile.TemporaryDirectory() as work, contextlib.chdir(work):
        records, ns = _measure(given.build, given.kernel or list(ARRAYS), given.seconds)
    for name, part in split(records, "kernel", "case").items():
        each = ", ".join(f"{r['op']} {r['ratio']:.2f}x" for r in part)
        print(f"{name}: {mean(part):.2f}x ({each})")
    print(f"gemm_for takes {ns:.1f} ns")
    if given.record:
        machine = Machine.detect(avx2_only=False)
        method = (
            f"{machine.name}. Each tuner had {given.seconds:g} s for a kernel's "
            f"four shapes, from an empty cache. Kernel Tuner {peer_version} ran `{STRATEGY}` on "
            f"each shape in turn. Ratios are medians of {ROUNDS} rounds in random order."
        )
        release = _output(given.build / "bin/elemtune", "--version").split()[-1]
        records.append({"kernel": "gemm", "case": "dispatch", "gain": f"{ns:.1f} ns"})
        store("own-kernels", {"release": release, "method": method, "records": records})


if __name__ == "__main__":
    main()
