"""Differentiation at one level of PyTorch's dispatcher.

torch.library.register_autograd has no forward mode and fails under torch.func.grad. So this does
what PyTorch's own operators do: it records one level of differentiation at the Autograd key, and
passes the call on to the levels below.
"""

import importlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any

torch: Any = importlib.import_module("torch")
_forward_ad = torch.autograd.forward_ad


def below_autograd(
    overload: Any, keys: Any, inputs: Sequence[Any], params: Mapping[str, Any]
) -> Callable[[], Any]:
    """The rest of the call, for a Function's forward to make."""
    has_grad, has_forward_grad = torch.is_grad_enabled(), torch._C._is_fwd_grad_enabled()

    def run() -> Any:
        # A Function's forward turns both modes off, but an enclosing transform needs them.
        with (
            torch.set_grad_enabled(has_grad),
            _forward_ad._set_fwd_grad_enabled(has_forward_grad),
            torch._C._AutoDispatchBelowAutograd(),
        ):
            return overload.redispatch(keys & torch._C._after_autograd_keyset, *inputs, **params)

    return run


class Function(torch.autograd.function._SingleLevelFunction):  # type: ignore[misc]
    @classmethod
    def record(cls, *arguments: Any) -> Any:
        with torch._functorch.utils.enable_single_level_autograd_function():
            return cls.apply(*arguments)
