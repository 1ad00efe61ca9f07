"""Plugins' ops as functions of the module. Each test has a process of its own."""

import platform
import textwrap
from pathlib import Path

import pytest
from processes import ROOT, build_plugin, python

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def shapes(tmp_path_factory):
    return build_plugin(tmp_path_factory.mktemp("plugin") / "shapes.so", HERE / "shapes_plugin.c")


def lines_of(code, plugin):
    start = f"import pickle, elemtune, numpy as np\nload = lambda: elemtune.load_plugin({plugin!r})"
    return python("-c", start + textwrap.dedent(code)).splitlines()


def test_a_plugins_op_becomes_a_function(tmp_path):
    plugin = build_plugin(tmp_path / "plugin.so", HERE / "plugin.c")
    use = "print(elemtune.twice(numpy.arange(3)))"
    start = "import elemtune, numpy"
    assert python("-c", f"{start}; elemtune.load_plugin({plugin!r}); {use}") == "[0. 2. 4.]\n"
    assert python("-c", f"{start}; {use}", ELEMTUNE_PLUGINS=plugin) == "[0. 2. 4.]\n"


def test_all_of_its_description_is_followed(shapes):
    code = """
        load()
        condition, a = np.array([True, False]), np.float32([[1], [5]])
        print(*(y.tolist() for y in elemtune.pick(condition, a, 3)))
        print(*(y.dtype for y in elemtune.pick(condition, a, 3)))
        print(elemtune.pick(condition, a, 3, bias=0.5)[0].tolist())
    """
    assert lines_of(code, shapes) == [
        "[[2.0, 6.0], [10.0, 6.0]] [[True, True], [False, False]]",
        "float32 bool",
        "[[2.5, 6.5], [10.5, 6.5]]",
    ]


def test_it_takes_the_names_of_builtins_and_leaves_the_others(shapes):
    code = """
        sin, power = elemtune.sin, elemtune.pow
        load()
        for name in ("pow", "arcsin", "gelu", "Gelu", "asin"):
            print(name, getattr(elemtune, name)(np.float32([0])))
        print(elemtune.sin is sin, elemtune.power is power, elemtune.explain("sin", "f32", 1)[1])
        print(*(pickle.loads(pickle.dumps(op)) is op for op in (power, elemtune.pow)))
    """
    assert lines_of(code, shapes) == [
        *(f"{name} [-1.]" for name in ("pow", "arcsin", "gelu", "Gelu")),
        "asin [0.]",
        "True True default",
        "True True",
    ]


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the example has AVX2 kernels")
def test_the_examples_sigmoid_replaces_ours(tmp_path):
    sources = [s for s in (ROOT / "examples/plugin").glob("*.c") if s.name != "use_plugin.c"]
    plugin = build_plugin(tmp_path / "example.so", *sources)
    code = """
        ours = elemtune.sigmoid
        load()
        print(ours(np.zeros(1)), elemtune.sigmoid(np.zeros(1, "f4")))
        elemtune.sigmoid(np.zeros(1))
    """
    lines = lines_of(code, plugin)
    assert "[0.5] [0.5]" in lines and "TypeError: sigmoid is not defined on f64" in lines
    at_start = "import elemtune; print(elemtune.sigmoid.description.is_builtin)"
    assert python("-c", at_start, ELEMTUNE_PLUGINS=plugin) == "False\n"


def test_a_kernel_that_fails_counts_as_having_written(shapes):
    code = """
        import torch
        load()
        for status in (1.0, 7.0, 1000.0):
            x = torch.full((2,), status)
            try:
                elemtune.fail(x, x)
            except Exception as error:
                print(type(error).__name__, x[0].item(), x._version)
    """
    assert lines_of(code, shapes) == ["ValueError -1.0 1", *["RuntimeError -1.0 1"] * 2]
