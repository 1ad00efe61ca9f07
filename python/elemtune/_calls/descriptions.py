"""The registry's ops, as the runtime describes them, and their params."""

from collections.abc import Mapping
from typing import Any, NamedTuple, SupportsComplex, SupportsFloat

from elemtune import _native
from elemtune._arrays.dtypes import NUMBERS
from elemtune._arrays.libraries import library_of


class Description(NamedTuple):
    number: int
    name: str
    is_builtin: bool
    bool_inputs: list[bool]  # for each input, whether it is bool whatever the others are
    bool_outputs: list[bool]
    params: list[tuple[str, float]]  # with their defaults
    changes_dtype: bool


by_number: dict[int, Description] = {}


def read_descriptions() -> None:
    """Brings `by_number` up to date."""
    for row in _native.ops():
        by_number.setdefault(row[0], Description(*row))


def param_values(op: Description, given: Mapping[str, Any]) -> tuple[float, ...]:
    values = dict(op.params)
    for name, value in given.items():
        if name not in values:
            known = ", ".join([*values, "out", "tier"])
            raise TypeError(f"{op.name} has no keyword {name!r}, only {known}")
        if value is None:
            continue
        if not is_plain_number(value) or _is_complex(value):
            raise TypeError(f"{op.name}: {name} must be a real number, not {type(value).__name__}")
        values[name] = value
    return tuple(values.values())


def is_plain_number(value: Any) -> bool:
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
