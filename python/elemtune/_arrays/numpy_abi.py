"""Binds the native module to NumPy's binary interface, which it was built without."""

import sys

from elemtune import _native

_array_type: type | None = None


def bound_array_type() -> type | None:
    """numpy.ndarray, if NumPy 2 has been imported. The native calls on NumPy then work."""
    global _array_type
    core = sys.modules.get("numpy._core._multiarray_umath")
    if _array_type is None and hasattr(core, "_UFUNC_API") and _native.bind_numpy(core):
        _array_type = vars(core)["ndarray"]
    return _array_type
