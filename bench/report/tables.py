"""Lays the measurements out as tables, for a terminal or as Markdown."""
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from measurements import BACKENDS, CONTENDERS, RIVALS, WORKLOADS, Measurements, format_number, ratio
from targets import (CLIFFS, MOST_OVER_RELEASE, QUERIES, SPEEDUPS, Target, against_release, cliffs,
                     piercing, regions, speedup, stalls)

SCALES = ("large", "many", "threads", "single")


@dataclass
class Table:
    """Rows of cells by column name. Rows and columns with nothing in them are left out."""
    title: str
    first_column: str
    rows: dict[str, dict[str, str]]
    targets: list[Target] = field(default_factory=list)

    def grid(self) -> list[list[str]]:
        rows = {name: cells for name, cells in self.rows.items() if any(cells.values())}
        named = dict.fromkeys(column for cells in rows.values() for column in cells)
        columns = [name for name in named if any(cells.get(name) for cells in rows.values())]
        return [[self.first_column, *columns],
                *([name, *(cells.get(column, "") for column in columns)]
                  for name, cells in rows.items())]

    def as_text(self) -> str:
        grid = self.grid()
        widths = [max(map(len, column)) for column in zip(*grid)]
        lines = ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip()
                 for row in grid]
        return "\n".join([self.title, *lines])

    def as_markdown(self) -> str:
        head, *body = self.grid()
        rule = ["---", *["---:"] * (len(head) - 1)]
        lines = [f"| {' | '.join(row)} |" for row in (head, rule, *body)]
        return "\n".join([f"{self.title}:", "", *lines])


def target_table(title: str, first_column: str, rows: dict[str, dict[str, Target]]) -> Table:
    return Table(title, first_column,
                 {name: {column: target.summary for column, target in row.items()}
                  for name, row in rows.items()},
                 [target for row in rows.values() for target in row.values() if target.counts])


def time_table(run: Measurements, title: str, workloads: Iterable[str]) -> Table:
    return Table(title, "workload",
                 {workload: {name: format_number(run.time(workload, name)) for name in CONTENDERS}
                  for workload in workloads})


def rival_table(run: Measurements, world: str, worlds: list[str]) -> Table:
    # Each column's name, its workloads' suffix, and whether it is a world of cubes.
    columns = [("cubes" if world == "terrain" else Path(world).name, "", world == "terrain")]
    columns += [("cubes" if name == "terrain" else name, f"@{name}", name == "terrain")
                for name in worlds]
    rows = {}
    for rival in RIVALS:
        for workload in dict.fromkeys([*WORKLOADS, *(name for name, _ in SPEEDUPS)]):
            cubes, built = SPEEDUPS.get((workload, rival), (None, None))
            rows[f"{workload}, over {rival}"] = {
                name: Target(speedup(run, workload + suffix, rival), cubes if is_cubes else built)
                for name, suffix, is_cubes in columns}
    return target_table(f"Times faster with {run.backend} (and the target)", "workload", rows)


def variant_table(run: Measurements, title: str, suffixes: Iterable[str]) -> Table:
    rows = {f"{suffix} {contender}": {
                name: format_number(run.time(f"{name}@{suffix}", contender)) for name in WORKLOADS}
            for suffix in suffixes for contender in (*RIVALS, run.backend)}
    return Table(title, "variant", rows)


def slowdown_table(run: Measurements, worlds: list[str]) -> Table:
    def over_release(workload: str, backend: str = run.backend) -> Target:
        return Target(ratio(run.time(workload, backend), run.time(workload, f"release_{backend}")),
                      MOST_OVER_RELEASE, True)

    rows = {name: {backend: over_release(name, backend) for backend in BACKENDS}
            | {suffix: over_release(f"{name}@{suffix}")
               for suffix in ("single", "large", *worlds)}
            for name in (*WORKLOADS, "edit", "set_chunk", "frame_10000", "frame_100000")}
    return target_table("Time over release 1.0's (and the limit)", "workload", rows)


def release_table(run: Measurements) -> Table:
    figures = {name: row for name, row in against_release(run).items() if row[1] is not None}
    rows = {name: {"before": format_number(before), "today": format_number(today),
                   "result (target)": target.summary}
            for name, (before, today, target) in figures.items()}
    return Table("Against release 1.0", "work", rows,
                 [target for _, _, target in figures.values() if target.counts])


def cliff_tables(run: Measurements) -> list[Table]:
    def in_order(row: dict[str, Target]) -> dict[str, Target]:
        return dict.fromkeys(QUERIES, Target(None, None)) | row

    before = {name: {workload: target.figure for workload, target in in_order(row).items()}
              for name, row in cliffs(run, run.release).items()}
    today = {name: in_order(row) for name, row in cliffs(run, run.backend).items()}
    stalled = stalls(run, run.release)
    return [target_table("No cliffs: cost over the bare case (and the limit)", "condition", today),
            Table("The same in release 1.0", "condition", before),
            target_table("No stalls (and the limit)", "work",
                         {name: {"1.0": Target(stalled[name].value, None), "today": target}
                          for name, target in stalls(run, run.backend).items()})]


def other_work_table(run: Measurements, worlds: list[str]) -> Table:
    shown = {*WORKLOADS, *(f"{name}@{suffix}" for name in WORKLOADS
                           for suffix in (*worlds, *SCALES, *CLIFFS))}
    others = [name for name in run.workloads
              if name not in shown and not name.startswith("simulate")]
    return time_table(run, "Nanoseconds a row for other work", others)


def stage_table(run: Measurements) -> Table:
    rows = {name: {contender: format_number(run.milliseconds(name, contender))
                   for contender in (run.release, run.backend)}
            for name in run.workloads if name.startswith("simulate.")}
    return Table("Milliseconds a frame in each stage of tuff simulate", "stage", rows)


def memory_table(run: Measurements) -> Table:
    kinds = {"the terrain's mixed chunks": "bytes_a_cell", "with no air": "bytes_a_full_cell"}
    rows = {name: {contender: format_number(run.figure(figure, "set_chunk", contender))
                   for contender in (run.release, run.backend)} for name, figure in kinds.items()}
    return Table("Bytes a cell", "chunks", rows)


def percent(share: float | None, digits: int) -> str:
    return "" if share is None else f"{share:.{digits}%}"


def vector_table(run: Measurements) -> Table:
    shares = {name: percent(run.figure("vector_share", name), 1) for name in run.workloads}
    rows = {name: {"share": share} for name, share in shares.items()
            if "@" not in name or share != "100.0%"}
    return Table("Mover rows finished by vector code, leaving out variants where all are",
                 "workload", rows)


def agreement_table(run: Measurements) -> Table:
    rows = {workload: {rival: percent(run.figure("differing_share", workload, rival) or None, 4)
                       for rival in (*RIVALS, run.release)} for workload in run.workloads}
    return Table("Answers that differ from Tuff's, where any do", "workload", rows)


def make_tables(run: Measurements, world: str, built: list[str]) -> list[Table]:
    worlds = ["village" if world == "terrain" else "terrain", *(Path(file).name for file in built)]
    left_out = {name: {"reason": reason} for name, reason in run.left_out.items()}
    tables = [time_table(run, "Nanoseconds a query", WORKLOADS), rival_table(run, world, worlds),
              target_table("Cost over a closest-hit ray (and the limit)", "work",
                           {"each thing pierced": piercing(run, worlds)}),
              slowdown_table(run, worlds), release_table(run), *cliff_tables(run),
              target_table("Times faster than tuff_world_get_cells (and the target)", "workload",
                           {name: {"today": target} for name, target in regions(run).items()}),
              Table("Left out, and so not counted among the targets", "workload", left_out),
              variant_table(run, "Nanoseconds a query in other worlds and at other scales",
                            (*worlds, *SCALES)),
              variant_table(run, "Nanoseconds a query under each condition", CLIFFS),
              other_work_table(run, worlds), stage_table(run), memory_table(run),
              vector_table(run), agreement_table(run)]
    return [table for table in tables if len(table.grid()) > 1]
