# SPDX-License-Identifier: LGPL-2.1-or-later
"""What transform() takes and returns, and how it fails."""

import itertools
import os
import re
import subprocess
import sys
import threading
import unittest
from pathlib import Path

import cudarotate
import numpy as np
from cudarotate import transform
from numpy.testing import assert_allclose, assert_array_equal

TYPES = ["uint8", "uint16", "float16", "float32"]


class OnlyDLPack:
    def __init__(self, array):
        self.array = array

    def __dlpack__(self):
        return self.array.__dlpack__()

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()


class Calls(unittest.TestCase):
    def setUp(self):
        self.random = np.random.default_rng(2)

    def noise(self, dtype, *shape):
        most = 65535 if dtype == "uint16" else 255
        return self.random.uniform(0, most, shape).astype(dtype)

    def test_channels_are_filtered_alike_in_any_layout(self):
        for dtype, channels, name in itertools.product(
            TYPES, range(1, 5), ["bilinear", "nearest"]
        ):
            image = self.noise(dtype, 40, 50, channels)
            settings = {"angle": 37, "background": 9, "interpolation": name}
            expected = np.dstack(
                [transform(image[..., c].copy(), **settings) for c in range(channels)]
            )
            self.assertEqual(expected.dtype, dtype)
            assert_array_equal(transform(image, **settings), expected)
            planes = transform(
                image.transpose(2, 0, 1).copy(), layout="chw", **settings
            )
            assert_array_equal(planes, expected.transpose(2, 0, 1))
            assert_array_equal(transform(image, to="chw", **settings), planes)

    def test_views_go_in_and_come_out(self):
        views = [
            np.s_[5:35, 7:47],
            np.s_[:60:2, 79::-2],
            np.s_[29::-1, :40, ::-1],
            np.s_[:30, :40, 1:],
        ]
        for dtype, taken, given in itertools.product(TYPES, views, views):
            image, canvas = self.noise(dtype, 64, 80, 3), self.noise(dtype, 64, 80, 3)
            expected = canvas.copy()
            if image[taken].shape == canvas[given].shape:
                expected[given] = transform(image[taken].copy(), angle=-20)
                out = canvas[given]
                self.assertIs(transform(image[taken], angle=-20, out=out), out)
                assert_array_equal(canvas, expected)

    def test_parts_of_one_array_do_not_overlap(self):
        image = self.noise("float32", 20, 40, 2)
        for source, out in [
            (image[:, :20], image[:, 20:]),
            (image[..., 0], image[..., 1]),
        ]:
            assert_array_equal(
                transform(source, flip="vertical", out=out), source[::-1]
            )

    def test_each_item_of_a_batch_is_as_it_would_be_alone(self):
        each = {
            "angle": np.array([0, 90, 37, -3.5]),
            "zoom": [1, 1, 1, 0.4],
            "flip": ["none", "horizontal", "none", "vertical"],
            "lens_k1": (0, 0, 0, -0.1),
        }
        for dtype, layout in itertools.product(TYPES, ["nhwc", "nchw"]):
            batch = self.noise(
                dtype, *((4, 30, 30, 3) if layout == "nhwc" else (4, 3, 30, 30))
            )
            result = transform(batch, layout=layout, **each)
            for i, item in enumerate(batch):
                alone = transform(
                    item, layout=layout[1:], **{name: each[name][i] for name in each}
                )
                stretched = i == 3 and dtype in ("uint8", "uint16")
                assert_allclose(result[i], alone, 0, 2 * stretched)

    def test_a_batch_expands_to_its_largest_item(self):
        result = transform(
            np.ones((2, 10, 30), "float32"),
            layout="nhwc",
            angle=[0, 90],
            canvas="expand",
        )
        self.assertEqual(result.shape, (2, 30, 30))
        assert_array_equal(result.sum((1, 2)), [300, 300])

    def test_normalisation(self):
        mean, std = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
        for dtype, scale in [("uint8", 1 / 255), ("uint16", 1 / 65535), ("float32", 1)]:
            batch = self.noise(dtype, 2, 20, 30, 3)
            turned = transform(batch, layout="nhwc", angle=10, background=(1, 2, 3))
            expected = ((turned[..., ::-1] * scale - mean) / std).transpose(0, 3, 1, 2)
            settings = {
                "angle": 10,
                "background": (1, 2, 3),
                "mean": mean,
                "std": std,
                "channel_order": "bgr",
            }
            assert_allclose(
                transform(batch, layout="nhwc", to="nchw", **settings),
                expected,
                1e-6,
                1e-6,
            )
            halves = transform(batch[0], to="chw", type="float16", **settings)
            self.assertEqual(halves.dtype, "float16")
            assert_allclose(halves, expected[0], 1e-3, 1e-3)

    def test_bytes_take_the_elements_background_too(self):
        result = transform(
            self.noise("uint8", 30, 30, 4), angle=45, background=0x80102030
        )
        assert_array_equal(result[0, 0], (0x10, 0x20, 0x30, 0x80))

    def test_other_kinds_of_array(self):
        image = self.noise("float32", 6, 8)
        result = transform(memoryview(image), flip="vertical")
        self.assertIsInstance(result, memoryview)
        assert_array_equal(result, image[::-1])
        assert_array_equal(
            transform(OnlyDLPack(image[:, ::2]), flip="vertical"), image[::-1, ::2]
        )
        assert_array_equal(
            transform(np.ctypeslib.as_ctypes(image), flip="vertical"), image[::-1]
        )
        out = np.empty_like(image)
        transform(image, flip="vertical", out=OnlyDLPack(out))
        assert_array_equal(out, image[::-1])

    def test_settings_do_not_outlast_their_call(self):
        image = self.noise("float32", 6, 8)
        for _ in range(2):
            self.assertEqual(transform(image, method="clockwise").shape, (8, 6))
            assert_array_equal(transform(image), image)

    def test_errors_name_the_argument(self):
        image = self.noise("float32", 8, 8, 3)
        frozen = image.copy()
        frozen.flags.writeable = False
        for error, name, arguments in [
            (TypeError, "image", {"image": "photo.jpg"}),
            (TypeError, "image", {"image": image.tolist()}),
            (TypeError, "image", {"image": image.astype(float)}),
            (TypeError, "image", {"image": image.astype(">f4")}),
            (TypeError, "image", {"image": ()}),
            (ValueError, "image", {"image": image[:0]}),
            (ValueError, "image", {"image": image[0, 0]}),
            (ValueError, "image", {"image": image[None]}),
            (ValueError, "image", {"image": image.T}),
            (ValueError, "image", {"image": np.zeros((1, 16385), "uint8")}),
            (ValueError, "layout", {"layout": "whc"}),
            (TypeError, "layout", {"layout": 3}),
            (ValueError, "format", {"format": "NV13"}),
            (ValueError, "to", {"to": "NV13"}),
            (ValueError, "to", {"to": "NV12"}),
            (ValueError, "type", {"type": "float64"}),
            (ValueError, "size", {"size": (0, 4)}),
            (ValueError, "size", {"size": (4, 4), "out": image.copy()}),
            (ValueError, "size", {"size": (4, 4), "canvas": "keep"}),
            (TypeError, "size", {"size": (4.5, 4)}),
            (TypeError, "size", {"size": 4}),
            (ValueError, "out", {"out": image}),
            (ValueError, "out", {"out": image[::-1]}),
            (ValueError, "out", {"out": frozen}),
            (ValueError, "out", {"out": image[..., :2].copy()}),
            (ValueError, "out", {"out": image.astype("uint8")}),
            (TypeError, "out", {"out": 1}),
            (TypeError, "angel", {"angel": 3}),
            (TypeError, "angle", {"angle": {}}),
            (TypeError, "angle", {"angle": [1, None]}),
            (ValueError, "angle", {"angle": np.nan}),
            (ValueError, "angle", {"angle": 10**400}),
            (ValueError, "angle", {"angle": []}),
            (ValueError, "angle", {"angle": [1, 2]}),
            (ValueError, "video_direction", {"video_direction": "left"}),
            (ValueError, "crop_left", {"crop_left": 8}),
            (ValueError, "corners", {"corners": [0] * 8}),
            (ValueError, "background", {"background": (1, 2)}),
            (
                ValueError,
                "background",
                {"image": image.astype("uint8"), "background": -1},
            ),
            (ValueError, "std", {"std": 0}),
            (
                ValueError,
                "mean",
                {"image": image.astype("uint8"), "mean": 1, "type": "uint8"},
            ),
            (ValueError, "lens_matrix", {"lens_matrix": [0] * 9}),
            (ValueError, "lens_matrix", {"lens_distortion": [0] * 5}),
            (ValueError, "output_fov", {"output_fov": 200}),
        ]:
            with self.subTest(name), self.assertRaisesRegex(error, rf"\b{name}\b"):
                transform(**{"image": image, **arguments})

    def test_threads_run_at_once(self):
        image = self.noise("float32", 600, 600)
        results = {}

        def work(angle):
            results[angle] = transform(
                image, angle=angle, interpolation="lanczos", n_threads=1
            )

        # Python then switches threads only where one lets go of the GIL.
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(100)
        threads = [
            threading.Thread(target=work, args=[angle]) for angle in (10, 20, 30)
        ]
        overlapped = 0
        for angle, thread in zip((10, 20, 30), threads):
            thread.start()
            overlapped += angle not in results
        for thread in threads:
            thread.join()
        self.assertTrue(overlapped)
        for angle, result in results.items():
            assert_array_equal(
                result, transform(image, angle=angle, interpolation="lanczos")
            )

    def test_a_forked_child_gets_threads_of_its_own(self):
        image = self.noise("float32", 200, 200)
        expected = transform(image, angle=5, n_threads=3)
        child = os.fork()
        if child == 0:
            os._exit(int((transform(image, angle=5, n_threads=3) != expected).any()))
        self.assertEqual(os.waitpid(child, 0)[1], 0)

    def test_repeated_calls_keep_no_memory(self):
        image, out = (
            self.noise("float32", 4, 3, 16, 16),
            np.empty((4, 3, 16, 16), "float32"),
        )

        def call(times):
            for _ in range(times):
                transform(
                    image, layout="nchw", angle=[1, 2, 3, 4], flip=["none"] * 4, out=out
                )
                transform(image[0, 0], angle=np.float32(3))
                with self.assertRaises(ValueError):
                    transform(image[0, 0], out=image[0, 0])
            return (
                sys.getallocatedblocks(),
                sys.getrefcount(image),
                sys.getrefcount(out),
            )

        before, after = call(100), call(1000)
        self.assertLess(after[0] - before[0], 200)
        self.assertEqual(before[1:], after[1:])

    def test_the_manuals_programs_run(self):
        root = Path(__file__).parents[2]
        for page in ["README.md", "docs/python.md"]:
            program = re.search(
                r"```python\n(.*?)```", (root / page).read_text(), re.DOTALL
            )
            packages = Path(cudarotate.__file__).parents[1]
            subprocess.run(
                [sys.executable, "-Bc", program[1]],
                cwd=packages,
                check=True,
                stdout=subprocess.DEVNULL,
            )
