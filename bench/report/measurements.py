"""Reads Google Benchmark's JSON, and keeps each contender's best round."""
import json
import platform
from pathlib import Path

WORKLOADS = ("shape_small", "shape_large", "point", "overlap", "contacts", "ray", "cast",
             "move_axes", "move_slide", "pairs")
RIVALS = ("plain", "jolt", "embree")
BACKENDS = ("scalar", "sse4", "neon", "avx2", "avx512")
CONTENDERS = (*RIVALS, "simd_off", *BACKENDS)


def processor_name() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.machine())


class Measurements:
    def __init__(self, path: Path) -> None:
        document = json.loads(path.read_text())
        context = document["context"]
        self.backend: str = context["backend"]
        compiler = context["compiler"].replace("GNU", "GCC")
        self.machine = f"{processor_name()}, {context['num_cpus']} cores, {compiler}"
        self.runs: dict[tuple[str, str], dict[str, float]] = {}
        for run in document["benchmarks"]:
            workload, contender = run["name"].split("/")[:2]
            best = self.runs.get((workload, contender))
            if best is None or run["best_ns"] < best["best_ns"]:
                self.runs[workload, contender] = run

    def figure(self, name: str, workload: str, contender: str = "") -> float | None:
        """With no contender named, that of Tuff's default back end."""
        return self.runs.get((workload, contender or self.backend), {}).get(name)

    def time(self, workload: str, contender: str = "") -> float | None:
        """Nanoseconds a query."""
        return self.figure("best_ns", workload, contender)

    def times(self, workload: str, contenders: tuple[str, ...] = CONTENDERS) -> dict[str, float]:
        """Those of the contenders that took part."""
        return {name: time for name in contenders if (time := self.time(workload, name))}


def ratio(top: float | None, bottom: float | None) -> float | None:
    return None if top is None or not bottom else top / bottom


def format_number(value: float | None) -> str:
    """Three digits, or all those before the point."""
    if value is None:
        return ""
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"
