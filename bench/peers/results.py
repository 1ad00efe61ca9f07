"""What was measured, and the ratios that follow. A ratio is a peer's time over elemtune's."""

from dataclasses import dataclass
from statistics import geometric_mean

OURS = "elemtune"

# sinc and cos_backward are in neither group, since no peer has a tuned kernel for them.
TRANSCENDENTAL = "acos asin atan cos cosh erfc exp2 expm1 rsqrt sin sinh tan tanh".split()
CHEAP = "abs angle conj imag nan_to_num real tanh_backward".split()

ALL_PEERS = ("MKL HA", "MKL LA", "SLEEF", "libmvec", "PyTorch", "NumPy")
_ACCURATE = ("MKL HA", "SLEEF", "PyTorch")
_RELAXED = ("MKL LA", "libmvec", "NumPy")


@dataclass(frozen=True)
class Score:
    ns: float  # for each element
    ulp: float | None


@dataclass(frozen=True)
class Row:
    op: str
    dtype: str
    scores: dict[str, Score]

    def ratio(self, peers: tuple[str, ...]) -> float | None:
        """Against the fastest of those peers that have this cell."""
        times = [self.scores[name].ns for name in peers if name in self.scores]
        return min(times) / self.scores[OURS].ns if times else None


@dataclass(frozen=True)
class Results:
    method: str
    notes: dict[str, str]  # on each contender
    rows: list[Row]


@dataclass(frozen=True)
class Summary:
    dtype: str
    group: str
    against: str
    ops: int
    geometric_mean: float
    worst: float
    worst_op: str


def rivals(dtype: str) -> tuple[str, ...]:
    """For f32 and f64, the peers that promise 1 ULP; for other dtypes, all of them."""
    return {"f32": _ACCURATE, "f64": (*_ACCURATE, "NumPy")}.get(dtype, ALL_PEERS)


def _contests(dtype: str) -> list[tuple[str, list[str], str, tuple[str, ...]]]:
    fields = {"fastest peer": ALL_PEERS, "MKL HA": ("MKL HA",)}
    if rivals(dtype) != ALL_PEERS:
        fields = {"fastest 1-ULP peer": rivals(dtype), **fields}
        fields |= {"fastest of MKL LA, libmvec, NumPy": _RELAXED, "libm": ("libm",)}
    return [
        *(("transcendental", TRANSCENDENTAL, label, peers) for label, peers in fields.items()),
        ("cheap", CHEAP, "fastest peer", ALL_PEERS),
        ("cheap", CHEAP, "memcpy", ("memcpy",)),
    ]


def summarise(rows: list[Row]) -> list[Summary]:
    summaries = []
    for dtype in dict.fromkeys(row.dtype for row in rows):
        for group, ops, label, peers in _contests(dtype):
            entered = (row for row in rows if row.dtype == dtype and row.op in ops)
            ratios = {row.op: ratio for row in entered if (ratio := row.ratio(peers))}
            if ratios:
                worst_op, worst = min(ratios.items(), key=lambda item: item[1])
                mean = geometric_mean(ratios.values())
                summaries.append(Summary(dtype, group, label, len(ratios), mean, worst, worst_op))
    return summaries
