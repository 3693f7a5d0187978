# SPDX-License-Identifier: LGPL-2.1-or-later
"""Turns, straightens, crops, scales and converts images in one pass, on a CUDA GPU or on the CPU."""

from collections.abc import Sequence
from typing import Any

from . import _native
from ._libraries import LIBRARIES, export

__all__ = ["transform"]


def transform(
    image: Any,
    *,
    layout: str = "hwc",
    format: str | None = None,
    to: str | None = None,
    size: Sequence[int] | None = None,
    out: Any = None,
    **settings: Any,
) -> Any:
    """Returns `image` transformed: an array of its kind, on its device, in the order of the current stream.

    image: uint8, uint16, float16 or float32, with 1 to 4 channels; for video, also a tuple of planes.
    layout: "hwc", "chw", "nhwc" or "nchw".
    format: GStreamer's name for video, such as "NV12". Without it, all channels are filtered alike.
    to: The result's format or layout, if not the image's.
    size: The result's width and height, if not those that the settings give.
    out: An array to fill and return.
    settings: The properties of the cudarotate element, such as video_direction, angle, canvas, zoom, interpolation,
        border and background; scale, mean, std, channel_order and type; the lens's numbers; and colorimetry.
        In a batch, a geometric setting may be a sequence with a value for each item.
    """
    first = image[0] if isinstance(image, (tuple, list)) and image else image
    library = LIBRARIES[type(first)]
    stream = library.stream(first)
    source = export(image, stream, "image")
    if out is not None:
        _native.run(
            source,
            layout,
            format,
            to,
            size,
            settings,
            export(out, stream, "out"),
            stream,
        )
        return out

    dtype, shapes = _native.describe(source, layout, format, to, size, settings)
    planes = tuple([library.empty(first, shape, dtype) for shape in shapes])
    out = planes if len(planes) > 1 else planes[0]
    _native.run(
        source, layout, format, to, size, settings, export(out, stream, "out"), stream
    )
    if len(planes) > 1:
        return tuple([library.adopt(first, plane) for plane in planes])
    return library.adopt(first, out)
