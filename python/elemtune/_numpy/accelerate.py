"""Puts the kernels under NumPy's own ufuncs."""

import importlib
import math
import os
import sys
import threading
from collections.abc import Mapping, Sequence

from elemtune import _native
from elemtune._arrays.dtypes import LONG_NAMES
from elemtune._numpy.after_import import ImportWatch
from elemtune._ops.op import builtin_number

_lock = threading.RLock()


def accelerate() -> dict[str, list[str]]:
    """Makes NumPy's ufuncs run elemtune's kernels where those are faster, in the whole process.

    Returns the dtypes that are taken for each ufunc. A second call changes nothing.
    """
    importlib.import_module("numpy")
    with _lock:
        taken = _take_faster_loops()
        _watch.start()  # ml_dtypes may come later
        return taken


def accelerate_on_import() -> None:
    """Leaves a program free to set NumPy's variables before it imports NumPy."""
    if "numpy" in sys.modules:
        accelerate()
    else:
        _watch.start()


def restore() -> None:
    """Gives NumPy its own loops back."""
    with _lock:
        _watch.stop()
        _native.return_loops()


def take_loops(loops: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    """Takes those of the loops that exist, and returns them. NumPy has been imported."""
    np = sys.modules["numpy"]
    if _native.numpy_array_type() is None:
        raise RuntimeError(f"elemtune can run under NumPy 2 only, and this is {np.__version__}")
    types = vars(np) | {"bfloat16": getattr(sys.modules.get("ml_dtypes"), "bfloat16", None)}

    def take(name: str, dtype: str) -> bool:
        scalar_type = types[LONG_NAMES[dtype]]
        return scalar_type is not None and _native.take_loop(
            getattr(np, name),
            builtin_number(name),
            dtype,
            np.dtype(scalar_type).num,
            _safe_bound(name, dtype),
            _input_limit(name, dtype),
            _fewest_elements(name, dtype),
        )

    with _lock:
        taken = {name: [d for d in dtypes if take(name, d)] for name, dtypes in loops.items()}
    return {name: dtypes for name, dtypes in taken.items() if dtypes}


def _safe_bound(name: str, dtype: str) -> float:
    """Below this power of two, an input that is not tiny raises no flag."""
    if dtype not in ("bf16", "f32", "f64"):
        return 0
    if name in ("arcsin", "arccos", "arctanh", "log1p"):
        return 1
    total = "sin cos tan arctan sinh cosh tanh arcsinh exp exp2 expm1 cbrt".split()
    return 32 if name in total else 0


def _input_limit(name: str, dtype: str) -> float:
    """From this power of two on, NumPy's loop may raise a flag although the result is usual."""
    is_double = dtype in ("f64", "c128")
    if name == "logaddexp":
        return 512 if is_double else 64  # for the inputs' difference d, as e^-d underflows
    if dtype.startswith("c") and name in ("tan", "tanh", "exp2", "expm1"):
        return 256 if is_double else 32  # a power of e on the way overflows or underflows
    if dtype.startswith("c"):
        return 2.0**250 if is_double else 2.0**30
    return math.inf


def _fewest_elements(name: str, dtype: str) -> int:
    """Where both loops round correctly, short calls can stay NumPy's and no bit shows it."""
    exact = ("add", "subtract", "multiply", "divide", "square", "reciprocal", "sqrt")
    return 32 if name in exact and not dtype.startswith("c") else 1


def _take_faster_loops() -> dict[str, list[str]]:
    with open(
        os.path.join(os.path.dirname(__file__), "faster_loops.txt"), encoding="ascii"
    ) as file:
        rows = [line.split() for line in file]
    return take_loops({row[1]: row[2:] for row in rows if row[0] == _native.widest_isa()})


_watch = ImportWatch(("numpy", "ml_dtypes"), _take_faster_loops)
