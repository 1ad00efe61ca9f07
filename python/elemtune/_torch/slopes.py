"""The derivatives that take more than a line. `op` is as in gradients.py."""

import importlib
import math
from collections.abc import Callable
from typing import Any, NamedTuple

torch: Any = importlib.import_module("torch")

# With t = pi x, the derivative of sinc is pi t times this series in t^2. Highest power first.
_SINC_SERIES = [(-1) ** k * 2 * k / math.factorial(2 * k + 1) for k in range(9, 0, -1)]

# gelu_tanh is x sigmoid(u), where u is _GELU_SCALE (x + _GELU_CUBIC x^3).
_GELU_SCALE, _GELU_CUBIC = math.sqrt(8 / math.pi), 0.044715


def nonzero(divisor: Any) -> Any:
    """For a cone's tip, where the dividend is 0 too, and the gradient is taken to be 0."""
    return divisor.where(divisor != 0, 1)


def plus(op: Any, x: Any, number: float) -> Any:
    """x + number, where an imaginary part of -0 keeps its sign, and so its side of a cut."""
    return op.subtract(x, x.new_full((), -number))


def arcsine(op: Any, x: Any) -> Any:
    """1 / sqrt(1 - x^2), as two roots, each of which has one of the two cuts."""
    if not x.is_complex():
        return op.rsqrt((1 - x) * (1 + x))
    return op.rsqrt(plus(op, op.negative(x), 1)) * op.rsqrt(plus(op, x, 1))


def inverse_square(x: Any) -> Any:
    return (x * x).reciprocal()


def gaussian(op: Any, x: Any, rate: float) -> Any:
    """e^(-rate x^2). Rounding x^2 would cost many digits, so a short head of x is squared apart."""
    x = x.clamp(-80, 80)
    head = (x * 32).round() / 32
    return op.exp(-rate * head * head) * op.exp(rate * (head - x) * (head + x))


def sinc(op: Any, x: Any) -> Any:
    """(cos(pi x) - sinc x) / x cancels near zero, where the series takes over."""
    is_small = x.abs() < 1 / math.pi
    t = math.pi * x.where(is_small, 0)
    square, series = t * t, 0.0
    for coefficient in _SINC_SERIES:
        series = series * square + coefficient
    quotient = (_cos_pi(op, x) - op.sinc(x)) / x.where(~is_small, 1)
    return (math.pi * t * series).where(is_small, quotient)


def _cos_pi(op: Any, x: Any) -> Any:
    """cos(pi x) is +-sin(pi w), where w is the exact distance to the nearest zero."""
    real = op.real(x)
    nearest = real.round()
    rest = x - nearest
    w = 0.5 - rest.where(real >= nearest, -rest)
    return math.pi * (1 - 2 * nearest.remainder(2)) * w * op.sinc(w)


def power_by_base(op: Any, a: Any, b: Any) -> Any:
    """b a^(b - 1). Where b - 1 would be rounded, which the power magnifies, it is b a^b / a."""
    lower = b - 1
    is_exact = (lower + 1 == b) & (b - lower == 1)
    is_lowered = (is_exact | (a == 0)) & (b != 0)
    return op.pow(a, lower.where(is_lowered, b)) / nonzero(a.where(~is_lowered, 1)) * b


def power_by_exponent(op: Any, a: Any, b: Any) -> Any:
    return op.pow(a, b) * op.log(a.where((a != 0) | (b < 0), 1))


def share(op: Any, a: Any, b: Any) -> Any:
    """e^a / (e^a + e^b), which is sigmoid(a - b), corrected for the rounding of a - b."""
    gap = a - b
    gap = gap.where((a != b) | (gap == 0), 0)  # equal infinities are a tie
    taken = gap - a
    lost = ((a - (gap - taken)) - (b + taken)).detach().nan_to_num(0, 0, 0)
    rough = op.sigmoid(gap)
    return rough * (1 + lost * (1 - rough))


def over_squared_radius(side: Any, radius: Any) -> Any:
    radius = nonzero(radius)
    return side / radius / radius


# ---- Activations ----


class Fused(NamedTuple):
    """A backward kernel. Beyond its reach it lets the derivative fade, though g may be huge."""

    kernel: Callable[..., Any]  # of op, g, x and the params
    far: Callable[..., Any]  # the derivative beyond the reach, of op, x and the params
    reach: Callable[..., tuple[float, float]]  # the least and greatest x, of the dtype and params


def _above(single: float, double: float) -> Callable[[Any], tuple[float, float]]:
    return lambda dtype: (double if dtype == torch.float64 else single, math.inf)


_exp_reach = _above(-69, -700)


def _sigmoid_reach(dtype: Any) -> tuple[float, float]:
    low, _ = _exp_reach(dtype)
    return low, -low


def _elu_reach(dtype: Any, alpha: float) -> tuple[float, float]:
    low, high = _exp_reach(dtype)
    return min(low - math.log(min(abs(alpha) or 1, 1)), 0), high


def sigmoid(op: Any, x: Any) -> Any:
    return op.sigmoid(x) * op.sigmoid(-x)


def _gelu_tail(op: Any, x: Any) -> Any:
    """Phi(x) over Phi'(x) is 1 / (a + 1 / (a + 2 / (a + ...))), where a is -x."""
    x = fraction = x.clamp(-80, 80)
    for k in range(6, 0, -1):
        fraction = x + k / fraction
    return gaussian(op, x, 0.5) * (x - 1 / fraction) / math.sqrt(2 * math.pi)


def _gelu_logit(x: Any) -> tuple[Any, Any]:
    """u, and its derivative."""
    cubic = _GELU_CUBIC * x * x
    return _GELU_SCALE * x * (1 + cubic), _GELU_SCALE * (1 + 3 * cubic)


def _gelu_tanh_tail(op: Any, x: Any) -> Any:
    u, du = _gelu_logit(x)
    return op.exp(u) * (1 + x * du)


# Its output would give sigmoid's derivative too, but has lost the digits of it near 1.
SIGMOID = Fused(
    lambda op, g, x: op.softplus_backward(op.softplus_backward(g, x), -x),
    sigmoid,
    _sigmoid_reach,
)
SOFTPLUS = Fused(lambda op, g, x: op.softplus_backward(g, x), lambda op, x: op.exp(x), _exp_reach)
SILU = Fused(lambda op, g, x: op.silu_backward(g, x), lambda op, x: op.exp(x) * (1 + x), _exp_reach)
GELU = Fused(lambda op, g, x: op.gelu_backward(g, x), _gelu_tail, _above(-11.5, -37))
GELU_TANH = Fused(lambda op, g, x: op.gelu_tanh_backward(g, x), _gelu_tanh_tail, _above(-9, -21))
ELU = Fused(
    lambda op, g, x, alpha: op.elu_backward(g, x, alpha=alpha),
    lambda op, x, alpha: alpha * op.exp(x),
    _elu_reach,
)


def silu_curvature(op: Any, x: Any) -> Any:
    x = x.clamp(-4000, 4000)  # it is 0 beyond, where an infinity would make NaN of it
    return sigmoid(op, x) * (2 - x * op.tanh(x / 2))


def gelu_curvature(op: Any, x: Any) -> Any:
    x = x.clamp(-80, 80)
    return gaussian(op, x, 0.5) * (2 - x * x) / math.sqrt(2 * math.pi)


def gelu_tanh_curvature(op: Any, x: Any) -> Any:
    x = x.clamp(-40, 40)
    u, du = _gelu_logit(x)
    bend = 2 * du + 6 * _GELU_SCALE * _GELU_CUBIC * x * x - x * du * du * op.tanh(u / 2)
    return sigmoid(op, u) * bend
