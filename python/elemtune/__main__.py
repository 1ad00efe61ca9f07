"""Runs a Python program unchanged, with elemtune's kernels under NumPy's ufuncs."""

import importlib.util
import os
import sys

from elemtune import _native, accelerate
from elemtune._numpy.launch import launch_if_asked

USAGE = """\
Usage: python [OPTION...] -m elemtune SCRIPT [ARG...]      run a script with elemtune under NumPy
       python [OPTION...] -m elemtune -m MODULE [ARG...]   run a module in the same way
       python [OPTION...] -m elemtune -c CODE [ARG...]     run some code, or with - standard input
       python -m elemtune --list                           list the loops that are taken here
       python -m elemtune --prefix                         print where the C library is installed
Python's own options, such as -u, go before `-m elemtune`."""


def _list_loops() -> int:
    if importlib.util.find_spec("numpy") is None:
        print("python -m elemtune: NumPy is not installed", file=sys.stderr)
        return 2
    if importlib.util.find_spec("ml_dtypes"):
        importlib.import_module("ml_dtypes")
    taken = accelerate()
    print(f"Loops taken on {_native.widest_isa()}: {sum(map(len, taken.values()))}")
    for name, dtypes in taken.items():
        print(f"{name:12}", *dtypes)
    return 0


def main() -> int:
    launch_if_asked()  # under another launcher, as in `python -m cProfile -m elemtune`
    match sys.argv[1:]:
        case ["-h" | "--help"]:
            print(USAGE)
            return 0
        case ["--list"]:
            return _list_loops()
        case ["--prefix"]:
            print(os.path.dirname(__file__))
            return 0
        case _:
            print(USAGE, file=sys.stderr)
            return 2


if __name__ == "__main__":
    sys.exit(main())
