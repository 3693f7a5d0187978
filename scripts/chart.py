#!/usr/bin/env python3
"""Draws the manual's chart: chart.py BENCH.json > docs/images/chart.svg"""

import json
import sys
from pathlib import Path

ROWS = [
    "3840x2160 RGBA 90r",
    "3840x2160 RGB 90r",
    "3840x2160 NV12 90r",
    "3840x2160 RGBA 180",
    "3840x2160 RGBx 37 bilinear",
    "3840x2160 RGBx 37 bicubic",
]
COLORS = {"copy": "#999", "cudarotate": "#17a", "NPP": "#e82", "CV-CUDA": "#b4a"}
BAR_HEIGHT = 14
LEFT = 200
BAR_ROOM = 420

Times = dict[str, float]


def read_times(path: Path) -> dict[str, Times]:
    return {
        row["name"]: {"cudarotate": row["microseconds"]}
        | {name: peer["microseconds"] for name, peer in row["peers"].items()}
        for row in json.loads(path.read_text())
        if row["section"] in ("turns", "angles") and row["name"] in ROWS
    }


def draw(rows: dict[str, Times]) -> str:
    scale = BAR_ROOM / max(max(times.values()) for times in rows.values())
    parts = ['<text x="10" y="20">Microseconds a frame; shorter is faster</text>']
    y = 36
    for row in ROWS:
        parts.append(f'<text x="10" y="{y + 11}">{row}</text>')
        for name, color in COLORS.items():
            if name not in rows[row]:
                continue
            time = rows[row][name]
            parts.append(
                f'<rect x="{LEFT}" y="{y}" width="{time * scale:.0f}" '
                f'height="{BAR_HEIGHT - 2}" fill="{color}"/>'
                f'<text x="{LEFT + time * scale + 5:.0f}" y="{y + 11}">'
                f"{time:.1f} {name}</text>"
            )
            y += BAR_HEIGHT
        y += BAR_HEIGHT
    body = "\n".join(parts)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="740" height="{y}" '
        'font-family="sans-serif" font-size="12">\n'
        f'<rect width="740" height="{y}" fill="white"/>\n{body}\n</svg>'
    )


if __name__ == "__main__":
    print(draw(read_times(Path(sys.argv[1]))))
