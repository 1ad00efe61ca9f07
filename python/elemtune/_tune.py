"""Makes this machine's table, by running the package's own elemtune command."""

import os
import subprocess
import sys
import warnings

from elemtune import _native

_COMMAND = os.path.join(os.path.dirname(__file__), "bin", "elemtune")
_A_VARIANT_WAS_LEFT_OUT = 1  # the command's exit code; the table is good


def tune(**options: object) -> None:
    """Runs `elemtune tune`, shows its progress, and loads the table that it wrote.

    The keywords are the command's options: tune(op=["sin", "exp"], budget=20, fresh=True).
    """
    if not os.path.exists(_COMMAND):
        raise FileNotFoundError("no command: install again, without ELEMTUNE_BUILD_COMMAND=OFF")
    arguments = [word for name, value in options.items() for word in _words(name, value)]
    code, last_line = _run_and_show([_COMMAND, "tune", *arguments])
    if code == _A_VARIANT_WAS_LEFT_OUT:
        warnings.warn("a faulty variant was left out of the table", RuntimeWarning, stacklevel=2)
    elif code != 0:
        raise RuntimeError(f"elemtune tune ended with status {code}: {last_line}")
    if output := options.get("output"):
        _native.load_table(os.fsencode(str(output)))
    else:
        _native.find_tables()


def _words(name: str, value: object) -> list[str]:
    option = "--" + name.replace("_", "-")
    if value is None or isinstance(value, bool):
        return [option] if value else []
    return [option, ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)]


def _run_and_show(command: list[str]) -> tuple[int, str]:
    """The output goes through sys.stderr, as a notebook does not show that of a child."""
    line = ""
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
    ) as child:
        try:
            for line in child.stdout or ():
                print(line, end="", file=sys.stderr, flush=True)
        except BaseException:
            child.terminate()  # it saves what it has
            raise
    return child.returncode, line.strip()
