"""Replaces `python -m elemtune ARG...` by `python ARG...`, with the hook of elemtune_start.py.

Python itself then runs the program, so nothing about starting or ending it has to be imitated.
"""

import os
import sys


def _options() -> list[str] | None:
    """The interpreter's options before `-m elemtune`, or None if that is not how it was started."""
    before = sys.orig_argv[1 : len(sys.orig_argv) - len(sys.argv[1:])]
    if before[-1:] == ["elemtune"]:
        before[-2:] = ["".join(before[-2:])]
    if not before or not before[-1].startswith("-") or not before[-1].endswith("melemtune"):
        return None
    letters = before.pop().removesuffix("melemtune")  # as in `python -um elemtune`
    return before if letters == "-" else [*before, letters]


def _names_a_program(arguments: list[str]) -> bool:
    match arguments:
        case [] | ["-m" | "-c" | "--"]:
            return False
        case _:
            first = arguments[0]
            return first in ("-", "--") or first[:2] in ("-m", "-c") or not first.startswith("-")


def _first_environment() -> dict[bytes, bytes]:
    """As it was before Python changed the locale in it, and before sitecustomize ran."""
    with open("/proc/self/environ", "rb") as file:
        entries = [entry.partition(b"=") for entry in file.read().split(b"\0")]
    return {name: value for name, equals, value in entries if name and equals}


def launch_if_asked() -> None:
    """Returns only if this process is not `python -m elemtune` with a program to run."""
    options = _options()
    if options is None or not _names_a_program(sys.argv[1:]):
        return
    environment = _first_environment()
    folder = os.path.dirname(os.path.abspath(__file__))
    if not sys.flags.ignore_environment:
        hook = "-Wignore::elemtune_start.Hook"
        ours = os.fsencode(folder)
        # An empty entry would mean the current folder, so ours stands for it until the hook runs.
        given = [environment[b"PYTHONPATH"] or ours] if b"PYTHONPATH" in environment else []
        environment[b"PYTHONPATH"] = b":".join([ours, *given])
    elif any(os.path.exists(os.path.join(entry, "elemtune_start.pth")) for entry in sys.path[1:]):
        hook = f"-Xelemtune={folder}"
    else:
        print("python -m elemtune: under -E or -I, pip must have installed it", file=sys.stderr)
        sys.exit(2)
    os.execve(sys.executable, [sys.orig_argv[0], hook, *options, *sys.argv[1:]], environment)
