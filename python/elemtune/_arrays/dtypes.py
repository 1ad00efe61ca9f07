"""The names of dtypes, and what the native rule of promotion needs to know of an operand."""

from collections.abc import Iterable
from typing import Any

_LONG_PREFIXES = {"bf": "bfloat", "f": "float", "c": "complex", "i": "int", "u": "uint"}

# From elemtune's names to those of NumPy and PyTorch, and back.
LONG_NAMES = {"bool": "bool"} | {
    f"{short}{bits}": f"{long}{bits}"
    for short, long in _LONG_PREFIXES.items()
    for bits in (8, 16, 32, 64, 128)
}
SHORT_NAMES = {long: short for short, long in LONG_NAMES.items()}

ARRAY, SCALAR, NUMBER = range(3)  # elt_variable_kind

# A dtype, as its library has it, and a kind.
Type = tuple[Any, int]

# As in NumPy, their subclasses do not count: numpy.float64 is one, and has a dtype of its own.
NUMBERS: dict[type, Type] = {
    bool: ("bool", NUMBER),
    int: ("int64", NUMBER),
    float: ("float64", NUMBER),
    complex: ("complex128", NUMBER),
}


def types_of(values: Iterable[Any]) -> tuple[Type, ...]:
    types: tuple[Type, ...] = ()
    for x in values:  # a comprehension would cost a call
        types += (NUMBERS.get(type(x)) or (x.dtype, ARRAY if x.ndim else SCALAR),)
    return types


def name_of(dtype: Any) -> str:
    """elemtune's name for a dtype of NumPy or PyTorch."""
    name = SHORT_NAMES.get(str(dtype).removeprefix("torch."))
    if name is None:
        raise TypeError(f"the dtype {dtype} is not supported")
    return name
