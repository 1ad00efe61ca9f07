"""What a GPU's kernel would be given. Meta and fake tensors stand for those of a GPU."""

import runpy
import sys
from pathlib import Path

import pytest
import torch
from torch._subclasses import FakeTensorMode

import elemtune
import elemtune.torch
from elemtune._calls import direct


@pytest.fixture
def launches(monkeypatch):
    """The dtypes of each launch's result and inputs, which must all be on the device."""
    seen = []

    def write(_library, _run, _op, results, inputs, *_):
        assert all(x.is_meta for x in (*results, *inputs))
        seen.append([x.dtype for x in (*results, *inputs)])

    monkeypatch.setattr(direct, "write", write)
    return seen


def test_a_0d_tensor_of_the_cpu_goes_to_the_device(launches):
    x, two = torch.empty(3, device="meta"), torch.tensor(2.0)
    elemtune.subtract(two, x)
    elemtune.subtract(x[0], two)
    elemtune.where(torch.tensor(True), x, two)
    assert launches == [[x.dtype] * 3, [x.dtype] * 3, [x.dtype, torch.bool, x.dtype, x.dtype]]


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
@pytest.mark.parametrize("wrap", [float, torch.tensor])
def test_a_scalar_is_narrowed_only_if_that_loses_nothing(launches, dtype, wrap):
    x = torch.empty(3, dtype=dtype, device="meta")
    elemtune.multiply(x, wrap(0.5))
    elemtune.divide(wrap(-3.0), x)
    assert launches == [[dtype] * 3] * 2
    for value in (0.1, 65537.0, float("nan")):
        elemtune.multiply(x, wrap(value))
        assert launches[-1][0] == launches[-1][2] == torch.float32


def test_an_operator_leaves_its_result_on_the_gpu():
    ops = torch.ops.elemtune
    with FakeTensorMode():
        two, yes = torch.empty(()), torch.empty((), dtype=torch.bool)
        one, row, column = (torch.empty(shape, device="cuda") for shape in [(), (3,), (2, 1)])
        for y in (ops.add(two, row), ops.add(two, one), ops.where(yes, row, column)):
            assert y.device == row.device


def test_the_check_of_tensors_for_a_gpu_runs_on_the_cpu(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["tensors.py", "cpu"])
    script = runpy.run_path(str(Path(__file__).parents[2] / "tools/gpu/tensors.py"))
    assert script["main"]() == 0
    assert "Different: 0." in capsys.readouterr().out
