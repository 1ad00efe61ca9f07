"""The contenders that are C libraries. A constructor raises OSError if its library is missing."""

import ctypes as c
import platform
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from .arrays import DTYPES, FILL_VALUE, PAGE, Cell, Dtype, aligned, make_cell
from .harness import Harness, NativeCall, Op, address, symbol
from .options import TIERS, UsageError
from .results import OURS, USUAL

LIBM_OPS = "acos asin atan cos cosh erfc exp2 expm1 sin sinh tan tanh".split()


@dataclass(frozen=True)
class Machine:
    name: str
    is_intel: bool
    isa: str  # "avx512", "avx2" or "other"

    @staticmethod
    def detect(avx2_only: bool) -> "Machine":
        lines = Path("/proc/cpuinfo").read_text(encoding="utf-8").splitlines()
        info = {key.strip(): value.strip() for key, _, value in (s.partition(":") for s in lines)}
        flags = set(info.get("flags", "").split())
        isa = "avx2" if {"avx2", "fma"} <= flags else "other"
        if {"avx512f", "avx512dq", "avx512bw", "avx512vl"} <= flags and not avx2_only:
            isa = "avx512"
        name = info.get("model name", platform.machine())
        if "cpu family" in info:  # a virtual machine's name often says little
            name += f" (family {info['cpu family']}, model {info['model']})"
        return Machine(name, info.get("vendor_id") == "GenuineIntel", isa)


def _peer_library(pattern: str) -> c.CDLL:
    found = sorted(Path(sys.prefix, "lib").glob(pattern))
    if not found:
        raise OSError(f"there is no {pattern} in the environment")
    return c.CDLL(str(found[0]))


def _array_args(cell: Cell) -> tuple[int, int, int]:
    return len(cell.x), cell.x.ctypes.data, cell.out.ctypes.data


class _EltArray(c.Structure):
    _fields_ = (("data", c.c_void_p), ("dtype", c.c_int32), ("stride", c.c_int64))


class _EltCall(c.Structure):
    """elt_call. Fields that a later release appends take their defaults, thanks to `size`."""

    _fields_ = (
        ("size", c.c_size_t),
        ("op", c.c_int32),
        ("n", c.c_size_t),
        ("arrays", _EltArray * 3),
        ("params", c.c_void_p),
        *((name, c.c_int32) for name in ("tier", "threads", "device", "device_index")),
        ("stream", c.c_void_p),
    )


class _EltExplanation(c.Structure):
    _fields_ = (
        ("size", c.c_size_t),
        *((name, c.c_char_p) for name in ("variant", "source", "table", "notes", "runner_up")),
        ("margin", c.c_double),
        ("threads", c.c_int32),
    )


class Elemtune:
    """Through its typed calls, or through elt_apply for what those cannot express."""

    name = OURS

    def __init__(self, build: Path, tier: str) -> None:
        self._library = c.CDLL(str(build.resolve() / "lib/libelemtune.so"))
        self._library.elt_last_error.restype = c.c_char_p
        self._tier = TIERS.index(tier)
        self._check(self._library.elt_init())
        self.note = f"the {tier} tier, through the shared library's public calls, with "
        self.note += "a tuned table" if self._has_table() else "its built-in defaults and no table"

    def _has_table(self) -> bool:
        call = _EltCall(c.sizeof(_EltCall), op=1, n=1)
        for array in call.arrays:
            array.dtype, array.stride = _dtype_id(DTYPES[0]), 1
        explanation = _EltExplanation(c.sizeof(_EltExplanation))
        self._check(self._library.elt_explain(c.byref(call), c.byref(explanation)))
        return explanation.table is not None

    def _check(self, status: object) -> None:
        if status != 0:
            raise UsageError(self._library.elt_last_error().decode(errors="replace"))

    def _op_id(self, op: Op) -> int:
        found = c.c_int32()
        self._check(self._library.elt_find_op(op.name.encode(), c.byref(found)))
        return found.value

    def result(self, op: Op, dtype: Dtype) -> Dtype | None:
        found = c.c_int32()
        status = self._library.elt_result_dtype(self._op_id(op), _dtype_id(dtype), c.byref(found))
        return DTYPES[found.value - 1] if status == 0 else None

    def bind(self, cell: Cell) -> NativeCall:
        typed = self._tier == 0 and cell.op.form != "FILL"
        call = self._typed(cell) if typed else self._generic(cell)
        self._check(call())
        return call

    def _typed(self, cell: Cell) -> NativeCall:
        n, x, out = _array_args(cell)
        args = (n, cell.g.ctypes.data, x, out) if cell.op.form == "BINARY" else (n, x, out, 0)
        return NativeCall(address(self._library[f"elt_{cell.op.name}_{cell.dtype.name}"]), args)

    def _generic(self, cell: Cell) -> NativeCall:
        call = _EltCall(c.sizeof(_EltCall), self._op_id(cell.op), len(cell.x), tier=self._tier)
        inputs = {"FILL": (), "BINARY": (cell.g, cell.x)}.get(cell.op.form, (cell.x,))
        for i, array in enumerate(inputs):
            call.arrays[i] = _EltArray(array.ctypes.data, _dtype_id(cell.dtype), 1)
        call.arrays[2] = _EltArray(cell.out.ctypes.data, _dtype_id(cell.result), 1)
        value = cell.result.encode(np.array([FILL_VALUE]))
        call.params = value.ctypes.data if cell.op.form == "FILL" else None
        return NativeCall(address(self._library.elt_apply), (c.addressof(call),), (call, value))


class Usual(Elemtune):
    name = USUAL

    def __init__(self, build: Path, usual_ops: dict[str, Op]) -> None:
        super().__init__(build, TIERS[0])
        self.note = "elemtune in the accurate tier on each op's usual inputs, as a yardstick"
        self._ops = usual_ops

    def bind(self, cell: Cell) -> NativeCall:
        usual = make_cell(self._ops[cell.op.name], cell.dtype, cell.result, len(cell.x), 0)
        call = super().bind(replace(usual, out=cell.out))
        return replace(call, owner=(call.owner, usual))


def _dtype_id(dtype: Dtype) -> int:
    return DTYPES.index(dtype) + 1


class Mkl:
    """On CPUs that are not Intel's, VML's dispatcher falls back to slow generic code. There, the
    kernels that it would pick on an Intel CPU enter as well, under the same name."""

    _MODES = ("LA", "HA")  # the order of VML_LA, VML_HA and of each function's table of kernels
    _ERRMODE_IGNORE = 0x100

    def __init__(self, mode: str, machine: Machine, direct: bool) -> None:
        self.name = f"MKL {mode}"
        self._index = self._MODES.index(mode)
        self._mode = (self._index + 1) | self._ERRMODE_IGNORE
        self._public = _peer_library("libmkl_rt.so*")
        self._kernels: c.CDLL | None = None
        version = c.create_string_buffer(256)
        self._public.MKL_Get_Version_String(version, len(version))
        self.note = f"VML {version.value.decode().partition('Version ')[2].split('-')[0]}"
        self.note += ", error reporting off"
        if direct:
            self._kernels = _peer_library(f"libmkl_vml_{machine.isa}.so*")
            self._kernels.mkl_vml_kernel_SetMode(self._mode)
            self.note += (
                f"; the faster of its public call and of its {machine.isa} kernel called directly,"
                " since on this CPU its dispatcher picks generic code"
            )

    def bind(self, cell: Cell) -> NativeCall | None:
        letter = {"f32": "s", "f64": "d", "c64": "c", "c128": "z"}.get(cell.dtype.name)
        stem = {"rsqrt": "InvSqrt", "angle": "Arg"}.get(cell.op.name, cell.op.name.capitalize())
        function = letter and symbol(self._public, f"vm{letter}{stem}")
        if not function:
            return None
        if self._kernels:
            table = (c.c_size_t * 2).in_dll(self._kernels, f"mkl_vml_kernel_{letter}{stem}_ttab")
            return NativeCall(table[self._index], _array_args(cell))
        return NativeCall(function, (*_array_args(cell), self._mode))


class _Mapped:
    """A library of functions on one register or one number, which a loop of harness.c applies."""

    _library: c.CDLL

    def __init__(self, harness: Harness, isa: str | None) -> None:
        if isa == "other":
            raise OSError("this benchmark drives it on AVX2 and AVX-512 only")
        self._harness, self._isa = harness, isa

    def _symbol(self, op: str, is_single: bool, lanes: int) -> str:
        raise NotImplementedError

    def bind(self, cell: Cell) -> NativeCall | None:
        if cell.op.name not in LIBM_OPS or cell.dtype.name not in ("f32", "f64"):
            return None
        lanes = (64 if self._isa == "avx512" else 32) // cell.x.itemsize
        function = symbol(self._library, self._symbol(cell.op.name, cell.x.itemsize == 4, lanes))
        if not function:
            return None
        loop = address(self._harness.library[f"peers_map_{self._isa or cell.dtype.name}"])
        return NativeCall(loop, (cell.x.nbytes, *_array_args(cell)[1:], function))


class Sleef(_Mapped):
    name = "SLEEF"

    def __init__(self, harness: Harness, machine: Machine) -> None:
        super().__init__(harness, machine.isa)
        self._library = _peer_library("libsleef.so*")
        version = Path(self._library._name).resolve().name.partition(".so.")[2]
        self.note = f"{version}, its 1-ULP {machine.isa} functions (erfc has only 1.5 ULP)"

    def _symbol(self, op: str, is_single: bool, lanes: int) -> str:
        accuracy = "u15" if op == "erfc" else "u10"
        isa = "avx512f" if self._isa == "avx512" else "avx2"
        return f"Sleef_{op}{'f' if is_single else 'd'}{lanes}_{accuracy}{isa}"


class Libmvec(_Mapped):
    name = "libmvec"

    def __init__(self, harness: Harness, machine: Machine) -> None:
        super().__init__(harness, machine.isa)
        self._library = c.CDLL("libmvec.so.1")
        glibc_version = c.CFUNCTYPE(c.c_char_p)(("gnu_get_libc_version", self._library))
        self.note = f"glibc {glibc_version().decode()}, its {machine.isa} functions"

    def _symbol(self, op: str, is_single: bool, lanes: int) -> str:
        return f"_ZGV{'e' if self._isa == 'avx512' else 'd'}N{lanes}v_{op}{'f' * is_single}"


class Libm(_Mapped):
    name = "libm"
    note = "a plain loop, as a yardstick for short arrays"

    def __init__(self, harness: Harness) -> None:
        super().__init__(harness, None)
        self._library = c.CDLL("libm.so.6")

    def _symbol(self, op: str, is_single: bool, lanes: int) -> str:
        return op + "f" * is_single


class Memcpy:
    name = "memcpy"
    note = "moves as many bytes as the op, as a yardstick for long arrays"

    def bind(self, cell: Cell) -> NativeCall:
        inputs = {"FILL": 0, "BINARY": 2}.get(cell.op.form, 1)
        if cell.op.name == "imag" and not cell.dtype.is_complex:  # zeros, whatever the input
            inputs = 0
        size = (inputs * cell.x.nbytes + cell.out.nbytes) // 2
        source, target = (
            array if array.nbytes >= size else aligned(size, np.uint8, array.ctypes.data % PAGE)
            for array in (cell.x, cell.out)
        )
        if source is not cell.x:
            source.fill(1)  # untouched pages would all be one page of zeros
        args = (target.ctypes.data, source.ctypes.data, size)
        return NativeCall(address(c.CDLL(None).memcpy), args, (source, target))
