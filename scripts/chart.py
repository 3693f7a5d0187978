#!/usr/bin/env python3
"""Draws the manual's chart of whole jobs, from `scripts/bench neighbours`:

scripts/chart.py build/bench.json > docs/images/chart.svg
"""

import json
import sys
from pathlib import Path

PEER = "cudaconvertscale"
JOBS = {
    "3840x2160 RGBA 90r": "4K RGBA",
    "3840x2160 RGB 90r": "4K RGB",
    "3840x2160 NV12 90r": "4K NV12",
    "1920x1080 RGBA 90r": "1080p RGBA",
    "1920x1080 RGB 90r": "1080p RGB",
    "1920x1080 NV12 90r": "1080p NV12",
    "3840x2160 NV12 90r to RGBA": "4K NV12 to RGBA",
    "3840x2160 NV12 90r to 720x1280": "4K NV12 to 720x1280",
    "3840x2160 NV12 90r to 640": "4K NV12 to a 640x640 tensor",
}
SOURCES = {"stream": "Input on our CUDA stream", "no stream": "Input with no stream"}
COLORS = {"cudarotate": "#17a", PEER: "#e82"}
TOP, LEFT, PANEL, BAR_ROOM, BAR, JOB = 72, 200, 290, 240, 14, 38
WIDTH, HEIGHT = LEFT + len(SOURCES) * PANEL, TOP + len(JOBS) * JOB

Times = dict[tuple[str, str], tuple[float, float]]


def read_times(path: Path) -> Times:
    """Ours and the peer's, for each job and source."""
    rows = {
        row["name"]: (row["microseconds"], row["peers"][PEER]["microseconds"])
        for row in json.loads(path.read_text())
        if row["section"] == "neighbours" and PEER in row["peers"]
    }
    try:
        return {(j, s): rows[f"{j} | {s}"] for j in JOBS for s in SOURCES}
    except KeyError as row:
        sys.exit(f"{path} lacks the row {row} of section neighbours, beside {PEER}")


def text(x: float, y: float, words: str, weight: str = "normal") -> str:
    return f'<text x="{x:.0f}" y="{y + 11}" font-weight="{weight}">{words}</text>'


def bar(x: float, y: float, length: float, color: str, label: str) -> str:
    return (
        f'<rect x="{x}" y="{y}" width="{length:.0f}" height="{BAR - 1}" '
        f'fill="{color}"/>{text(x + length + 5, y, label)}'
    )


def draw(times: Times) -> str:
    scale = BAR_ROOM / max(map(max, times.values()))
    title = "Whole pipelines with a 90° turn: microseconds a frame, shorter is faster"
    parts = [text(10, 8, title, "bold")]
    for i, (name, color) in enumerate(COLORS.items()):
        parts.append(bar(10 + 100 * i, 28, BAR, color, name))
    for i, label in enumerate(JOBS.values()):
        parts.append(text(10, TOP + i * JOB + BAR / 2, label))
    for column, (source, heading) in enumerate(SOURCES.items()):
        x = LEFT + column * PANEL
        parts.append(text(x, TOP - 20, heading, "bold"))
        for i, job in enumerate(JOBS):
            for k, (time, color) in enumerate(zip(times[job, source], COLORS.values())):
                y = TOP + i * JOB + k * BAR
                parts.append(bar(x, y, time * scale, color, f"{time:.1f}"))
    size = f'width="{WIDTH}" height="{HEIGHT}"'
    body = "\n".join(parts)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} '
        'font-family="sans-serif" font-size="12">\n'
        f'<rect {size} fill="white"/>\n{body}\n</svg>'
    )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print(draw(read_times(Path(sys.argv[1]))))
