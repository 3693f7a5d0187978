#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
# mypy: disable-error-code="import-not-found, import-untyped"
"""pytorch.py [--cpu]

Takes tensors from appsink into PyTorch without a copy, finds a white arrow in
each, and maps it back to the frame. Uses the GPU if PyTorch has one.
"""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any

import gi
import numpy as np
import torch

gi.require_version("Gst", "1.0")
from gi.repository import Gst

SIDE = 320
MAP_READ, MAP_CUDA = 1, 1 << 17

# PyGObject would copy mapped memory into bytes, so these calls go round it.
libgst = ctypes.CDLL("libgstreamer-1.0.so.0")


class MapInfo(ctypes.Structure):
    _fields_ = (
        ("memory", ctypes.c_void_p),
        ("flags", ctypes.c_int),
        ("data", ctypes.c_void_p),
        ("rest", ctypes.c_void_p * 10),
    )


@contextmanager
def borrow(buffer: Any, on_gpu: bool) -> Iterator[torch.Tensor]:
    """The buffer's own memory as a tensor, to be read within the block only."""
    address, info = ctypes.c_void_p(hash(buffer)), MapInfo()
    flags = MAP_READ | MAP_CUDA if on_gpu else MAP_READ
    if not libgst.gst_buffer_map(address, ctypes.byref(info), flags):
        raise RuntimeError("Could not map the tensor")
    array = {
        "shape": (1, 3, SIDE, SIDE),
        "typestr": "<f4",
        "data": (info.data, False),
        "version": 2 if on_gpu else 3,
    }
    try:
        if on_gpu:
            # From GStreamer 1.24 on, the element's kernel may still be running.
            if Gst.version()[:2] >= (1, 24):
                libcuda = ctypes.CDLL("libgstcuda-1.0.so.0")
                libcuda.gst_cuda_memory_sync(ctypes.c_void_p(info.memory))
            yield torch.as_tensor(SimpleNamespace(__cuda_array_interface__=array))
        else:
            yield torch.from_numpy(
                np.asarray(SimpleNamespace(__array_interface__=array))
            )
    finally:
        # The element reuses the memory, so PyTorch must have finished with it.
        if on_gpu:
            torch.cuda.current_stream().synchronize()
        libgst.gst_buffer_unmap(address, ctypes.byref(info))


def find_arrow(batch: torch.Tensor) -> tuple[float, float]:
    """Stands for a model: the middle of what is white, in the tensor's pixels."""
    y, x = (batch[0].amin(dim=0) > 0.5).nonzero().float().mean(dim=0).tolist()
    return x + 0.5, y + 0.5


def map_to_frame(buffer: Any, x: float, y: float) -> tuple[float, float]:
    meta = buffer.get_custom_meta("CudaRotateTransform")
    m = meta.get_structure().get_value("matrix")
    return m[0] * x + m[1] * y + m[2], m[3] * x + m[4] * y + m[5]


def main() -> None:
    on_gpu = "--cpu" not in sys.argv and torch.cuda.is_available()
    memory = "(memory:CUDAMemory)" if on_gpu else ""
    Gst.init([])
    pipeline = Gst.parse_launch(
        "cudatrianglesrc marker=true count=0 num-buffers=3 ! "
        f"video/x-raw{memory},format=NV12,width=640,height=360 ! "
        f"cudatensor video-direction=90r width={SIDE} height={SIDE} ! "
        f"other/tensors{memory} ! appsink name=sink sync=false"
    )
    sink, bus = pipeline.get_by_name("sink"), pipeline.get_bus()
    pipeline.set_state(Gst.State.PLAYING)

    while not (error := bus.pop_filtered(Gst.MessageType.ERROR)):
        if sample := sink.emit("try-pull-sample", Gst.SECOND // 10):
            buffer = sample.get_buffer()
            with borrow(buffer, on_gpu) as batch:
                x, y = find_arrow(batch)
                print(f"{tuple(batch.shape)} on {batch.device}:", end=" ")
            x, y = map_to_frame(buffer, x, y)
            print(f"the arrow is at {x:.1f},{y:.1f} in the frame")
        elif sink.get_property("eos"):
            break

    pipeline.set_state(Gst.State.NULL)
    if error:
        sys.exit(error.parse_error()[0].message)


if __name__ == "__main__":
    main()
