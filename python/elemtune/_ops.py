"""The callables that stand for the registry's ops."""

import sys
from collections.abc import Sequence
from typing import Any, Literal, Protocol, SupportsComplex, SupportsFloat, TypeVar

from elemtune import _native
from elemtune._libraries import library_of

Tier = Literal["accurate", "fast", "reproducible"]


class _Array(Protocol):
    @property
    def ndim(self) -> int: ...


Array = TypeVar("Array", bound=_Array)


class Op:
    def __init__(self, number: int, name: str) -> None:
        self._number = number
        self.__name__ = name

    def __repr__(self) -> str:
        return f"elemtune.{self.__name__}"

    def __reduce__(self) -> tuple[object, ...]:
        return _named, (self.__name__,)

    def _apply(self, inputs: Sequence[Any], out: Any, tier: Tier, *replacements: float) -> Any:
        name = self.__name__
        library = library_of(name, inputs[0])
        for other in inputs[1:] if out is None else (*inputs[1:], out):
            if library_of(name, other) is not library:
                raise TypeError(f"{name} cannot mix NumPy arrays and PyTorch tensors")
        a = library.reading(inputs[0])
        b = library.reading(inputs[1]) if len(inputs) > 1 else None
        if out is None:
            out = library.result_for(name, inputs)
        written, stream = library.writing(out), library.stream(out)
        _native.apply(self._number, a, b, written, tier, stream, *replacements)
        return out


def _named(name: str) -> object:
    return getattr(sys.modules["elemtune"], name)


class Unary(Op):
    """An elementwise op. `x` broadcasts to `out`, which may be `x` itself."""

    def __call__(self, x: Array, /, out: Array | None = None, *, tier: Tier = "accurate") -> Array:
        result: Array = self._apply((x,), out, tier)
        return result


class Binary(Op):
    """An elementwise op on two arrays that broadcast: for a backward op, the gradient first."""

    def __call__(
        self, g: Array, x: Array, /, out: Array | None = None, *, tier: Tier = "accurate"
    ) -> Array:
        result: Array = self._apply((g, x), out, tier)
        return result


class NanToNum(Op):
    """Replaces NaN and infinities; by default with 0 and the dtype's largest finite values."""

    def __call__(
        self,
        x: Array,
        /,
        out: Array | None = None,
        *,
        nan: float = 0.0,
        posinf: float | None = None,
        neginf: float | None = None,
    ) -> Array:
        high = sys.float_info.max if posinf is None else posinf
        low = -sys.float_info.max if neginf is None else neginf
        result: Array = self._apply((x,), out, "accurate", nan, high, low)
        return result


class Fill(Op):
    """Sets every element of `out` to `value`, which the array's own library converts."""

    def __call__(self, out: Array, value: complex, /) -> Array:
        if not isinstance(value, SupportsFloat | SupportsComplex) or getattr(value, "shape", None):
            raise TypeError(f"fill needs a number, not {type(value).__name__}")
        array: Any = out
        element = library_of(self.__name__, out).element(value, array.dtype)
        result: Array = self._apply((element,), out, "accurate")
        return result


def registered_ops() -> dict[str, Op]:
    by_name: dict[str, type[Op]] = {"fill": Fill, "nan_to_num": NanToNum}
    return {
        name: by_name.get(name, Unary if inputs == 1 else Binary)(number, name)
        for number, name, inputs in _native.ops()
    }
