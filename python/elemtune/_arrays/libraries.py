"""What differs between NumPy and PyTorch. Neither is imported: the caller's arrays bring theirs."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache
from typing import Any

from elemtune import _native
from elemtune._arrays.dtypes import LONG_NAMES, NUMBERS

_SYMBOLIC_NUMBERS = ("SymBool", "SymInt", "SymFloat")  # by name, as an old PyTorch lacks them

# Single ops on tensors that are watched go through torch.ops, so only the rest is refused.
_USE_SINGLE_OPS = "call single ops (on PyTorch 2.8 or later), or use a torch.library.custom_op"


class Library(ABC):
    def __init__(self, module: Any) -> None:
        self.module = module
        self.short_type: type | None = None  # of the arrays that the native short way takes

    def default_float(self) -> Any:
        """PyTorch's default dtype. None stands for NumPy's rules."""
        return None

    @abstractmethod
    def dtype(self, given: Any) -> Any:
        """This library's dtype for one of elemtune's names, or for any spelling of its own."""

    @abstractmethod
    def empty(self, like: Any, shape: Sequence[int], dtype: Any) -> Any:
        """A new array, in the memory order of `like` if that has the shape."""

    @abstractmethod
    def number(self, value: complex, dtype: Any, beside: Any) -> Any:
        """A Python number as an input, on the device of the array `beside`."""

    @abstractmethod
    def element(self, value: complex, dtype: Any) -> Any:
        """The value of a fill, in host memory."""

    @abstractmethod
    def check(self, x: Any) -> None:
        """Refuses an array that means more than the numbers in its memory."""

    @abstractmethod
    def converted(self, x: Any, dtype: Any) -> Any: ...

    @abstractmethod
    def readings(self, operands: tuple[Any, ...]) -> tuple[object, ...] | None:
        """Checked operands, with the outputs first, as the native module takes them.

        None for a call that gives only shapes and dtypes.
        """

    def check_out(self, out: Any) -> None:
        self.check(out)

    def check_not_traced(self) -> None:
        """Refuses a call that something is recording, and would not see."""
        return

    def mark_written(self, out: Any) -> None:
        return

    def stream(self, out: Any) -> int:
        return 0


def _refuse_subclass(array_type: type, hook: str, plain: str) -> None:
    raise TypeError(
        f"{array_type.__name__} defines {hook}, so its numbers may have a meaning, such as a unit,"
        f" that elemtune would ignore: if they do not, pass {plain}"
    )


class NumPy(Library):
    def __init__(self, module: Any) -> None:
        super().__init__(module)
        self.short_type = _native.numpy_array_type()

    def dtype(self, given: Any) -> Any:
        name = LONG_NAMES.get(given, given) if isinstance(given, str) else given
        if isinstance(name, str) and name == "bfloat16" and "ml_dtypes" not in sys.modules:
            raise TypeError("NumPy has no bfloat16 until ml_dtypes is imported")
        return self.module.dtype(name)

    def empty(self, like: Any, shape: Sequence[int], dtype: Any) -> Any:
        return self.module.empty_like(like, dtype, subok=False, shape=shape)

    def number(self, value: complex, dtype: Any, beside: Any) -> Any:
        is_bf16 = dtype.kind == "V"  # which takes no integer beyond 64 bits
        return self.module.array(value * 1.0 if is_bf16 else value, dtype)

    def element(self, value: complex, dtype: Any) -> Any:
        if self.module.iscomplexobj(value) and dtype.kind != "c":
            raise TypeError(f"fill: a complex value does not fit the dtype {dtype}")
        return self.module.array(value, dtype)

    def check(self, x: Any) -> None:
        np, array_type = self.module, type(x)
        if not x.dtype.isnative:
            raise BufferError("the array has another byte order than this machine: use astype")
        if array_type is np.ndarray:
            return
        if hasattr(x, "mask"):
            raise TypeError("masked arrays are not supported: their masks would be lost")
        # These are the two ways in which a class changes what NumPy's own ufuncs give.
        for hook in ("__array_ufunc__", "__array_wrap__"):
            owner = next((base for base in array_type.__mro__ if hook in vars(base)), np.ndarray)
            if owner not in (np.ndarray, np.generic, np.memmap):
                _refuse_subclass(array_type, hook, "numpy.asarray(x)")

    def check_out(self, out: Any) -> None:
        if not isinstance(out, self.module.ndarray):
            raise TypeError("out must be an array, not a scalar")
        self.check(out)

    def converted(self, x: Any, dtype: Any) -> Any:
        return self.module.asarray(x, dtype)

    def readings(self, operands: tuple[Any, ...]) -> tuple[object, ...]:
        if self.short_type:
            return operands
        asarray = self.module.asarray  # of NumPy 1
        return tuple([x if type(x) in NUMBERS else asarray(x).__dlpack__() for x in operands])


def _is_making_a_graph(torch: Any) -> bool:
    """make_fx always works through a mode, and those are quicker to count than to search."""
    if not (torch._C._len_torch_function_stack() or torch._C._len_torch_dispatch_stack()):
        return False
    proxies = sys.modules.get("torch.fx.experimental.proxy_tensor")
    return bool(proxies and proxies.get_innermost_proxy_mode())


def has_operators(torch: Any) -> bool:
    """Whether this PyTorch is new enough for torch.ops.elemtune."""
    major, minor, *_ = torch.version.__version__.split(".")
    return (int(major), int(minor)) >= (2, 8)


def is_recording(torch: Any) -> Any:
    """Whether PyTorch must see calls on any tensors. torch.compile stops at the first test."""
    native = torch._C
    return (
        torch.compiler.is_dynamo_compiling()
        or torch.autograd.forward_ad._current_level >= 0
        or native._are_functorch_transforms_active()
        or native._is_tracing()
        or native._len_torch_dispatch_stack()
        or (native._len_torch_function_stack() and _is_making_a_graph(torch))
    )


def is_watched(operands: Sequence[Any]) -> bool:
    """Whether PyTorch tracks or traces a call on these, and so must dispatch the call itself.

    torch.compile traces this function, as far as its first answer of True.
    """
    torch = sys.modules.get("torch")
    if torch is None:
        return False
    has_tensor = needs_grad = False
    for x in operands:
        if isinstance(x, torch.Tensor):
            has_tensor, needs_grad = True, needs_grad or x.requires_grad
        elif not (x is None or type(x) in NUMBERS or type(x).__name__ in _SYMBOLIC_NUMBERS):
            return False
    if not (has_tensor and hasattr(torch.library, "custom_op")):  # before 2.4, the tests would fail
        return False
    is_tracked = needs_grad and torch.is_grad_enabled()
    return bool((is_tracked or is_recording(torch)) and has_operators(torch))


class PyTorch(Library):
    def __init__(self, module: Any) -> None:
        super().__init__(module)
        self._plain_types = (module.Tensor, module.nn.Parameter)
        self._to_dlpack = module.utils.dlpack.to_dlpack
        self.short_type = module.Tensor if _native.bind_pytorch(module) else None

    def default_float(self) -> Any:
        return self.module.get_default_dtype()

    def dtype(self, given: Any) -> Any:
        found = given
        if isinstance(given, str):
            found = getattr(self.module, LONG_NAMES.get(given, given), None)
        if not isinstance(found, self.module.dtype):
            raise TypeError(f"{given!r} is not a dtype of PyTorch")
        return found

    def empty(self, like: Any, shape: Sequence[int], dtype: Any) -> Any:
        if like.shape == shape:
            return self.module.empty_like(like, dtype=dtype)
        return like.new_empty(shape, dtype=dtype)

    def number(self, value: complex, dtype: Any, beside: Any) -> Any:
        if not (dtype.is_floating_point or dtype.is_complex):
            return self.module.full((), value, dtype=dtype, device=beside.device)
        # full() refuses a value that overflows the dtype, where a conversion gives infinity.
        wide = self.module.complex128 if dtype.is_complex else self.module.float64
        return self.module.full((), value * 1.0, dtype=wide, device=beside.device).to(dtype)

    def element(self, value: complex, dtype: Any) -> Any:
        return self.module.full((), value, dtype=dtype, device="cpu")

    def check_subclass(self, tensor_type: type) -> None:
        for hook in ("__torch_function__", "__torch_dispatch__"):
            owner = next(base for base in tensor_type.__mro__ if hook in vars(base))
            if vars(owner)[hook] not in [vars(plain).get(hook) for plain in self._plain_types]:
                _refuse_subclass(tensor_type, hook, "x.as_subclass(torch.Tensor)")

    def check_dense(self, x: Any) -> None:
        if x.layout != self.module.strided or x.is_nested:
            raise TypeError(f"tensors must be dense, not {'nested' if x.is_nested else x.layout}")

    def check(self, x: Any) -> None:
        torch = self.module
        if type(x) not in self._plain_types:
            self.check_subclass(type(x))
        if torch._C._functorch.is_functorch_wrapped_tensor(x):
            raise RuntimeError(f"torch.func cannot transform this call: {_USE_SINGLE_OPS}")
        if x.requires_grad and torch.is_grad_enabled():
            raise RuntimeError(
                "elemtune records no gradients for formulas, params and the value of a fill: call"
                " single ops (on PyTorch 2.8 or later), or use .detach() or torch.no_grad()"
            )
        self.check_dense(x)
        forward_ad = torch.autograd.forward_ad
        if forward_ad._current_level >= 0 and forward_ad.unpack_dual(x).tangent is not None:
            raise RuntimeError(
                "elemtune would drop this dual tensor's tangent: call single ops on it, or a"
                " torch.autograd.Function that has a jvp"
            )

    def check_not_traced(self) -> None:
        torch = self.module
        # torch.jit.trace records an autograd.Function whole. Only there is forward AD alone off.
        if torch._C._is_tracing() and (
            torch._C._is_fwd_grad_enabled() or torch.is_inference_mode_enabled()
        ):
            raise RuntimeError(f"torch.jit.trace cannot record this call: {_USE_SINGLE_OPS}")
        if _is_making_a_graph(torch):
            raise RuntimeError(
                f"make_fx and torch.export cannot record this call: {_USE_SINGLE_OPS}"
            )

    def check_out(self, out: Any) -> None:
        self.check(out)
        if out.is_conj() or out.is_neg():
            raise ValueError("out must not be a lazily conjugated or negated view")
        if out.is_inference() and not self.module.is_inference_mode_enabled():
            raise RuntimeError(
                "out is an inference tensor, which may change only in inference mode"
            )

    def converted(self, x: Any, dtype: Any) -> Any:
        return x.to(dtype)

    def readings(self, operands: tuple[Any, ...]) -> tuple[object, ...] | None:
        if operands[0].is_meta and all(x.is_meta for x in operands if getattr(x, "ndim", 0)):
            return None
        read = []
        for x in operands:
            if type(x) in NUMBERS:
                read.append(x)
            elif x.is_meta:
                raise ValueError("a meta tensor cannot be mixed with tensors that have memory")
            else:
                is_lazy = x.is_conj() or x.is_neg()  # which DLPack cannot tell
                read.append(self._to_dlpack(x.resolve_conj().resolve_neg() if is_lazy else x))
        return tuple(read)

    def mark_written(self, out: Any) -> None:
        if not out.is_inference():  # so that autograd notices if it had saved this tensor
            self.module.autograd.graph.increment_version(out)

    def stream(self, out: Any) -> int:
        return int(self.module.cuda.current_stream(out.device).cuda_stream) if out.is_cuda else 0


@cache
def _library(kind: type[Library], name: str) -> Library:
    return kind(sys.modules[name])


def library_of(array_type: type) -> Library | None:
    numpy, torch = sys.modules.get("numpy"), sys.modules.get("torch")
    if numpy and issubclass(array_type, numpy.ndarray | numpy.generic):
        return _library(NumPy, "numpy")
    if torch and issubclass(array_type, torch.Tensor):
        return _library(PyTorch, "torch")
    return None
