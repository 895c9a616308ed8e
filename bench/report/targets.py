"""The speed targets, each as a figure from one run and the limit that it should keep."""
from dataclasses import dataclass
from statistics import geometric_mean

from measurements import RIVALS, WORKLOADS, Measurements, format_number, ratio

# How many times faster than each rival Tuff should be.
SPEEDUPS: dict[str, dict[str, float]] = {
    "shape_small": {"plain": 20},
    "shape_large": {"plain": 7},
    "point": {"plain": 4, "jolt": 50},
    "overlap": {"plain": 6, "jolt": 35},
    "contacts": {"plain": 1.5},
    "ray": {"plain": 5, "jolt": 10, "embree": 4},
    "cast": {"plain": 3, "jolt": 20},
    "move_axes": {"plain": 2.5},
    "move_slide": {"jolt": 80},
    "pairs": {"plain": 1.5, "jolt": 30},
}


@dataclass
class Target:
    value: float | None  # None when it was not measured.
    limit: float
    at_most: bool = False
    unit: str = "x"

    @property
    def met(self) -> bool:
        if self.value is None:
            return False
        return self.value <= self.limit if self.at_most else self.value >= self.limit

    @property
    def goal(self) -> str:
        return f"{'<=' if self.at_most else '>='} {self.limit:g}{self.unit}"

    @property
    def verdict(self) -> str:
        return "met" if self.met else "MISSED"

    @property
    def figure(self) -> str:
        return format_number(self.value) + self.unit


def plain_time(run: Measurements, workload: str) -> float | None:
    """There is no plain sliding mover: the per-axis one stands in, on the same inputs."""
    return run.time(workload.replace("move_slide", "move_axes"), "plain")


def against_rivals(run: Measurements, workload: str) -> dict[str, Target]:
    """Where no more is asked, Tuff should at least be ahead."""
    times = {rival: run.time(workload, rival) for rival in RIVALS}
    times["plain"] = plain_time(run, workload)
    return {rival: Target(ratio(time, run.time(workload)), SPEEDUPS[workload].get(rival, 1))
            for rival, time in times.items()}


def under_other_conditions(run: Measurements, workload: str) -> dict[str, Target]:
    def cost(variant: str) -> float | None:
        return ratio(run.time(f"{workload}@{variant}"), run.time(workload))

    single, plain = run.time(f"{workload}@single"), plain_time(run, workload)
    return {
        "village": Target(cost("village"), 3, at_most=True),
        "this world": Target(ratio(1, cost("terrain")), 3, at_most=True),
        "10x entities": Target(cost("many"), 1.5, at_most=True),
        "10x world": Target(cost("large"), 1.5, at_most=True),
        "2 threads": Target(ratio(1, cost("threads")), 1.7),
        "one item": Target(ratio(single, plain), 2, at_most=True),
        "scalar": Target(
            ratio(run.time(workload, "scalar"), run.time(workload, "plain")), 1, at_most=True),
    }


def other_targets(run: Measurements) -> dict[str, Target]:
    gains = [ratio(run.time(name, "scalar"), run.time(name, "avx2")) for name in WORKLOADS]
    mean_gain = geometric_mean(gain for gain in gains if gain) if all(gains) else None
    return {
        "avx2 over scalar, geometric mean": Target(mean_gain, 2.5),
        "a block edit, over Jolt's rebuild of an 8^3 chunk": Target(
            ratio(run.time("edit", "jolt"), run.time("edit")), 25),
        "setting a chunk, in plain rays": Target(
            ratio(run.time("set_chunk"), run.time("ray", "plain")), 100, True, ""),
        "bytes a cell in the terrain's mixed chunks": Target(
            run.figure("bytes_a_cell", "set_chunk"), 4.75, True, ""),
        "bytes a cell in mixed chunks with no air": Target(
            run.figure("bytes_a_full_cell", "set_chunk"), 4.75, True, ""),
        "cost a box in a crowd of 4,500, against 450": Target(
            ratio(run.time("crowd_4500"), run.time("crowd_450")), 1.5, at_most=True),
    }
