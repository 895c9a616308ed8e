"""Reads Google Benchmark's JSON, and keeps the least of each figure over the rounds."""
import json
import os
import platform
from pathlib import Path

WORKLOADS = ("shape_small", "shape_large", "point", "overlap", "contacts", "ray", "cast",
             "move_axes", "move_slide", "pairs", "sphere_cast", "ray_entities", "cast_entities")
RIVALS = ("plain", "jolt", "embree")
BACKENDS = ("scalar", "sse4", "neon", "avx2", "avx512")
CONTENDERS = (*RIVALS, "simd_off", *(f"release_{name}" for name in BACKENDS), *BACKENDS)


def processor_name() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.machine())


class Measurements:
    def __init__(self, paths: list[Path]) -> None:
        documents = [json.loads(path.read_text()) for path in paths]
        context = documents[0]["context"]
        self.backend: str = context["backend"]
        self.release = f"release_{self.backend}"
        parts = [processor_name(), f"{os.cpu_count()} cores", context.get("compiler")]
        self.machine = ", ".join(filter(None, parts)).replace("GNU", "GCC")
        self.left_out: dict[str, str] = {
            key.removeprefix("left out "): reason for key, reason in context.items()
            if key.startswith("left out ")}
        self.runs: dict[tuple[str, str], dict[str, float]] = {}
        for run in (run for document in documents for run in document["benchmarks"]):
            workload, contender = run["name"].split("/")[:2]
            least = self.runs.setdefault((workload, contender), {})
            for name, value in run.items():
                if isinstance(value, (int, float)):
                    least[name] = min(value, least.get(name, value))
        self.workloads = list(dict.fromkeys(workload for workload, _ in self.runs))

    def figure(self, name: str, workload: str, contender: str = "") -> float | None:
        """With no contender named, that of Tuff's default back end."""
        return self.runs.get((workload, contender or self.backend), {}).get(name)

    def time(self, workload: str, contender: str = "") -> float | None:
        """Nanoseconds a query."""
        return self.figure("best_ns", workload, contender)

    def milliseconds(self, workload: str, contender: str = "") -> float | None:
        """For all of its rows."""
        time, rows = self.time(workload, contender), self.figure("rows", workload, contender)
        return None if time is None or rows is None else time * rows / 1e6

    def times(self, workload: str, contenders: tuple[str, ...] = CONTENDERS) -> dict[str, float]:
        """Those of the contenders that took part."""
        return {name: time for name in contenders if (time := self.time(workload, name))}


def ratio(top: float | None, bottom: float | None) -> float | None:
    return None if top is None or not bottom else top / bottom


def format_number(value: float | None) -> str:
    """Three digits, or all those before the point."""
    if value is None:
        return ""
    if 0 < value < 0.1:
        return f"{value:.2g}"
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"
