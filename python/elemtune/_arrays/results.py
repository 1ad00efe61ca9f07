"""What single ops and formulas share: finding the library, making results, and writing them."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from types import NoneType
from typing import Any, Literal

from elemtune._arrays.dtypes import NUMBERS
from elemtune._arrays.libraries import Library, NumPy, library_of

Tier = Literal["accurate", "fast", "reproducible"]


@lru_cache(maxsize=4096)
def find_library(caller: str, types: tuple[type, ...], inputs: int) -> tuple[Library, list[int]]:
    """Given the types of the inputs, and then of the outputs.

    It also gives the places of NumPy's scalars among tensors, which PyTorch takes as numbers.
    """
    arrays = [
        i for i, t in enumerate(types) if (t not in NUMBERS if i < inputs else t is not NoneType)
    ]
    libraries = {i: library_of(types[i]) for i in arrays or [0]}
    for i, library in libraries.items():
        if library is None:
            advice = ": pass its .to_numpy()" if hasattr(types[i], "to_numpy") else ""
            raise TypeError(
                f"{caller} needs a NumPy array or a PyTorch tensor, not {types[i].__name__}{advice}"
            )
    scalars = [
        i
        for i, library in libraries.items()
        if i < inputs
        and isinstance(library, NumPy)
        and issubclass(types[i], library.module.generic)
    ]
    found = {library for i, library in libraries.items() if i not in scalars}
    if len(found) > 1:
        raise TypeError(f"{caller} cannot mix NumPy arrays and PyTorch tensors")
    library = found.pop() if found else libraries[scalars[0]]
    assert library is not None
    return library, [] if isinstance(library, NumPy) else scalars


def with_numbers(values: Sequence[Any], scalars: Sequence[int]) -> list[Any]:
    return [x.item() if i in scalars else x for i, x in enumerate(values)]


def check_operands(library: Library, inputs: Sequence[Any], outs: Sequence[Any]) -> list[Any]:
    """Gives the arrays among them."""
    library.check_not_traced()
    arrays = []
    for x in inputs:
        if type(x) not in NUMBERS:
            library.check(x)
            arrays.append(x)
    for out in outs:
        if out is not None:
            library.check_out(out)
            arrays.append(out)
    return arrays


def new_result(caller: str, library: Library, arrays: Sequence[Any], dtype: Any) -> Any:
    """An array of the shape that these broadcast to."""
    like, shape = arrays[0], arrays[0].shape
    for x in arrays[1:]:
        if x.shape != shape:
            shape = _broadcast(caller, shape, x.shape)
            like = like if like.shape == shape or not x.ndim else x
        elif not shape and getattr(like, "is_cpu", False):  # a 0-d tensor goes to another's device
            like = x
    return library.empty(like, shape, dtype)


def _broadcast(caller: str, first: Sequence[int], second: Sequence[int]) -> tuple[int, ...]:
    if not first or not second:  # the usual case, of a number beside an array
        return (*first, *second)
    rank = max(len(first), len(second))
    pairs = list(zip(*[(1,) * (rank - len(s)) + tuple(s) for s in (first, second)], strict=True))
    if any(a != b and 1 not in (a, b) for a, b in pairs):
        shapes = f"{tuple(first)} and {tuple(second)}"
        raise ValueError(f"{caller}: the shapes {shapes} do not broadcast")
    return tuple(b if a == 1 else a for a, b in pairs)


def write(
    library: Library,
    run: Callable[..., None],
    code: object,
    results: Sequence[Any],
    inputs: Sequence[Any],
    outs: Sequence[Any],
    *arguments: Any,
) -> None:
    """Calls the native `run`, and tells the library if the caller's `outs` changed."""
    read = library.readings((*results, *inputs))
    if read is None:
        return
    try:
        run(code, read, *arguments)
    except Exception as error:
        outs = outs if hasattr(error, "may_have_written") else ()
        raise
    finally:
        for out in outs:
            if out is not None:
                library.mark_written(out)
