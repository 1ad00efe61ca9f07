"""Elementwise math on NumPy arrays and PyTorch tensors, by the kernels tuned for this machine."""

import os
import sys

# This comes first, as a file of the program's in the current folder would answer our imports.
if sys.argv[:1] == ["-m"]:
    from elemtune._numpy.launch import launch_if_asked as _launch_if_asked

    _launch_if_asked()

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from elemtune import _native
from elemtune._formulas.formula import evaluate as evaluate
from elemtune._formulas.formula import formula_of as _formula_of
from elemtune._fuse.decorator import forget_rules as _forget_rules
from elemtune._fuse.decorator import fuse as fuse
from elemtune._numpy.accelerate import accelerate as accelerate
from elemtune._numpy.accelerate import restore as restore
from elemtune._ops import op as _op
from elemtune._reductions.functions import dot as dot
from elemtune._reductions.functions import layer_norm as layer_norm
from elemtune._reductions.functions import log_softmax as log_softmax
from elemtune._reductions.functions import logsumexp as logsumexp
from elemtune._reductions.functions import max as max
from elemtune._reductions.functions import mean as mean
from elemtune._reductions.functions import min as min
from elemtune._reductions.functions import rms_norm as rms_norm
from elemtune._reductions.functions import softmax as softmax
from elemtune._reductions.functions import sum as sum
from elemtune._tune import tune as tune

if TYPE_CHECKING:  # the build writes this stub; the ops themselves come from _add_ops
    from elemtune._builtin_ops import *  # type: ignore[import-not-found,unused-ignore] # noqa: F403

_REDUCTIONS = sum.__module__


class Explanation(NamedTuple):
    variant: str
    source: str  # "table" or "default"
    table: str | None  # the path of the table in use
    threads: int


def explain(op: str, dtype: str | Mapping[str, Any], n: int, *, tier: _op.Tier = "accurate") -> Any:
    """What a call on n contiguous elements in host memory runs, as in explain("sin", "f32", 64).

    An op gives an Explanation, and a formula the text of its steps. A formula's `dtype` may map
    each variable to a dtype's name, or to a value as `evaluate` would take it.
    """
    if not isinstance(dtype, str) or not op.isidentifier():
        return _formula_of(op, tier).explain(dtype, n)
    known = _op.by_name.get(op)  # which may be NumPy's name for it
    variant, source, table, threads = _native.explain(
        known.__name__ if known else op, dtype, n, tier
    )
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
    _formula_of.cache_clear()  # it may have taken the name of a built-in op
    _forget_rules()
    _add_ops()


def _add_ops() -> None:
    _op.read_registry()
    for name, op in _op.by_name.copy().items():
        taken = globals().get(name, op)  # an op may replace another, but no other function
        if isinstance(taken, _op.Op) or getattr(taken, "__module__", None) == _REDUCTIONS:
            globals()[name] = op


_add_ops()
