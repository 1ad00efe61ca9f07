"""Tells whether the program needs NumPy's floating-point flags, which fused ops do not raise."""

import functools
import sys


@functools.lru_cache(maxsize=16)
def _is_quiet(_: object) -> bool:
    return {*sys.modules["numpy"].geterr().values()} <= {"ignore", "warn"}


def ignores_flags() -> bool:
    """np.geterr is slow, so it is asked only when NumPy's own record of it has changed."""
    return _is_quiet(sys.modules["numpy._core.umath"]._extobj_contextvar.get())
