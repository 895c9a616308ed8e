"""Lays the measurements out as tables, for a terminal or as Markdown."""
from dataclasses import dataclass, field

from measurements import CONTENDERS, RIVALS, WORKLOADS, Measurements, format_number, ratio
from targets import Target, against_rivals, other_targets, under_other_conditions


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


def measured(targets: dict[str, Target]) -> dict[str, Target]:
    return {name: target for name, target in targets.items() if target.value is not None}


def time_table(run: Measurements, title: str, workloads: list[str]) -> Table:
    return Table(title, "workload",
                 {workload: {name: format_number(run.time(workload, name)) for name in CONTENDERS}
                  for workload in workloads})


def rival_table(run: Measurements) -> Table:
    table = Table(f"Times faster with {run.backend}, and the target", "workload", {})
    for workload in WORKLOADS:
        targets = measured(against_rivals(run, workload))
        table.targets += targets.values()
        table.rows[workload] = dict.fromkeys(RIVALS, "") | {
            rival: f"{target.figure} ({target.goal} {target.verdict})"
            for rival, target in targets.items()}
    return table


def condition_table(run: Measurements) -> Table:
    table = Table("Cost over the terrain's; for threads the gain; for one item and scalar, cost "
                  "over plain's", "workload", {"target": {}})
    for workload in WORKLOADS:
        cells = table.rows[workload] = {}
        for condition, target in under_other_conditions(run, workload).items():
            table.rows["target"].setdefault(condition, "")
            if target.value is not None:
                table.rows["target"][condition] = target.goal
                cells[condition] = f"{target.figure} {target.verdict}"
                table.targets.append(target)
    return table


def other_target_table(run: Measurements) -> Table:
    targets = measured(other_targets(run))
    rows = {name: {"measured": target.figure, "target": target.goal, "verdict": target.verdict}
            for name, target in targets.items()}
    return Table("Other targets", "figure", rows, list(targets.values()))


def variant_table(run: Measurements) -> Table:
    rows = {workload: {f"{variant} {contender}": format_number(
                           run.time(f"{workload}@{variant}", contender))
                       for variant in ("terrain", "village", "large", "many", "threads", "single")
                       for contender in ("plain", run.backend)}
            for workload in WORKLOADS}
    return Table("Nanoseconds a query under those conditions", "workload", rows)


def percent(share: float | None, digits: int) -> str:
    return "" if share is None else f"{share:.{digits}%}"


def frame_table(run: Measurements) -> Table:
    rows = {}
    for entities in (10_000, 100_000, 1_000_000):
        time = run.time(f"frame_{entities}")
        count = run.figure("rows", f"frame_{entities}")
        if time and count:
            rows[f"{count:,.0f}"] = {"ms": format_number(ratio(time * count, 1e6)),
                                     "ns an entity": format_number(time)}
    return Table("A whole frame", "entities", rows)


def vector_table(run: Measurements) -> Table:
    rows = {name: {"share": percent(run.figure("vector_share", name), 1)}
            for name in ("move_axes", "move_slide", "move_axes@village", "move_slide@village")}
    return Table("Mover rows finished by vector code", "workload", rows)


def agreement_table(run: Measurements) -> Table:
    rows = {workload: {rival: percent(run.figure("differing_share", workload, rival), 3)
                       for rival in RIVALS} for workload in WORKLOADS}
    return Table("Answers that differ from Tuff's", "workload", rows)


def make_tables(run: Measurements) -> list[Table]:
    parts = ["edit", "set_chunk", "crowd_450", "crowd_4500"]
    tables = [time_table(run, "Nanoseconds a query", list(WORKLOADS)), rival_table(run),
              condition_table(run), variant_table(run), other_target_table(run),
              time_table(run, "Nanoseconds for other work", parts), frame_table(run),
              vector_table(run), agreement_table(run)]
    return [table for table in tables if len(table.grid()) > 1]
