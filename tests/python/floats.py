# SPDX-License-Identifier: LGPL-2.1-or-later
"""The values of floats, against a model in float64."""

import itertools
import unittest

import model
import numpy as np
from cudarotate import transform
from numpy.testing import assert_allclose, assert_array_equal

TURNS = {
    "identity": lambda a: a,
    "90r": lambda a: np.rot90(a, -1),
    "180": lambda a: np.rot90(a, 2),
    "90l": np.rot90,
    "horiz": np.fliplr,
    "vert": np.flipud,
    "ul-lr": lambda a: a.swapaxes(0, 1),
    "ur-ll": lambda a: np.rot90(a, 2).swapaxes(0, 1),
}


class Floats(unittest.TestCase):
    def setUp(self):
        self.random = np.random.default_rng(1)

    def noise(self, *shape):
        return self.random.random(shape, "float32")

    def test_bilinear_is_exact_at_any_magnitude(self):
        for size in [1e-36, 1e-9, 1, 1e20, 3.3e38]:
            image = (self.noise(61, 83) * 2 - 1) * np.float32(size)
            expected = model.turn(image, 37, image.shape)
            assert_allclose(transform(image, angle=37), expected, 0, 2e-6 * size)

    def test_bilinear_is_exact_at_the_far_end_of_a_large_frame(self):
        image, rows = self.noise(700, 16384), slice(0, None, 70)
        for angle in [0.7, 37]:
            expected = model.turn(image, angle, image.shape, border="wrap", rows=rows)
            assert_allclose(
                transform(image, angle=angle, border="wrap")[rows], expected, 0, 1e-5
            )

    def test_every_filter_with_every_border_and_zoom(self):
        image = self.noise(45, 70)
        borders = ["color", "clamp", "mirror", "wrap"]
        for name, border, zoom in itertools.product(
            model.FILTERS, borders, [0.6, 1, 2.3]
        ):
            with self.subTest(name=name, border=border, zoom=zoom):
                angle = self.random.uniform(-180, 180)
                actual = transform(
                    image,
                    angle=angle,
                    zoom=zoom,
                    interpolation=name,
                    border=border,
                    background=-3,
                )
                expected = model.turn(
                    image, angle, image.shape, 1 / zoom, name, border, -3
                )
                assert_allclose(actual, expected, 0, 1e-5)

    def test_canvases(self):
        image = self.noise(40, 60)
        cos, sin = np.cos(np.radians(20)), np.sin(np.radians(20))
        wide, high = 60 * cos + 40 * sin, 60 * sin + 40 * cos
        for canvas, shape, shrink in [
            ("keep", (40, 60), 1),
            ("expand", (np.ceil(high), np.ceil(wide)), 1),
            ("crop", (40 * 40 // high, 60 * 40 // high), 1),
            ("fit", (40, 60), high / 40),
            ("fill", (40, 60), 40 / high),
        ]:
            actual = transform(image, angle=20, canvas=canvas)
            self.assertEqual(actual.shape, shape)
            assert_allclose(
                actual, model.turn(image, 20, actual.shape, shrink), 0, 1e-5
            )

    def test_resizing_is_pillows(self):
        image = self.noise(90, 310)
        for name, shape in itertools.product(
            model.FILTERS, [(7, 19), (60, 290), (200, 100), (1, 1)]
        ):
            actual = transform(
                image, size=shape[::-1], canvas="stretch", interpolation=name
            )
            assert_allclose(actual, model.resize(image, shape, name), 0, 1e-5)

    def test_lossless_turns_keep_every_bit(self):
        for kind, channels, direction in itertools.product(
            ["u2", "u4"], range(1, 5), TURNS
        ):
            bits = self.random.integers(
                0, np.iinfo(kind).max, (37, 70, channels), kind, True
            )
            bits[::3, ::2] |= np.array(np.inf, "f" + kind[1]).view(kind)
            image, expected = bits.view("f" + kind[1]), TURNS[direction](bits)
            assert_array_equal(
                transform(image, video_direction=direction).view(kind), expected
            )
            planes = np.ascontiguousarray(image.transpose(2, 0, 1))
            turned = transform(
                planes, layout="chw", video_direction=direction, interpolation="lanczos"
            )
            assert_array_equal(turned.view(kind), expected.transpose(2, 0, 1))
            turned = transform(image, angle=-90, canvas="expand", crop_top=1)
            assert_array_equal(turned.view(kind), np.rot90(bits[1:]))

    def test_halves_are_the_floats_rounded(self):
        image = (
            (self.noise(50, 60, 3) - 0.5) * 10 ** self.random.uniform(-7, 5, (50, 1, 1))
        ).astype("float16")
        for name in model.FILTERS:
            settings = {"angle": 11, "border": "mirror", "interpolation": name}
            with np.errstate(over="ignore"):
                expected = transform(image.astype("float32"), **settings).astype(
                    "float16"
                )
            assert_array_equal(transform(image, **settings), expected)

    def test_a_nan_spreads_no_further_than_the_taps(self):
        image = self.noise(41, 41)
        image[20, 20] = np.nan
        y, x = np.mgrid[-20:21, -20:21]
        for name, (reach, _) in model.FILTERS.items():
            spoiled = np.isnan(transform(image, angle=37, interpolation=name))
            self.assertTrue(spoiled[20, 20])
            self.assertLessEqual(np.hypot(x, y)[spoiled].max(), reach * 2**0.5)

    def test_nothing_is_clamped(self):
        step = np.repeat(np.float32([[0, 1000]]), 8, 1).repeat(8, 0)
        result = transform(step, size=(64, 32), interpolation="bicubic")
        self.assertLess(result.min(), -10)
        self.assertGreater(result.max(), 1010)

    def test_the_background_is_a_number_or_one_for_each_channel(self):
        image = self.noise(30, 30, 3)
        for background in [-7.5, np.nan, (1, 2e30, -3)]:
            result = transform(image, angle=45, background=background)
            assert_array_equal(result[0, 0], np.float32(np.broadcast_to(background, 3)))
            self.assertTrue(np.isfinite(result[8:22, 8:22]).all())

    def test_a_lens_is_opencvs(self):
        y, x = np.mgrid[:120, :160].astype("float32")
        k1, k2, p1, p2, k3 = terms = (-0.2, 0.05, 0.002, -0.001, 0.01)
        u, v = (x - 82) / 150, (y - 57) / 140
        rr = u * u + v * v
        gain = 1 + rr * (k1 + rr * (k2 + rr * k3))
        across = 150 * (u * gain + 2 * p1 * u * v + p2 * (rr + 2 * u * u)) + 82
        down = 140 * (v * gain + 2 * p2 * u * v + p1 * (rr + 2 * v * v)) + 57
        matrix = np.array([[150, 0, 82], [0, 140, 57], [0, 0, 1]])
        places = transform(
            np.dstack([x, y]), lens_matrix=matrix, lens_distortion=np.array([terms])
        )
        assert_allclose(places, np.dstack([across, down]), 0, 0.05)

    def test_floats_follow_the_maps_of_bytes(self):
        image = transform(self.noise(12, 24), size=(192, 96))
        image = (image * 255).round().astype("uint8")
        for settings in [
            {"lens_k1": -0.2, "yaw": 15},
            {"corners": [(0.1, 0), (1, 0.2), (0.8, 1), (0, 0.9)], "border": "mirror"},
            {
                "lens_k1": 0.3,
                "angle": 8,
                "canvas": "crop-fit",
                "size": (64, 64),
                "interpolation": "bicubic",
            },
            {
                "input_projection": "equirect",
                "pitch": 85,
                "yaw": 180,
                "size": (100, 80),
            },
            {
                "input_projection": "equirect",
                "output_projection": "equirect",
                "roll": 40,
            },
            {
                "input_projection": "fisheye",
                "output_projection": "cylinder",
                "mount_pitch": -90,
            },
        ]:
            with self.subTest(**settings):
                actual = transform(image.astype("float32"), **settings)
                assert_allclose(
                    actual.clip(0, 255), transform(image, **settings), 0, 1.5
                )
