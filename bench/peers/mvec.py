"""Plain C loops over libm's functions, built to call our vector functions, libmvec's or SVML's.

The stand-in and SVML get the very object file that libmvec does, so only the callee differs.
"""

import ctypes as c
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .arrays import DTYPES, Cell, make_cell, tasks_of
from .harness import Harness, NativeCall, Op, address
from .machine import Machine
from .native import peer_library
from .options import Options, UsageError, choose
from .results import Cases

FUNCTIONS = """acos acosh asin asinh atan atan2 atanh cbrt cos cosh erf erfc exp exp10 exp2 expm1
hypot log log10 log1p log2 pow sin sincos sinh tan tanh""".split()
TYPES = {"f32": ("float", "f"), "f64": ("double", "")}
ELEMENTS = 2048

# Each case is the time of its second build over that of its first.
CASES = {
    "stand-in over libmvec": ("stand-in", "libmvec"),
    "stand-in over SVML": ("stand-in", "SVML"),
    "loops over libmvec": ("loops", "libmvec"),
    "loops over libm": ("loops", "libm"),
    "unvectorised loops over libm": ("unvectorised", "libm"),
}


@dataclass(frozen=True)
class Target:
    flags: str
    letter: str  # of its class in the vector ABI
    register_bytes: int
    svml: str | None  # the suffix of SVML's code, which its dispatcher picks only on Intel's CPUs


TARGETS = {
    "avx512": Target("-march=x86-64-v4 -mprefer-vector-width=512", "e", 64, "z0"),
    "avx2": Target("-march=x86-64-v3", "d", 32, "l9"),
    "sse2": Target("-march=x86-64", "b", 16, None),
}


def _loop(op: Op, real: str, suffix: str) -> str:
    name = op.name + suffix
    arrays, body = "a, *y", f"y[i] = {name}(a[i])"
    if len(op.ranges) == 2:
        arrays, body = "a, *b, *y", f"y[i] = {name}(a[i], b[i])"
    elif op.name == "sincos":
        arrays, body = "a, *s, *c", f"{name}(a[i], &s[i], &c[i])"
    parameters = ", ".join(f"{real} *restrict {array}" for array in arrays.split(", *"))
    pragma = "#pragma omp simd\n" * (op.name == "sincos")  # or GCC would not call libmvec's
    return (
        f"void map_{name}(long n, {parameters}) {{\n{pragma}for (long i = 0; i < n; i++) {body};}}"
    )


def _svml_names(ops: list[Op], target: Target) -> list[str]:
    """objcopy's options that make each call one of SVML's 1-ULP functions. Its sincos has no
    pointers, so that one stays libmvec's and is left out of the race."""
    options = []
    for op in ops:
        for suffix, size in (("f", 4), ("", 8)) if op.name != "sincos" else ():
            name, lanes = op.name + suffix, target.register_bytes // size
            theirs = f"_ZGV{target.letter}N{lanes}{'v' * len(op.ranges)}_{name}"
            options.append(f"--redefine-sym={theirs}=__svml_{name}{lanes}_ha_{target.svml}")
    return options


def _svml() -> str | None:
    try:
        peer_library("libintlc.so.5")
        return peer_library("libsvml.so")._name
    except OSError as error:
        print(f"SVML is skipped: {error}", file=sys.stderr)
        return None


def _builds(ops: list[Op], target: Target, build: Path, svml: str | None) -> dict[str, c.CDLL]:
    def package(option: str) -> list[str]:
        command = ["pkg-config", option, str(build / "elemtune-loops.pc")]
        return subprocess.check_output(command, text=True).split()

    with tempfile.TemporaryDirectory() as folder:

        def gcc(*arguments: str) -> None:
            subprocess.run(["gcc", *arguments], cwd=folder, check=True)

        def compiled(name: str, *flags: str) -> str:
            common = f"-O3 -fPIC -D_GNU_SOURCE -falign-functions=64 {target.flags}"
            gcc(*common.split(), *flags, "-c", "loops.c", "-o", f"{name}.o")
            return f"{name}.o"

        loops = [_loop(op, *TYPES[dtype]) for op in ops for dtype in TYPES]
        Path(folder, "loops.c").write_text("\n".join(["#include <math.h>", *loops]))
        sincos = ("-fopenmp-simd", "-fno-builtin-sincos", "-fno-builtin-sincosf")
        fast = compiled("fast", "-ffast-math", *sincos)
        links = {
            "libm": [compiled("plain")],
            "libmvec": [fast],
            "stand-in": [fast, f"-L{build}/lib", "-lelemtune_mvec", f"-Wl,-rpath,{build}/lib"],
            "loops": [compiled("loops", *package("--cflags")), *package("--libs")],
            "unvectorised": [compiled("scalar", "-fno-math-errno"), *package("--libs")],
        }
        if svml and target.svml:
            renaming = ["objcopy", *_svml_names(ops, target), fast, "svml.o"]
            subprocess.run(renaming, cwd=folder, check=True)
            links["SVML"] = ["svml.o", svml]
        for name, inputs in links.items():
            gcc("-shared", *inputs, "-lm", "-o", f"{name}.so")
        return {name: c.CDLL(f"{folder}/{name}.so") for name in links}


def _times(cell: Cell, builds: dict[str, c.CDLL], harness: Harness) -> dict[str, float]:
    loop = f"map_{cell.op.name}{TYPES[cell.dtype.name][1]}"
    calls = {
        name: NativeCall(address(library[loop]), (len(cell), *cell.addresses))
        for name, library in builds.items()
        if (name, cell.op.name) != ("SVML", "sincos")
    }
    calls["libm"]()
    expected = np.array(cell.outputs)
    for name, call in calls.items():
        for output in cell.outputs:
            output.fill(np.nan)
        call()
        if not np.allclose(cell.outputs, expected, rtol=16 * np.finfo(expected.dtype).eps, atol=0):
            raise UsageError(f"{loop} gives other results with {name} than with libm")
    return dict(zip(calls, harness.best_times(list(calls.values())), strict=True))


def race(options: Options) -> Cases:
    harness, machine = Harness(options.build, options.rounds), Machine.detect(options.avx2)
    if machine.isa == "other":
        raise UsageError("these cases need a CPU with AVX2")
    ops = choose(options.op, {name: harness.ops()[name] for name in FUNCTIONS}, "--op")
    dtypes = choose(options.dtype, {d.name: d for d in DTYPES if d.name in TYPES}, "--dtype")
    svml = _svml()
    ratios: dict[str, dict[str, dict[str, dict[str, float]]]] = {}
    for isa in list(TARGETS)[list(TARGETS).index(machine.isa) :]:
        builds = _builds(ops, TARGETS[isa], options.build.resolve(), svml)
        for task in (t for dtype in dtypes for op in ops for t in tasks_of(harness, op, dtype)):
            ns = _times(make_cell(task, ELEMENTS), builds, harness)
            by_case = ratios.setdefault(isa, {}).setdefault(task.dtype.name, {})
            for case, (ours, theirs) in CASES.items():
                if theirs in ns:
                    by_case.setdefault(case, {})[task.op.name] = ns[theirs] / ns[ours]
    method = (
        f"{machine.name}, one thread, {os.confstr('CS_GNU_LIBC_VERSION')}. Each figure is the time"
        f" of a plain C loop over {ELEMENTS} elements of the op's usual range with that peer, over"
        " its time with ours, both built by GCC at -O3 for that ISA. SVML's are its 1-ULP"
        " functions."
    )
    return Cases(method, ratios)
