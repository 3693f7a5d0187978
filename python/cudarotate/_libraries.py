# SPDX-License-Identifier: LGPL-2.1-or-later
"""What differs between array libraries: streams, lending an array's memory, and making a new one."""

import math
import struct
from importlib import import_module
from importlib.util import find_spec
from typing import Any

Shape = tuple[int, ...]

DLPACK_CUDA_DEVICES = (2, 13)
DLPACK_DEFAULT_STREAM = 1
DLPACK_NO_WAIT = -1


class Buffers:
    """Objects with the buffer protocol. Results are NumPy's arrays if it is installed, and else memoryviews."""

    def __init__(self) -> None:
        self.numpy = import_module("numpy") if find_spec("numpy") else None

    def stream(self, array: Any) -> int:
        return 0

    def export(self, array: Any, stream: int) -> object:
        return array

    def empty(self, like: Any, shape: Shape, dtype: str) -> Any:
        if self.numpy:
            return self.numpy.empty(shape, dtype)
        code: Any = {"uint8": "B", "uint16": "H", "float16": "e", "float32": "f"}[dtype]
        memory = bytearray(math.prod(shape) * struct.calcsize(code))
        return memoryview(memory).cast(code, shape)

    def adopt(self, like: Any, result: Any) -> Any:
        """Makes a finished result the kind of array that `like` is."""
        return memoryview(result) if isinstance(like, memoryview) else result


class DLPack(Buffers):
    """Any other library's arrays. On a GPU, DLPack orders them before the work, but cannot order them after it."""

    def export(self, array: Any, stream: int) -> object:
        if array.__dlpack_device__()[0] in DLPACK_CUDA_DEVICES:
            return array.__dlpack__(stream=stream or DLPACK_DEFAULT_STREAM)
        return array.__dlpack__()

    def empty(self, like: Any, shape: Shape, dtype: str) -> Any:
        if like.__dlpack_device__()[0] in DLPACK_CUDA_DEVICES:
            raise TypeError(f"out is needed for a {type(like).__name__} on a GPU")
        return super().empty(like, shape, dtype)

    def adopt(self, like: Any, result: Any) -> Any:
        if hasattr(like, "__array_namespace__"):
            return like.__array_namespace__().from_dlpack(result)
        return result


class Torch(Buffers):
    """The public current_stream() and __dlpack__() each take longer than a launch."""

    def __init__(self) -> None:
        self.torch = import_module("torch")
        self.to_dlpack = import_module("torch.utils.dlpack").to_dlpack

    def stream(self, array: Any) -> int:
        if not array.is_cuda:
            return 0
        stream: int = self.torch._C._cuda_getCurrentRawStream(array.get_device())
        return stream

    def export(self, array: Any, stream: int) -> object:
        if array.requires_grad and self.torch.is_grad_enabled():
            raise BufferError(
                "it requires a gradient, which would be lost; detach() it"
            )
        return self.to_dlpack(array)

    def empty(self, like: Any, shape: Shape, dtype: str) -> Any:
        return like.new_empty(shape, dtype=getattr(self.torch, dtype))


class CuPy(Buffers):
    def __init__(self) -> None:
        self.cupy = import_module("cupy")

    def stream(self, array: Any) -> int:
        stream: int = self.cupy.cuda.get_current_stream(array.data.device_id).ptr
        return stream

    def export(self, array: Any, stream: int) -> object:
        return array.__dlpack__(stream=DLPACK_NO_WAIT)

    def empty(self, like: Any, shape: Shape, dtype: str) -> Any:
        with like.device:
            return self.cupy.empty(shape, dtype)


class Libraries(dict[type, Buffers]):
    """By the type of an array. A library is imported only once one of its arrays has come."""

    def __missing__(self, kind: type) -> Buffers:
        known = {"numpy": Buffers, "torch": Torch, "cupy": CuPy}
        packages = (str(base.__module__).partition(".")[0] for base in kind.__mro__)
        otherwise = DLPack if hasattr(kind, "__dlpack__") else Buffers
        self[kind] = next(
            (known[name] for name in packages if name in known), otherwise
        )()
        return self[kind]


LIBRARIES = Libraries()


def export(image: Any, stream: int, name: str) -> object:
    """An array, or each of its planes, as the extension reads it."""
    if isinstance(image, (tuple, list)):
        return tuple([export(plane, stream, name) for plane in image])
    try:
        return LIBRARIES[type(image)].export(image, stream)
    except (BufferError, RuntimeError) as error:
        raise ValueError(f"{name}: {error}") from error
