"""The groups of ops that are summarised together. An op in none is still raced."""


def _ops(names: str) -> tuple[str, ...]:
    return tuple(names.split())


# sinc and cos_backward are left out, since no peer has a tuned kernel for them.
TRANSCENDENTAL = _ops("acos asin atan cos cosh erfc exp2 expm1 rsqrt sin sinh tan tanh")
ELEMENTARY = _ops("exp exp10 log log2 log10 log1p cbrt erf asinh acosh atanh pow atan2 hypot")
COMPLEX_ELEMENTARY = _ops("exp log log1p sqrt asinh acosh atanh")
ACTIVATIONS = _ops("sigmoid silu gelu gelu_tanh softplus")
ACTIVATION_GRADIENTS = tuple(f"{op}_backward" for op in ACTIVATIONS)
SINE_AND_COSINE = _ops("sincos cis")
ARITHMETIC = _ops(
    "add subtract multiply divide negative square reciprocal sqrt floor ceil trunc rint sign"
    " maximum minimum clip less less_equal greater greater_equal equal not_equal isnan isfinite"
    " logical_and logical_or logical_not where cast"
)
CHEAP = _ops("abs angle conj imag nan_to_num real tanh_backward")

GROUPS = {
    "transcendental": TRANSCENDENTAL,
    "elementary": (*ELEMENTARY, "sqrt"),  # which is one of them for complex dtypes
    "activations": ACTIVATIONS,
    "gradients": ACTIVATION_GRADIENTS,
    "sine-and-cosine": SINE_AND_COSINE,
    "arithmetic": ARITHMETIC,
    "cheap": CHEAP,
}
