"""What differs between NumPy and PyTorch. Neither is imported: the caller's arrays bring theirs."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache
from typing import Any

from elemtune import _native

# A DLPack capsule, and whether its 16-bit integers stand for bfloat16.
Operand = tuple[object, bool]

_LONG_PREFIXES = {"bf": "bfloat", "f": "float", "c": "complex", "i": "int", "u": "uint"}
_LONG_NAMES = {"bool": "bool"} | {
    f"{short}{bits}": f"{long}{bits}"
    for short, long in _LONG_PREFIXES.items()
    for bits in (8, 16, 32, 64, 128)
}
_SHORT_NAMES = {long: short for short, long in _LONG_NAMES.items()}


class Library(ABC):
    def __init__(self, module: Any) -> None:
        self.module = module
        self.result_dtype = cache(self._result_dtype)

    def _result_dtype(self, op: str, *dtypes: Any) -> Any:
        names = set()
        for dtype in dtypes:
            name = _SHORT_NAMES.get(str(dtype).removeprefix("torch."))
            if name is None:
                raise TypeError(f"{op}: the dtype {dtype} is not supported")
            names.add(_native.result_dtype(op, name))
        if names == {"bf16", "f16"}:  # NumPy cannot promote these
            names = {"f32"}
        results = [self.dtype_named(_LONG_NAMES[name]) for name in names]
        return self.module.promote_types(results[0], results[-1])

    def result_for(self, op: str, inputs: Sequence[Any]) -> Any:
        """A new array for the op's result, in the memory order of an input if one has its shape."""
        dtype = self.result_dtype(op, *[x.dtype for x in inputs])
        like, shape = inputs[0], inputs[0].shape
        if inputs[-1].shape != shape:
            shape = _broadcast(op, shape, inputs[-1].shape)
            like = like if like.shape == shape else inputs[-1]
        return self.empty(like, shape, dtype)

    @abstractmethod
    def dtype_named(self, name: str) -> Any: ...

    @abstractmethod
    def empty(self, like: Any, shape: Sequence[int], dtype: Any) -> Any: ...

    @abstractmethod
    def element(self, value: complex, dtype: Any) -> Any: ...

    @abstractmethod
    def reading(self, x: Any) -> Operand: ...

    @abstractmethod
    def writing(self, out: Any) -> Operand: ...

    def stream(self, out: Any) -> int:
        return 0


def _broadcast(op: str, first: Sequence[int], second: Sequence[int]) -> tuple[int, ...]:
    rank = max(len(first), len(second))
    pairs = list(zip(*[(1,) * (rank - len(s)) + tuple(s) for s in (first, second)], strict=True))
    if any(a != b and 1 not in (a, b) for a, b in pairs):
        raise ValueError(f"{op}: the shapes {tuple(first)} and {tuple(second)} do not broadcast")
    return tuple(b if a == 1 else a for a, b in pairs)


class NumPy(Library):
    def dtype_named(self, name: str) -> Any:
        return self.module.dtype(name)

    def empty(self, like: Any, shape: Sequence[int], dtype: Any) -> Any:
        return self.module.empty_like(like, dtype, subok=False, shape=shape)

    def element(self, value: complex, dtype: Any) -> Any:
        if self.module.iscomplexobj(value) and dtype.kind != "c":
            raise TypeError(f"fill: a complex value does not fit the dtype {dtype}")
        return self.module.array(value, dtype)

    def reading(self, x: Any) -> Operand:
        return self.writing(self.module.asanyarray(x))

    def writing(self, out: Any) -> Operand:
        if not isinstance(out, self.module.ndarray):
            raise TypeError("out must be an array, not a scalar")
        if hasattr(out, "mask"):
            raise TypeError("masked arrays are not supported: their masks would be lost")
        is_bf16 = out.dtype.kind == "V" and out.dtype.name == "bfloat16"  # of ml_dtypes
        array = out.view("uint16") if is_bf16 else out
        if array.flags.writeable:
            return array.__dlpack__(), is_bf16
        return array.__dlpack__(max_version=(1, 0)), is_bf16  # which needs NumPy 2.1


class PyTorch(Library):
    def dtype_named(self, name: str) -> Any:
        return getattr(self.module, name)

    def empty(self, like: Any, shape: Sequence[int], dtype: Any) -> Any:
        if like.shape == shape:
            return self.module.empty_like(like, dtype=dtype)
        return like.new_empty(shape, dtype=dtype)

    def element(self, value: complex, dtype: Any) -> Any:
        return self.module.full((), value, dtype=dtype, device="cpu")

    def _export(self, x: Any) -> Operand:
        if x.requires_grad and self.module.is_grad_enabled():
            raise RuntimeError("elemtune records no gradients: use .detach() or torch.no_grad()")
        if x.layout != self.module.strided:
            raise TypeError(f"tensors must be dense, not {x.layout}")
        return self.module.utils.dlpack.to_dlpack(x), False

    # DLPack cannot tell that a view's memory is yet to be conjugated or negated.
    def reading(self, x: Any) -> Operand:
        return self._export(x.resolve_conj().resolve_neg() if x.is_conj() or x.is_neg() else x)

    def writing(self, out: Any) -> Operand:
        if out.is_conj() or out.is_neg():
            raise ValueError("out must not be a lazily conjugated or negated view")
        operand = self._export(out)
        if not out.is_inference():  # so that autograd notices if it had saved this tensor
            self.module.autograd.graph.increment_version(out)
        return operand

    def stream(self, out: Any) -> int:
        return int(self.module.cuda.current_stream(out.device).cuda_stream) if out.is_cuda else 0


@cache
def _library(kind: type[Library], name: str) -> Library:
    return kind(sys.modules[name])


@cache
def _library_of_type(array_type: type) -> Library | None:
    numpy, torch = sys.modules.get("numpy"), sys.modules.get("torch")
    if numpy and issubclass(array_type, numpy.ndarray | numpy.generic):
        return _library(NumPy, "numpy")
    if torch and issubclass(array_type, torch.Tensor):
        return _library(PyTorch, "torch")
    return None


def library_of(op: str, x: object) -> Library:
    array_type: type = type(x)
    library = _library_of_type(array_type)
    if library is None:
        raise TypeError(f"{op} needs a NumPy array or a PyTorch tensor, not {array_type.__name__}")
    return library
