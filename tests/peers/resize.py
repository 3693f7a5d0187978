#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Holds scaling to Pillow's and OpenCV's resize, on noise."""

import sys

import cv2
import numpy as np
from element import cudarotate, finish, report
from PIL import Image

MOST_LEVELS = 2
RATIOS = [1.01, 1.1, 1.25, 1.5, 1.98, 2, 2.02, 3, 4.7, 8, 20, 60]
ENLARGEMENTS = [0.99, 0.75, 0.4]
FILTERS = {
    "bilinear": Image.Resampling.BILINEAR,
    "bicubic": Image.Resampling.BICUBIC,
    "lanczos": Image.Resampling.LANCZOS,
}
NOISE = np.random.default_rng(1).integers(0, 256, (720, 1200), np.uint8)


def size_at(ratio):
    height, width = NOISE.shape
    return 4 * round(width / ratio / 4), round(height / ratio)


def differences(ratio, peer, *properties):
    size = size_at(ratio)
    ours = cudarotate(NOISE, "canvas=stretch", *properties, size=size)
    return np.abs(ours - np.clip(peer(size), 0, 255).astype(float))


def check(name, all_differences):
    largest = max(difference.max() for difference in all_differences)
    report(name, largest, "levels at most", largest <= MOST_LEVELS)


def check_pillow(name):
    def pillow(size):
        return Image.fromarray(NOISE.astype(np.float32)).resize(size, FILTERS[name])

    def at(ratios):
        return [differences(r, pillow, f"interpolation={name}") for r in ratios]

    check(f"Pillow, {name}, shrinking", at(RATIOS))
    # When enlarging, bicubic repeats the edge, where Pillow leaves taps out.
    inside = np.s_[4:-4, 4:-4] if name == "bicubic" else np.s_[:]
    check(f"Pillow, {name}, enlarging", [d[inside] for d in at(ENLARGEMENTS)])


def main():
    for name in FILTERS:
        check_pillow(name)
    check(
        "OpenCV, bilinear, antialias=false",
        [
            differences(ratio, lambda size: cv2.resize(NOISE, size), "antialias=false")
            for ratio in RATIOS + ENLARGEMENTS
        ],
    )
    return finish()


if __name__ == "__main__":
    sys.exit(main())
