"""The script `elemtune`, which becomes the command that lies in the package.

It stands outside the package, since importing that would load tables and plugins first.
"""

import os
import signal
import sys


def main() -> int:
    command = os.path.join(os.path.dirname(__file__), "elemtune", "bin", "elemtune")
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    try:
        os.execv(command, [command, *sys.argv[1:]])
    except OSError as error:
        print(f"elemtune: cannot run {command}: {error.strerror}", file=sys.stderr)
        return 2
