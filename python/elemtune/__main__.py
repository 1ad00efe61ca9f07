"""Runs a Python program unchanged, with elemtune's kernels under NumPy's ufuncs."""

import importlib.util
import os
import runpy
import sys

from elemtune import _native
from elemtune._numpy.accelerate import accelerate, accelerate_on_import

USAGE = """\
Usage: python -m elemtune SCRIPT [ARG...]      run a script with elemtune under NumPy
       python -m elemtune -m MODULE [ARG...]   run a module in the same way
       python -m elemtune --list               list the loops that are taken on this machine"""


def _fail(message: str) -> int:
    print(f"python -m elemtune: {message}", file=sys.stderr)
    return 2


def _list_loops() -> int:
    if importlib.util.find_spec("numpy") is None:
        return _fail("NumPy is not installed")
    if importlib.util.find_spec("ml_dtypes"):
        importlib.import_module("ml_dtypes")
    taken = accelerate()
    print(f"Loops taken on {_native.widest_isa()}: {sum(map(len, taken.values()))}")
    for name, dtypes in taken.items():
        print(f"{name:12}", *dtypes)
    return 0


def _run_script(path: str, /) -> int:
    if not os.path.exists(path):
        return _fail(f"there is no script {path!r}")
    if not sys.flags.safe_path:  # the first entry is the current folder, as this is run with -m
        del sys.path[0]
        if not os.path.isdir(path):
            sys.path.insert(0, os.path.dirname(os.path.realpath(path)))
    runpy.run_path(path, run_name="__main__")
    return 0


def _is_module(name: str) -> bool:
    try:
        return not name.startswith(".") and importlib.util.find_spec(name) is not None
    except ModuleNotFoundError as error:
        if f"{name}.".startswith(f"{error.name}."):
            return False
        raise  # from the code of a parent package


def _run_module(name: str, /) -> int:
    if not name or not _is_module(name):
        return _fail(f"there is no module {name!r}")
    runpy.run_module(name, run_name="__main__", alter_sys=True)
    return 0


def main() -> int:
    match sys.argv[1:]:
        case ["-h" | "--help"]:
            print(USAGE)
            return 0
        case ["--list"]:
            return _list_loops()
        case ["-m", target, *arguments]:
            run = _run_module
        case [target, *arguments] if not target.startswith("-"):
            run = _run_script
        case _:
            print(USAGE, file=sys.stderr)
            return 2
    sys.argv[:] = [target, *arguments]
    accelerate_on_import()
    return run(target)


if __name__ == "__main__":
    sys.exit(main())
