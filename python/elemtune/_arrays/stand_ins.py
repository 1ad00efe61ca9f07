"""In a fused function, what stands in for an array takes over each of our calls on it."""

from collections.abc import Callable, Sequence
from typing import Any


def stands_in(kind: type) -> bool:
    return hasattr(kind, "__elemtune_call__")


def hand_over(
    function: Callable[..., Any],
    arguments: Sequence[Any],
    keywords: dict[str, Any],
    operands: Sequence[Any],
) -> Any:
    """To the first stand-in among the operands, which may call again with arrays."""
    stand_in = next(x for x in operands if stands_in(type(x)))
    return type(stand_in).__elemtune_call__(stand_in, function, tuple(arguments), keywords)
