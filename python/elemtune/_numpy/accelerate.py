"""Puts the kernels under NumPy's own ufuncs."""

import _thread
import os
import sys

from elemtune import _native
from elemtune._numpy.after_import import ImportWatch
from elemtune._numpy.workers import Workers

_SCALAR_TYPES = {
    "bf16": ("ml_dtypes", "bfloat16"),
    "f16": ("numpy", "float16"),
    "f32": ("numpy", "float32"),
    "f64": ("numpy", "float64"),
    "c64": ("numpy", "complex64"),
    "c128": ("numpy", "complex128"),
}
_LIST = os.path.join(os.path.dirname(__file__), "faster_loops.txt")
_lock = _thread.RLock()


def accelerate() -> dict[str, list[str]]:
    """Makes NumPy's ufuncs run elemtune's kernels where those are faster, in the whole process and
    in the workers that it starts.

    Returns the dtypes that are taken for each ufunc. A second call changes nothing.
    """
    import numpy  # noqa: F401

    with _lock:
        taken = _take_faster_loops()
        switch(True)
        return taken


def restore() -> None:
    """Gives NumPy its own loops back."""
    switch(False)


def switch(is_on: bool) -> None:
    """Does not import NumPy, so that a program is free to set NumPy's variables first."""
    with _lock:
        _workers.switch(is_on)
        if is_on:
            _watch.start()
        else:
            _watch.stop()
            _native.return_loops()


def take_loops(loops: dict[str, list[str]]) -> dict[str, list[str]]:
    """Takes those of the loops that exist, and returns them. NumPy has been imported."""
    np = sys.modules["numpy"]
    if _native.numpy_array_type() is None:
        raise RuntimeError(f"elemtune can run under NumPy 2 only, and this is {np.__version__}")

    def take(name: str, dtype: str) -> bool:
        module, attribute = _SCALAR_TYPES[dtype]
        scalar = getattr(sys.modules.get(module), attribute, None)
        return scalar is not None and _native.take_loop(getattr(np, name), dtype, np.dtype(scalar))

    with _lock:
        taken = {name: [d for d in dtypes if take(name, d)] for name, dtypes in loops.items()}
    return {name: dtypes for name, dtypes in taken.items() if dtypes}


def _take_faster_loops(_imported: object = None) -> dict[str, list[str]]:
    with open(_LIST, encoding="utf-8") as file:
        rows = [line.split() for line in file]
    return take_loops({row[1]: row[2:] for row in rows if row[0] == _native.widest_isa()})


_workers = Workers()
# Watching numpy.lib, which NumPy loads once it has its ufuncs, also works if we start in the middle
# of NumPy's import. That happens where sitecustomize imports NumPy.
_watch = ImportWatch(
    {"numpy.lib": _take_faster_loops, "ml_dtypes": _take_faster_loops, **_workers.actions}
)
