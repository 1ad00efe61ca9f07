"""What was measured, and the ratios that follow. A ratio is a peer's time over elemtune's."""

from dataclasses import dataclass
from statistics import geometric_mean

OURS = "elemtune"
USUAL = "usual"  # elemtune again, in the accurate tier and on each op's usual inputs

# sinc and cos_backward are in neither group, since no peer has a tuned kernel for them.
TRANSCENDENTAL = tuple("acos asin atan cos cosh erfc exp2 expm1 rsqrt sin sinh tan tanh".split())
CHEAP = tuple("abs angle conj imag nan_to_num real tanh_backward".split())

ALL_PEERS = ("MKL HA", "MKL LA", "SLEEF", "libmvec", "PyTorch", "NumPy")
_ACCURATE = ("MKL HA", "SLEEF", "PyTorch")
RELAXED = ("MKL LA", "libmvec", "NumPy")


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
class Standing:
    """Ratios over several ops."""

    ratios: dict[str, float]
    mean: float  # geometric
    worst: str


@dataclass(frozen=True)
class Results:
    method: str
    isa: str
    notes: dict[str, str]  # on each contender
    rows: list[Row]

    def dtypes(self) -> list[str]:
        return list(dict.fromkeys(row.dtype for row in self.rows))

    def of(self, dtype: str) -> list[Row]:
        return [row for row in self.rows if row.dtype == dtype]

    def standing(self, dtype: str, ops: tuple[str, ...], peers: tuple[str, ...]) -> Standing | None:
        """None if those peers have none of those ops."""
        ratios = {r.op: ratio for r in self.of(dtype) if r.op in ops and (ratio := r.ratio(peers))}
        if not ratios:
            return None
        return Standing(
            ratios, geometric_mean(ratios.values()), min(ratios, key=ratios.__getitem__)
        )


@dataclass(frozen=True)
class Summary:
    dtype: str
    group: str
    against: str
    standing: Standing


def rivals(dtype: str) -> tuple[str, ...]:
    """For f32 and f64, the peers that promise 1 ULP; for other dtypes, all of them."""
    return {"f32": _ACCURATE, "f64": (*_ACCURATE, "NumPy")}.get(dtype, ALL_PEERS)


def _contests(dtype: str) -> list[tuple[str, tuple[str, ...], str, tuple[str, ...]]]:
    fields = {"fastest peer": ALL_PEERS, "MKL HA": ("MKL HA",), USUAL: (USUAL,)}
    if rivals(dtype) != ALL_PEERS:
        fields = {"fastest 1-ULP peer": rivals(dtype), **fields}
        fields |= {"fastest of MKL LA, libmvec, NumPy": RELAXED, "libm": ("libm",)}
    return [
        *(("transcendental", TRANSCENDENTAL, label, peers) for label, peers in fields.items()),
        ("cheap", CHEAP, "fastest peer", ALL_PEERS),
        ("cheap", CHEAP, "memcpy", ("memcpy",)),
    ]


def summarise(results: Results) -> list[Summary]:
    return [
        Summary(dtype, group, label, standing)
        for dtype in results.dtypes()
        for group, ops, label, peers in _contests(dtype)
        if (standing := results.standing(dtype, ops, peers))
    ]
