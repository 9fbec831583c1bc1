"""Slices and splits. Their results are views."""

from tfx_opt.kernels.operands import Ints
from tfx_opt.kernels.registry import kernel
from tfx_opt.kernels.values import Variable
from tfx_opt.numerics.arrays import Array, check_shape, writable, zeros
from tfx_opt.numerics.slicing import (
    dynamic_slice,
    split,
    split_by_sizes,
    strided_slice,
    subscript_of,
    take_slice,
    unpack,
    update_dynamic_slice,
)

kernel("tf.Slice", keeps_splats=True)(take_slice)
kernel("tf.StridedSlice", keeps_splats=True, passes_to=subscript_of)(strided_slice)
kernel("tf.Split", keeps_splats=True)(split)
kernel("tf.SplitV", keeps_splats=True)(split_by_sizes)
kernel("tf.Unpack", keeps_splats=True)(unpack)
kernel("tf.XlaDynamicSlice", keeps_splats=True)(dynamic_slice)
kernel("tf.XlaDynamicUpdateSlice")(update_dynamic_slice)


@kernel("tf.TensorStridedSliceUpdate", passes_to=subscript_of)
def update_strided_slice(x: Array, begin: Ints, end: Ints, strides: Ints, update: Array, **masks: int) -> Array:
    updated = writable(x)
    updated[subscript_of(begin, end, strides, **masks)] = update
    return updated


@kernel("tf.StridedSliceGrad", passes_to=subscript_of)
def strided_slice_gradient(shape: Ints, begin: Ints, end: Ints, strides: Ints, dy: Array, **masks: int) -> Array:
    dx = zeros(shape, dy.dtype)
    check_shape(dy, strided_slice(dx, begin, end, strides, **masks).shape, "a gradient")
    return update_strided_slice(dx, begin, end, strides, dy, **masks)


@kernel("tf.ResourceStridedSliceAssign", passes_to=subscript_of)
def assign_strided_slice(
    variable: Variable, begin: Ints, end: Ints, strides: Ints, update: Array, **masks: int
) -> None:
    variable.value = update_strided_slice(variable.read_tensor(update.dtype), begin, end, strides, update, **masks)
