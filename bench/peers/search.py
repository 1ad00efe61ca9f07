"""Measures the search's regret on recorded spaces, and its own cost on a million settings.

Regret is how much slower the fastest setting that was tried is than the fastest of all.
"""

import argparse
import itertools
import math
import resource
import subprocess
import sys
import tempfile
from codecs import BOM_UTF8
from pathlib import Path
from statistics import geometric_mean

from .data import store
from .machine import Machine
from .records import Record

BUDGETS = (50, 100)
LARGE_SPACES = ((2, 1000), (6, 10), (20, 2))  # knobs, and the values of each
COSTED_TRIALS = 1000


def _recorded_times(space: Path) -> list[float]:
    lines = space.read_bytes().removeprefix(BOM_UTF8).splitlines()
    rows = [line for line in lines if line.strip()]
    times = [row.split()[-1].lower() for row in rows[1:]]
    return [math.inf if time == b"failed" else float(time) for time in times]


def _tried_rows(program: Path, space: Path, trials: int, seed: int) -> list[int]:
    command = [str(program.resolve()), str(space), str(trials), str(seed)]
    replay = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if replay.returncode:  # it has named the cause
        sys.exit(2)
    return [int(row) for row in replay.stdout.split()]


def _slowdowns(program: Path, space: Path, seeds: int) -> list[float]:
    searches = [[_tried_rows(program, space, n, seed) for seed in range(seeds)] for n in BUDGETS]
    times = _recorded_times(space)
    best = min(times)
    if not 0 < best < math.inf:
        sys.exit(f"{space}: regret needs a fastest time above 0")
    return [
        geometric_mean(min(times[row] for row in rows) / best for rows in replays)
        for replays in searches
    ]


def _regret(program: Path, spaces: list[Path], seeds: int) -> list[Record]:
    """Spaces whose names differ only after a hyphen are one kernel on several devices."""
    kernels: dict[str, list[list[float]]] = {}
    for space in spaces:
        ratios = _slowdowns(program, space, seeds)
        print(*(f"{ratio - 1:6.1%}" for ratio in ratios), space.stem, flush=True)
        kernels.setdefault(space.stem.split("-")[0], []).append(ratios)
    kernels["all"] = [ratios for rows in kernels.values() for ratios in rows]
    return [
        {"kind": "regret", "spaces": f"{name} ({len(rows)})"}
        | {
            f"after {trials} trials": f"{geometric_mean(column) - 1:.1%}"
            for trials, column in zip(BUDGETS, zip(*rows, strict=True), strict=True)
        }
        for name, rows in kernels.items()
    ]


def _write_bowl(space: Path, knobs: int, values: int) -> None:
    with space.open("w") as file:
        print(*(f"k{j}" for j in range(knobs)), "ms", sep="\t", file=file)
        for setting in itertools.product(range(1, values + 1), repeat=knobs):
            time = 1 + sum((j + 1) * abs(x / values - 0.6) for j, x in enumerate(setting))
            file.write("\t".join(map(str, (*setting, time))) + "\n")


def _cpu_seconds(program: Path, space: Path, trials: int) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    _tried_rows(program, space, trials, 0)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def _cost(program: Path) -> list[Record]:
    """The worst of the large spaces. A search of one trial shows what reading the file takes."""
    seconds = 0.0
    with tempfile.TemporaryDirectory() as work:
        space = Path(work, "bowl.tsv")
        for knobs, values in LARGE_SPACES:
            _write_bowl(space, knobs, values)
            reading = _cpu_seconds(program, space, 1)
            seconds = max(seconds, _cpu_seconds(program, space, COSTED_TRIALS) - reading)
    peak_kib = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    return [
        {"kind": "time", "gain": f"{1000 * seconds / COSTED_TRIALS:.1f} ms"},
        {"kind": "memory", "gain": f"{peak_kib / 1024:.0f} MiB"},
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("build", type=Path)
    parser.add_argument("spaces", metavar="SPACE.tsv", type=Path, nargs="+")
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--record", action="store_true", help="store the figures for the manual")
    given = parser.parse_args()
    program = given.build / "bin/replay-search"
    if not program.is_file():
        parser.error(f"there is no {program}: build the target replay-search")
    if given.seeds < 1:
        parser.error("--seeds must be 1 or more")
    records = _regret(program, given.spaces, given.seeds) + _cost(program)
    for record in records:
        print(*record.values())
    if given.record:
        method = (
            f"Regret is a geometric mean over the spaces and {given.seeds} seeds. The cost is that "
            f"of the worst of {len(LARGE_SPACES)} spaces, with 2 to 20 knobs, over "
            f"{COSTED_TRIALS:,} trials, on {Machine.detect(avx2_only=False).name}."
        )
        version = subprocess.check_output([given.build / "bin/elemtune", "--version"], text=True)
        store("search", {"release": version.split()[-1], "method": method, "records": records})


if __name__ == "__main__":
    main()
