"""The command line, and the environment that follows from it."""

import argparse
import math
import re
from pathlib import Path

TIERS = ("accurate", "fast", "reproducible")  # in the order of elt_tier
FORMATS = ("text", "markdown", "json")


class UsageError(Exception):
    """A fault of the user's input or set-up, with a message for them."""


class Options(argparse.Namespace):
    build: Path
    op: list[str]
    dtype: list[str]
    size: int
    tier: str
    range: list[float] | None
    nan: float
    avx2: bool
    format: str
    save: Path | None


def _names(text: str) -> list[str]:
    return re.findall(r"[^, ]+", text.lower())


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="bench/peers/run",
        description="Times elemtune and its peers on one thread, in alternating samples.",
    )
    add = parser.add_argument
    add("--env", metavar="DIR", help="the peers' conda environment; created if it does not exist")
    add("--build", type=Path, default="build", metavar="DIR", help="elemtune's build folder")
    add("--op", type=_names, default=[], metavar="A,B", help="only these ops")
    add("--dtype", type=_names, default=[], metavar="A,B", help="only these dtypes")
    add("--size", type=int, default=16384, metavar="N", help="elements a call (%(default)s)")
    add("--tier", type=str.lower, choices=TIERS, default=TIERS[0], help="elemtune's accuracy")
    add("--range", type=float, nargs=2, metavar=("LOW", "HIGH"), help="instead of each op's own")
    add("--nan", type=float, default=0, metavar="SHARE", help="of the inputs: 0.01 for 1%%")
    add("--avx2", action="store_true", help="hold elemtune and every peer to AVX2")
    add("--format", type=str.lower, choices=FORMATS, default=FORMATS[0], help="of the output")
    add("--save", type=Path, metavar="STEM", help="also write STEM.txt, STEM.md and STEM.json")
    return parser


def parse(arguments: list[str]) -> Options:
    parser = _parser()
    options = parser.parse_args(arguments, Options())
    if options.size < 1:
        parser.error("--size needs 1 or more")
    if not 0 <= options.nan <= 1:
        parser.error("--nan needs a share from 0 to 1")
    if options.range and not 0 < options.range[1] - options.range[0] < math.inf:
        parser.error("--range needs finite numbers, LOW below HIGH")
    if options.save and not options.save.parent.is_dir():
        parser.error(f"--save: there is no folder {options.save.parent}")
    return options


def environment(options: Options) -> dict[str, str]:
    """What the libraries must find when they load."""
    variables = {"ELEMTUNE_THREADS": "1", "MKL_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    if options.avx2:
        variables |= {
            "ELEMTUNE_ISA": "avx2",
            "MKL_ENABLE_INSTRUCTIONS": "AVX2",
            "ATEN_CPU_CAPABILITY": "avx2",
            # NumPy's names for AVX-512 since 2.4, then those from before.
            "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR"
            " AVX512F AVX512CD AVX512_SKX AVX512_CLX AVX512_CNL",
        }
    return variables
