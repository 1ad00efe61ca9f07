"""The peers that are C libraries. A constructor raises OSError if its library is missing."""

import ctypes as c
import math
import sys
from pathlib import Path
from typing import ClassVar

import numpy as np

from .arrays import INPUT_OFFSETS, OUTPUT_OFFSETS, Cell, aligned
from .harness import Harness, NativeCall, address, symbol
from .machine import Machine

LIBM_OPS = """acos acosh asin asinh atan atan2 atanh cbrt ceil cos cosh erf erfc exp exp2 exp10
expm1 floor hypot log log10 log1p log2 pow rint sin sinh sqrt tan tanh trunc""".split()


def peer_library(pattern: str) -> c.CDLL:
    found = sorted(Path(sys.prefix, "lib").glob(pattern))
    if not found:
        raise OSError(f"there is no {pattern} in the environment")
    return c.CDLL(str(found[0]))


class Mkl:
    """On CPUs that are not Intel's, VML's dispatcher falls back to slow generic code. There, the
    kernels that it would pick on an Intel CPU enter as well, under the same name."""

    _MODES = ("LA", "HA")  # the order of VML_LA, VML_HA and of each function's table of kernels
    _ERRMODE_IGNORE = 0x100
    _NAMES: ClassVar = {
        "angle": "Arg",
        "cis": "CIS",
        "divide": "Div",
        "log": "Ln",
        "multiply": "Mul",
        "reciprocal": "Inv",
        "rsqrt": "InvSqrt",
        "sincos": "SinCos",
        "square": "Sqr",
        "subtract": "Sub",
    }

    def __init__(self, mode: str, machine: Machine, direct: bool) -> None:
        self.name = f"MKL {mode}"
        self._index = self._MODES.index(mode)
        self._mode = (self._index + 1) | self._ERRMODE_IGNORE
        self._public = peer_library("libmkl_rt.so*")
        self._kernels: c.CDLL | None = None
        version = c.create_string_buffer(256)
        self._public.MKL_Get_Version_String(version, len(version))
        self.note = f"VML {version.value.decode().partition('Version ')[2].split('-')[0]}"
        self.note += ", error reporting off"
        if direct:
            self._kernels = peer_library(f"libmkl_vml_{machine.isa}.so*")
            self._kernels.mkl_vml_kernel_SetMode(self._mode)
            self.note += (
                f"; the faster of its public call and of its {machine.isa} kernel called directly,"
                " since on this CPU its dispatcher picks generic code"
            )

    def bind(self, cell: Cell) -> NativeCall | None:
        letter = {"f32": "s", "f64": "d", "c64": "c", "c128": "z"}.get(cell.dtype.name)
        if letter and cell.op.name == "cis":  # which is named for its output
            letter = {"s": "c", "d": "z"}[letter]
        stem = self._NAMES.get(cell.op.name, cell.op.name.capitalize())
        function = letter and symbol(self._public, f"vm{letter}{stem}")
        if not function:
            return None
        if self._kernels:
            table = (c.c_size_t * 2).in_dll(self._kernels, f"mkl_vml_kernel_{letter}{stem}_ttab")
            return NativeCall(table[self._index], (len(cell), *cell.addresses))
        return NativeCall(function, (len(cell), *cell.addresses, self._mode))


class _Mapped:
    """A library of functions on one register or one number, which a loop of harness.c applies."""

    _library: c.CDLL
    _ops: tuple[str, ...] = tuple(LIBM_OPS)

    def __init__(self, harness: Harness, isa: str | None) -> None:
        if isa == "other":
            raise OSError("this benchmark drives it on AVX2 and AVX-512 only")
        self._harness, self._isa = harness, isa

    def _symbols(self, cell: Cell, is_single: bool, lanes: int) -> list[str]:
        """The names that the function may have, of which the first that exists is taken."""
        raise NotImplementedError

    def bind(self, cell: Cell) -> NativeCall | None:
        if cell.op.name not in self._ops or cell.dtype.name not in ("f32", "f64"):
            return None
        lanes = (64 if self._isa == "avx512" else 32) // cell.dtype.bytes if self._isa else 1
        names = self._symbols(cell, cell.dtype.name == "f32", lanes)
        function = next(filter(None, (symbol(self._library, name) for name in names)), None)
        if not function:
            return None
        shape = f"{len(cell.inputs)}_{len(cell.outputs)}"
        loop = address(self._harness.library[f"peers_map_{self._isa or cell.dtype.name}_{shape}"])
        return NativeCall(loop, (math.ceil(len(cell) / lanes), *cell.addresses, function))


class Sleef(_Mapped):
    name = "SLEEF"
    _ops = (*LIBM_OPS, "sincos")

    def __init__(self, harness: Harness, machine: Machine) -> None:
        super().__init__(harness, machine.isa)
        self._library = peer_library("libsleef.so*")
        version = Path(self._library._name).resolve().name.partition(".so.")[2]
        self.note = f"{version}, its 1-ULP {machine.isa} functions (erfc has only 1.5 ULP)"

    def _symbols(self, cell: Cell, is_single: bool, lanes: int) -> list[str]:
        stem = f"Sleef_{cell.op.name}{'f' if is_single else 'd'}{lanes}"
        isa = "avx512f" if self._isa == "avx512" else "avx2"
        return [f"{stem}_{accuracy}{isa}" for accuracy in ("", "u10", "u05", "u15")]


class Libmvec(_Mapped):
    name = "libmvec"

    def __init__(self, harness: Harness, machine: Machine) -> None:
        super().__init__(harness, machine.isa)
        self._library = c.CDLL("libmvec.so.1")
        glibc_version = c.CFUNCTYPE(c.c_char_p)(("gnu_get_libc_version", self._library))
        self.note = f"glibc {glibc_version().decode()}, its {machine.isa} functions"

    def _symbols(self, cell: Cell, is_single: bool, lanes: int) -> list[str]:
        shape = f"{'e' if self._isa == 'avx512' else 'd'}N{lanes}{'v' * len(cell.inputs)}"
        return [f"_ZGV{shape}_{cell.op.name}{'f' * is_single}"]


class Libm(_Mapped):
    name = "libm"
    note = "a plain loop, as a yardstick for short arrays"

    def __init__(self, harness: Harness) -> None:
        super().__init__(harness, None)
        self._library = c.CDLL("libm.so.6")

    def _symbols(self, cell: Cell, is_single: bool, lanes: int) -> list[str]:
        return [cell.op.name + "f" * is_single]


class Memcpy:
    name = "memcpy"
    note = "moves as many bytes as the op, as a yardstick for long arrays"

    def bind(self, cell: Cell) -> NativeCall:
        size = len(cell) * cell.bytes_moved // 2
        first = (cell.inputs or (np.zeros(0),))[0]
        source, target = (
            array if array.nbytes >= size else aligned(size, np.uint8, offset)
            for array, offset in ((first, INPUT_OFFSETS[0]), (cell.outputs[0], OUTPUT_OFFSETS[0]))
        )
        if source is not first:
            source.fill(1)  # untouched pages would all be one page of zeros
        args = (target.ctypes.data, source.ctypes.data, size)
        return NativeCall(address(c.CDLL(None).memcpy), args, (source, target))
