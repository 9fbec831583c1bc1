"""Binds an op to the numpy function that computes it. The functions are in their dialects' folders.

Importing this package does not import numpy, so ask `has_kernel` first, and only then import `evaluation`.
"""

from typing import TYPE_CHECKING

from tfx_opt.ir.dialect import spec_for
from tfx_opt.ir.spec import CONSTANT
from tfx_opt.numerics.errors import KernelError
from tfx_opt.support.registry import Registry

if TYPE_CHECKING:
    from tfx_opt.kernels.registry import Kernel

__all__ = ["GUARDS", "KERNELS", "KernelError", "has_kernel"]

KERNELS: "Registry[Kernel]" = Registry("kernel")
GUARDS = Registry[bool]("guard")
"""The ops whose job is to stop a run."""


def has_kernel(op_name: str) -> bool:
    """The constant op of any dialect has one."""
    return op_name in KERNELS or CONSTANT in spec_for(op_name).traits
