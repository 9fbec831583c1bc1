"""Ops that hand on a value."""

from tfx_opt.kernels.arrays import Array
from tfx_opt.kernels.registry import kernel
from tfx_opt.kernels.values import RunValue


@kernel("tf.Const", "tf.HostConst", "arith.constant")
def constant(*, value: Array) -> Array:
    return value


@kernel("tf.Identity", keeps_splats=True)
def identity(x: RunValue) -> RunValue:
    return x
