# SPDX-License-Identifier: LGPL-2.1-or-later
"""Video frames as arrays. tests/library holds their pixels to the element's."""

import unittest

import numpy as np
from cudarotate import transform
from numpy.testing import assert_allclose, assert_array_equal


class Video(unittest.TestCase):
    def setUp(self):
        self.random = np.random.default_rng(3)
        self.nv12 = self.random.integers(16, 236, (30, 32), "uint8")
        self.planes = self.nv12[:20], self.nv12[20:].reshape(10, 16, 2)

    def test_planes_are_stacked_or_a_tuple(self):
        luma, chroma = (np.rot90(plane, -1) for plane in self.planes)
        stacked = transform(self.nv12, format="NV12", video_direction="90r")
        assert_array_equal(stacked, np.vstack([luma, chroma.reshape(16, 20)]))
        for planes in [self.planes, (self.nv12[:20], self.nv12[20:])]:
            result = transform(planes, format="NV12", video_direction="90r")
            assert_array_equal(result[0], luma)
            assert_array_equal(result[1], chroma)

    def test_each_format_has_its_shape_and_comes_back(self):
        gray = np.repeat(self.planes[0][..., None], 3, 2)
        for name, dtype, shape in [
            ("I420", "uint8", (30, 32)),
            ("Y42B", "uint8", (40, 32)),
            ("NV24", "uint8", (60, 32)),
            ("A420", "uint8", (50, 32)),
            ("P010_10LE", "uint16", (30, 32)),
            ("YUY2", "uint8", (20, 32, 2)),
            ("BGRA", "uint8", (20, 32, 4)),
            ("RGB10A2_LE", "uint8", (20, 32, 4)),
            ("RGBA64_LE", "uint16", (20, 32, 4)),
            ("GBR", "uint8", (3, 20, 32)),
            ("GRAY16_LE", "uint16", (20, 32)),
        ]:
            with self.subTest(name):
                frame = transform(gray, to=name)
                self.assertEqual((frame.dtype, frame.shape), (dtype, shape))
                assert_allclose(transform(frame, format=name, to="RGB"), gray, 0, 1)

    def test_an_odd_size_is_a_tuple(self):
        planes = transform(self.nv12, format="NV12", to="I420", size=(15, 9))
        self.assertEqual([plane.shape for plane in planes], [(9, 15), (5, 8), (5, 8)])
        self.assertEqual(transform(planes, format="I420", to="RGB").shape, (9, 15, 3))

    def test_colorimetry(self):
        red = np.broadcast_to(np.uint8([255, 0, 0]), (4, 4, 3)).copy()
        for words, codes in [
            (None, (81, 90, 240)),
            ("bt709", (63, 102, 240)),
            ("full", (76, 85, 255)),
        ]:
            frame = transform(red, to="Y444", output_colorimetry=words)
            assert_array_equal(frame[:, 0, 0], codes)
            assert_allclose(
                transform(frame, format="Y444", to="RGB", colorimetry=words), red, 0, 1
            )

    def test_cameras_fill_the_items_of_one_tensor(self):
        frames = [
            (self.nv12, "NV12"),
            (self.random.integers(0, 256, (50, 18, 2), "uint8"), "YUY2"),
        ]
        room = np.full((2, 3, 30, 30), np.nan, "float32")
        tensor = room[..., 2:26, 3:27]
        for item, (frame, name) in zip(tensor, frames):
            transform(frame, format=name, angle=5, mean=0.5, std=(1, 2, 4), out=item)
            rgb = transform(frame, format=name, angle=5, to="RGBP", size=(24, 24))
            assert_allclose(
                item, (rgb / 255 - 0.5) / np.reshape((1, 2, 4), (3, 1, 1)), 0, 1e-6
            )
        self.assertEqual(np.isfinite(room).sum(), tensor.size)

    def test_the_layout_is_the_tensors(self):
        for layout, shape in [
            ("hwc", (20, 32, 3)),
            ("chw", (3, 20, 32)),
            ("nchw", (1, 3, 20, 32)),
        ]:
            self.assertEqual(
                transform(
                    self.nv12, format="NV12", layout=layout, type="float16"
                ).shape,
                shape,
            )
            self.assertEqual(
                transform(self.nv12, format="NV12", to=layout).shape, shape
            )

    def test_a_batch_of_frames(self):
        batch = np.stack([self.nv12, self.nv12[::-1]])
        for to in ["NV12", "RGB", "chw"]:
            result = transform(
                batch, format="NV12", layout="nhwc", to=to, angle=[3, 40]
            )
            for item, frame, angle in zip(result, batch, [3, 40]):
                assert_array_equal(
                    item, transform(frame, format="NV12", to=to, angle=angle)
                )

    def test_wrong_shapes_are_refused(self):
        for error, image, name in [
            (ValueError, self.nv12[:29], "NV12"),
            (ValueError, self.nv12[:, :31], "NV12"),
            (ValueError, self.nv12[:, ::2], "NV12"),
            (ValueError, self.nv12[:, :16], "I420"),
            (ValueError, self.planes, "I420"),
            (ValueError, (self.planes[0], self.planes[1][1:]), "NV12"),
            (ValueError, self.nv12.reshape(10, 24, 4), "RGB"),
            (ValueError, self.nv12.reshape(2, 15, 32), "RGBP"),
            (ValueError, self.nv12[:1, :1], "A420"),
            (TypeError, self.nv12, "P010_10LE"),
            (TypeError, self.planes, None),
        ]:
            with self.subTest(name), self.assertRaisesRegex(error, "image"):
                transform(image, format=name)
