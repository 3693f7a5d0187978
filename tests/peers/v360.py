#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Holds views to FFmpeg's v360, on a smooth sphere."""

import math
import subprocess
import sys

import numpy as np
from element import cudarotate, finish, report
from numpy.typing import NDArray
from PIL import Image

Grey = NDArray[np.uint8]

# v360 puts its first and last samples on the frame's edges, half a pixel from ours.
LEAST_DECIBELS = 35
WIDTH, HEIGHT = 640, 320
TURNS = [(0, 0, 0), (30, 20, 10), (180, -15, -40), (-70, 90, 0), (120, -75, 160)]
# Our projection, v360's, and the degrees across and down.
OUTPUTS = [
    ("flat", "flat", 90, 2 * math.degrees(math.atan(HEIGHT / WIDTH))),
    ("equirect", "equirect", 360, 180),
    ("cylinder", "cylindrical", 180, 2 * math.degrees(math.atan(math.pi / 4))),
]


def draw_sphere() -> Grey:
    noise = np.random.default_rng(1).integers(0, 256, (24, 48), np.uint8)
    return np.asarray(Image.fromarray(noise).resize((1024, 512)))


def v360(picture: Grey, options: str) -> Grey:
    raw = ("-f", "rawvideo", "-pix_fmt", "gray")
    size = f"{picture.shape[1]}x{picture.shape[0]}"
    graph = f"v360={options}:w={WIDTH}:h={HEIGHT}"
    line = ["ffmpeg", "-v", "error", *raw, "-s", size, "-i", "-", "-vf", graph]
    done = subprocess.run(
        [*line, *raw, "-"], input=picture.tobytes(), stdout=subprocess.PIPE, check=True
    )
    return np.frombuffer(done.stdout, np.uint8).reshape(HEIGHT, WIDTH)


def decibels(picture: Grey, properties: str, options: str) -> float:
    size = (WIDTH, HEIGHT)
    ours = cudarotate(picture, "antialias=false", *properties.split(), size=size)
    squares = np.square(ours - v360(picture, options).astype(float))
    return 10 * math.log10(255**2 / squares.mean())


def main() -> bool:
    sphere = draw_sphere()
    for ours, theirs, across, down in OUTPUTS:
        # A cylinder's pitch slides it here, and tilts it there.
        turns = [(y, 0 if ours == "cylinder" else p, r) for y, p, r in TURNS]
        worst = min(
            decibels(
                sphere,
                f"input-projection=equirect output-projection={ours} "
                f"output-fov={across} yaw={yaw} pitch={pitch} roll={roll}",
                f"equirect:{theirs}:h_fov={across}:v_fov={down}"
                f":yaw={yaw}:pitch={pitch}:roll={roll}",
            )
            for yaw, pitch, roll in turns
        )
        report(f"a sphere to {ours}", worst, "dB at least", worst > LEAST_DECIBELS)

    figure = decibels(
        sphere[:, : len(sphere)],
        "input-projection=fisheye input-fov=220 yaw=50 pitch=10 roll=20",
        f"fisheye:flat:ih_fov=220:iv_fov=220:h_fov=90:v_fov={OUTPUTS[0][3]}"
        ":yaw=50:pitch=10:roll=20",
    )
    report("a fisheye to flat", figure, "dB", figure > LEAST_DECIBELS)
    return bool(finish())


if __name__ == "__main__":
    sys.exit(main())
