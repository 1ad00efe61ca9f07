"""The names of dtypes, and the dtype that a Python number takes beside arrays."""

from collections.abc import Collection

_LONG_PREFIXES = {"bf": "bfloat", "f": "float", "c": "complex", "i": "int", "u": "uint"}

# From elemtune's names to those of NumPy and PyTorch, and back.
LONG_NAMES = {"bool": "bool"} | {
    f"{short}{bits}": f"{long}{bits}"
    for short, long in _LONG_PREFIXES.items()
    for bits in (8, 16, 32, 64, 128)
}
SHORT_NAMES = {long: short for short, long in LONG_NAMES.items()}

# As in NumPy, their subclasses do not count: numpy.float64 is one, and has a dtype of its own.
NUMBERS = frozenset({bool, int, float, complex})


def is_float(dtype: str) -> bool:
    return dtype.startswith(("bf", "f", "c"))


def weak_dtype(number: type, beside: Collection[str], keeps_integers: bool) -> str:
    """NumPy 2's rule: a number takes the arrays' precision, unless it is of a higher kind."""
    shared = next(iter(beside)) if len(set(beside)) == 1 else None
    has_floats = any(map(is_float, beside))
    if number is bool and not has_floats:
        return "bool"
    if number is int and not has_floats:  # an op that converts integers need not limit this one
        return shared if keeps_integers and shared and shared != "bool" else "i64"
    if shared and has_floats and (number is not complex or shared.startswith("c")):
        return shared
    is_double = not has_floats or "f64" in beside or "c128" in beside
    if number is complex:
        return "c128" if is_double else "c64"
    return "f64" if is_double else "f32"
