#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""OpenCV's side of a benchmark row, on one thread, reusing its outputs.

    opencv.py FORMAT WIDTH HEIGHT RING {turn DEGREES | lens K1 K2 | tensor SIDE}

Reads a frame, then counts as int32. Answers each count with a byte, after that
many frames. At the end of its input it writes the last output.
"""

import itertools
import math
import sys

import cv2
import numpy as np


def split_planes(frame, video_format, width, height):
    if video_format != "I420":
        return [frame.reshape(height, width, -1)]
    luma, chroma = np.split(frame, [width * height])
    return [luma.reshape(height, width), *chroma.reshape(2, height // 2, width // 2)]


def turn(plane, degrees):
    height, width = plane.shape[:2]
    matrix = cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), -degrees, 1)
    return lambda source, out: cv2.warpAffine(source, matrix, (width, height), out)


def lens(plane, k1, k2):
    height, width = plane.shape[:2]
    focal = math.hypot(width, height) / 2
    camera = np.array(
        [[focal, 0, (width - 1) / 2], [0, focal, (height - 1) / 2], [0, 0, 1]]
    )
    maps = cv2.initUndistortRectifyMap(
        camera, np.array([k1, k2, 0, 0]), None, camera, (width, height), cv2.CV_16SC2
    )
    return lambda source, out: cv2.remap(source, *maps, cv2.INTER_LINEAR, out)


def each_plane(steps, frame, shape):
    """Returns a function that does one frame, and returns its output."""
    source, output = frame.copy(), frame.copy()
    planes = list(zip(split_planes(source, *shape), split_planes(output, *shape)))

    def run():
        for step, pair in zip(steps, planes):
            step(*pair)
        return output

    return run


def tensor(side, frame, rgb):
    source = frame.copy().reshape(-1, rgb.shape[1])

    def run():
        cv2.cvtColor(source, cv2.COLOR_YUV2RGB_I420, rgb)
        return cv2.dnn.blobFromImage(rgb, 1 / 255, (side, side))

    return run


def main():
    video_format, job = sys.argv[1], sys.argv[5]
    width, height, ring = map(int, sys.argv[2:5])
    numbers = [float(word) for word in sys.argv[6:]]
    size = int(width * height * {"I420": 1.5, "RGB": 3, "RGBx": 4}[video_format])
    frame = np.frombuffer(sys.stdin.buffer.read(size), np.uint8)
    cv2.setNumThreads(1)

    if job == "tensor":
        rgb = np.empty((height, width, 3), np.uint8)
        runs = [tensor(int(numbers[0]), frame, rgb) for _ in range(ring)]
    else:
        make = {"turn": turn, "lens": lens}[job]
        shape = (video_format, width, height)
        steps = [make(plane, *numbers) for plane in split_planes(frame, *shape)]
        runs = [each_plane(steps, frame, shape) for _ in range(ring)]

    endless = itertools.cycle(runs)
    output = runs[0]()
    while count := sys.stdin.buffer.read(4):
        for run in itertools.islice(endless, int.from_bytes(count, sys.byteorder)):
            output = run()
        sys.stdout.buffer.write(b"!")
        sys.stdout.buffer.flush()
    sys.stdout.buffer.write(output.tobytes())


if __name__ == "__main__":
    main()
