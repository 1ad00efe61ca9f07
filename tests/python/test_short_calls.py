"""The native short way for plain NumPy arrays gives what the long way gives."""

import sys

import numpy as np
import pytest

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


def test_a_short_call_runs_one_python_function():
    x, called = np.ones(10), []
    elemtune.sin(x)
    sys.setprofile(lambda frame, event, _: event == "call" and called.append(frame.f_code.co_name))
    elemtune.sin(x)
    sys.setprofile(None)
    assert called == ["__call__"]
