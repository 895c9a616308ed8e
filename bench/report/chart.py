"""Draws the main workloads as an SVG chart: a panel of bars for each."""
from xml.sax.saxutils import escape

from measurements import BACKENDS, RIVALS, WORKLOADS, Measurements, format_number

MARGIN = 24
HEADER = 76
PANEL_WIDTH = 430
LABEL_WIDTH = 70
LONGEST_BAR = 270
ROW = 17
SHOWN = RIVALS + BACKENDS
COLORS = {"plain": "#8a8f98", "jolt": "#d08a3c", "embree": "#a671b8"}
DEFAULT_COLOR, OTHER_COLOR = "#1766b5", "#9cc3e8"


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(words)}</text>'


def draw_panel(run: Measurements, workload: str, left: int, top: int) -> list[str]:
    times = run.times(workload, SHOWN)
    parts = [text(left, top, workload, 'font-size="14" font-weight="bold"')]
    start = left + LABEL_WIDTH
    for row, (contender, time) in enumerate(times.items(), start=1):
        y = top + row * ROW + 2
        length = max(1.0, LONGEST_BAR * min(times.values()) / time)
        color = COLORS.get(contender, DEFAULT_COLOR if contender == run.backend else OTHER_COLOR)
        parts += [text(start - 8, y, contender, 'text-anchor="end"'),
                  f'<rect x="{start}" y="{y - 11}" width="{length:.1f}" height="13" '
                  f'fill="{color}"/>',
                  text(start + length + 6, y, f"{format_number(time)} ns")]
    return parts


def draw_chart(run: Measurements, world: str) -> str:
    rivals = ", ".join(name for name in RIVALS if any(run.time(w, name) for w in WORKLOADS))
    title = f"Tuff (blue) beside {rivals}" if rivals else "Tuff's back ends"
    parts = [text(MARGIN, 32, f"{title}: longer is faster", 'font-size="18" font-weight="bold"'),
             text(MARGIN, 52, f"Queries a second, scaled in each panel. {world}; {run.machine}.",
                  'fill="#57606a"')]
    workloads = [workload for workload in WORKLOADS if run.times(workload, SHOWN)]
    top = HEADER + ROW
    for first in range(0, len(workloads), 2):
        pair = workloads[first:first + 2]
        for column, workload in enumerate(pair):
            parts += draw_panel(run, workload, MARGIN + column * PANEL_WIDTH, top)
        top += (max(len(run.times(workload, SHOWN)) for workload in pair) + 2) * ROW
    width = 2 * (MARGIN + PANEL_WIDTH)
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{top}" '
        f'viewBox="0 0 {width} {top}" font-family="sans-serif" font-size="12" fill="#1f2328">',
        f'<rect width="{width}" height="{top}" fill="#ffffff"/>', *parts, "</svg>\n"])
