# SPDX-License-Identifier: LGPL-2.1-or-later
"""PyTorch's and CuPy's arrays on a GPU, beside NumPy's on the host."""

import itertools
import unittest
from importlib import import_module
from importlib.util import find_spec

import numpy as np
from cudarotate import transform
from numpy.testing import assert_array_equal

JOBS = [
    {"angle": 37},
    {"video_direction": "90r"},
    {"angle": -8, "zoom": 0.5, "interpolation": "lanczos", "border": "mirror"},
    {"size": (90, 70), "interpolation": "bicubic", "to": "chw", "mean": 0.5},
    {"lens_k1": -0.2},
]


class Devices:
    """A subclass has upload(), download(), new_stream() and stall()."""

    def noise(self, dtype, *shape):
        return np.random.default_rng(4).uniform(0, 255, shape).astype(dtype)

    def test_the_gpu_gives_the_hosts_bits(self):
        for dtype, job in itertools.product(
            ["uint8", "uint16", "float16", "float32"], JOBS
        ):
            image = self.noise(dtype, 301, 403, 3)
            there = self.upload(image)
            for view in [np.s_[:], np.s_[3:200, 5::2, 1:]]:
                result = transform(there[view], **job)
                self.assertIs(type(result), type(there))
                assert_array_equal(self.download(result), transform(image[view], **job))

    def test_video_into_a_tensor(self):
        frame, expected = (
            self.noise("uint8", 360, 320),
            np.zeros((2, 3, 64, 64), "float32"),
        )
        tensor = self.upload(expected)
        transform(self.upload(frame), format="NV12", out=tensor[1])
        transform(frame, format="NV12", out=expected[1])
        assert_array_equal(self.download(tensor), expected)

    def test_work_is_in_the_order_of_the_current_stream(self):
        batch = self.noise("float32", 8, 3, 64, 64)
        there, streams, results = (
            self.upload(batch),
            [self.new_stream() for _ in range(2)],
            [],
        )
        for i in range(6):
            with streams[i % 2]:
                late = there * 0
                self.stall()
                late += there
                results.append(
                    transform(late, layout="nchw", angle=np.arange(8) * i) + 1
                )
        for i, result in enumerate(results):
            with streams[i % 2]:
                assert_array_equal(
                    self.download(result),
                    transform(batch, layout="nchw", angle=np.arange(8) * i) + 1,
                )

    def test_the_host_and_a_gpu_do_not_mix(self):
        image = self.noise("float32", 8, 8)
        with self.assertRaisesRegex(ValueError, "out"):
            transform(self.upload(image), out=image)


class Torch(Devices, unittest.TestCase):
    def setUp(self):
        self.torch = find_spec("torch") and import_module("torch")
        if not self.torch or not self.torch.cuda.is_available():
            self.skipTest("needs PyTorch and a GPU")

    def upload(self, array):
        tensor = self.torch.from_numpy(array).cuda()
        self.torch.cuda.synchronize()
        return tensor

    def download(self, tensor):
        return tensor.cpu().numpy()

    def new_stream(self):
        return self.torch.cuda.Stream()

    def stall(self):
        self.torch.cuda._sleep(20_000_000)

    def test_tensors_on_the_host(self):
        image = self.torch.rand(3, 8, 6)
        self.assertTrue(
            transform(image, layout="chw", flip="vertical").equal(image.flip(1))
        )

    def test_a_gradient_is_not_dropped_in_silence(self):
        with self.assertRaisesRegex(ValueError, "image.*gradient"):
            transform(self.torch.rand(8, 8, requires_grad=True))

    def test_a_graph_takes_only_jobs_without_tables(self):
        image = self.upload(self.noise("float32", 64, 64))
        expected, graph = transform(image, angle=9), self.torch.cuda.CUDAGraph()
        with self.torch.cuda.graph(graph):
            result = transform(image, angle=9)
            with self.assertRaisesRegex(ValueError, "graph"):
                transform(image, lens_k1=0.1)
        graph.replay()
        self.assertTrue(result.equal(expected))


class CuPy(Devices, unittest.TestCase):
    def setUp(self):
        self.cupy = find_spec("cupy") and import_module("cupy")
        if not self.cupy or not self.cupy.cuda.is_available():
            self.skipTest("needs CuPy and a GPU")

    def upload(self, array):
        result = self.cupy.asarray(array)
        self.cupy.cuda.Device().synchronize()
        return result

    def download(self, array):
        return array.get()

    def new_stream(self):
        return self.cupy.cuda.Stream(non_blocking=True)

    def stall(self):
        source = 'extern "C" __global__ void stall() { for (long t = clock64(); clock64() < t + 20000000;); }'
        self.cupy.RawKernel(source, "stall")((1,), (1,), ())
