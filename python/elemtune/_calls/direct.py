"""Plans a call of a single op by the rules of its arrays' library, and makes it."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple, get_args

from elemtune import _native
from elemtune._arrays.dtypes import NUMBER, NUMBERS, Type, name_of, types_of
from elemtune._arrays.libraries import Library
from elemtune._arrays.results import Tier, check_operands, new_result, write
from elemtune._calls.descriptions import Description, by_number, param_values

# On 16-bit tensors these work in f32. As formulas they need no array of that.
_FORMULAS = {"multiply": "a * b", "divide": "a / b"}


class Plan(NamedTuple):
    work: Any  # the dtype of the kernel, and of the numbers that it is given
    results: list[Any]
    has_numbers: bool
    takes_arrays: bool  # as they are; or else they must be converted to `work`
    unrounded: list[Any]  # the dtypes that the kernel gives, if the results do not hold them
    program: object  # a formula that then does the whole call on the CPU, or None


@cache
def plan_for(
    number: int,
    library: Library,
    default_float: Any,
    types: tuple[Type, ...],
    outs: tuple[Any, ...],
) -> Plan:
    default = default_float and name_of(default_float)
    named = tuple((name_of(dtype), kind) for dtype, kind in types)
    wanted = tuple(None if dtype is None else name_of(dtype) for dtype in outs)
    work, results, takes_arrays, unrounded = _native.plan(number, default, named, wanted)
    op, program = by_number[number], None
    if default and unrounded == ["f32"] and op.is_builtin and op.name in _FORMULAS:
        a, b = (("f64", kind) if kind == NUMBER else (name, kind) for name, kind in named)
        text, variables = _FORMULAS[op.name], (("a", a), ("b", b))
        program, _ = _native.compile_formula(text, variables, default, "accurate")
    work, has_numbers = library.dtype(work), any(kind == NUMBER for _, kind in types)
    results, unrounded = ([*map(library.dtype, names)] for names in (results, unrounded))
    return Plan(work, results, has_numbers, takes_arrays, unrounded, program)


def wanted_dtypes(
    op: Description, library: Library, outs: Sequence[Any], asked: object
) -> tuple[Any, ...]:
    """For each result, the dtype that `out` or a cast asks for, or else None."""
    if asked is None:
        first, last = getattr(outs[0], "dtype", None), getattr(outs[-1], "dtype", None)
        return (first, last)[: len(outs)]  # there are at most two
    dtype = library.dtype(asked)
    if outs[0] is not None and outs[0].dtype != dtype:
        raise TypeError(f"{op.name}: dtype is {dtype}, but out has {outs[0].dtype}")
    return (dtype,)


def as_arrays(
    op: Description, library: Library, inputs: Sequence[Any], work: Any, beside: Any
) -> list[Any]:
    """The inputs, with each number as a 0-d array."""
    return [
        x
        if hasattr(x, "dtype")
        else library.number(x, library.dtype("bool") if is_bool else work, beside)
        for x, is_bool in zip(inputs, op.bool_inputs, strict=True)
    ]


def _for_device(
    library: Library, plan: Plan, inputs: Sequence[Any], result: Any
) -> tuple[Plan, list[Any]]:
    """PyTorch takes the CPU's 0-d tensors beside a GPU's. A fill sends them without waiting."""

    def is_on_host(x: Any) -> bool:
        return type(x) not in NUMBERS and x.is_cpu and not x.ndim

    def fits_result(x: Any) -> bool:
        if type(x) not in NUMBERS and not is_on_host(x):
            return bool(x.dtype == result.dtype)
        wide = library.element(float(x), library.dtype("f64"))
        return bool(wide.to(result.dtype).item() == float(x))

    # The 16-bit kernel rounds once too, and needs no array of f32, if it can hold the scalar.
    if plan.program and all(map(fits_result, inputs)):
        plan = plan._replace(work=result.dtype, has_numbers=True, takes_arrays=True, unrounded=[])
        return plan, [float(x) if is_on_host(x) else x for x in inputs]
    return plan, [
        result.new_full((), x.item(), dtype=x.dtype) if is_on_host(x) else x for x in inputs
    ]


def run(
    op: Description,
    library: Library,
    plan: Plan,
    inputs: Sequence[Any],
    results: Sequence[Any],
    outs: Sequence[Any],
    tier: Tier,
    params: Mapping[str, Any],
) -> None:
    """Computes into `results`, among which `outs` are the caller's."""
    values = param_values(op, params) if params or op.params else ()
    if plan.program and results[0].is_cpu and tier in get_args(Tier):  # which all round correctly
        inputs = [float(x) if type(x) in NUMBERS else x for x in inputs]
        write(library, _native.run_formula, plan.program, results, inputs, outs)
        return
    stream = 0
    if not getattr(results[0], "is_cpu", True):
        plan, inputs = _for_device(library, plan, inputs, results[0])
        stream = library.stream(results[0])
    if plan.has_numbers:
        inputs = as_arrays(op, library, inputs, plan.work, results[0])
    if not plan.takes_arrays:
        pairs = zip(inputs, op.bool_inputs, strict=True)
        inputs = [x if is_bool else library.converted(x, plan.work) for x, is_bool in pairs]
    if plan.unrounded:
        wide = [library.empty(y, y.shape, d) for y, d in zip(results, plan.unrounded, strict=True)]
        write(library, _native.apply, op.number, wide, inputs, (), values, tier, stream)
        for y, unrounded in zip(results, wide, strict=True):
            y[...] = unrounded
    else:
        write(library, _native.apply, op.number, results, inputs, outs, values, tier, stream)


def call(
    op: Description,
    library: Library,
    inputs: Sequence[Any],
    outs: Sequence[Any],
    tier: Tier,
    params: Mapping[str, Any],
    dtype: object,
) -> Any:
    arrays = check_operands(library, inputs, outs)
    wanted = wanted_dtypes(op, library, outs, dtype)
    plan = plan_for(op.number, library, library.default_float(), types_of(inputs), wanted)
    results = [*outs]
    for k, out in enumerate(outs):
        if out is None:
            results[k] = new_result(op.name, library, arrays, plan.results[k])
    run(op, library, plan, inputs, results, outs, tier, params)
    return results[0] if len(results) == 1 else tuple(results)


def write_value(
    op: Description, library: Library, out: Any, value: Any, outs: Sequence[Any]
) -> Any:
    """The value goes by host memory, wherever `out` is."""
    element, stream = library.element(value, out.dtype), library.stream(out)
    write(library, _native.apply, op.number, [out], [element], outs, (), "accurate", stream)
    return out


def fill(op: Description, library: Library, out: Any, value: Any) -> Any:
    check_operands(library, (), [out])
    return write_value(op, library, out, value, [out])
