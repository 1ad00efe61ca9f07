"""Finds a formula's variables where Python would, had the formula been written as code."""

import gc
import inspect
from collections.abc import Iterator, Sequence
from types import CodeType, FrameType, FunctionType
from typing import Any

_RUN_AT_ONCE = ("<listcomp>", "<setcomp>", "<dictcomp>")
_MOST_REMEMBERED = 1024

# By the id of a code object, which is quicker than its hash. The entry keeps it alive.
_locals_by_id: dict[int, tuple[CodeType, frozenset[str] | None]] = {}


def _path_to(code: CodeType, outer: CodeType) -> list[CodeType]:
    """From `outer` down to `code`, or nothing if that is not inside it."""
    if outer is code:
        return [code]
    for inner in outer.co_consts:
        if isinstance(inner, CodeType) and (path := _path_to(code, inner)):
            return [outer, *path]
    return []


def _is_nested(code: CodeType) -> bool:
    return bool(code.co_flags & inspect.CO_NESTED) or "<locals>" in code.co_qualname


def _code_around(frame: FrameType) -> Iterator[CodeType]:
    """That of the callers, and then that of all the module's functions."""
    caller: FrameType | None = frame
    while caller:
        yield caller.f_code
        caller = caller.f_back
    yield from (
        f.__code__ for f in gc.get_referrers(frame.f_globals) if isinstance(f, FunctionType)
    )


def _local_names(frame: FrameType) -> frozenset[str] | None:
    """The variables of its function and of those round it. None if one of them is gone."""
    for outer in _code_around(frame):
        if not _is_nested(outer) and (path := _path_to(frame.f_code, outer)):
            return frozenset(name for code in path for name in code.co_varnames + code.co_cellvars)
    return None


def _is_run_by_its_parent(frame: FrameType) -> bool:
    """A class body or a comprehension runs at once. A function may outlive its maker."""
    code = frame.f_code
    runs_at_once = code.co_name in _RUN_AT_ONCE or not code.co_flags & inspect.CO_OPTIMIZED
    return runs_at_once and frame.f_back is not None and code in frame.f_back.f_code.co_consts


def _enclosing_value(name: str, frame: FrameType) -> Any:
    while name not in frame.f_code.co_varnames + frame.f_code.co_cellvars:
        if not (_is_run_by_its_parent(frame) and frame.f_back):
            raise NameError(
                f"{name!r} may be a variable of an enclosing function, which a formula cannot"
                " see: pass it in local_dict"
            )
        frame = frame.f_back
        if name in frame.f_code.co_freevars and frame.f_code.co_flags & inspect.CO_OPTIMIZED:
            break
    return frame.f_locals[name]


def look_up(names: Sequence[str], frame: FrameType) -> tuple[Any, ...]:
    """Raises KeyError with a name that has no value."""
    near, far, code = frame.f_locals, frame.f_globals, frame.f_code
    values = []
    for name in names:
        if name in near:
            values.append(near[name])
            continue
        entry = _locals_by_id.get(id(code))
        if entry is None:
            if len(_locals_by_id) >= _MOST_REMEMBERED:
                _locals_by_id.clear()
            entry = _locals_by_id[id(code)] = code, _local_names(frame)
        is_global = entry[1] is not None and name not in entry[1]
        values.append(far[name] if is_global else _enclosing_value(name, frame))
    return tuple(values)
