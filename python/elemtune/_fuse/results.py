"""What is done with a fused function's result, once it holds only ordinary objects."""

import sys
from collections.abc import Sequence
from typing import Any

_MOST_DEPTH = 4


def _with_arguments(result: Any, arguments: dict[int, Any], depth: int = 0) -> Any:
    """An argument's stand-in has become a view of it, but the function returned the argument."""
    if id(result) in arguments or depth == _MOST_DEPTH:
        return arguments.get(id(result), result)
    if isinstance(result, tuple):
        items = [_with_arguments(item, arguments, depth + 1) for item in result]
        is_same = all(a is b for a, b in zip(items, result, strict=True))
        return result if is_same else tuple.__new__(type(result), items)
    holder: Any = result if type(result) in (list, dict) else getattr(result, "__dict__", None)
    if type(holder) in (list, dict) and not callable(result):
        for key, item in [*(holder.items() if type(holder) is dict else enumerate(holder))]:
            holder[key] = _with_arguments(item, arguments, depth + 1)
    return result


def _copy_into(outs: Sequence[Any], results: Sequence[Any]) -> None:
    torch, np = sys.modules.get("torch"), sys.modules.get("numpy")
    host: Any = torch if torch and isinstance(outs[0], torch.Tensor) else np
    if host is None or not all(
        isinstance(out, host.Tensor if host is torch else host.ndarray) for out in outs
    ):
        raise TypeError("out must be an array or a tensor, or a tuple of them")
    convert = host.as_tensor if host is torch else host.asanyarray
    values = []
    for out, result in zip(outs, map(convert, results), strict=True):
        if host.promote_types(result.dtype, out.dtype) != out.dtype:
            raise TypeError(
                f"the result's {result.dtype} does not cast safely to out's {out.dtype}"
            )
        values.append(host.broadcast_to(result, out.shape))
    if len(outs) > 1 or host is torch:  # one result may lie where another goes
        values = [value.clone() if host is torch else value.copy() for value in values]
    for out, value in zip(outs, values, strict=True):
        out[...] = value


def finish(result: Any, out: Any, survivors: Sequence[tuple[Any, Any]] = ()) -> Any:
    """`survivors` pairs each stand-in of an argument that is still in use with that argument."""
    if out is None:
        return (
            _with_arguments(result, {id(view): x for view, x in survivors}) if survivors else result
        )
    results = result if isinstance(result, tuple) else (result,)
    outs = out if isinstance(out, tuple) else (out,)
    if len(outs) != len(results):
        raise TypeError(f"the function has {len(results)} results, and out has {len(outs)}")
    given = [(to, value) for to, value in zip(outs, results, strict=True) if to is not None]
    if given:
        _copy_into(*zip(*given, strict=True))
    written = tuple(value if to is None else to for to, value in zip(outs, results, strict=True))
    return written if isinstance(result, tuple) else written[0]
