# SPDX-License-Identifier: LGPL-2.1-or-later
"""Pictures through gst-launch-1.0, and figures held to their bounds."""

import subprocess

import numpy as np

results = []


def cudarotate(picture, *properties, size=None):
    """A grey or RGB picture, through the element. Widths are multiples of 4."""
    height, width = picture.shape[:2]
    out_width, out_height = size or (width, height)
    video_format = "GRAY8" if picture.ndim == 2 else "RGB"
    line = [
        *("gst-launch-1.0", "-q", "fdsrc", "!", "rawvideoparse"),
        *(f"format={video_format.lower()}", f"width={width}", f"height={height}"),
        *("!", "cudarotate", "backend=cpu", *properties, "!"),
        f"video/x-raw,width={out_width},height={out_height},pixel-aspect-ratio=1/1",
        *("!", "fdsink"),
    ]
    done = subprocess.run(
        line, input=picture.tobytes(), stdout=subprocess.PIPE, check=True
    )
    shape = (out_height, out_width, *picture.shape[2:])
    return np.frombuffer(done.stdout, np.uint8).reshape(shape)


def report(name, figure, unit, holds):
    """Prints one result in TAP."""
    results.append(holds)
    print(f"# {figure:.2f} {unit}")
    print(f"{'ok' if holds else 'not ok'} {len(results)} - {name}")


def finish():
    """Ends the TAP, and returns the exit status."""
    print(f"1..{len(results)}")
    return not all(results)
