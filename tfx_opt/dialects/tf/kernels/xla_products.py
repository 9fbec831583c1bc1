"""XLA's general products. They are computed in the result's element type."""

import numpy as np

from tfx_opt.dialects.tf import protos
from tfx_opt.ir import Operation, StringAttr
from tfx_opt.kernels.operands import AnyArray, Ints
from tfx_opt.kernels.registry import kernel
from tfx_opt.numerics.arrays import Array, convert, widen
from tfx_opt.numerics.dtypes import DType, Kind, kind_of
from tfx_opt.numerics.errors import KernelError, require
from tfx_opt.numerics.general_products import Layouts, general_convolution, general_dot


def read_numbers(message: str, node: Operation) -> protos.Proto:
    numbers = node.get_attr("dimension_numbers", StringAttr)
    try:
        return protos.decode(message, numbers.data if numbers else b"")
    except protos.ProtoError as error:
        raise KernelError(f"has dimension_numbers that cannot be read: {error}") from None


def layouts_of(numbers: protos.Proto) -> Layouts:
    return (
        (numbers.input_batch_dimension, numbers.input_feature_dimension, *numbers.input_spatial_dimensions),
        (
            numbers.kernel_input_feature_dimension,
            numbers.kernel_output_feature_dimension,
            *numbers.kernel_spatial_dimensions,
        ),
        (numbers.output_batch_dimension, numbers.output_feature_dimension, *numbers.output_spatial_dimensions),
    )


def _factor(x: Array, dtype: DType) -> Array:
    require(kind_of(x.dtype) in Kind.NUMBER, "needs operands that are numbers")
    require(x.dtype.kind != "c" or dtype.kind == "c", "cannot give real products of complex numbers")
    return widen(convert(x, dtype))


@kernel("tf.XlaDot", "tf.XlaDotV2")
def dot(lhs: AnyArray, rhs: AnyArray, *, node: Operation, result_dtype: DType) -> Array:
    axes = read_numbers("xla.DotDimensionNumbers", node)
    batched = tuple(axes.lhs_batch_dimensions), tuple(axes.rhs_batch_dimensions)
    summed = tuple(axes.lhs_contracting_dimensions), tuple(axes.rhs_contracting_dimensions)
    return general_dot(_factor(lhs, result_dtype), _factor(rhs, result_dtype), batched, summed)


@kernel("tf.XlaConv", "tf.XlaConvV2")
def convolution(
    lhs: AnyArray,
    rhs: AnyArray,
    strides: Ints,
    padding: AnyArray,
    lhs_dilation: Ints,
    rhs_dilation: Ints,
    groups: int,
    *,
    node: Operation,
    batch_group_count: int = 1,
    result_dtype: DType,
) -> Array:
    require(padding.dtype.kind == "i", "needs a padding of integers")
    return general_convolution(
        _factor(lhs, result_dtype),
        _factor(rhs, result_dtype),
        layouts_of(read_numbers("xla.ConvolutionDimensionNumbers", node)),
        strides=strides,
        padding=np.asarray(padding, np.int64),
        lhs_dilation=lhs_dilation,
        rhs_dilation=rhs_dilation,
        feature_groups=groups,
        batch_groups=batch_group_count,
    )
