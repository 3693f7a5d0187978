# SPDX-License-Identifier: LGPL-2.1-or-later
# mypy: disable-error-code="import-not-found, import-untyped"
"""rows.py [cpu] [gpu] [element]

Times the Python package beside its peers: OpenCV on one thread; torchvision, CuPy and a copy on a GPU; and the element.
"""

import itertools
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from cudarotate import transform

PASSES = 9
PASS_SECONDS = 0.01
RING_BYTES = 200e6
Call = Callable[[], Any]


def time_calls(call: Call, count: int, finish: Call) -> float:
    finish()
    start = time.perf_counter()
    for _ in range(count):
        call()
    finish()
    return (time.perf_counter() - start) / count


def race(calls: dict[str, Call], finish: Call = lambda: None) -> dict[str, float]:
    """The median seconds of each call. They take turns, and run back to back within a pass."""
    counts = {}
    for name, call in calls.items():
        call()
        counts[name] = int(PASS_SECONDS / time_calls(call, 2, finish)) + 1
    passes = [
        [time_calls(calls[name], counts[name], finish) for name in calls]
        for _ in range(PASSES)
    ]
    return dict(zip(calls, map(statistics.median, zip(*passes))))


def report(job: str, seconds: dict[str, float]) -> None:
    ours = seconds.pop("ours")
    peers = (
        f"{name} {their * 1e6:.1f} ({their / ours:.2f})"
        for name, their in seconds.items()
    )
    print(f"{job:<52}{ours * 1e6:>9.1f} µs  ", ", ".join(peers), flush=True)


def on_ring(call: Callable[[Any, Any], Any], ring: list[tuple[Any, Any]]) -> Call:
    pairs = itertools.cycle(ring)
    return lambda: call(*next(pairs))


def ours(**settings: Any) -> Callable[[Any, Any], Any]:
    return lambda image, out: transform(image, out=out, **settings)


def cpu() -> None:
    import cv2

    cv2.setNumThreads(1)
    filters = {"bilinear": cv2.INTER_LINEAR, "bicubic": cv2.INTER_CUBIC}
    for shape, angle, name in [
        ((1080, 1920), 37, "bilinear"),
        ((1080, 1920), 3, "bilinear"),
        ((3000, 4000), -71, "bilinear"),
        ((250, 250), 37, "bilinear"),
        ((1080, 1920, 3), 37, "bilinear"),
        ((1080, 1920), 37, "bicubic"),
    ]:
        image = np.random.default_rng().random(shape, np.float32)
        out, size = image.copy(), (shape[1], shape[0])
        matrix = cv2.getRotationMatrix2D(
            ((size[0] - 1) / 2, (size[1] - 1) / 2), -angle, 1
        )
        calls: dict[str, Call] = {
            "ours": partial(
                transform, image, out=out, angle=angle, interpolation=name, n_threads=1
            ),
            f"OpenCV {cv2.__version__}": partial(
                cv2.warpAffine, image, matrix, size, out, filters[name]
            ),
        }
        report(f"CPU {shape} float32 {angle}° {name}", race(calls))


def gpu_row(
    shape: tuple[int, ...], dtype: str, each: bool = False, **settings: Any
) -> None:
    """The peers turn by 37° with bilinear. With `each`, every item gets a new angle in every call."""
    import cupy
    import torch
    from cupyx.scipy import ndimage
    from torchvision.transforms.v2 import InterpolationMode, functional

    image = (torch.rand(shape, device="cuda") * 255).to(getattr(torch, dtype))
    ring = [
        (image.clone(), image.clone())
        for _ in range(min(int(RING_BYTES / image.nbytes) + 1, 8))
    ]
    layout = "nchw" if len(shape) == 4 else "chw"
    angles = itertools.cycle(
        np.random.default_rng().uniform(-180, 180, (16, shape[0])).tolist()
    )
    calls = {
        "ours": on_ring(
            (lambda a, out: transform(a, out=out, layout=layout, angle=next(angles)))
            if each
            else ours(layout=layout, **settings or {"angle": 37}),
            ring,
        ),
        "copy": on_ring(lambda a, out: out.copy_(a), ring),
    }
    if not settings:
        calls["torchvision"] = on_ring(
            lambda a, _: functional.rotate(a, -37, InterpolationMode.BILINEAR), ring
        )
    if not settings and dtype == "float32":
        arrays = [
            (cupy.from_dlpack(a).squeeze(), cupy.from_dlpack(out).squeeze())
            for a, out in ring
        ]
        calls["CuPy"] = on_ring(
            lambda a, out: ndimage.rotate(a, -37, (-2, -1), False, out, order=1), arrays
        )
        calls["ours from CuPy, 37°"] = on_ring(ours(layout=layout, angle=37), arrays)
    words = (
        "an angle each"
        if each
        else " ".join(f"{k}={v}" for k, v in settings.items()) or "37°"
    )
    report(f"GPU {shape} {dtype} {words}", race(calls, torch.cuda.synchronize))


def gpu() -> None:
    gpu_row((1, 2160, 3840), "float32")
    gpu_row((256, 3, 224, 224), "float32", each=True)
    gpu_row((1, 250, 250), "float32")
    gpu_row((256, 3, 224, 224), "uint8", each=True)
    gpu_row((3, 1201, 1603), "float16")
    gpu_row((1, 2160, 3840), "float32", lens_k1=-0.1)
    gpu_row((1, 2160, 3840), "float32", angle=37, interpolation="bicubic")
    gpu_row((3, 2160, 3840), "float32", video_direction="90r")


def time_element(caps: str, element: list[str], frames: int = 20000) -> float:
    line = [
        *("gst-launch-1.0", "videotestsrc", "num-buffers=1", "!"),
        *("video/x-raw,format=NV12,width=3840,height=2160", "!", "cudaupload", "!"),
        *(
            "imagefreeze",
            f"num-buffers={frames}",
            "!",
            *element,
            "!",
            caps,
            "!",
            "fakesink",
        ),
    ]
    said = subprocess.run(line, capture_output=True, text=True, check=True).stdout
    return float(re.findall(r"Execution ended after 0:00:([\d.]+)", said)[0]) / frames


def element() -> None:
    """Both sides repeat one frame."""
    import torch

    frame = torch.randint(255, (3240, 3840), dtype=torch.uint8, device="cuda")
    jobs: list[tuple[str, tuple[int, int], dict[str, Any]]] = [
        ("NV12", (2160, 3840), {"video-direction": "90r"}),
        ("RGBA", (3840, 2160), {"angle": 3}),
        ("NV12", (1920, 1080), {"canvas": "fit"}),
    ]
    for to, size, settings in jobs:
        out = transform(frame, format="NV12", to=to, size=size, **settings)
        call = partial(transform, frame, format="NV12", to=to, out=out, **settings)
        seconds = race({"ours": call}, torch.cuda.synchronize)
        words = [f"{name}={value}" for name, value in settings.items()]
        caps = f"video/x-raw(memory:CUDAMemory),format={to},width={size[0]},height={size[1]}"
        seconds["element"] = time_element(caps, ["cudarotate", *words])
        report(f"GPU 4K NV12 to {size} {to} {words[0]}", seconds)


if __name__ == "__main__":
    SECTIONS = {"cpu": cpu, "gpu": gpu, "element": element}
    for section in sys.argv[1:] or SECTIONS:
        SECTIONS[section]()
