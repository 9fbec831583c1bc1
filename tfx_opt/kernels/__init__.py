"""Binds an op to the numpy function that computes it. The functions are in their dialects' folders.

Importing this package does not import numpy, so ask `has_kernel` first, and only then import `evaluation`.
"""

from typing import TYPE_CHECKING

from tfx_opt.numerics.errors import KernelError
from tfx_opt.support.registry import Registry

if TYPE_CHECKING:
    from tfx_opt.kernels.registry import Kernel

__all__ = ["KERNELS", "KernelError", "has_kernel"]

KERNELS: "Registry[Kernel]" = Registry("kernel")


def has_kernel(op_name: str) -> bool:
    return op_name in KERNELS
