"""NumPy, PyTorch and CuPy arrays behind the few operations that the package needs."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = Any
"""A NumPy array, or a PyTorch or CuPy array on a GPU."""


@dataclass(frozen=True)
class Gpu:
    """The library and the GPU that an array belongs to."""

    library: ModuleType
    index: int

    def _current(self) -> Any:
        cuda = self.library.cuda
        return cuda.device(self.index) if self.library.__name__ == "torch" else cuda.Device(self.index)

    def _create(self, make: Callable[..., Array], *args: Any, **options: Any) -> Array:
        """PyTorch needs the device named, and CuPy takes the current one."""
        if self.library.__name__ == "torch":
            options["device"] = f"cuda:{self.index}"
        with self._current():
            return make(*args, **options)

    def empty(self, shape: tuple[int, ...], dtype: str) -> Array:
        return self._create(self.library.empty, shape, dtype=getattr(self.library, dtype))

    def upload(self, values: NDArray[Any]) -> Array:
        return self._create(self.library.asarray, values)

    def dense(self, array: Array, dtype: str | None = None) -> Array:
        """The array in row-major order. It is copied only if it has another order or type."""
        wanted = array.dtype if dtype is None else getattr(self.library, dtype)
        if self.library.__name__ == "torch":
            return array.detach().to(wanted).contiguous()
        with self._current():
            return self.library.ascontiguousarray(array, dtype=wanted)

    def lend(self, array: Array) -> object:
        """A DLPack capsule. Stream 1 is CUDA's default, which then waits for the work queued on the array."""
        with self._current():
            return array.__dlpack__(stream=1)


def gpu_of(value: object) -> Gpu | None:
    array: Array = value
    if (torch := sys.modules.get("torch")) and isinstance(array, torch.Tensor):
        return Gpu(torch, array.device.index) if array.is_cuda else None
    if (cupy := sys.modules.get("cupy")) and isinstance(array, cupy.ndarray):
        return Gpu(cupy, array.device.id)
    return None


def to_host(value: Any) -> Any:
    """A PyTorch or CuPy array as a NumPy array. Anything else stays as it is."""
    if (torch := sys.modules.get("torch")) and isinstance(value, torch.Tensor):
        return (value.float() if value.dtype == torch.bfloat16 else value).numpy(force=True)
    return value.get() if gpu_of(value) else value


def bfloat16_bits(value: Any) -> NDArray[np.uint16] | None:
    """The bits of a PyTorch or ml_dtypes array of bfloat16, in host memory."""
    if not hasattr(value, "dtype") or dtype_name(value) != "bfloat16":
        return None
    if (torch := sys.modules.get("torch")) and isinstance(value, torch.Tensor):
        value = value.detach().view(torch.int16)
    return as_numpy(value).view(np.uint16)


def as_numpy(value: object) -> NDArray[Any]:
    if type(value) is np.ndarray:
        return value
    if np.ma.is_masked(value):
        raise ValueError("a masked array has hidden values; fill or drop them first")
    return np.asarray(to_host(value))


def dtype_name(array: Array) -> str:
    return str(array.dtype).removeprefix("torch.")
