# SPDX-License-Identifier: LGPL-2.1-or-later
"""The manual's filters and borders in float64, for one channel."""

import numpy as np


def cubic(x):
    return np.where(
        x < 1, 1.5 * x**3 - 2.5 * x**2 + 1, -0.5 * x**3 + 2.5 * x**2 - 4 * x + 2
    )


FILTERS = {
    "bilinear": (1, lambda x: 1 - x),
    "bicubic": (2, cubic),
    "lanczos": (3, lambda x: np.sinc(x) * np.sinc(x / 3)),
}


def fold(index, size, border):
    if border == "wrap":
        return index % size
    if border == "mirror":
        index = index % (2 * size)
        return np.minimum(index, 2 * size - 1 - index)
    return index.clip(0, size - 1)


def taps(place, name, stretch):
    """Each tap's index and weight, where pixel i has its centre at i."""
    reach, shape = FILTERS[name]
    most = int(np.ceil(reach * stretch))
    for offset in range(1 - most, most + 1):
        index = np.floor(place).astype(int) + offset
        distance = np.abs(index - place) / stretch
        yield index, np.where(distance < reach, shape(distance), 0)


def sample(image, x, y, name="bilinear", border="clamp", stretch=1):
    height, width = image.shape
    total = weights = 0
    columns = list(taps(x, name, stretch))
    for row, down in taps(y, name, stretch):
        for column, across in columns:
            value = image[fold(row, height, border), fold(column, width, border)]
            total = total + down * across * value.astype(float)
            weights = weights + down * across
    return total / weights


def turn(
    image,
    angle,
    shape,
    shrink=1,
    name="bilinear",
    border="color",
    background=0,
    rows=slice(None),
):
    """Clockwise about the middle, on an output of that shape."""
    height, width = image.shape
    v, u = np.meshgrid(np.arange(shape[0])[rows], np.arange(shape[1]), indexing="ij")
    u, v = shrink * (u + 0.5 - shape[1] / 2), shrink * (v + 0.5 - shape[0] / 2)
    cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    x, y = cos * u + sin * v, cos * v - sin * u
    value = sample(
        image, x + (width - 1) / 2, y + (height - 1) / 2, name, border, max(shrink, 1)
    )
    if border != "color":
        return value
    share = ((width / 2 - abs(x)) / shrink + 0.5).clip(0, 1)
    share *= ((height / 2 - abs(y)) / shrink + 0.5).clip(0, 1)
    return share * value + (1 - share) * background


def resize(image, shape, name):
    """As Pillow does it: taps outside the picture are dropped."""
    result = image.astype(float)
    for count in shape:
        size = len(result)
        place = (np.arange(count) + 0.5) * size / count - 0.5
        matrix = np.zeros((count, size))
        for index, weight in taps(place, name, max(size / count, 1)):
            inside = (index >= 0) & (index < size)
            matrix[inside, index[inside]] = weight[inside]
        result = (matrix / matrix.sum(1, keepdims=True) @ result).T
    return result
