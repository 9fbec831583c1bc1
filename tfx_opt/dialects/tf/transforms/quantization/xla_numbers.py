"""The dimension numbers of products, as the attributes of `tf` ops hold them."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.tf import protos


def convolution_numbers(spatial_count: int, message: str = "xla.ConvolutionDimensionNumbers") -> bytes:
    """For images with channels last, and filters of [*sizes, inputs, outputs]."""
    numbers = protos.new(
        message,
        input_feature_dimension=spatial_count + 1,
        input_spatial_dimensions=range(1, spatial_count + 1),
        kernel_input_feature_dimension=spatial_count,
        kernel_output_feature_dimension=spatial_count + 1,
        kernel_spatial_dimensions=range(spatial_count),
        output_feature_dimension=spatial_count + 1,
        output_spatial_dimensions=range(1, spatial_count + 1),
    )
    return protos.encode(numbers)


def dot_numbers(batched: Sequence[Sequence[int]], summed: Sequence[Sequence[int]]) -> bytes:
    """Each has the axes of the left operand, and then those of the right."""
    numbers = protos.new(
        "xla.DotDimensionNumbers",
        lhs_batch_dimensions=batched[0],
        rhs_batch_dimensions=batched[1],
        lhs_contracting_dimensions=summed[0],
        rhs_contracting_dimensions=summed[1],
    )
    return protos.encode(numbers)
