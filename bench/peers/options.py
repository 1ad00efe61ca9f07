"""The command line, and the environment that follows from it."""

import argparse
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TypeVar

from .groups import GROUPS

T = TypeVar("T")

TIERS = ("accurate", "fast", "reproducible")  # in the order of elt_tier
FORMATS = ("text", "markdown", "json")
# Each is a module here, whose race(options) gives Cases.
CASES = (
    "awkward",
    "layouts",
    "formulas",
    "model",
    "calls",
    "loops",
    "losses",
    "unchanged",
    "reductions",
    "fuse",
    "mvec",
)
USUAL_ROUNDS = 101


class UsageError(Exception):
    """A fault of the user's input or set-up, with a message for them."""


@dataclass(frozen=True)
class Size:
    amount: int
    in_mib: bool = False

    def elements(self, element_bytes: int) -> int:
        return (self.amount << 20) // element_bytes if self.in_mib else self.amount

    def __str__(self) -> str:
        return f"{self.amount} {'MiB of input' if self.in_mib else 'elements'}"


IN_CACHE = Size(16384)


@dataclass(frozen=True)
class Options:
    """One race. An empty list of names stands for all."""

    build: Path
    op: tuple[str, ...] = ()
    dtype: tuple[str, ...] = ()
    peer: tuple[str, ...] = ()
    size: Size = IN_CACHE
    tier: str = TIERS[0]
    range: tuple[float, float] | None = None
    nan: float = 0
    avx2: bool = False
    no_table: bool = False
    rounds: int = USUAL_ROUNDS
    save: bool = False


def choose(names: tuple[str, ...], known: Mapping[str, T], option: str) -> list[T]:
    """Those that are named, in their own order; or all, if none is."""
    for name in names:
        if name not in known:
            raise UsageError(f"{option}: '{name}' is none of {', '.join(known)}")
    return [value for name, value in known.items() if not names or name in names]


def peer_flag(name: str) -> str:
    return name.lower().replace(",", "").replace(" ", "-")


def _names(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^, ]+", text.lower()))


def _ops(text: str) -> tuple[str, ...]:
    return tuple(op for name in _names(text) for op in GROUPS.get(name, (name,)))


def _size(text: str) -> Size:
    found = re.fullmatch(r"0*([1-9][0-9]{0,9}) *(mib)?", text.lower())
    if not found:
        raise argparse.ArgumentTypeError(f"'{text}' is neither like 1000 nor like 512MiB")
    return Size(int(found[1]), bool(found[2]))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="bench/peers/run",
        description="Times elemtune and its peers on one thread, in alternating samples.",
        argument_default=argparse.SUPPRESS,
    )
    parser.set_defaults(format=FORMATS[0], cases=None, record=None, pages=False)
    add = parser.add_argument
    add("--env", metavar="DIR", help="the peers' conda environment; created if it does not exist")
    add("--build", type=Path, metavar="DIR", help="elemtune's build folder")
    add("--op", type=_ops, metavar="A,B", help=f"only these ops or groups: {' '.join(GROUPS)}")
    add("--dtype", type=_names, metavar="A,B", help="only these dtypes")
    add("--peer", type=_names, metavar="A,B", help="only these peers, such as mkl-ha,numpy")
    add("--size", type=_size, metavar="N", help=f"elements a call ({IN_CACHE.amount}), or NMiB")
    add("--tier", type=str.lower, choices=TIERS, help="elemtune's accuracy")
    add("--range", type=float, nargs=2, metavar=("LOW", "HIGH"), help="instead of each op's own")
    add("--nan", type=float, metavar="SHARE", help="of the inputs: 0.01 for 1%%")
    add("--avx2", action="store_true", help="hold elemtune and every peer to AVX2")
    add("--no-table", action="store_true", help="use elemtune's built-in defaults")
    add("--rounds", type=int, metavar="N", help=f"the most samples of each time ({USUAL_ROUNDS})")
    add("--cases", type=str.lower, choices=CASES, help="time one of these special cases")
    add("--save", action="store_true", help="with --cases loops, rewrite the package's choice")
    add("--format", type=str.lower, choices=FORMATS, help="of the output")
    add("--record", type=_names, nargs="?", const=(), metavar="A,B", help="remeasure the manual")
    add("--pages", action="store_true", help="only write docs/measurements.json into the manual")
    return parser


def parse(arguments: list[str]) -> tuple[argparse.Namespace, Options]:
    """What to do, and the options of its races."""
    parser = _parser()
    request = parser.parse_args(arguments)
    given = {f.name: getattr(request, f.name) for f in fields(Options) if f.name in request}
    others = given.keys() - {"build", "no_table", "rounds"}
    if (request.pages or request.record is not None) and (request.cases or others):
        parser.error("--record and --pages go only with --rounds, --env, --build and --no-table")
    if request.cases and given.keys() & {"peer", "size", "range", "nan"}:
        parser.error("--cases has its own inputs, so not --peer, --size, --range or --nan")
    if "save" in given and (request.cases != "loops" or given.keys() & {"op", "dtype"}):
        parser.error("--save needs --cases loops, of all ops and dtypes")
    options = Options(**given)
    if options.rounds < 1:
        parser.error("--rounds needs 1 or more")
    if not 0 <= options.nan <= 1:
        parser.error("--nan needs a share from 0 to 1")
    if options.range and not 0 < options.range[1] - options.range[0] < math.inf:
        parser.error("--range needs finite numbers, LOW below HIGH")
    return request, options


def environment(options: Options) -> dict[str, str]:
    """What the libraries must find when they load."""
    variables = {"ELEMTUNE_THREADS": "1", "MKL_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    variables |= {"NUMEXPR_NUM_THREADS": "1", "XLA_FLAGS": "--xla_cpu_multi_thread_eigen=false"}
    if options.no_table:
        variables["ELEMTUNE_TABLE"] = "none"
    if options.avx2:
        variables |= {
            "ELEMTUNE_ISA": "avx2",
            "MKL_ENABLE_INSTRUCTIONS": "AVX2",
            "NUMBA_CPU_NAME": "haswell",
            "NUMBA_CPU_FEATURES": "",
            "ATEN_CPU_CAPABILITY": "avx2",
            # NumPy's names for AVX-512 since 2.4, then those from before.
            "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR"
            " AVX512F AVX512CD AVX512_SKX AVX512_CLX AVX512_CNL",
        }
    return variables
