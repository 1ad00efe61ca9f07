"""The callables that stand for the registry's ops. Each follows its op's description."""

import sys
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from elemtune import _native
from elemtune._arrays.libraries import Library, NumPy, is_recording, is_watched
from elemtune._arrays.results import Tier as Tier
from elemtune._arrays.results import find_library, with_numbers
from elemtune._arrays.stand_ins import hand_over, stands_in
from elemtune._calls import direct
from elemtune._calls.descriptions import Description, by_number, is_plain_number, read_descriptions
from elemtune._native import short_call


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
        self._tensor: type | None = None  # and PyTorch
        self._no_outs = (None,) * self._outputs
        self._route = cache(self._find_route)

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
        # Testing the types here keeps the native call out of the sight of torch.compile.
        if (operands and not params) and (
            type(operands[0]) is self._ndarray
            or (last := type(operands[-1])) is self._ndarray
            or (
                self._tensor in (last, type(operands[0])) and not is_recording(sys.modules["torch"])
            )
        ):
            result = short_call(self._number, operands, out, tier)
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

    # ---- Making the call ----

    def _apply(
        self,
        inputs: Sequence[Any],
        out: Any,
        tier: Tier,
        params: Mapping[str, Any],
        dtype: object = None,
    ) -> Any:
        outs = self._no_outs if out is None else self._given_outputs(out)
        operands = (*inputs, *outs)
        if is_watched(operands):
            from elemtune._torch.calls import call

            return call(self.description, inputs, outs, tier, params, dtype)
        route = self._route(*map(type, operands))
        if route is None:
            named = {"dtype": dtype, "out": out, "tier": None if tier == "accurate" else tier}
            given = {name: x for name, x in named.items() if x is not None}
            return hand_over(self, inputs, {**params, **given}, operands)
        library, scalars = route
        if scalars:
            return self._apply(with_numbers(inputs, scalars), out, tier, params, dtype)
        return direct.call(self.description, library, inputs, outs, tier, params, dtype)

    def _find_route(self, *types: type) -> tuple[Library, list[int]] | None:
        """What find_library gives, or None for a call that is handed over."""
        if any(map(stands_in, types)):
            return None
        library, scalars = find_library(self.__name__, types, self._inputs)
        if isinstance(library, NumPy):
            self._ndarray = library.short_type
        else:
            self._tensor = library.short_type
        return library, scalars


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
        if stands_in(type(out)):
            return hand_over(self, (out, value), {}, [out])
        if not is_plain_number(value):
            raise TypeError(f"{self.__name__} needs a number, not {type(value).__name__}")
        if is_watched((out,)):
            from elemtune._torch.calls import fill

            return fill(self.description, out, value)
        library, _ = find_library(self.__name__, (type(out),), 0)
        return direct.fill(self.description, library, out, value)


# ---- The registry ----

_by_number: dict[int, Op] = {}
by_name: dict[str, Op] = {}


def _numbered(number: int) -> Op:
    return _by_number[number]


def _named(name: str) -> object:
    return getattr(sys.modules["elemtune"], name)


def read_registry() -> None:
    """Brings `by_name` up to date. A plugin's op takes the name of a built-in one, in any case."""
    read_descriptions()
    for op in by_number.values():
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
