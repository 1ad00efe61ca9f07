"""Turns what a Python function does with its arguments into the text of a formula."""

import math
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NoReturn

from elemtune._arrays.dtypes import LONG_NAMES, NUMBERS, SHORT_NAMES
from elemtune._arrays.libraries import library_of
from elemtune._ops.op import Op, Traced, by_name

# Ufuncs that mean one of our ops, or a product, under another name.
_UFUNCS = {
    "bitwise_and": "{} & {}",
    "bitwise_or": "{} | {}",
    "invert": "~{}",
    "positive": "{}",
    "fabs": "abs({})",
    "expit": "sigmoid({})",
    **dict.fromkeys(["radians", "deg2rad"], f"{{}} * {math.pi / 180!r}"),
    **dict.fromkeys(["degrees", "rad2deg"], f"{{}} * {180 / math.pi!r}"),
}

# NumPy's other functions that are elementwise, and mean what ours do.
_FUNCTIONS = {"where", "clip", "real", "imag", "angle", "sinc", "nan_to_num"}


class ValueNeeded(BaseException):
    """The function branches on these Python numbers, or passes them on to code that we cannot see.

    It is no Exception, so that the function's own handlers let it pass.
    """

    def __init__(self, arguments: frozenset[int]) -> None:
        self.arguments = arguments


def _refuse(what: str) -> NoReturn:
    raise TypeError(f"fuse cannot trace {what}: it knows operators, np.where and elemtune's ops")


def _literal(number: complex) -> str:
    if type(number) is complex:
        return f"({_literal(number.real)} + {_literal(number.imag)} * 1j)"
    return f"({number!r})".replace("inf", "1e999").replace("nan", "0 * 1e999")


class Trace:
    def __init__(self) -> None:
        self._assignments: list[str] = []
        self.captured: dict[str, Any] = {}  # arrays and NumPy scalars that are no arguments

    def name_of(self, value: Any) -> str:
        if isinstance(value, Symbol):
            if value._trace is not self:
                _refuse("a value that was kept from another trace")
            return value._name
        if type(value) in NUMBERS and (type(value) is not complex or value - value == 0):
            return _literal(value)
        if type(value) is not complex and library_of(type(value)) is None:
            _refuse(f"a {type(value).__name__} as an operand or a result")
        name = next((n for n, x in self.captured.items() if x is value), f"_c{len(self.captured)}")
        self.captured[name] = value
        return name

    def assign(self, pattern: str, operands: Sequence[Any], results: int = 1) -> Any:
        names = [f"_{len(self._assignments)}{suffix}" for suffix in ("", "b")[:results]]
        self._assignments.append(
            f"{','.join(names)}={pattern.format(*map(self.name_of, operands))};"
        )
        sources = [x._numbers for x in operands if isinstance(x, Symbol)]
        is_number = all(sources) and not any(library_of(type(x)) for x in operands)
        numbers = frozenset().union(*sources) if is_number else frozenset()
        symbols = tuple(Symbol(self, name, numbers) for name in names)
        return symbols[0] if results == 1 else symbols

    def text(self, results: Sequence[Any]) -> str:
        return "".join(self._assignments) + ",".join(map(self.name_of, results))


def _operator(pattern: str) -> Callable[..., Any]:
    return lambda self, *other: self._trace.assign(pattern, (self, *other))


def _in_place(pattern: str) -> Callable[..., Any]:
    return lambda self, other: self._update(other, pattern)


def _unknown(symbol: str) -> Callable[..., Any]:
    return lambda self, *_: self._need_value(f"the operator {symbol}")


class Symbol(Traced):
    """An argument, or a value that was made from arguments."""

    def __init__(self, trace: Trace, name: str, numbers: frozenset[int]) -> None:
        self._trace, self._name = trace, name
        self._numbers = numbers  # the arguments that it follows from, if all are Python numbers

    def _need_value(self, what: str) -> NoReturn:
        if self._numbers:
            raise ValueNeeded(self._numbers)
        _refuse(what)

    def _record(self, op: Op, inputs: Sequence[Any], params: Mapping[str, Any]) -> Any:
        name, given = op.__name__, {key: x for key, x in params.items() if x is not None}
        arguments = ["{}"] * len(inputs)
        if op.description.changes_dtype:
            arguments.append(repr(_dtype_name(given.pop("dtype"))))
        if unknown := given.keys() - dict(op.description.params).keys():
            _refuse(f"{name} with the keyword {min(unknown)!r}")
        pattern = f"{name}({','.join(arguments + [f'{key}={{}}' for key in given])})"
        return self._trace.assign(
            pattern, [*inputs, *given.values()], len(op.description.bool_outputs)
        )

    __add__, __radd__ = _operator("{0}+{1}"), _operator("{1}+{0}")
    __sub__, __rsub__ = _operator("{0}-{1}"), _operator("{1}-{0}")
    __mul__, __rmul__ = _operator("{0}*{1}"), _operator("{1}*{0}")
    __truediv__, __rtruediv__ = _operator("{0}/{1}"), _operator("{1}/{0}")
    __pow__, __rpow__ = _operator("{0}**{1}"), _operator("{1}**{0}")
    __and__, __rand__ = _operator("{0}&{1}"), _operator("{1}&{0}")
    __or__, __ror__ = _operator("{0}|{1}"), _operator("{1}|{0}")
    __lt__, __le__ = _operator("{}<{}"), _operator("{}<={}")
    __gt__, __ge__ = _operator("{}>{}"), _operator("{}>={}")
    __eq__, __ne__ = _operator("{}=={}"), _operator("{}!={}")
    __neg__, __pos__, __invert__ = _operator("-{}"), _operator("{}"), _operator("~{}")
    __abs__ = _operator("absolute({})")
    conj = conjugate = _operator("conj({})")
    real, imag = property(_operator("real({})")), property(_operator("imag({})"))

    __mod__ = __rmod__ = _unknown("%")
    __floordiv__ = __rfloordiv__ = _unknown("//")
    __matmul__ = __rmatmul__ = _unknown("@")
    __xor__ = __rxor__ = _unknown("^")
    __getitem__ = __setitem__ = _unknown("[]")

    def _update(self, other: Any, pattern: str) -> Any:
        """NumPy would change the array under all of its names, which for an argument we cannot."""
        result = self._trace.assign(pattern, (self, other))
        if self._numbers:
            return result
        if not self._name.removeprefix("_")[0].isdigit():
            _refuse(f"a change of the argument {self._name} in place (return it, and pass out=)")
        self._name = result._name
        return self

    __iadd__, __isub__ = _in_place("{}+{}"), _in_place("{}-{}")
    __imul__, __itruediv__ = _in_place("{}*{}"), _in_place("{}/{}")
    __ipow__, __iand__, __ior__ = _in_place("{}**{}"), _in_place("{}&{}"), _in_place("{}|{}")

    def astype(self, dtype: Any) -> Any:
        return by_name["cast"](self, dtype)

    def clip(self, low: Any, high: Any) -> Any:
        above = self if low is None else by_name["maximum"](self, low)
        return above if high is None else by_name["minimum"](above, high)

    def __bool__(self) -> bool:
        self._need_value("a branch on an array (if, while, and, or, not, min, max)")

    def __float__(self) -> float:
        self._need_value("float() of an array, which the math module calls")

    def __index__(self) -> int:
        self._need_value("int() of an array")

    def __hash__(self) -> int:
        self._need_value("hash() of an array")

    def __len__(self) -> int:
        self._need_value("len()")

    def __array__(self, *_: Any, **__: Any) -> Any:
        self._need_value("np.asarray or np.array")

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        self._need_value(f"the attribute {name!r}")

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **keywords: Any) -> Any:
        name = ufunc.__name__
        if method != "__call__" or keywords:
            self._need_value(
                f"{name} with {min(keywords)}=" if method == "__call__" else f"{name}.{method}"
            )
        if name in _UFUNCS:
            return self._trace.assign(_UFUNCS[name], inputs)
        if name not in by_name:
            self._need_value(name)
        return self._record(by_name[name], inputs, {})

    def __array_function__(
        self, function: Any, _: Any, inputs: Sequence[Any], keywords: Mapping[str, Any]
    ) -> Any:
        name = function.__name__
        if name not in _FUNCTIONS or function.__module__ != "numpy":
            self._need_value(name)
        if len(inputs) != len(by_name[name].description.bool_inputs):
            _refuse(f"{name} with {len(inputs)} positional arguments")
        if name == "clip" and not keywords and inputs[0] is self:
            return self.clip(*inputs[1:])
        return self._record(by_name[name], inputs, keywords)

    @classmethod
    def __torch_function__(cls, function: Any, *_: Any, **__: Any) -> Any:
        _refuse(f"PyTorch's {function.__name__}")


def _dtype_name(dtype: Any) -> str:
    name = str(dtype).removeprefix("torch.")
    if name not in SHORT_NAMES and name not in LONG_NAMES and "numpy" in sys.modules:
        name = sys.modules["numpy"].dtype(dtype).name
    return SHORT_NAMES.get(name, name)
