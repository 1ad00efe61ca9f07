"""How a formula spells what an operator or a function does. @0, @1 and so on are its operands."""

import math
import operator
import re
import sys
from typing import Any

from elemtune._ops.op import by_name

# The name of the ufunc behind each operator.
OPERATORS = {
    operator.add: "add",
    operator.sub: "subtract",
    operator.mul: "multiply",
    operator.truediv: "divide",
    operator.pow: "power",
    operator.neg: "negative",
    operator.pos: "positive",
    operator.abs: "absolute",
    operator.lt: "less",
    operator.le: "less_equal",
    operator.gt: "greater",
    operator.ge: "greater_equal",
    operator.eq: "equal",
    operator.ne: "not_equal",
    operator.and_: "bitwise_and",
    operator.or_: "bitwise_or",
    operator.invert: "invert",
}

ARITHMETIC = {"add": "@0 + @1", "subtract": "@0 - @1", "multiply": "@0 * @1", "divide": "@0 / @1"}
LOGIC = {
    **dict.fromkeys(["bitwise_and", "logical_and"], "@0 & @1"),
    **dict.fromkeys(["bitwise_or", "logical_or"], "@0 | @1"),
    **dict.fromkeys(["invert", "logical_not"], "~@0"),
}
_OTHERS = {
    "negative": "-@0",
    "positive": "@0",
    "fabs": "abs(@0)",
    "expit": "sigmoid(@0)",
    **dict.fromkeys(["radians", "deg2rad"], f"@0 * {math.pi / 180!r}"),
    **dict.fromkeys(["degrees", "rad2deg"], f"@0 * {180 / math.pi!r}"),
}


_CHEAP_OPS = {*OPERATORS.values(), "abs", "square", "maximum", "minimum", "where", "cast"} - {
    "power"
}
_CHEAP_OPS |= {"isnan", "isinf", "isfinite", "floor", "ceil", "trunc", "rint", "copysign"}


def ops_in(text: str) -> list[str]:
    return re.findall(r"(\w+)\(", text)


def is_cheap(text: str) -> bool:
    """Whether it is exact or correctly rounded, and bound by memory."""
    return _CHEAP_OPS.issuperset(ops_in(text)) and "**" not in text.replace("**2", "")


def call_of(name: str, inputs: int, keywords: tuple[str, ...] = ()) -> str:
    given = [f"@{k}" for k in range(inputs)]
    given += [f"{keyword}=@{inputs + k}" for k, keyword in enumerate(keywords)]
    return f"{name}({', '.join(given)})"


def is_builtin(name: str) -> bool:
    """A plugin may have taken an op's name, and then means something else by it."""
    return name in by_name and by_name[name].description.is_builtin


def ufunc_name(function: Any) -> str | None:
    """If it is an operator, or a ufunc of NumPy or SciPy; others may only share the name."""
    name = getattr(function, "__name__", "")
    if any(function is known for known in OPERATORS):
        return OPERATORS[function]
    modules = [sys.modules.get("numpy"), sys.modules.get("scipy.special")]
    is_known = any(vars(module).get(name) is function for module in modules if module)
    return name if is_known and type(function).__name__ == "ufunc" else None


def spelling_of(name: str, inputs: int) -> str | None:
    """Of the ufunc with this name."""
    known = ARITHMETIC.get(name) or LOGIC.get(name) or _OTHERS.get(name)
    return known or (call_of(name, inputs) if is_builtin(name) else None)
