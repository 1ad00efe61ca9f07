"""The first of elemtune to run in a launched program or a worker. This folder is then on sys.path.

The launcher puts the folder on PYTHONPATH, and passes `-W ignore::elemtune_start.Hook`. To find
that category of warnings, Python imports this module as it starts. Unlike sitecustomize, that
takes nobody's place and needs no site. Where -E or -I hides PYTHONPATH, the launcher passes
`-X elemtune=FOLDER` to elemtune_start.pth instead. Either way, we remove the traces.
"""

import _thread
import os
import sys

_FOLDER = os.path.dirname(__file__)
_WARNING_OPTION = f"ignore::{__name__}.Hook"


def switch(is_on: bool) -> None:
    """Calls accelerate.switch. A bare package stands in, so elemtune/__init__.py does not run."""
    sys.path[:] = [entry for entry in sys.path if entry != _FOLDER]
    sys.path_importer_cache.pop(_FOLDER, None)
    if not getattr(_thread, "_is_main_interpreter", lambda: True)():
        return  # a subinterpreter inherits the hook, but can load neither NumPy nor our module
    bare = type(sys)("elemtune")
    bare.__path__ = [os.path.dirname(_FOLDER)]
    sys.modules.setdefault("elemtune", bare)
    try:
        from elemtune._numpy.accelerate import switch
    finally:
        if sys.modules["elemtune"] is bare:
            del sys.modules["elemtune"]
    switch(is_on)


def start_from_site() -> None:
    sys.orig_argv.remove(f"-Xelemtune={sys._xoptions.pop('elemtune')}")
    switch(True)


def _start_from_warnings() -> None:
    sys.orig_argv.remove(f"-W{_WARNING_OPTION}")
    # A new list, as the old one is being walked.
    sys.warnoptions = [option for option in sys.warnoptions if option != _WARNING_OPTION]
    entries = os.environ.get("PYTHONPATH", "").split(":")
    if entries == [_FOLDER]:
        del os.environ["PYTHONPATH"]
    elif _FOLDER in entries:
        os.environ["PYTHONPATH"] = ":".join(entry for entry in entries if entry != _FOLDER)
    switch(True)
    warnings = vars(sys.modules["warnings"])
    add_filter = warnings["filterwarnings"]  # which is called next, with our category
    warnings["filterwarnings"] = lambda *_: warnings.update(filterwarnings=add_filter)


def __getattr__(name: str) -> type[Warning]:
    if name != "Hook" or _WARNING_OPTION not in sys.warnoptions:
        raise AttributeError(name)
    _start_from_warnings()
    return Warning
