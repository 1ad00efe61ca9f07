"""Lets SciPy's softmax and its kin meet stand-ins.

They convert their input at once, with no hook as ufuncs have. So a function that names one runs as
a copy, whose globals lead to these wrappers instead. Nothing changes for the rest of the program.
"""

import dis
import sys
import types
from collections.abc import Callable
from functools import cache
from typing import Any

from elemtune._arrays.stand_ins import hand_over, stands_in
from elemtune._fuse.reductions import scipy_reduction
from elemtune._fuse.sights import with_inner_code

_NAMES = ("softmax", "log_softmax", "logsumexp")


@cache
def _wrapper(name: str) -> Callable[..., Any]:
    def wrapper(*arguments: Any, **keywords: Any) -> Any:
        x: Any = arguments[0] if arguments else None
        rest = arguments[1:]
        known = {"axis", "keepdims"} if name == "logsumexp" else {"axis"}
        if (
            stands_in(type(x))
            and x.dtype.char in "fd"
            and len(rest) + ("axis" in keywords) < 2
            and keywords.keys() <= known
        ):
            options = {"name": name, "axis": rest[0] if rest else None} | keywords
            return hand_over(scipy_reduction, (x,), options, (x,))
        for value in (*arguments, *keywords.values()):
            if stands_in(type(value)):
                value.__array__()  # which turns it into an array
        return getattr(sys.modules["scipy.special"], name)(*arguments, **keywords)

    return wrapper


@cache
def _proxy(module: types.ModuleType) -> types.ModuleType:
    proxy = types.ModuleType(module.__name__)
    vars(proxy).update(
        __getattr__=lambda name: _swapped(getattr(module, name)), __dir__=lambda: dir(module)
    )
    return proxy


def _swapped(value: Any) -> Any:
    special = sys.modules.get("scipy.special")
    if special is None:
        return value
    if value is special or value is sys.modules["scipy"]:
        return _proxy(value)
    is_ours = type(value) is types.FunctionType and value.__name__ in _NAMES
    return (
        _wrapper(value.__name__) if is_ours and value is getattr(special, value.__name__) else value
    )


class _Globals(dict[str, Any]):
    def __init__(self, real: dict[str, Any]) -> None:
        super().__init__({name: x for name, x in real.items() if name.startswith("__")})
        self._real = real

    def __contains__(self, name: object) -> bool:
        return name in self._real

    def __getitem__(self, name: str) -> Any:
        return _swapped(self._real[name])


def for_stand_ins(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function itself, unless it names one of those and assigns to no global."""
    if type(function) is not types.FunctionType:
        return function
    parts = list(with_inner_code(function.__code__))
    if not any(name in part.co_names for part in parts for name in _NAMES) or any(
        i.opname in ("STORE_GLOBAL", "DELETE_GLOBAL", "LOAD_NAME")
        for part in parts
        for i in dis.get_instructions(part)
    ):
        return function
    scope = _Globals(function.__globals__)
    copy = types.FunctionType(
        function.__code__, scope, None, function.__defaults__, function.__closure__
    )
    copy.__kwdefaults__ = function.__kwdefaults__
    return copy
