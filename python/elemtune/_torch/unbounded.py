"""Tensors of f64 or c128 whose exponent has no limit, so that no step overflows or underflows.

They have as much of a tensor's interface as the gradients' formulas use. They are slow, cannot be
differentiated, and serve only the elements that a formula could not compute in its own dtype.
"""

import importlib
import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from elemtune._torch.slopes import Fused

torch: Any = importlib.import_module("torch")

_SIZE = 128  # a mantissa is near 2^_SIZE, which keeps the digits of a far smaller second part
_OF_ZERO = -(2**50)  # the exponent of 0, which is below all others
_OF_LIMIT = 2**40  # that of the number which stands for an infinite input
_VAST = 2.0**44  # an exponential of this outweighs any low power of that number
_LN_2_HIGH = math.floor(math.log(2) * 2**32) / 2**32  # its small multiples are exact
_LN_2_LOW = 1.9082149292705877e-10
_PI_HIGH = math.floor(math.pi * 2**30) / 2**30
_PI_LOW = math.pi - _PI_HIGH + math.sin(math.pi)


def _by_parts(function: Callable[..., Any], *xs: Any) -> Any:
    if not xs[0].is_complex():
        return function(*xs)
    return torch.complex(function(*(x.real for x in xs)), function(*(x.imag for x in xs)))


def _ldexp(x: Any, exponent: Any) -> Any:
    """In two steps, since the power itself may not fit."""
    exponent = exponent.clamp(-2000, 2000)
    first, second = (
        ((step + 1023) << 52).view(torch.float64) for step in (exponent >> 1, (exponent + 1) >> 1)
    )
    return _by_parts(lambda part: part * first * second, x)


def _larger_part(x: Any) -> Any:
    return torch.maximum(x.real.abs(), x.imag.abs()) if x.is_complex() else x.abs()


def _comparison(name: str) -> Callable[[Any, Any], Any]:
    return lambda self, other: getattr(self.value(), name)(_value(other))


class Unbounded:
    """mantissa * 2^exponent. A method that is not defined here is the tensor's, on the value."""

    def __init__(self, mantissa: Any, exponent: Any = 0) -> None:
        size = _larger_part(mantissa)
        shift = size.frexp().exponent.long() - _SIZE
        self.mantissa = _ldexp(mantissa, -shift)
        self.exponent = (exponent + shift).where(size != 0, _OF_ZERO)

    @classmethod
    def of(cls, x: Any) -> "Unbounded":
        if isinstance(x, cls):
            return x
        is_complex = x.is_complex() if torch.is_tensor(x) else isinstance(x, complex)
        return cls(torch.as_tensor(x, dtype=torch.complex128 if is_complex else torch.float64))

    def value(self) -> Any:
        return _ldexp(self.mantissa, self.exponent)

    def as_limit(self) -> "Unbounded":
        """With a huge number for each infinity, so that a formula gives its limit there."""
        is_infinite = self.mantissa.isinf()
        direction = _by_parts(lambda part: part.sign() * part.isinf(), self.mantissa)
        return Unbounded(direction, _OF_LIMIT).where(is_infinite, self)

    def where(self, is_kept: Any, other: Any) -> "Unbounded":
        other = Unbounded.of(other)
        exponent = self.exponent.where(is_kept, other.exponent)
        return Unbounded(self.mantissa.where(is_kept, other.mantissa), exponent)

    def sum(self, dims: Sequence[int]) -> "Unbounded":
        exponent = self.exponent.amax(dims, keepdim=True)
        terms = _ldexp(self.mantissa, self.exponent - exponent)
        terms = terms.where(self.exponent < _OF_LIMIT // 2, self.value())  # which must not cancel
        return Unbounded(terms.sum(dims, keepdim=True), exponent)

    def __add__(self, other: Any) -> "Unbounded":
        other = Unbounded.of(other)
        exponent = torch.maximum(self.exponent, other.exponent)
        first, second = (_ldexp(x.mantissa, x.exponent - exponent) for x in (self, other))
        return Unbounded(first + second, exponent)

    def __mul__(self, other: Any) -> "Unbounded":
        other = Unbounded.of(other)
        return Unbounded(self.mantissa * other.mantissa, self.exponent + other.exponent)

    def __truediv__(self, other: Any) -> "Unbounded":
        other = Unbounded.of(other)
        return Unbounded(self.mantissa / other.mantissa, self.exponent - other.exponent)

    def __neg__(self) -> "Unbounded":
        return Unbounded(-self.mantissa, self.exponent)

    def __sub__(self, other: Any) -> "Unbounded":
        return self + -Unbounded.of(other)

    def __rsub__(self, other: Any) -> "Unbounded":
        return Unbounded.of(other) - self

    def __rtruediv__(self, other: Any) -> "Unbounded":
        return Unbounded.of(other) / self

    def reciprocal(self) -> "Unbounded":
        return 1 / self

    __radd__, __rmul__ = __add__, __mul__
    __eq__, __ne__, __lt__, __le__, __gt__, __ge__ = map(
        _comparison, ("eq", "ne", "lt", "le", "gt", "ge")
    )

    def __getattr__(self, name: str) -> Callable[..., Any]:
        return lambda *arguments: _on_values(getattr(torch.Tensor, name), self, *arguments)


def _value(x: Any) -> Any:
    return x.value() if isinstance(x, Unbounded) else x


def _on_values(function: Callable[..., Any], *arguments: Any, **params: Any) -> Any:
    result = function(*map(_value, arguments), **params)
    is_number = torch.is_tensor(result) and result.dtype != torch.bool
    return Unbounded(result).as_limit() if is_number else result


def _with_real(z: Any, real: Any) -> Any:
    return torch.complex(real, z.imag) if z.is_complex() else real


def _held(x: Any) -> tuple[Any, Any]:
    """x, with its magnitude lowered by an integer to under 41, and that integer."""
    size = x.abs().clamp(max=_VAST)
    excess = (size.floor() - 40).clamp(min=0)
    return (size - excess).copysign(x), excess


class UnboundedOps:
    """Our ops on Unbounded. One that is not defined here runs on the values, which must fit."""

    def __init__(self, ops: Any) -> None:
        self._ops = ops

    def __getattr__(self, name: str) -> Callable[..., Any]:
        return partial(_on_values, getattr(self._ops, name))

    def checked(self, x: Unbounded) -> Unbounded:
        return x

    def fused(self, fused: Fused, g: Unbounded, x: Unbounded, *params: float) -> Any:
        low, high = fused.reach(torch.float64, *params)
        is_far = (x < low) | (x > high)
        return g * fused.far(self, x, *params).where(
            is_far, fused.kernel(self, x.new_ones(()), x, *params)
        )

    def times(self, a: Unbounded, b: Unbounded) -> Unbounded:
        return a * b

    def over(self, a: Unbounded, b: Unbounded) -> Unbounded:
        return a / b

    def exp2(self, x: Unbounded) -> Unbounded:
        z = x.value()
        real = z.real.clamp(-_VAST, _VAST)
        n = real.nan_to_num().round()
        return Unbounded(self._ops.exp2(_with_real(z, real - n)), n.long())

    def exp(self, x: Unbounded) -> Unbounded:
        z = x.value()
        real = z.real.clamp(-_VAST, _VAST)
        n = (real.nan_to_num() / math.log(2)).round()
        rest = real - n * _LN_2_HIGH - n * _LN_2_LOW
        return Unbounded(self._ops.exp(_with_real(z, rest)), n.long())

    def _hyperbolic(self, name: str, x: Unbounded) -> Unbounded:
        """Far from the imaginary axis, cosh and sinh grow as exp does."""
        z = x.value()
        real, excess = _held(z.real)
        return Unbounded(getattr(self._ops, name)(_with_real(z, real))) * self.exp(
            Unbounded(excess)
        )

    def cosh(self, x: Unbounded) -> Unbounded:
        return self._hyperbolic("cosh", x)

    def sinh(self, x: Unbounded) -> Unbounded:
        return self._hyperbolic("sinh", x)

    def cos(self, x: Unbounded) -> Any:
        return self.cosh(self.imag_backward(x)) if x.is_complex() else _on_values(self._ops.cos, x)

    def sinc(self, x: Unbounded) -> Any:
        if not x.is_complex():
            return _on_values(self._ops.sinc, x)
        z = x.value()
        imag, excess = _held(z.imag)
        near = torch.complex(z.real, imag)
        growth = self.exp(Unbounded(_PI_HIGH * excess)) * self.exp(Unbounded(_PI_LOW * excess))
        return Unbounded(self._ops.sinc(near)) * (growth * near / x).where(excess > 0, 1)

    def sigmoid(self, x: Unbounded) -> Unbounded:
        return 1 / (1 + self.exp(-x))

    def _root(self, name: str, x: Unbounded, direction: int) -> Unbounded:
        mantissa = _ldexp(x.mantissa, x.exponent & 1)
        return Unbounded(getattr(self._ops, name)(mantissa), direction * (x.exponent >> 1))

    def rsqrt(self, x: Unbounded) -> Unbounded:
        return self._root("rsqrt", x, -1)

    def hypot(self, a: Unbounded, b: Unbounded) -> Unbounded:
        return self._root("sqrt", a * a + b * b, 1)

    def abs(self, x: Unbounded) -> Unbounded:
        return Unbounded(self._ops.abs(x.mantissa), x.exponent)

    def pow(self, a: Unbounded, b: Unbounded) -> Unbounded:
        """If the power's fourth root does not fit, no gradient that holds the power does."""
        base, exponent = a.value(), b.value()
        sign = self._ops.pow(torch.ones_like(base).where(base >= 0, -1), exponent)
        root = Unbounded(self._ops.pow(base.abs(), exponent / 4))
        root = root.as_limit().where(base != 0, root)  # 0 is a pole
        square = root * root
        plain = Unbounded(self._ops.pow(base, exponent))
        fits = plain.isfinite() & (plain.value().abs() >= 2.0**-1022)
        return plain.where(fits, square * square * sign)
