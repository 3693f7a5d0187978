#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Holds lenses and perspectives to OpenCV's remap, with OpenCV's own maps.

    remap.py [FOLDER]

Given a FOLDER with left12.jpg and left_intrinsics.yml from OpenCV's samples, it
also measures how straight that chessboard comes out.
"""

import math
import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np
from element import cudarotate, finish, report

LEAST_DECIBELS = 45
MOST_BEND = 0.2
SIZE = (1920, 1080)
CAMERA = np.array([[1400, 0, 972.3], [0, 1405, 531.8], [0, 0, 1]])
WIDE_CAMERA = np.array([[880, 0, 963.2], [0, 878, 545.9], [0, 0, 1]])
MODELS = {
    "pinhole, 4 terms": [-0.25, 0.07, 0.004, -0.003],
    "pinhole, 5 terms": [-0.27, -0.04, 0.002, -0.001, 0.24],
    "pinhole, 8 terms": [0.6, 0.1, 0.001, 0.002, 0.003, 0.9, 0.25, 0.02],
    "fisheye": [0.043, 0.036, -0.034, 0.012],
}


def check(name, photo, maps, *properties):
    """Compares wherever the map lies inside the photo."""
    theirs = cv2.remap(photo, *maps, cv2.INTER_LINEAR)
    ours = cudarotate(photo, "antialias=false", *properties)
    inside = np.ones(photo.shape[:2], bool)
    for axis, side in zip(maps, SIZE):
        inside &= (axis >= 1) & (axis <= side - 2)
    error = np.mean((ours[inside].astype(float) - theirs[inside]) ** 2)
    decibels = 10 * math.log10(255**2 / error)
    report(name, decibels, "dB", decibels >= LEAST_DECIBELS)


def rectification(yaw, pitch):
    """OpenCV's matrix turns the picture, which is the inverse of the view's turn."""
    right = cv2.Rodrigues(np.radians([0.0, yaw, 0.0]))[0]
    up = cv2.Rodrigues(np.radians([pitch, 0.0, 0.0]))[0]
    return (right @ up).T


def save_calibration(path, camera, terms, fisheye):
    storage = cv2.FileStorage(str(path), cv2.FILE_STORAGE_WRITE)
    storage.write("image_width", SIZE[0])
    storage.write("image_height", SIZE[1])
    storage.write("fisheye_model", int(fisheye))
    storage.write("camera_matrix", camera)
    storage.write("distortion_coefficients", terms.reshape(-1, 1))
    storage.release()


def check_model(photo, name, folder):
    fisheye = name == "fisheye"
    camera, terms = WIDE_CAMERA if fisheye else CAMERA, np.array(MODELS[name])
    make_maps = (cv2.fisheye if fisheye else cv2).initUndistortRectifyMap

    for extension, yaw, pitch in ("yml", 0, 0), ("json", 14, -9):
        path = folder / f"calibration.{extension}"
        save_calibration(path, camera, terms, fisheye)
        turn = rectification(yaw, pitch)
        maps = make_maps(camera, terms, turn, camera, SIZE, cv2.CV_32FC1)
        view = f"yaw={yaw}", f"pitch={pitch}"
        check(" ".join([name, *view]), photo, maps, f"lens-file={path}", *view)


def check_without_file(photo, k1, k2, yaw, pitch):
    focal = math.hypot(*SIZE) / 2
    x, y = (np.array(SIZE) - 1) / 2
    camera = np.array([[focal, 0, x], [0, focal, y], [0, 0, 1]])
    terms, turn = np.array([k1, k2, 0.0, 0.0]), rectification(yaw, pitch)
    maps = cv2.initUndistortRectifyMap(camera, terms, turn, camera, SIZE, cv2.CV_32FC1)
    settings = f"lens-k1={k1}", f"lens-k2={k2}", f"yaw={yaw}", f"pitch={pitch}"
    check(" ".join(settings), photo, maps, *settings)


def check_corners(photo):
    corners = np.array([[0.2, 0.1], [0.85, 0.2], [0.97, 0.95], [0.04, 0.8]])
    frame = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
    homography = cv2.getPerspectiveTransform(
        np.float32(frame * SIZE - 0.5), np.float32(corners * SIZE - 0.5)
    )
    grid = np.dstack(np.meshgrid(*map(range, SIZE))).astype(np.float32)
    maps = cv2.split(cv2.perspectiveTransform(grid, homography))
    check("corners", photo, maps, f"corners=<{','.join(map(str, corners.flat))}>")


def bend(board):
    """The corners' root mean square distance from their rows' and columns' lines."""
    found, corners = cv2.findChessboardCorners(board, (9, 6))
    assert found
    stop = (cv2.TERM_CRITERIA_EPS | cv2.TERM_CRITERIA_COUNT, 50, 0.001)
    rows = cv2.cornerSubPix(board, corners, (11, 11), (-1, -1), stop).reshape(6, 9, 2)
    lines = [*rows, *rows.transpose(1, 0, 2)]
    squares = sum(np.linalg.svd(line - line.mean(0))[1][1] ** 2 for line in lines)
    return math.sqrt(squares / sum(map(len, lines)))


def check_chessboard(folder):
    shot = cv2.imread(str(folder / "left12.jpg"), cv2.IMREAD_GRAYSCALE)
    corrected = bend(cudarotate(shot, f"lens-file={folder / 'left_intrinsics.yml'}"))
    name = f"the chessboard's bend, {bend(shot):.2f} as shot"
    report(name, corrected, "pixels", corrected < MOST_BEND)


def make_photo():
    """Smooth noise, with enough detail that a quarter of a pixel's error shows."""
    noise = np.random.default_rng(1).integers(0, 256, (108, 192, 3), np.uint8)
    return cv2.resize(noise, SIZE, interpolation=cv2.INTER_CUBIC)


def main():
    photo = make_photo()
    with tempfile.TemporaryDirectory() as folder:
        for name in MODELS:
            check_model(photo, name, Path(folder))
    for numbers in (-0.2, 0.05, 0, 0), (0, 0, 20, 0), (0, 0, 0, 15), (0.1, 0, -10, 8):
        check_without_file(photo, *numbers)
    check_corners(photo)
    if len(sys.argv) > 1:
        check_chessboard(Path(sys.argv[1]))
    return finish()


if __name__ == "__main__":
    sys.exit(main())
