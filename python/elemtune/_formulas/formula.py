"""Formulas as text, which the C library compiles once for each mix of dtypes."""

import sys
import unicodedata
from collections import ChainMap
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Any, NamedTuple

from elemtune import _native
from elemtune._arrays.dtypes import SHORT_NAMES
from elemtune._arrays.libraries import Library, NumPy
from elemtune._arrays.results import common_library, new_result, write
from elemtune._ops.op import Tier

_ARRAY, _SCALAR, _NUMBER = range(3)  # elt_variable_kind
_NUMBER_DTYPES = {bool: "bool", int: "i64", float: "f64", complex: "c128"}
_CALLER = "a formula"


class _Plan(NamedTuple):
    program: object
    library: Library
    result_dtypes: list[Any]
    arrays: list[int]  # which of the values


class _Shortcut(NamedTuple):
    """What the native module needs to repeat a call on plain NumPy arrays by itself."""

    program: object
    types: tuple[type, ...]  # of the results, and then of the values
    dtypes: tuple[Any, ...]  # None for a Python number
    dtype_of: str  # the attribute's name
    empty: Callable[..., Any]


def picker(keys: Sequence[Any]) -> Callable[[Any], tuple[Any, ...]]:
    """As itemgetter, but it gives a tuple however few the keys."""
    if len(keys) == 1:
        key = keys[0]
        return lambda items: (items[key],)
    return itemgetter(*keys) if keys else lambda _: ()


class Formula:
    def __init__(self, text: str, tier: Tier) -> None:
        self._text, self._tier = text, tier
        variables = _native.variables_of(text)
        self._spellings = [spelling for spelling, _ in variables]
        self.names = [unicodedata.normalize("NFKC", name) for name in self._spellings]  # as Python
        self._places = dict(zip(self.names, (place for _, place in variables), strict=True))
        self.pick = picker(self.names)
        self._plans: dict[tuple[object, ...], _Plan] = {}
        self.shortcuts: tuple[_Shortcut, ...] = ()

    def look_up(self, scope: Mapping[str, Any]) -> tuple[Any, ...]:
        try:
            return self.pick(scope)
        except KeyError:
            name = next(name for name in self.names if name not in scope)
            raise NameError(f"{self._places[name]} {name!r} is not defined") from None

    def _compile(self, kinds: Sequence[tuple[str, int]]) -> tuple[object, list[str]]:
        variables = [(name, *kind) for name, kind in zip(self._spellings, kinds, strict=True)]
        return _native.compile_formula(self._text, tuple(variables), self._tier)

    def explain(self, dtypes: str | Mapping[str, Any], n: int) -> str:
        given = self.look_up(
            dict.fromkeys(self.names, dtypes) if isinstance(dtypes, str) else dtypes
        )
        kinds = [
            (SHORT_NAMES.get(x, x), _ARRAY) if isinstance(x, str) else _kind_of(name, x)
            for name, x in zip(self.names, given, strict=True)
        ]
        return _native.explain_formula(self._compile(kinds)[0], n)

    def _make_plan(self, values: Sequence[Any], outs: Sequence[Any]) -> _Plan:
        kinds = [_kind_of(name, x) for name, x in zip(self.names, values, strict=True)]
        program, dtypes = self._compile(kinds)
        arrays = [i for i, (_, kind) in enumerate(kinds) if kind != _NUMBER]
        types = [type(x) for x in (*(values[i] for i in arrays), *outs) if x is not None]
        numpy = sys.modules.get("numpy")
        library = common_library(_CALLER, types or [numpy.ndarray if numpy else float])
        plan = _Plan(program, library, [library.dtype(d) for d in dtypes], arrays)
        if isinstance(library, NumPy) and all(map(library.is_plain, types)):
            all_types = (*[library.module.ndarray] * len(dtypes), *map(type, values))
            all_dtypes = (*plan.result_dtypes, *(getattr(x, "dtype", None) for x in values))
            empty = library.module.empty
            self.shortcuts += (_Shortcut(program, all_types, all_dtypes, "dtype", empty),)
        return plan

    def __call__(self, values: Sequence[Any], out: Any) -> Any:
        """The long way."""
        outs = () if out is None else out if isinstance(out, tuple) else (out,)
        dtypes = [getattr(x, "dtype", None) for x in values]
        key = (*map(type, values), *dtypes, *map(type, outs))
        plan = self._plans.get(key)
        if plan is None:
            plan = self._plans[key] = self._make_plan(values, outs)
        try:
            results = _run(plan, values, outs)
        except OverflowError:  # of an integer past 64 bits, which would become a float anyway
            return self([x * 1.0 if type(x) is int else x for x in values], out)
        return results[0] if len(results) == 1 else tuple(results)


def _kind_of(name: str, value: Any) -> tuple[str, int]:
    if type(value) in _NUMBER_DTYPES:
        return _NUMBER_DTYPES[type(value)], _NUMBER
    library = common_library(f"the variable {name!r}", [type(value)])
    is_scalar = isinstance(library, NumPy) and isinstance(value, library.module.generic)
    return library.name_of(value.dtype), _SCALAR if is_scalar else _ARRAY


def _run(plan: _Plan, values: Sequence[Any], outs: Sequence[Any]) -> list[Any]:
    program, library, dtypes, arrays = plan
    if outs and len(outs) != len(dtypes):
        raise TypeError(f"the formula has {len(dtypes)} results, and out has {len(outs)}")
    library.check_not_traced()
    read = list(values)
    for i in arrays:
        read[i] = library.reading(values[i])
    shapers = [x for x in (*(values[i] for i in arrays), *outs) if x is not None]
    shapers = shapers or [library.element(0, dtypes[0])]
    results = [
        new_result(_CALLER, library, shapers, dtype) if out is None else out
        for out, dtype in zip(outs or [None] * len(dtypes), dtypes, strict=True)
    ]
    write(library, outs, _native.run_formula, program, (*map(library.writing, results), *read))
    return results


formula_of = lru_cache(maxsize=256)(Formula)


def evaluate(
    text: str,
    local_dict: Mapping[str, Any] | None = None,
    *,
    out: Any = None,
    tier: Tier = "accurate",
) -> Any:
    """Computes a formula in one pass, as in evaluate("exp(-0.5 * ((x - mu) / sigma)**2)").

    Names come from `local_dict`, or else from the caller's locals and globals. Formulas that are
    joined by commas give a tuple, and take one as `out`.
    """
    formula = formula_of(text, tier)
    try:
        if local_dict is None:
            caller = sys._getframe(1)
            near, far = caller.f_locals, caller.f_globals
            values = tuple([near[name] if name in near else far[name] for name in formula.names])
        else:
            values = formula.pick(local_dict)
    except KeyError:
        values = formula.look_up(ChainMap(near, far) if local_dict is None else local_dict)
    result = _native.run_again(formula.shortcuts, values, out)
    return formula(values, out) if result is None else result
