"""The callables that stand for the registry's ops. Each follows its op's description."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from operator import attrgetter
from types import NoneType
from typing import Any, Literal, NamedTuple, SupportsComplex, SupportsFloat

from elemtune import _native
from elemtune._arrays.dtypes import NUMBERS, weak_dtype
from elemtune._arrays.libraries import Library, Operand, is_watched, library_of
from elemtune._arrays.results import common_library, new_result, write

Tier = Literal["accurate", "fast", "reproducible"]

_dtype_of = attrgetter("dtype")


class Description(NamedTuple):
    number: int
    name: str
    is_builtin: bool
    bool_inputs: list[bool]  # for each input, whether it is bool whatever the others are
    bool_outputs: list[bool]
    params: list[tuple[str, float]]  # with their defaults
    keeps_integers: bool
    changes_dtype: bool


class Traced(ABC):
    """What stands for an array while `fuse` traces a function."""

    @abstractmethod
    def _record(self, op: "Op", inputs: Sequence[Any], params: Mapping[str, Any]) -> Any:
        """The traced result. A cast's dtype is among the params."""


class Op:
    """An elementwise op: op(*inputs, out=None, *, tier="accurate", **params).

    Inputs are arrays that broadcast, or Python numbers. `out` may be an input itself. An op with
    two outputs returns a tuple, and takes one as `out`.
    """

    def __init__(self, description: Description) -> None:
        self.description = description
        self.__name__ = description.name
        self._inputs, self._outputs = len(description.bool_inputs), len(description.bool_outputs)
        self._number = description.number
        self._ndarray: type | None = None  # known once NumPy has been met
        self._defaults = dict(description.params)
        self._no_outs = (None,) * self._outputs
        self._library: Callable[..., Library | None] = cache(self._find_library)
        self._input_dtypes: Callable[..., list[str]] = cache(self._find_input_dtypes)
        self._result_dtypes: Callable[..., list[Any]] = cache(self._find_result_dtypes)

    def __repr__(self) -> str:
        return f"elemtune.{self.__name__}"

    def __reduce__(self) -> tuple[object, ...]:
        """Built-in ops have the same number in every process, and a plugin's the same name."""
        if self.description.is_builtin:
            return _numbered, (self.description.number,)
        return _named, (self.__name__,)

    def __call__(
        self, /, *operands: Any, out: Any = None, tier: Tier = "accurate", **params: Any
    ) -> Any:
        # Testing the type here keeps the native call out of the sight of torch.compile.
        ndarray = self._ndarray
        if (
            operands
            and not params
            and (type(operands[0]) is ndarray or type(operands[-1]) is ndarray)
        ):
            result = _native.short_call(self._number, operands, out, tier)
            if result is not None:
                return result
        if len(operands) != self._inputs:
            operands, out = self._split(operands, out)
        return self._apply(operands, out, tier, params)

    # ---- Reading the arguments ----

    def _split(self, operands: tuple[Any, ...], out: Any) -> tuple[tuple[Any, ...], Any]:
        """The inputs, and the `out` that follows them."""
        inputs, rest = operands[: self._inputs], operands[self._inputs :]
        if not 0 < len(rest) <= self._outputs:
            count = f"{self._inputs} input{'s' * (self._inputs > 1)}"
            raise TypeError(f"{self.__name__} takes {count}, then out; {len(operands)} were given")
        if out is not None:
            raise TypeError(f"{self.__name__} got out both by position and by keyword")
        return inputs, rest[0] if len(rest) == 1 else rest

    def _given_outputs(self, out: Any) -> tuple[Any, ...]:
        outs = out if isinstance(out, tuple) else (out,)
        if len(outs) != self._outputs:
            raise TypeError(f"{self.__name__}: out must be a tuple of {self._outputs}")
        return outs

    def _find_library(self, *types: type) -> Library | None:
        """Given the types of the inputs, and then of the outputs. None if an input is traced."""
        inputs, outs = types[: self._inputs], types[self._inputs :]
        if any(issubclass(t, Traced) for t in inputs) and set(outs) == {NoneType}:
            return None
        self._ndarray = _native.numpy_array_type()
        arrays = [t for t in inputs if t not in NUMBERS] + [t for t in outs if t is not NoneType]
        return common_library(self.__name__, arrays or types)

    def _param_values(self, given: Mapping[str, Any]) -> tuple[float, ...]:
        values = dict(self._defaults)
        for name, value in given.items():
            if name not in values:
                known = ", ".join([*values, "out", "tier"])
                raise TypeError(f"{self.__name__} has no keyword {name!r}, only {known}")
            if value is None:
                continue
            if not _is_plain_number(value) or _is_complex(value):
                kind = type(value).__name__
                raise TypeError(f"{self.__name__}: {name} must be a real number, not {kind}")
            values[name] = value
        return tuple(values.values())

    # ---- Making the call ----

    def _find_input_dtypes(self, library: Library, *kinds: Any) -> list[str]:
        """Each kind is an array's dtype, or the type of a Python number."""
        op = self.description
        names = [None if isinstance(kind, type) else library.name_of(kind) for kind in kinds]
        beside = [n for n, is_bool in zip(names, op.bool_inputs, strict=True) if n and not is_bool]
        return [
            name or weak_dtype(kind, [] if is_bool else beside, op.keeps_integers)
            for name, kind, is_bool in zip(names, kinds, op.bool_inputs, strict=True)
        ]

    def _find_result_dtypes(self, library: Library, *dtypes: Any) -> list[Any]:
        names = _native.result_dtypes(self.description.number, *map(library.name_of, dtypes))
        return [library.dtype(name) for name in names]

    def _as_arrays(self, library: Library, inputs: Sequence[Any], outs: Sequence[Any]) -> list[Any]:
        """The inputs, with each Python number as a 0-d array."""
        kinds = [type(x) if type(x) in NUMBERS else x.dtype for x in inputs]
        beside = next(x for x in (*inputs, *outs) if hasattr(x, "dtype"))
        return [
            library.number(x, library.dtype(dtype), beside) if type(x) in NUMBERS else x
            for x, dtype in zip(inputs, self._input_dtypes(library, *kinds), strict=True)
        ]

    def _apply(
        self,
        inputs: Sequence[Any],
        out: Any,
        tier: Tier,
        params: Mapping[str, Any],
        asked_dtype: object = None,
    ) -> Any:
        outs = self._no_outs if out is None else self._given_outputs(out)
        if is_watched((*inputs, *outs)):
            from elemtune._torch.calls import call

            return call(self, inputs, outs, tier, params, asked_dtype)
        types = tuple(map(type, (*inputs, *outs)))
        library = self._library(*types)
        if library is None:
            cast = {} if asked_dtype is None else {"dtype": asked_dtype}
            traced = next(x for x in inputs if isinstance(x, Traced))
            return traced._record(self, inputs, {**params, **cast})
        library.check_not_traced()
        if not NUMBERS.isdisjoint(types):
            inputs = self._as_arrays(library, inputs, outs)
        read = tuple(map(library.reading, inputs))
        results = list(outs)
        for i, given in enumerate(outs):
            if asked_dtype is not None:
                dtype = self._asked_dtype(library, asked_dtype, given)
            elif given is None:
                dtype = self._result_dtypes(library, *map(_dtype_of, inputs))[i]
            if given is None:
                results[i] = new_result(self.__name__, library, (*inputs, *outs), dtype)
        values = self._param_values(params) if params or self._defaults else ()
        self._run(library, read, results, outs, values, tier)
        return results[0] if self._outputs == 1 else tuple(results)

    def _asked_dtype(self, library: Library, asked: object, out: Any) -> Any:
        dtype = library.dtype(asked)
        library.name_of(dtype)  # which refuses those that have no name here
        if out is not None and out.dtype != dtype:
            raise TypeError(f"{self.__name__}: dtype is {dtype}, but out has {out.dtype}")
        return dtype

    def _run(
        self,
        library: Library,
        read: tuple[Operand, ...],
        results: Sequence[Any],
        given: Sequence[Any],
        params: tuple[float, ...],
        tier: Tier,
    ) -> None:
        written, stream = tuple(map(library.writing, results)), library.stream(results[0])
        write(library, given, _native.apply, self._number, read, written, params, tier, stream)


class Conversion(Op):
    """An op whose caller chooses the result's dtype: op(x, dtype), or op(x, out=y)."""

    def __call__(
        self, /, *operands: Any, out: Any = None, tier: Tier = "accurate", **params: Any
    ) -> Any:
        dtype = params.pop("dtype", None)
        if dtype is None and len(operands) > self._inputs:
            dtype = operands[self._inputs]
            operands = operands[: self._inputs] + operands[self._inputs + 1 :]
        if len(operands) != self._inputs:
            operands, out = self._split(operands, out)
        if dtype is None and out is None:
            raise TypeError(f"{self.__name__} needs a dtype, or an out that has it")
        return self._apply(operands, out, tier, params, dtype)


class Fill(Op):
    """Sets every element of `out` to `value`, which the array's own library converts."""

    def __call__(self, out: Any, value: Any, /) -> Any:  # type: ignore[override]
        if not _is_plain_number(value):
            raise TypeError(f"{self.__name__} needs a number, not {type(value).__name__}")
        if is_watched((out,)):
            from elemtune._torch.calls import fill

            return fill(self, out, value)
        library = common_library(self.__name__, [type(out)])
        library.check_not_traced()
        read = library.reading(library.element(value, out.dtype))
        self._run(library, (read,), [out], [out], (), "accurate")
        return out


def _is_plain_number(value: Any) -> bool:
    """A 0-d array is one, unless its library finds a unit or a gradient, which would be lost."""
    if type(value) in NUMBERS:
        return True
    if library := library_of(type(value)):
        library.check(value)
        return not value.shape
    is_foreign_array = hasattr(value, "__array_ufunc__") or getattr(value, "shape", None)
    return isinstance(value, SupportsFloat | SupportsComplex) and not is_foreign_array


def _is_complex(value: Any) -> bool:
    """NumPy's complex scalars would become floats with only a warning."""
    if type(value) in NUMBERS:  # torch.compile cannot look for the dtype of a number that varies
        return type(value) is complex
    return isinstance(value, complex) or "complex" in str(getattr(value, "dtype", ""))


# ---- The registry ----

_by_number: dict[int, Op] = {}
by_name: dict[str, Op] = {}


def _numbered(number: int) -> Op:
    return _by_number[number]


def _named(name: str) -> object:
    return getattr(sys.modules["elemtune"], name)


def read_registry() -> None:
    """Brings `by_name` up to date. A plugin's op takes the name of a built-in one, in any case."""
    for row in _native.ops():
        op = Description(*row)
        kind = Conversion if op.changes_dtype else Fill if len(op.bool_inputs) == 0 else Op
        _by_number.setdefault(op.number, kind(op))
    ops = list(_by_number.values())
    latest = {op.__name__.lower(): op for op in ops}
    aliases = {alias: _by_number[number] for alias, number in _native.numpy_names()}
    by_name.update(aliases | {op.__name__: latest[op.__name__.lower()] for op in ops})


def builtin_number(name: str) -> int:
    """Of the built-in op with this name, or NumPy's name for it, even if a plugin has taken it."""
    numbers = {op.__name__: n for n, op in _by_number.items() if op.description.is_builtin}
    return (numbers | dict(_native.numpy_names()))[name]
