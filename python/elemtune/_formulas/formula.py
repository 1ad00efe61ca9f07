"""Formulas as text, which the C library compiles once for each mix of dtypes."""

import sys
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from operator import itemgetter
from types import NoneType
from typing import Any, Protocol

from elemtune import _native
from elemtune._arrays.dtypes import ARRAY, NUMBERS, SHORT_NAMES, name_of, types_of
from elemtune._arrays.libraries import Library
from elemtune._arrays.results import (
    Tier,
    check_operands,
    find_library,
    new_result,
    with_numbers,
    write,
)
from elemtune._formulas.scope import look_up

_CALLER = "a formula"


class Variables(Protocol):
    """A mapping, or a DataFrame."""

    def __getitem__(self, name: str, /) -> Any: ...


def picker(keys: Sequence[Any]) -> Callable[[Any], tuple[Any, ...]]:
    """As itemgetter, but it gives a tuple however few the keys."""
    if len(keys) == 1:
        key = keys[0]
        return lambda items: (items[key],)
    return itemgetter(*keys) if keys else lambda _: ()


class Formula:
    def __init__(self, text: str, tier: Tier = "accurate") -> None:
        self._text, self._tier = text, tier
        variables = _native.variables_of(text)
        self._spellings = [spelling for spelling, _ in variables]
        self.names = [unicodedata.normalize("NFKC", name) for name in self._spellings]  # as Python
        self._places = dict(zip(self.names, (place for _, place in variables), strict=True))
        self.pick = picker(self.names)
        self._route = cache(self._find_route)
        self._programs: dict[tuple[object, ...], tuple[object, list[Any]]] = {}
        self.shortcuts: tuple[object, ...] = ()  # those of the programs that are for NumPy
        self.tensor_shortcuts: tuple[object, ...] = ()  # with a reduction, on float tensors

    def undefined(self, error: KeyError) -> Exception:
        name = next((name for name in self.names if (name,) == error.args), None)
        return error if name is None else NameError(f"{self._places[name]} {name!r} is not defined")

    def _compile(
        self, types: Sequence[tuple[str, int]], default_float: Any
    ) -> tuple[object, list[str]]:
        variables = tuple(zip(self._spellings, types, strict=True))
        default = default_float and name_of(default_float)
        return _native.compile_formula(self._text, variables, default, self._tier)

    def explain(self, dtypes: str | Mapping[str, Any], n: int) -> str:
        try:
            given = self.pick(
                dict.fromkeys(self.names, dtypes) if isinstance(dtypes, str) else dtypes
            )
        except KeyError as error:
            raise self.undefined(error) from None
        library, values = self._read([0 if isinstance(x, str) else x for x in given], ())
        types = [
            (SHORT_NAMES.get(x, x), ARRAY) if isinstance(x, str) else (name_of(dtype), kind)
            for x, (dtype, kind) in zip(given, types_of(values), strict=True)
        ]
        return _native.explain_formula(
            self._compile(types, library and library.default_float())[0], n
        )

    def _read(
        self, values: Sequence[Any], outs: Sequence[Any]
    ) -> tuple[Library | None, Sequence[Any]]:
        """The values as arrays or numbers, and their library if there is an array."""
        library, scalars, has_series = self._route(*map(type, values), *map(type, outs))
        if has_series:
            return self._read(_without_series(self.names, values), outs)
        return library, with_numbers(values, scalars) if scalars else values

    def _find_route(self, *types: type) -> tuple[Library | None, list[int], bool]:
        """What find_library gives, and whether there is a Series."""
        if any(issubclass(t, _series_type()) for t in types[: len(self.names)]):
            return None, [], True
        for name, t in zip(self.names, types, strict=False):
            if t not in NUMBERS:
                find_library(f"the variable {name!r}", (t,), 1)
        if all(t in NUMBERS or t is NoneType for t in types):
            return None, [], False
        return *find_library(_CALLER, types, len(self.names)), False

    def __call__(self, values: Sequence[Any], out: Any) -> Any:
        """The long way."""
        outs = () if out is None else out if isinstance(out, tuple) else (out,)
        library, values = self._read(values, outs)
        if library is None:
            library, _ = find_library(
                _CALLER, (getattr(sys.modules.get("numpy"), "ndarray", float),), 1
            )
        key = default_float, types = library.default_float(), types_of(values)
        found = self._programs.get(key)
        if found is None:
            program, names = self._compile([(name_of(d), kind) for d, kind in types], default_float)
            found = self._programs[key] = program, [*map(library.dtype, names)]
        program, dtypes = found
        if outs and len(outs) != len(dtypes):
            raise TypeError(f"the formula has {len(dtypes)} results, and out has {len(outs)}")

        arrays = check_operands(library, values, outs) or [library.element(0, dtypes[0])]
        results = [*outs] or [None] * len(dtypes)
        shapes = _native.result_shapes(program, tuple([getattr(x, "shape", ()) for x in values]))
        for k, given in enumerate(results):
            if given is None and shapes:
                results[k] = library.empty(arrays[0], tuple(shapes[k]), dtypes[k])
            elif given is None:
                results[k] = new_result(_CALLER, library, arrays, dtypes[k])
        try:
            write(library, _native.run_formula, program, results, values, outs)
        except OverflowError:
            return self._with_large_integers(values, out)
        if default_float is None and program not in self.shortcuts:
            self.shortcuts += (program,)
        if shapes and default_float is None and not outs:  # as in NumPy, a total is a scalar
            results = [y if y.ndim else y[()] for y in results]
        elif shapes and default_float and program not in self.tensor_shortcuts:
            self.tensor_shortcuts += (program,) * all(x.is_floating_point() for x in arrays)
        return results[0] if len(results) == 1 else tuple(results)

    def _with_large_integers(self, values: Sequence[Any], out: Any) -> Any:
        """A variable holds 64 bits, but a number in the text as many as a float."""
        start = "".join(
            f"{spelling} = {x:#x}; "
            for spelling, x in zip(self._spellings, values, strict=True)
            if type(x) is int and abs(float(x)) >= 2**63
        )
        formula = formula_of(start + self._text, self._tier)
        return formula(formula.pick(dict(zip(self.names, values, strict=True))), out)


def _series_type() -> Any:
    return getattr(sys.modules.get("pandas"), "Series", ())


def _without_series(names: Sequence[str], values: Sequence[Any]) -> Sequence[Any]:
    """Each of pandas' Series becomes its array, unless that would lose some of its meaning."""
    series = {n: x for n, x in zip(names, values, strict=True) if isinstance(x, _series_type())}
    for name, x in series.items():
        first = next(iter(series))
        if not isinstance(x.dtype, sys.modules["numpy"].dtype):
            raise TypeError(
                f"the variable {name!r} has pandas' dtype {x.dtype}: convert it, as with"
                " .to_numpy(float, na_value=numpy.nan)"
            )
        if not x.index.equals(series[first].index):
            raise ValueError(
                f"the Series {first!r} and {name!r} have different indexes: align them, or pass"
                " .to_numpy() to pair them by position"
            )
    return [x.to_numpy() if isinstance(x, _series_type()) else x for x in values]


formula_of = lru_cache(maxsize=256)(Formula)


def evaluate(
    text: str, local_dict: Variables | None = None, *, out: Any = None, tier: Tier = "accurate"
) -> Any:
    """Computes a formula in one pass, as in evaluate("exp(-0.5 * ((x - mu) / sigma)**2)").

    Names come from `local_dict`, which may be a DataFrame, or else from the caller's scope.
    Formulas that are joined by commas give a tuple, and take one as `out`.
    """
    # The cache is quickest with a lone str for its key.
    formula = formula_of(text) if tier == "accurate" else formula_of(text, tier)
    try:
        if local_dict is None:
            values = look_up(formula.names, sys._getframe(1))
        else:
            values = formula.pick(local_dict)
    except KeyError as error:
        raise formula.undefined(error) from None
    result = _native.run_again(formula.shortcuts, values, out)
    return formula(values, out) if result is None else result
