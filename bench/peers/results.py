"""What was measured, and the ratios that follow. A ratio is a peer's time over elemtune's."""

from collections.abc import Callable, Iterable
from dataclasses import astuple, dataclass, replace

from . import groups
from .records import Record, summaries

OURS = "elemtune"
USUAL = "usual"  # elemtune again, in the accurate tier and on each op's usual inputs
SIN_THEN_COS = "sin, cos"  # elemtune again, calling one after the other

ALL_PEERS = ("MKL HA", "MKL LA", "SLEEF", "libmvec", "PyTorch", "NumPy")
_ACCURATE = ("MKL HA", "SLEEF", "PyTorch")
RELAXED = ("MKL LA", "libmvec", "NumPy")


@dataclass(frozen=True)
class Score:
    ns: float  # for each element
    ulp: float | None


@dataclass(frozen=True)
class Row:
    op: str  # for a cast, such as "cast to f32"
    dtype: str
    scores: dict[str, Score]

    def is_one_of(self, ops: tuple[str, ...]) -> bool:
        return self.op in ops or self.op.split()[0] in ops

    def rivals(self) -> tuple[str, ...]:
        """For f32 and f64, the peers that promise 1 ULP; for other dtypes, all of them. NumPy's
        arithmetic is correctly rounded in every dtype, and MKL LA's is not."""
        if self.is_one_of(groups.ARITHMETIC) or self.dtype == "f64":
            return (*_ACCURATE, "NumPy")
        return _ACCURATE if self.dtype == "f32" else ALL_PEERS

    def ratio(self, peers: tuple[str, ...] | None = None) -> float | None:
        """Against the fastest of those peers that have this cell, or else of its rivals."""
        times = [self.scores[name].ns for name in peers or self.rivals() if name in self.scores]
        return min(times) / self.scores[OURS].ns if times else None


@dataclass(frozen=True)
class Contest:
    group: str
    ops: tuple[str, ...]
    peers: tuple[str, ...] | None = None  # None for each row's rivals

    def against(self) -> str:
        return "all" if self.peers == ALL_PEERS else ", ".join(self.peers or ["rivals"])


@dataclass(frozen=True)
class Results:
    machine: str
    method: str
    notes: dict[str, str]  # on each contender
    rows: list[Row]

    def records(self, contests: Callable[[str], Iterable[Contest]]) -> list[Record]:
        """Each row's ratio, in each contest of its dtype in which it has a peer."""
        return [
            {"group": c.group, "dtype": row.dtype, "against": c.against(), "op": row.op, "ratio": x}
            for dtype in dict.fromkeys(row.dtype for row in self.rows)
            for c in contests(dtype)
            for row in self.rows
            if row.dtype == dtype and row.is_one_of(c.ops) and (x := row.ratio(c.peers))
        ]

    def against(self, contest: Contest) -> list[Record]:
        return self.records(lambda _: [contest])

    def summaries(self) -> list[Record]:
        return summaries(self.records(_all_contests), "dtype", "group", "against")

    def times(self) -> list[Record]:
        return [
            {"op": row.op, "dtype": row.dtype, "ratio": row.ratio()}
            | {name: astuple(score) for name, score in row.scores.items()}
            for row in self.rows
        ]


def main_contests(dtype: str) -> list[Contest]:
    """Each group of ops, against what it is held to."""
    elementary = groups.COMPLEX_ELEMENTARY if dtype.startswith("c") else groups.ELEMENTARY
    return [
        Contest("transcendental", groups.TRANSCENDENTAL),
        Contest("elementary", elementary),
        Contest("activations", groups.ACTIVATIONS, ("PyTorch",)),
        Contest("gradients", groups.ACTIVATION_GRADIENTS, ("PyTorch",)),
        Contest("sine-and-cosine", groups.SINE_AND_COSINE, (SIN_THEN_COS,)),
        Contest("arithmetic", groups.ARITHMETIC),
        Contest("cheap", groups.CHEAP, ALL_PEERS),
    ]


def _all_contests(dtype: str) -> list[Contest]:
    maths: list[tuple[str, ...]] = [("MKL HA",), (USUAL,)]
    if dtype in ("f32", "f64"):
        maths += [ALL_PEERS, RELAXED, ("libm",)]
    moves: list[tuple[str, ...]] = [("memcpy",)]
    more = {"transcendental": maths, "elementary": maths, "arithmetic": moves, "cheap": moves}
    return [
        replace(main, peers=peers)
        for main in main_contests(dtype)
        for peers in (main.peers, *more.get(main.group, []))
    ]


@dataclass(frozen=True)
class Cases:
    """Ratios on inputs of several kinds, by ISA, dtype, case and op. Above 1 is good."""

    method: str
    ratios: dict[str, dict[str, dict[str, dict[str, float]]]]

    def records(self) -> list[Record]:
        return [
            {"isa": isa, "dtype": dtype, "case": case, "op": op, "ratio": ratio}
            for isa, by_dtype in self.ratios.items()
            for dtype, by_case in by_dtype.items()
            for case, by_op in by_case.items()
            for op, ratio in by_op.items()
        ]

    def summaries(self) -> list[Record]:
        """For each ISA: each case over all ops and dtypes, and then all cases together."""
        together = [s | {"case": "all"} for s in summaries(self.records(), "isa")]
        return summaries(self.records(), "isa", "case") + together
