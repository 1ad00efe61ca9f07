"""The CPU that the figures are measured on."""

import platform
from dataclasses import dataclass
from pathlib import Path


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
