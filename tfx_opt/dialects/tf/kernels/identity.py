"""Ops that hand on a value, at most checking it."""

from collections.abc import Sequence

import numpy as np

from tfx_opt.dialects.tf.ops.tf_type import HandleType, is_resource
from tfx_opt.ir.types import DYNAMIC, Shape, Type, shapes_are_compatible, spell_shape
from tfx_opt.kernels.registry import kernel
from tfx_opt.kernels.values import RunValue, TensorList, Variable, type_of
from tfx_opt.numerics.arrays import Array, compact, widen, zeros
from tfx_opt.numerics.dtypes import dtype_of
from tfx_opt.numerics.errors import require


@kernel("tf.Const", "tf.HostConst")
def constant(*, value: Array) -> Array:
    return value


@kernel(
    "tf.Identity", "tf.RefIdentity", "tf.StopGradient", "tf.PreventGradient", "tf.Snapshot", "tf.DeepCopy",
    "tf.GuaranteeConst", "tf.PlaceholderWithDefault", "tf.DebugIdentity", "tf.DebugIdentityV2",
    "tf.DebugGradientIdentity", "tf._EagerConst", "tf.XlaSharding", "tf.XlaClusterOutput", keeps_splats=True,
)  # fmt: skip
def identity(x: RunValue) -> RunValue:
    return x


@kernel("tf.IdentityN", "tf.XlaOptimizationBarrier", "tf._ListToArray", "tf._ArrayToList", keeps_splats=True)
def identity_n(values: list[RunValue]) -> list[RunValue]:
    return values


@kernel("tf.NoOp")
def no_op() -> None:
    pass


@kernel("tf.FakeParam")
def fake_parameter(*, shape: Shape | None, result_types: Sequence[Type]) -> RunValue:
    """Stands for a value of the branch that was not taken, and is never read."""
    if isinstance(element := result_types[0].element, HandleType):
        return Variable() if is_resource(element) else TensorList((), None)
    return zeros([0 if size == DYNAMIC else size for size in shape or ()], dtype_of(element))


@kernel("tf.EnsureShape", keeps_splats=True)
def ensure_shape(x: RunValue, *, shape: Shape | None) -> RunValue:
    actual = type_of(x)
    require(shapes_are_compatible(actual.shape, shape), f"expects shape {spell_shape(shape)}, but got '{actual}'")
    return x


@kernel("tf.CheckNumerics", "tf.CheckNumericsV2", keeps_splats=True, guards=True)
def check_numerics(x: Array, *, message: str) -> Array:
    require(np.isfinite(widen(compact(x))).all(), f"found a NaN or an infinity: {message}")
    return x
