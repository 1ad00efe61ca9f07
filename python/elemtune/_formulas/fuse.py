"""The decorator that makes a formula of a function, and knows when to trace it again."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial, wraps
from typing import Any, NamedTuple, overload

from elemtune import _native
from elemtune._arrays.dtypes import NUMBERS
from elemtune._arrays.libraries import library_of
from elemtune._formulas.formula import Formula, formula_of, picker
from elemtune._formulas.tracing import Symbol, Trace, ValueNeeded
from elemtune._ops.op import Tier

_MOST_TRACES = 128


class _Traced(NamedTuple):
    formula: Formula
    pick: Callable[[Any], tuple[Any, ...]]  # its variables, from the arguments and then `captured`
    captured: tuple[Any, ...]
    gives_tuple: bool


class _Fused:
    def __init__(self, function: Callable[..., Any], tier: Tier) -> None:
        self._function, self._tier = function, tier
        code = getattr(function, "__code__", None)
        self._parameters = code.co_varnames[: code.co_argcount] if code else ()
        self._globals = getattr(function, "__globals__", {})
        self._global_names = code.co_names if code else ()
        self._cells = getattr(function, "__closure__", None) or ()
        self._seen: list[Any] = []  # held, so that their ids are not used again
        self._seen_ids: list[int] = []

        # By the arguments' types and keywords: those that are traced with their values.
        self._fixed: dict[tuple[object, ...], list[int]] = {}
        self._traces: dict[tuple[object, ...], _Traced] = {}

    def _forget_if_outdated(self) -> None:
        seen = [
            *map(self._globals.get, self._global_names),
            *(c.cell_contents for c in self._cells),
        ]
        if [*map(id, seen)] != self._seen_ids or len(self._traces) > _MOST_TRACES:
            self._traces = {}
            self._seen, self._seen_ids = seen, [*map(id, seen)]

    def _trace(self, values: Sequence[Any], keywords: Sequence[str], fixed: list[int]) -> _Traced:
        positional = len(values) - len(keywords)
        names = [*self._parameters[:positional]]
        names += [f"_a{i}" for i in range(len(names), positional)] + [*keywords]
        names = [
            n if re.fullmatch(r"(?a)[^\W\d_]\w*", n) else f"_a{i}" for i, n in enumerate(names)
        ]
        trace = Trace()
        stand_ins = [
            x
            if i in fixed
            else Symbol(trace, names[i], frozenset([i] if type(x) in NUMBERS else []))
            for i, x in enumerate(values)
        ]
        by_keyword = dict(zip(keywords, stand_ins[positional:], strict=True))
        try:
            result = self._function(*stand_ins[:positional], **by_keyword)
        except ValueNeeded as needed:
            fixed += needed.arguments
            return self._trace(values, keywords, fixed)
        gives_tuple = isinstance(result, tuple)
        formula = formula_of(trace.text(result if gives_tuple else [result]), self._tier)
        sources = [[*names, *trace.captured].index(name) for name in formula.names]
        return _Traced(formula, picker(sources), tuple(trace.captured.values()), gives_tuple)

    def _traced(self, values: Sequence[Any], keywords: Sequence[str]) -> _Traced:
        kinds = (*map(type, values), *keywords)
        fixed = self._fixed.get(kinds)
        if fixed is None:
            fixed = [i for i, x in enumerate(values) if not _is_operand(x)]
        self._forget_if_outdated()
        traced = self._traces.get(_key(kinds, values, fixed))
        if traced is None:
            fixed = [*fixed]
            traced = self._trace(values, keywords, fixed)
            self._fixed[kinds] = fixed
            if all(map(_cannot_change, [*(values[i] for i in fixed), *traced.captured])):
                self._traces[_key(kinds, values, fixed)] = traced
        return traced

    def call(self, arguments: Sequence[Any], keywords: Mapping[str, Any], out: Any) -> Any:
        values = (*arguments, *keywords.values())
        if Symbol in map(type, values):  # another fused function is being traced
            return self._function(*arguments, **keywords)
        try:
            formula, pick, captured, gives_tuple = self._traced(values, [*keywords])
            values = pick(values + captured)
            result = _native.run_again(formula.shortcuts, values, out)
            result = formula(values, out) if result is None else result
        except (TypeError, ValueError) as error:
            if error.args and isinstance(error.args[0], str):  # the caller has never seen the text
                cause = re.sub(r"^column \d+: ", "", error.args[0])
                name = getattr(self._function, "__name__", "the fused function")
                error.args = (f"{name}: {cause}", *error.args[1:])
            raise
        return (result,) if gives_tuple and not isinstance(result, tuple) else result


def _is_operand(value: Any) -> bool:
    return type(value) in NUMBERS or library_of(type(value)) is not None


def _cannot_change(value: Any) -> bool:
    if type(value) is tuple:
        return all(map(_cannot_change, value))
    is_numpy_scalar = type(value).__module__ == "numpy" and type(value).__hash__ is not None
    return value is None or type(value) is str or type(value) in NUMBERS or is_numpy_scalar


def _key(kinds: tuple[object, ...], values: Sequence[Any], fixed: list[int]) -> tuple[object, ...]:
    """repr tells 0.0 from -0.0, and finds a NaN equal to itself."""
    if not fixed:
        return kinds
    return (kinds, *[(i, _cannot_change(values[i]) and repr(values[i])) for i in fixed])


@overload
def fuse(function: Callable[..., Any], /, *, tier: Tier = "accurate") -> Callable[..., Any]: ...
@overload
def fuse(*, tier: Tier = "accurate") -> Callable[[Callable[..., Any]], Callable[..., Any]]: ...
def fuse(function: Any = None, /, *, tier: Tier = "accurate") -> Any:
    """Makes a function of operators, NumPy's ufuncs, np.where and elemtune's ops run in one pass.

    The function returns an array or a tuple of them. The fused one also takes `out`.
    """
    if function is None:
        return partial(fuse, tier=tier)
    call = _Fused(function, tier).call

    @wraps(function)
    def fused(*arguments: Any, out: Any = None, **keywords: Any) -> Any:
        return call(arguments, keywords, out)

    return fused
