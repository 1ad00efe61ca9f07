"""What single ops and formulas share: finding the library, making results, and writing them."""

from collections.abc import Iterable, Sequence
from typing import Any

from elemtune._arrays.libraries import Library, library_of


def common_library(caller: str, types: Iterable[type]) -> Library:
    libraries = set()
    for array_type in types:
        if (library := library_of(array_type)) is None:
            wanted = "a NumPy array or a PyTorch tensor"
            raise TypeError(f"{caller} needs {wanted}, not {array_type.__name__}")
        libraries.add(library)
    if len(libraries) > 1:
        raise TypeError(f"{caller} cannot mix NumPy arrays and PyTorch tensors")
    return libraries.pop()


def new_result(caller: str, library: Library, operands: Sequence[Any], dtype: Any) -> Any:
    """An array of the shape that the operands broadcast to. All but the first may be None."""
    like, shape = operands[0], operands[0].shape
    for x in operands[1:]:
        if x is not None and x.shape != shape:
            shape = _broadcast(caller, shape, x.shape)
            like = like if like.shape == shape else x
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


def write(library: Library, outs: Sequence[Any], run: Any, *arguments: Any) -> None:
    """Calls `run`, and tells the library that the caller's `outs` changed, unless it refused."""
    try:
        run(*arguments)
    except (TypeError, ValueError, RuntimeError, MemoryError, BufferError, OverflowError) as error:
        if "may have written" not in str(error):  # as the runtime says of a kernel that failed
            outs = ()
        raise
    finally:
        for out in outs:
            if out is not None:
                library.mark_written(out)
