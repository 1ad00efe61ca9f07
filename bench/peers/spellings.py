"""Each library's way to run a formula's text. All of them allocate their results."""

import ast
import ctypes
import importlib
import math
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from .harness import Call

Values = dict[str, Any]

C_LOOP = "C loop"
C_FLAGS = "-O3 -march=native -ffast-math"


def _function(text: str, values: Values, functions: Values) -> Call:
    """Python runs the text as it stands."""
    *assignments, result = (part.strip() for part in text.split(";"))
    body = "; ".join([*assignments, f"return {result}"])
    exec(f"def run({', '.join(values)}): {body}", functions)
    return partial(functions["run"], *values.values())


def _elemtune(text: str, values: Values) -> Call:
    return partial(importlib.import_module("elemtune").evaluate, text, values)


def _numpy(text: str, values: Values) -> Call:
    return _function(text, values, vars(np) | {"erf": importlib.import_module("scipy.special").erf})


def _pytorch(text: str, values: Values) -> Call:
    torch = importlib.import_module("torch")
    bounds = {"maximum": torch.clamp_min, "minimum": torch.clamp_max}  # which take numbers
    tensors = {k: torch.from_numpy(x) if np.ndim(x) else x for k, x in values.items()}
    return _function(text, tensors, vars(torch) | bounds)


class _Inliner(ast.NodeTransformer):
    def __init__(self) -> None:
        self.assigned: dict[str, ast.expr] = {}

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self.assigned.get(node.id, node)


class _Typer(ast.NodeTransformer):
    """Gives numbers the arrays' dtype, so that f32 is not promoted. Whole powers stay whole."""

    def __init__(self, number: Callable[[ast.Constant], ast.expr]) -> None:
        self.visit_Constant = number  # type: ignore[method-assign,assignment]

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        if isinstance(node.op, ast.Pow):
            return ast.BinOp(self.visit(node.left), node.op, node.right)
        return self.generic_visit(node)


def _typed(values: Values) -> tuple[Any, Values]:
    real = next(x.dtype.type for x in values.values() if np.ndim(x))
    return real, {name: x if np.ndim(x) else real(x) for name, x in values.items()}


def _results(statement: Any) -> list[ast.expr]:
    return statement.value.elts if isinstance(statement.value, ast.Tuple) else [statement.value]


def _numexpr(text: str, values: Values) -> Call:
    """It has no assignments, but computes equal parts once."""
    evaluate, inliner = importlib.import_module("numexpr").evaluate, _Inliner()
    real, typed = _typed(values)

    def number(node: Any) -> ast.expr:
        name = f"n{len(typed)}"
        typed[name] = real(node.value)
        return ast.Name(name)

    statements: list[Any] = _Typer(number).visit(ast.parse(text)).body
    for assignment in statements[:-1]:
        inliner.assigned[assignment.targets[0].id] = inliner.visit(assignment.value)
    texts = [ast.unparse(inliner.visit(result)) for result in _results(statements[-1])]
    return lambda: [evaluate(one, typed) for one in texts]


def _numba(text: str, values: Values) -> Call:
    """One compiled loop, without fastmath, which would change the results."""
    numba = importlib.import_module("numba")
    real, typed = _typed(values)
    *assignments, last = (
        _Typer(lambda n: ast.Call(ast.Name("real"), [n], [])).visit(ast.parse(text)).body
    )
    arrays = [name for name, x in values.items() if np.ndim(x)]
    outs = [f"out{i}" for i in range(len(_results(last)))]
    loop = [f"{name} = {name}_[at]" for name in arrays] + [*map(ast.unparse, assignments)]
    loop += [f"{out}[at] = {ast.unparse(x)}" for out, x in zip(outs, _results(last), strict=True)]
    source = [
        f"def run({', '.join(f'{name}_' if name in arrays else name for name in values)}):",
        *(f" {out} = np.empty_like({arrays[0]}_)" for out in outs),
        f" for at in range({arrays[0]}_.size): {'; '.join(loop)}",
        f" return {', '.join(outs)}",
    ]
    where = numba.njit(inline="always")(lambda condition, a, b: a if condition else b)
    functions = vars(np) | {"np": np, "real": real, "erf": math.erf, "where": where, "abs": abs}
    exec("\n".join(source), functions)
    return partial(numba.njit(functions["run"], error_model="numpy"), *typed.values())


def _jax(text: str, values: Values) -> Call:
    """Its arrays are its own, and a call waits for the results."""
    jax, special = map(importlib.import_module, ("jax", "jax.scipy.special"))
    jax.config.update("jax_enable_x64", True)
    jax.config.update("jax_cpu_enable_async_dispatch", False)
    traced: Any = _function(text, values, vars(jax.numpy) | {"erf": special.erf})
    run, arguments = jax.jit(traced.func), jax.device_put([*_typed(values)[1].values()])
    return lambda: jax.block_until_ready(run(*arguments))


class _PowersAsCalls(ast.NodeTransformer):
    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.op, ast.Pow):
            return node
        return ast.Call(
            ast.Name("pow"), [node.left, ast.Call(ast.Name("REAL"), [node.right], [])], []
        )


_C_HEAD = """
#include <stddef.h>
#include <tgmath.h>
#define REAL(x) ((real)(x))
#define where(condition, a, b) ((condition) ? (a) : (b))
#define maximum fmax
#define minimum fmin
#define abs fabs
#define arcsin asin
#define arccos acos
#define arctan atan
#define arctan2 atan2
"""


def _c_source(text: str, values: Values) -> tuple[str, int]:
    """And the number of its outputs. They follow the variables, among the arguments of `run`."""
    typer = _Typer(lambda n: ast.Call(ast.Name("REAL"), [n], []))
    *assignments, last = _PowersAsCalls().visit(typer.visit(ast.parse(text))).body
    outs = {f"out{i}": ast.unparse(x) for i, x in enumerate(_results(last))}
    arguments = [f"const real *{k}_" if np.ndim(x) else f"real {k}" for k, x in values.items()]
    loop = [f"real {name} = {name}_[at];" for name, x in values.items() if np.ndim(x)]
    loop += [f"real {ast.unparse(assignment)};" for assignment in assignments]
    loop += [f"{out}[at] = {formula};" for out, formula in outs.items()]
    arguments += [f"real *restrict {out}" for out in outs]
    head = f"void run(size_t count, {', '.join(arguments)})"
    return (
        f"{_C_HEAD}{head} {{ for (size_t at = 0; at < count; at++) {{ {' '.join(loop)} }} }}",
        len(outs),
    )


def _c_loop(text: str, values: Values) -> Call:
    """It is linked without -ffast-math, which would make the whole process flush to zero."""
    real, c_real = _typed(values)[0], np.ctypeslib.as_ctypes_type(_typed(values)[0])
    source, outputs = _c_source(text, values)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "loop.c").write_text(source)
        define = f"-Dreal={'float' if real is np.float32 else 'double'}"
        for words in (f"{C_FLAGS} {define} -fPIC -c loop.c", "-shared loop.o -o loop.so -lm"):
            subprocess.run(["cc", *words.split()], cwd=folder, check=True)
        run = ctypes.CDLL(f"{folder}/loop.so").run
    given = [
        x.ctypes.data_as(ctypes.c_void_p) if np.ndim(x) else c_real(x) for x in values.values()
    ]
    like = next(x for x in values.values() if np.ndim(x))
    count, as_pointer = ctypes.c_size_t(like.size), (ctypes.c_char * 0).from_buffer

    def call() -> object:
        results = [np.empty_like(like) for _ in range(outputs)]
        run(count, *given, *map(as_pointer, results))
        return results

    return call


SPELLINGS: dict[str, Callable[[str, Values], Call]] = {
    "elemtune": _elemtune,
    "NumPy": _numpy,
    "numexpr": _numexpr,
    "Numba": _numba,
    "PyTorch": _pytorch,
    "JAX": _jax,
    C_LOOP: _c_loop,
}
