"""Calls elemtune on PyTorch's tensors on a GPU, and compares the bits with those on the CPU.

python3 tools/gpu/tensors.py [DEVICE]
"""

import importlib
import sys
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from typing import Any

torch: Any = importlib.import_module("torch")
elemtune: Any = importlib.import_module("elemtune")
importlib.import_module("elemtune.torch")

SHAPE = (384, 1024)  # long enough for the vector kernel
DTYPES = ("bfloat16", "float16", "float32", "float64")

gelu, multiply, subtract, tanh, where = (
    partial(getattr(elemtune, name), tier="reproducible")
    for name in ("gelu", "multiply", "subtract", "tanh", "where")
)


def gradient(x: Any, y: Any) -> Any:
    """Of an op whose backward pass is exact, so that PyTorch's share is the same everywhere."""
    x.requires_grad_()
    return torch.autograd.grad(multiply(x, y), x, torch.ones_like(x))[0]


CALLS: dict[str, Callable[[Any, Any], Any]] = {
    "dense": subtract,
    "one input": lambda x, _: gelu(x),
    "in place": lambda x, _: tanh(x, out=x),
    "fill": lambda x, _: elemtune.fill(x, 1.5),
    "a number that 16 bits hold": lambda x, _: multiply(x, 0.5),
    "a number that they do not": lambda x, _: multiply(x, 0.1),
    "a 0-d tensor": lambda x, y: subtract(x, y[0, 0]),
    "a 0-d tensor of the CPU": lambda x, _: subtract(torch.tensor(0.1), x),
    "two 0-d tensors": lambda x, _: subtract(torch.tensor(2, dtype=x.dtype), x[0, 0]),
    "a 0-d condition of the CPU": lambda x, y: where(torch.tensor(False), x[0], y[:, :1]),
    "a row": lambda x, y: multiply(x, y[0]),
    "a column": lambda x, y: multiply(x, y[:, :1]),
    "two halves": lambda x, _: multiply(*x.chunk(2, dim=1)),
    "strides": lambda x, y: multiply(x[1:, 1::3], y[:-1, 2::3]),
    "transposed": lambda x, y: multiply(x[:, : len(x)].T, y[:, : len(x)]),
    "two float dtypes": lambda x, y: multiply(x, y.float()),
    "integers": lambda x, y: multiply(x, y.to(torch.int32)),
    "an operator": lambda x, _: torch.ops.elemtune.add(torch.tensor(2.0), x),
    "a gradient": gradient,
}


def difference(call: Callable[[Any, Any], Any], x: Any, y: Any, device: Any) -> str | None:
    """A GPU works on a stream of its own, which a launch on the default one would race."""
    expected = call(x.clone(), y.clone())
    with torch.cuda.stream(torch.cuda.Stream(device)) if device.type == "cuda" else nullcontext():
        try:
            found = call(x.to(device, copy=True), y.to(device, copy=True))
            if found.device.type != device.type:
                return f"the result is on {found.device}"
            torch.testing.assert_close(found.cpu(), expected, rtol=0, atol=0, equal_nan=True)
        except (AssertionError, RuntimeError, TypeError, ValueError) as error:
            return str(error)
    return None


def main() -> int:
    device = torch.device(sys.argv[1] if len(sys.argv) > 1 else "cuda")
    random = torch.Generator().manual_seed(1)
    different = 0
    for dtype in DTYPES:
        x, y = (4 * torch.randn(2, *SHAPE, generator=random)).to(getattr(torch, dtype))
        for name, call in CALLS.items():
            if problem := difference(call, x, y, device):
                print(f"{dtype}, {name}: {problem}", flush=True)
                different += 1
    print(f"Calls compared: {len(DTYPES) * len(CALLS)}. Different: {different}.")
    return 1 if different else 0


if __name__ == "__main__":
    sys.exit(main())
