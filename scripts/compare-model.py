#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
# mypy: disable-error-code="import-not-found, import-untyped, no-untyped-call"
"""Classifies JPEG photos through cudatensor and through the model's own preprocessing.

Needs torch, transformers and pillow, and the plugin on GST_PLUGIN_PATH. The model,
microsoft/resnet-50, comes from the Hugging Face hub. Fails if a top class differs.
"""

import argparse
import subprocess
import sys
from pathlib import Path
from typing import Any

import torch
import transformers
from PIL import Image, ImageOps

MODEL = "microsoft/resnet-50"
SIDE = 224
RESIZED = 256
EXIF_ORIENTATION = 0x0112
DIRECTIONS = {
    2: "horiz",
    3: "180",
    4: "vert",
    5: "ul-lr",
    6: "90r",
    7: "ur-ll",
    8: "90l",
}


def array(numbers: list[float]) -> str:
    return "<" + ",".join(repr(float(number)) for number in numbers) + ">"


def centre_crop(width: int, height: int) -> list[float]:
    """The corners of the crop, with the processor's rounding to whole pixels."""
    across, down = (RESIZED * side // min(width, height) for side in (width, height))
    x, y = (across - SIDE) // 2, (down - SIDE) // 2
    left, right = x / across, (x + SIDE) / across
    top, bottom = y / down, (y + SIDE) / down
    return [left, top, right, top, right, bottom, left, bottom]


def make_tensor(data: bytes, decoder: str, settings: list[str]) -> torch.Tensor:
    command = ["gst-launch-1.0", "-q", "fdsrc", "!", *decoder.split(), "!"]
    command += ["cudatensor", *settings, "!", "fdsink"]
    output = subprocess.run(command, input=data, stdout=subprocess.PIPE, check=True)
    floats = torch.frombuffer(bytearray(output.stdout), dtype=torch.float32)
    return floats.view(1, 3, SIDE, SIDE)


def compare(path: Path, processor: Any, model: Any) -> bool:
    photo = Image.open(path)
    direction = DIRECTIONS.get(photo.getexif().get(EXIF_ORIENTATION, 1), "identity")
    upright = (ImageOps.exif_transpose(photo) or photo).convert("RGB")
    expected = processor(upright, return_tensors="pt").pixel_values
    label = int(model(expected).logits.argmax())
    print(f"{path.name} ({direction}): {model.config.id2label[label]}")

    settings = [
        f"width={SIDE}",
        f"height={SIDE}",
        "canvas=stretch",
        f"corners={array(centre_crop(*upright.size))}",
        "interpolation=bicubic",
        f"mean={array(processor.image_mean)}",
        f"std={array(processor.image_std)}",
    ]
    raw = f"rawvideoparse format=rgbx width={photo.width} height={photo.height}"
    # Decoders differ a little, so the second way starts from the same pixels.
    ways = {
        "from the file": (path.read_bytes(), "jpegparse ! jpegdec", "auto"),
        "from Pillow's pixels": (photo.convert("RGBX").tobytes(), raw, direction),
    }
    agrees = True
    for name, (data, decoder, turn) in ways.items():
        actual = make_tensor(data, decoder, [*settings, f"video-direction={turn}"])
        same = int(model(actual).logits.argmax()) == label
        difference = (actual - expected).abs()
        levels = difference * 255 * torch.tensor(processor.image_std).view(3, 1, 1)
        print(
            f"  {name}: {'the same' if same else 'ANOTHER'} class; "
            f"largest difference {difference.max():.3f} ({levels.max():.1f} levels), "
            f"mean {levels.mean():.2f} levels"
        )
        agrees &= same
    return agrees


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", nargs="+", type=Path)
    photos = parser.parse_args().photos
    processor = transformers.AutoImageProcessor.from_pretrained(MODEL)
    model = transformers.AutoModelForImageClassification.from_pretrained(MODEL)
    with torch.inference_mode():
        results = [compare(photo, processor, model) for photo in photos]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
