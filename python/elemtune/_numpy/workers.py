"""Makes the workers of multiprocessing, loky and joblib start as accelerated as their parent is.

Each library sends a new worker a pickled dictionary, which the worker reads before it imports any
of the program. We add an item that switches the loops as it is unpickled. The environment is not
involved, so no other child process is affected.
"""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SENDERS = (
    "multiprocessing.spawn",
    "multiprocess.spawn",  # the fork of it that pathos and Hugging Face's datasets use
    "loky.backend.spawn",
    "joblib.externals.loky.backend.spawn",
)

# A worker may be the Python of another environment, which this package was not built for. And a
# frozen program has no folder.
_SWITCH = """\
import os, sys
if (sys.prefix, sys.version) == {parent!a} and os.path.isfile({folder!a} + "/elemtune_start.py"):
    sys.path.insert(0, {folder!a})
    import elemtune_start
    elemtune_start.switch({is_on})
"""


class _RunWhenUnpickled(str):
    def __reduce__(self) -> "Any":
        return exec, (str(self), {})


class Workers:
    def __init__(self) -> None:
        self._is_on = False
        self._extended: set[object] = set()
        # What to do to each of these modules once it has been imported.
        self.actions: dict[str, Any] = dict.fromkeys(_SENDERS, self._extend_preparation)
        self.actions["multiprocessing.util"] = self._extend_fork_server

    def switch(self, is_on: bool) -> None:
        if is_on != self._is_on:
            self._is_on = is_on
            _retire_idle_workers()

    def _source(self) -> str:
        parent, folder = (sys.prefix, sys.version), os.path.dirname(__file__)
        return _SWITCH.format(parent=parent, folder=folder, is_on=self._is_on)

    def _extend(self, module: "Any", name: str, extension: "Any") -> None:
        """Makes the module's function call `extension` with the original before its arguments."""
        if module not in self._extended and hasattr(module, name):
            self._extended.add(module)
            original = getattr(module, name)
            setattr(module, name, lambda *args, **keywords: extension(original, *args, **keywords))

    def _extend_preparation(self, spawn: "Any") -> None:
        def prepare(original: "Any", *args: object, **keywords: object) -> "Any":
            return original(*args, **keywords) | {"elemtune": _RunWhenUnpickled(self._source())}

        self._extend(spawn, "get_preparation_data", prepare)

    def _extend_fork_server(self, util: "Any") -> None:
        """The server may import the program on behalf of its workers, and is sent no dictionary."""

        def start(original: "Any", path: object, args: "list[Any]", passfds: object) -> "Any":
            at = args.index("-c") + 1 if "-c" in args else 0
            if self._is_on and "multiprocessing.forkserver" in str(args[at]):
                args = [*args[:at], f"exec({self._source()!a}, {{}}); {args[at]}", *args[at + 1 :]]
            return original(path, args, passfds)

        self._extend(util, "spawnv_passfds", start)


def _retire_idle_workers() -> None:
    """joblib and loky use their last workers again, unless the settings that they kept differ."""
    for name, settings in [
        ("joblib.executor", "_executor_args"),
        ("joblib.externals.loky.reusable_executor", "_executor_kwargs"),
        ("loky.reusable_executor", "_executor_kwargs"),
    ]:
        if kept := getattr(sys.modules.get(name), settings, None):
            kept["elemtune has switched"] = True
