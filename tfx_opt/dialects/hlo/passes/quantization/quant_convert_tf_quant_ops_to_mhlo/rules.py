"""What each of the ops becomes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tfx_opt.dialects.hlo.ops.attributes import ConvDimensions
from tfx_opt.dialects.hlo.passes.quantization.quant_convert_tf_quant_ops_to_mhlo.hybrid import hybrid_input
from tfx_opt.dialects.hlo.passes.quantization.quant_convert_tf_quant_ops_to_mhlo.site import Site
from tfx_opt.dialects.tf.protos import ProtoError
from tfx_opt.dialects.tf.rules.lowering.steps import require
from tfx_opt.dialects.tf.shapes.ops.neural import quantized_convolution_axes
from tfx_opt.ir import DYNAMIC, Operation, StringAttr, Type, Value
from tfx_opt.rewrite.expressions import Decline


def _quantize(site: Site) -> Value:
    return site.emit("uniform_quantize", site.op.operands[0], type=site.type_of(site.op.result, ""))


def _requantize(site: Site) -> Value:
    x = site.quantized(site.op.operands[0], "input_")
    return site.emit("uniform_quantize", x, type=site.type_of(site.op.result, "output_"))


def _dequantize(site: Site) -> Value:
    return site.emit("uniform_dequantize", site.quantized(site.op.operands[0], ""), type=site.op.result.type)


def _factors(site: Site, batch_axis: int) -> tuple[Value, Value, Type]:
    """Also the type of their product."""
    lhs, rhs = site.op.operands[:2]
    if site.op.name.endswith("Hybrid"):
        return hybrid_input(site.op, batch_axis), site.quantized(rhs, "rhs_"), site.op.result.type
    return site.quantized(lhs, "lhs_"), site.quantized(rhs, "rhs_"), site.type_of(site.op.result, "output_")


def _dot(site: Site) -> Value:
    lhs, rhs, type = _factors(site, 0)
    return site.emit("dot", lhs, rhs, type=type)


def _convolution(site: Site) -> Value:
    op, (image, kernel) = site.op, site.op.operand_types[:2]
    count = (image.rank or 0) - 2
    require(count >= 0 and kernel.rank == image.rank, "its operands must have one rank, of at least 2")
    given = op.get_attr("dimension_numbers", StringAttr)
    try:
        axes = quantized_convolution_axes(given.data if given else b"", count)
    except ProtoError as problem:
        raise Decline(f"its 'dimension_numbers' cannot be read: {problem}") from None
    numbers = ConvDimensions(*[_plain(getattr(axes, name)) for name in ConvDimensions.layout.fields])
    steps = {name: op.get_ints(name) or [1] * count for name in ("window_strides", "lhs_dilation", "rhs_dilation")}
    groups = {name: op.get_int(name) for name in ("feature_group_count", "batch_group_count")}
    padding = _padding(op, numbers, steps, count)
    lhs, rhs, type = _factors(site, numbers.input_batch_dimension)
    return site.emit("convolution", lhs, rhs, type=type, dimension_numbers=numbers, padding=padding, **steps, **groups)


def _plain(field: Any) -> int | tuple[int, ...]:
    return field if isinstance(field, int) else tuple(field)


def _padding(op: Operation, numbers: ConvDimensions, steps: dict[str, Any], count: int) -> list[tuple[int, int]]:
    if op.get_str("padding") != "SAME":
        amounts = op.get_ints("explicit_padding") or [0] * 2 * count
        return list(zip(amounts[::2], amounts[1::2]))
    image, kernel = [dict(enumerate(type.shape or ())) for type in op.operand_types[:2]]
    axes = zip(numbers.input_spatial_dimensions, numbers.kernel_spatial_dimensions)
    padding = []
    for (axis, kernel_axis), stride, spacing, dilation in zip(axes, *steps.values()):
        size, taps = image.get(axis, DYNAMIC), kernel.get(kernel_axis, DYNAMIC)
        require(stride > 0, "its strides must be positive")
        require(taps != DYNAMIC and (size != DYNAMIC or stride == 1), "SAME padding needs static sizes")
        total = max((taps - 1) * dilation - (size - 1) * spacing % stride, 0)
        padding.append((total // 2, total - total // 2))
    return padding


def _add(site: Site) -> Value:
    op = site.op
    rank = max(type.rank or 0 for type in op.operand_types[:2])
    lhs, rhs = [
        site.quantized(x, prefix, _own_axis(x, site.axis(prefix), rank))
        for x, prefix in zip(op.operands, ("lhs_", "rhs_"))
    ]
    least = min(lhs.type.rank or 0, rhs.type.rank or 0)
    axes = list(range(rank - least, rank)) if least < rank else None
    return site.emit("chlo.broadcast_add", lhs, rhs, type=site.type_of(op.result, "output_"), broadcast_dimensions=axes)


def _own_axis(x: Value, axis: int | None, rank: int) -> int | None:
    """The axis of a bias may be given as that of the tensor to which it is added."""
    own = x.type.rank or 0
    return axis - (rank - own) if axis is not None and axis >= own else axis


def _clip(site: Site) -> Value:
    op, axis = site.op, site.axis("")
    x = site.quantized(op.operands[0], "")
    for name, bound in (("maximum", op.operands[1]), ("minimum", op.operands[2])):
        is_by_channel = axis is not None and bound.type.rank == 1
        require(axis is None or is_by_channel or bound.type.rank == x.type.rank, "it needs a bound for each channel")
        limit = site.quantized(bound, "", 0 if is_by_channel else None)
        axes = [axis] if is_by_channel else None
        x = site.emit(f"chlo.broadcast_{name}", x, limit, type=site.type_of(op.result, ""), broadcast_dimensions=axes)
    return x


RULES: dict[str, Callable[[Site], Value]] = {
    "tf.UniformQuantize": _quantize,
    "tf.UniformRequantize": _requantize,
    "tf.UniformDequantize": _dequantize,
    "tf.UniformQuantizedDot": _dot,
    "tf.UniformQuantizedDotHybrid": _dot,
    "tf.UniformQuantizedConvolution": _convolution,
    "tf.UniformQuantizedConvolutionHybrid": _convolution,
    "tf.UniformQuantizedAdd": _add,
    "tf.UniformQuantizedClipByValue": _clip,
}
