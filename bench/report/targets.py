"""The speed targets, each as a figure from one run and the limit that it should keep."""
from dataclasses import dataclass

from measurements import Measurements, format_number, ratio

# How many times faster than a rival Tuff should be: among cubes, and in a built world.
SPEEDUPS: dict[tuple[str, str], tuple[float, float | None]] = {
    ("shape_small", "plain"): (20, None),
    ("shape_large", "plain"): (9, None),
    ("point", "plain"): (4, 2),
    ("overlap", "plain"): (7, 4),
    ("contacts", "plain"): (2.5, 2.5),
    ("ray", "plain"): (6, 4),
    ("ray", "embree"): (4, 2.5),
    ("cast", "plain"): (4, 3),
    ("move_axes", "plain"): (4, 4),
    ("move_slide", "plain"): (3, 3),
    ("capsule_overlap", "jolt"): (8, 8),
    ("capsule_cast", "jolt"): (8, 8),
    ("turned_overlap", "jolt"): (8, 8),
    ("turned_cast", "jolt"): (8, 8),
    ("pairs", "plain"): (2.2, None),
    ("sphere_cast", "plain"): (2.5, 2),
    ("ray_ships", "jolt"): (8, None),
    ("move_ships", "jolt"): (8, None),
    ("ray_entities", "plain"): (3, None),
    ("cast_entities", "plain"): (3, None),
    ("nearest", "plain"): (3, None),
    ("distance", "plain"): (3, 3),
    ("cameras", "plain"): (3, None),
}

MOST_OVER_RELEASE = 1.1

MOVES = ("move_axes", "move_slide")
QUERIES = ("point", "overlap", "contacts", "ray", "cast", *MOVES)


def limits(others: float, workloads: tuple[str, ...] = QUERIES, **some: float) -> dict[str, float]:
    return dict.fromkeys(workloads, others) | some


# The most that WORKLOAD@CONDITION may cost over WORKLOAD.
CLIFFS: dict[str, dict[str, float]] = {
    "outputs": limits(2, ("point", "overlap", "ray", "cast", *MOVES), point=4, overlap=3),
    "far_entity": limits(1.5),
    "far_ships": limits(1.2),
    "boats": limits(2, overlap=3),
    "glass": limits(1.5),
    "glass_removed": limits(1.5),
    "4_areas": limits(2, point=3, overlap=2.5),
    "16_areas": limits(2, point=3, overlap=2.5, pairs=3),
    "water": limits(1.5),
    "water_sensing": limits(3, MOVES),
    "in_area": limits(2, MOVES),
    "on_solid": limits(2, MOVES),
    "movers": limits(1.5, MOVES),
    "half_1.5": limits(5, MOVES),
    "half_2": limits(8, MOVES),
    "mixed": {"pairs": 3},
}

# The most that a sphere may cost over a box of its size, by the suffix of its world.
SPHERES = {"": 2, "@meshes": 3}
# The most that a capsule or a turned box may cost over an upright box.
MOST_OVER_UPRIGHT = 3


@dataclass
class Target:
    value: float | None  # None when it was not measured.
    limit: float | None  # None when nothing is asked.
    at_most: bool = False
    unit: str = "x"

    @property
    def met(self) -> bool:
        if self.value is None or self.limit is None:
            return False
        return self.value <= self.limit if self.at_most else self.value >= self.limit

    @property
    def figure(self) -> str:
        return "" if self.value is None else format_number(self.value) + self.unit

    @property
    def counts(self) -> bool:
        return self.value is not None and self.limit is not None

    @property
    def summary(self) -> str:
        if not self.counts:
            return self.figure
        return f"{self.figure} ({self.limit:g}{'' if self.met else ' MISSED'})"


def speedup(run: Measurements, workload: str, rival: str) -> float | None:
    """There is no plain sliding mover: the per-axis one stands in, on the same inputs."""
    theirs = workload.replace("move_slide", "move_axes") if rival == "plain" else workload
    return ratio(run.time(theirs, rival), run.time(workload))


def cliffs(run: Measurements, contender: str) -> dict[str, dict[str, Target]]:
    def cost(workload: str, bare: str, limit: float) -> Target:
        return Target(ratio(run.time(workload, contender), run.time(bare, contender)), limit, True)

    rows = {condition: {name: cost(f"{name}@{condition}", name, limit)
                        for name, limit in most.items()}
            for condition, most in CLIFFS.items()}
    for shape in ("capsule", "turned"):
        for world in ("", "@village"):
            rows[f"{shape}{world}"] = {
                name: cost(f"{shape}_{name}{world}", f"{name}{world}", MOST_OVER_UPRIGHT)
                for name in ("overlap", "cast")}
    for world, limit in SPHERES.items():
        rows[f"sphere{world}"] = {name: cost(f"sphere_{name}{world}", f"small_{name}{world}", limit)
                                  for name in ("overlap", "cast")}
    return rows


def piercing(run: Measurements, worlds: list[str]) -> dict[str, Target]:
    """The cost of each thing that a piercing ray meets, over that of a closest-hit ray."""
    def cost(suffix: str) -> Target:
        each = ratio(run.time(f"pierce{suffix}"), run.figure("things_met", f"pierce{suffix}"))
        return Target(ratio(each, run.time(f"ray{suffix}")), 2, True)

    return {"cubes": cost(""), **{name: cost(f"@{name}") for name in worlds}}


def stalls(run: Measurements, contender: str) -> dict[str, Target]:
    def unstick(half: int) -> Target:
        return Target(run.milliseconds(f"unstick_{half}", contender), 1000, True, " ms")

    return {
        "unsticking a buried box of half extent 128": unstick(128),
        "the same at the limits, half extent 4,096": unstick(4096),
        "ticks to part a heap of 500": Target(
            run.figure("ticks_to_part", "heap", contender), 20, True, ""),
        "those ticks, over their pairs": Target(
            ratio(run.time("heap", contender), run.time("heap_pairs", contender)), 10, True),
        "the worst edit while streaming, over the mean": Target(
            run.figure("worst_over_mean", "stream", contender), 100, True),
    }


def regions(run: Measurements) -> dict[str, Target]:
    return {name: Target(ratio(run.time("views_by_cell"), run.time(name)), least)
            for name, least in (("views", 10), ("views_turned", None))}


def against_release(run: Measurements) -> dict[str, tuple[float | None, float | None, Target]]:
    """Each with the two figures that it compares: the one to beat, and today's."""
    def gain(workload: str, least: float, bare: str = "", rival: str = run.release
             ) -> tuple[float | None, float | None, Target]:
        before, now = run.milliseconds(bare or workload, rival), run.milliseconds(workload)
        return before, now, Target(ratio(before, now), least)

    frame = "frame_1000000"
    memory = run.figure("worlds_of_memory", "copy")
    return {
        **{f"{name}, ms a frame": gain(name, 4)
           for name in run.workloads if name.partition("@")[0] == "simulate"},
        f"{frame}, ms": gain(frame, 4),
        "the same with sorted rows, ms": gain(f"{frame}@sorted", 6, frame),
        "today's on one thread and on two, ms": gain(f"{frame}@threads", 1.7, frame, run.backend),
        "today's resting tick, all awake and with sleep, ms": gain(
            "tick_resting", 3, "tick_resting@awake", run.backend),
        "a copy after ten edits, ms": gain("copy", 100),
        "a hash after ten edits, ms": gain("hash", 100),
        "memory with 32 such copies, in worlds": (
            run.figure("worlds_of_memory", "copy", run.release), memory,
            Target(memory, 1.5, True, "")),
    }
