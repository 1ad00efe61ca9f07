"""Measures the figures of the manual, and stores them."""

import json
import math
import subprocess
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from .data import TAKEN_LOOPS, Figure, store
from .groups import CHEAP, ELEMENTARY, TRANSCENDENTAL
from .launch import launch, launch_cases
from .machine import Machine
from .options import CASES, Options, Size, UsageError, choose, peer_flag
from .records import Record, split, summaries
from .results import RELAXED, USUAL, Contest, main_contests

UNTUNED_CASES = ("model", "calls", "loops", "losses", "unchanged", "fuse", "mvec")
VERIFY = "verify --dtype bf16,f16,f32,f64,c64,c128 --exhaustive --samples 10000000 --json"

REALS = {"dtype": ("f32", "f64")}
LONG = {"size": Size(512, in_mib=True), "no_table": True}
LONG_F32_OPS = ("exp2", "add", "divide", "sqrt", "floor", "less", "where", "cast")

# The figures that are races of single ops: each contest, with the options that it changes.
RACES: dict[str, list[tuple[Contest, dict[str, Any]]]] = {
    "fast": [(Contest("transcendental", TRANSCENDENTAL, RELAXED), {"tier": "fast", **REALS})],
    "avx2": [
        (Contest(group, ops, ("MKL HA",)), {"avx2": True, **REALS})
        for group, ops in (("transcendental", TRANSCENDENTAL), ("elementary", ELEMENTARY))
    ],
    "long-arrays": [
        (Contest("cheap", CHEAP, ("memcpy",)), LONG),
        (Contest("others", LONG_F32_OPS, ("memcpy",)), {"dtype": ("f32",), **LONG}),
    ],
    "short-arrays": [
        (Contest(f"n = {n}", TRANSCENDENTAL, ("libm",)), {"size": Size(n), "dtype": ("f32",)})
        for n in (1, 2, 3, 4, 8, 16)
    ],
    "costs": [
        (Contest("large angles", ("cos", "sin", "tan"), (USUAL,)), {"range": (-1e6, 1e6), **REALS}),
        (Contest("1% NaN", TRANSCENDENTAL, (USUAL,)), {"nan": 0.01}),
        (Contest("reproducible tier", TRANSCENDENTAL, (USUAL,)), {"tier": "reproducible"}),
    ],
}


def _in_cache(base: Options) -> Figure:
    run = launch(base)
    return Figure(
        method=run.method, records=run.records(main_contests), peers=run.notes, times=run.times()
    )


def _races(name: str, base: Options) -> Figure:
    records, times = [], []
    for contest, changes in RACES[name]:
        peers = tuple(map(peer_flag, contest.peers or ()))
        run = launch(replace(base, op=contest.ops, peer=peers, **changes))
        records += run.against(contest)
        times += [{"group": contest.group} | row for row in run.times()]
    return Figure(method=f"{run.machine}.", records=records, peers=run.notes, times=times)


def _taken(records: list[Record]) -> list[Record]:
    lines = map(str.split, TAKEN_LOOPS.read_text().splitlines())
    taken = {(isa, op, dtype) for isa, op, *dtypes in lines for dtype in dtypes}
    found = []
    for loops in split(records, "isa", "dtype", "case").values():
        ours = [r for r in loops if (r["isa"], r["op"], r["dtype"]) in taken]
        if loops[0]["case"] in ("in cache", "10 elements"):
            found += [s | {"taken": f"{len(ours)} of {len(loops)}"} for s in summaries(ours)]
    return found


def _cases(kind: str, base: Options) -> Figure:
    cases = launch_cases(kind, replace(base, no_table=base.no_table or kind in UNTUNED_CASES))
    records = cases.summaries() if kind in ("awkward", "layouts") else cases.records()
    return Figure(method=cases.method, records=_taken(records) if kind == "loops" else records)


def _elemtune(base: Options, arguments: str) -> str:
    return subprocess.check_output([base.build / "bin/elemtune", *arguments.split()], text=True)


def _errors(base: Options) -> Figure:
    records = []
    results = json.loads(_elemtune(base, VERIFY))["results"]
    for variants in split(results, "op", "dtype", "bound").values():
        worst = max(variants, key=lambda variant: variant["max_ulp"])
        record = {key: worst[key] for key in ("op", "dtype", "bound", "inputs", "worst_input")}
        records.append(record | {"ulp": math.ceil(worst["max_ulp"] * 1000) / 1000})
    machine = Machine.detect(avx2_only=False)
    return Figure(method=f"`elemtune {VERIFY}`, on {machine.name}, {machine.isa}.", records=records)


FIGURES: dict[str, Callable[[Options], Figure]] = {
    "in-cache": _in_cache,
    **{name: partial(_races, name) for name in RACES},
    **{kind: partial(_cases, kind) for kind in CASES},
    "errors": _errors,
}


def record(names: tuple[str, ...], base: Options) -> None:
    """Those figures, or all. Each is stored as soon as it has been measured."""
    for name in choose(names, {name: name for name in FIGURES}, "--record"):
        print(f"figure: {name}", file=sys.stderr)
        figure = FIGURES[name](base)
        if not figure["records"]:
            raise UsageError(f"{name} needs a peer that is not installed; its old figures stay")
        store(name, {"release": _elemtune(base, "--version").split()[-1], **figure})
