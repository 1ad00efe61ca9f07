"""Whole NumPy programs, with and without elemtune.accelerate()."""

import numpy as np

from .applications import APPLICATIONS
from .in_python import cases, gain, package
from .options import Options, UsageError
from .results import Cases

SIZES = (10, 1 << 14, 1 << 18)


def race(options: Options) -> Cases:
    elemtune = package(options)
    ratios: dict[str, dict[str, float]] = {}
    for n, application in ((n, application) for n in SIZES for application in APPLICATIONS):
        name, work = application.__name__.replace("_", " "), application(n)
        elemtune.restore()
        expected = work()
        elemtune.accelerate()
        if not np.allclose(work(), expected, rtol=1e-9, atol=1e-9):
            raise UsageError(f"{name} gives other results under elemtune")
        by_name = ratios.setdefault(f"{n:,} elements", {})
        by_name[name] = gain((elemtune.restore, work), (elemtune.accelerate, work), options.rounds)
    ratio = "a program's time on plain NumPy over that under elemtune"
    return cases(options, ratio, {"f64 and c128": ratios})
