"""The native short way for plain arrays and tensors gives what the long way gives."""

import itertools
import sys

import numpy as np
import pytest
import torch

import elemtune
from elemtune._ops.op import Op, by_name


class LongWay(np.ndarray):
    """A subclass, which the short way leaves alone."""


def outcome(op, *operands, **keywords):
    try:
        result = op(*operands, **keywords)
    except (TypeError, ValueError, BufferError, OverflowError) as error:
        return type(error), str(error)
    return result.dtype, result.shape, result.tobytes()


def assert_same_both_ways(op, *operands, **keywords):
    viewed = [x.view(LongWay) if isinstance(x, np.ndarray) else x for x in operands]
    expected = outcome(op, *viewed, **keywords)
    outcome(op, *operands, **keywords)  # an op's first call with an array takes the long way
    assert outcome(op, *operands, **keywords) == expected, op


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", "c8", "c16", ">f8", "i4", "?"])
def test_every_op_and_layout(dtype):
    x = np.linspace(0, 0.9, 12).astype(dtype)
    for op in by_name.values():
        described = op.description
        if type(op) is Op and len(described.bool_outputs) == 1:
            for view in (x, x[::-2], x[:0], x[0, ...], x.reshape(3, 4), x.reshape(3, 4).T):
                inputs = [np.asarray(view != 0) if b else view for b in described.bool_inputs]
                assert_same_both_ways(op, *inputs)


@pytest.mark.filterwarnings("ignore:overflow")
@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", "c8"])
@pytest.mark.parametrize("number", [0.1, 3, True, 1j, 1e300, 2**70, 2**53 + 2**29 + 1, np.nan])
def test_python_numbers(dtype, number):
    x = np.arange(3).astype(dtype)
    assert_same_both_ways(elemtune.add, x, number)
    assert_same_both_ways(elemtune.divide, number, x)
    assert_same_both_ways(elemtune.where, number, x, x)


def test_out_and_its_errors():
    x = np.linspace(0, 1, 8)
    frozen = np.frombuffer(bytes(64))
    for out in (np.empty(8), np.empty(16)[::2], np.empty(8, "f4"), np.empty(7), frozen, x[::-1]):
        assert_same_both_ways(elemtune.sin, x, out)
    assert_same_both_ways(elemtune.sin, x, tier="quick")
    assert elemtune.sin(x, x) is x


def functions_called(op, *inputs):
    called = []
    op(*inputs)
    sys.setprofile(lambda frame, event, _: event == "call" and called.append(frame.f_code.co_name))
    op(*inputs)
    sys.setprofile(None)
    return called


def test_a_short_call_runs_few_python_functions():
    assert functions_called(elemtune.sin, np.ones(10)) == ["__call__"]
    assert "_apply" not in functions_called(elemtune.add, 2, torch.ones(2, 5))


def tensor_outcome(op, inputs):
    try:
        y = op(*inputs)
    except (TypeError, ValueError) as error:
        return type(error), str(error)
    return y.dtype, y.shape, y.stride(), y.device, y.requires_grad, y.is_meta or repr(y.tolist())


@pytest.mark.parametrize("dtype", ["bfloat16", "half", "float", "double", "cfloat", "int", "bool"])
def test_every_op_on_tensors(dtype):
    x = (torch.linspace(0, 0.9, 12) * (1 + 1j if dtype == "cfloat" else 1)).to(
        getattr(torch, dtype)
    )
    table = x.reshape(3, 4)
    views = [x, x[1::2], x[:0], x[3], table, table.T, table[:, :1], x.conj(), x.to("meta")]
    views += [x.conj().imag] if x.is_complex() else []
    for op in by_name.values():
        described = op.description
        if type(op) is Op and len(described.bool_outputs) == 1:
            for view, last in itertools.product(views, [None, 0.1, 2**53 + 2**29 + 1]):
                inputs = [view != 0 if b else view for b in described.bool_inputs]
                if last:
                    inputs[1:] = [last] * len(inputs[1:])
                long_way = [torch.nn.Parameter(v, False) if v is view else v for v in inputs]
                assert tensor_outcome(op, long_way) == tensor_outcome(op, inputs), (op, view)


def test_broadcasting():
    shapes = [(), (1,), (3,), (4,), (2, 3), (2, 1), (1, 3), (1, 1, 3), (0, 3), (0, 4), (0, 1)]
    arrays = [np.arange(np.prod(shape), dtype="f4").reshape(shape) for shape in shapes]
    arrays += [np.ones((3, 2), "f4").T, np.ones(3)]
    for a, b in itertools.product(arrays, repeat=2):
        for op, inputs in (
            (elemtune.subtract, (a, b)),
            (elemtune.less, (a, b)),
            (elemtune.where, (np.asarray(a > 1), b, b)),
            (elemtune.where, (np.asarray(a > 1), a, b)),
        ):
            assert_same_both_ways(op, *inputs)
            tensors = [torch.from_numpy(x) for x in inputs]
            long_way = [torch.nn.Parameter(x, False) for x in tensors]
            assert tensor_outcome(op, tensors) == tensor_outcome(op, long_way)
    assert functions_called(elemtune.add, np.ones(3), np.ones((2, 3))) == ["__call__"]


def test_the_short_way_is_no_way_round_a_refusal():
    t, x = torch.ones(2), np.ones(2, np.float32)
    elemtune.add(t, t), elemtune.add(x, x)
    for inputs in (t, x), (x, t), (t, t, x), (x, x, t), (t.to_sparse(), 1), (t.to_mkldnn(), 1):
        with pytest.raises(TypeError, match=r"cannot mix|must be dense"):
            elemtune.add(*inputs)
    assert elemtune.add(t, t, t) is t and t._version == 1
    assert elemtune.add(t, t.clone().requires_grad_()).requires_grad
