"""The contenders that are elemtune itself, called through the shared library's public calls."""

import ctypes as c
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from .arrays import DTYPES, FILL_VALUE, OUTPUT_OFFSETS, Array, Cell, Task, aligned, make_inputs
from .groups import SINE_AND_COSINE
from .harness import Harness, NativeCall, Op, address
from .options import TIERS, UsageError
from .results import OURS, SIN_THEN_COS, USUAL


class _EltArray(c.Structure):
    _fields_ = (("data", c.c_void_p), ("dtype", c.c_int32), ("stride", c.c_int64))


class _EltCall(c.Structure):
    """elt_call. Fields that a later release appends take their defaults, thanks to `size`."""

    _fields_ = (
        ("size", c.c_size_t),
        ("op", c.c_int32),
        ("n", c.c_size_t),
        *((name, _EltArray) for name in ("in0", "in1", "out0")),
        ("params", c.c_void_p),
        *((name, c.c_int32) for name in ("tier", "threads", "device", "device_index")),
        ("stream", c.c_void_p),
        *((name, _EltArray) for name in ("in2", "out1")),
    )


class _EltExplanation(c.Structure):
    _fields_ = (
        ("size", c.c_size_t),
        *((name, c.c_char_p) for name in ("variant", "source", "table", "notes", "runner_up")),
        ("margin", c.c_double),
        ("threads", c.c_int32),
    )


def _tensors(arrays: Sequence[Array]) -> tuple[c.Array[c.c_void_p], object]:
    """Pointers to their DLManagedTensors, and what keeps those alive."""
    capsules = [array.__dlpack__() for array in arrays]
    open_capsule = c.PYFUNCTYPE(c.c_void_p, c.py_object, c.c_char_p)
    pointer_in = open_capsule(("PyCapsule_GetPointer", c.pythonapi))
    return (c.c_void_p * len(arrays))(*(pointer_in(x, b"dltensor") for x in capsules)), capsules


class Elemtune:
    """Through its typed calls, or through elt_apply for what those cannot express."""

    name = OURS

    def __init__(self, build: Path, tier: str) -> None:
        self._library = c.CDLL(str(build.resolve() / "lib/libelemtune.so"))
        self._library.elt_last_error.restype = c.c_char_p
        self._tier = TIERS.index(tier)
        self.check(self._library.elt_init())
        self.note = f"the {tier} tier, through the shared library's public calls, with "
        self.note += "a tuned table" if self._has_table() else "its built-in defaults and no table"

    def _has_table(self) -> bool:
        array = _EltArray(None, DTYPES[0].number, 1)
        call = _EltCall(c.sizeof(_EltCall), op=1, n=1, in0=array, out0=array)
        explanation = _EltExplanation(c.sizeof(_EltExplanation))
        self.check(self._library.elt_explain(c.byref(call), c.byref(explanation)))
        return explanation.table is not None

    def check(self, status: object) -> None:
        if status != 0:
            raise UsageError(self._library.elt_last_error().decode(errors="replace"))

    def bind(self, cell: Cell) -> NativeCall | None:
        return self.call_for(cell)

    def call_for(self, cell: Cell) -> NativeCall:
        if self._tier == 0 and cell.inputs and not cell.op.changes_dtype:
            function = address(self._library[f"elt_{cell.op.name}_{cell.dtype.name}"])
            call = NativeCall(function, (len(cell), *cell.addresses, 0), cell)  # default params
        else:
            call = self.generic(cell, len(cell), cell.addresses)
        self.check(call())
        return call

    def generic(self, task: Task, n: int, addresses: Sequence[int], device: int = 0) -> NativeCall:
        call = _EltCall(c.sizeof(_EltCall), task.op.number, n, tier=self._tier, device=device)
        fields = [(f"in{i}", dtype) for i, dtype in enumerate(task.input_dtypes)]
        fields += [(f"out{i}", dtype) for i, dtype in enumerate(task.output_dtypes)]
        for (field, dtype), data in zip(fields, addresses, strict=True):
            setattr(call, field, _EltArray(data, dtype.number, 1))
        value = task.dtype.encode(np.array([FILL_VALUE]))
        call.params = None if task.input_dtypes else value.ctypes.data
        function = address(self._library.elt_apply)
        return NativeCall(function, (c.addressof(call),), (call, value, task))

    def on_tensors(self, cell: Cell) -> NativeCall:
        """For arrays of any shape and strides."""
        call = _EltCall(c.sizeof(_EltCall), cell.op.number, tier=self._tier)
        (inputs, read), (outputs, written) = _tensors(cell.inputs), _tensors(cell.outputs)
        args = (c.addressof(call), address(inputs), len(inputs), address(outputs), len(outputs), 0)
        owner = call, inputs, outputs, read, written
        bound = NativeCall(address(self._library.elt_apply_tensors), args, owner)
        self.check(bound())
        return bound


class Usual(Elemtune):
    name = USUAL

    def __init__(self, build: Path, usual_ops: dict[str, Op]) -> None:
        super().__init__(build, TIERS[0])
        self.note = "elemtune in the accurate tier on each op's usual inputs, as a yardstick"
        self._ops = usual_ops

    def bind(self, cell: Cell) -> NativeCall:
        inputs = make_inputs(replace(cell, op=self._ops[cell.op.name]), len(cell))
        return self.call_for(replace(cell, inputs=inputs))


class SinThenCos(Elemtune):
    name = SIN_THEN_COS

    def __init__(self, build: Path, tier: str, harness: Harness) -> None:
        super().__init__(build, tier)
        self.note = "elemtune's sin and then its cos, as a yardstick for sincos and cis"
        self._ops, self._both = harness.ops(), address(harness.library.peers_both)

    def bind(self, cell: Cell) -> NativeCall | None:
        if cell.op.name not in SINE_AND_COSINE:
            return None
        calls = []
        for name, offset in zip(("sin", "cos"), OUTPUT_OFFSETS, strict=True):
            out = aligned(len(cell), cell.dtype.storage, offset)
            part = replace(cell, op=self._ops[name], output_dtypes=(cell.dtype,), outputs=(out,))
            calls.append(self.call_for(part))
        packed = [call.packed() for call in calls]
        return NativeCall(self._both, tuple(map(address, packed)), (calls, packed))
