"""Products, convolutions, and the rest of linear algebra."""

from __future__ import annotations

from typing import Any

from tfx_opt.dialects.hlo.ops.attributes import ConvDimensions, DotDimensions, MhloRaggedDotDimensions
from tfx_opt.dialects.hlo.ops.table import short_name
from tfx_opt.dialects.hlo.ops.values import value_of
from tfx_opt.formats.hlo import fields
from tfx_opt.formats.hlo.builder import Builder, exports
from tfx_opt.formats.hlo.instructions.layout import known_ints
from tfx_opt.formats.hlo.program import Field, Instruction
from tfx_opt.formats.hlo.shapes import NotHloError
from tfx_opt.ir import (
    Operation,
)

_ALGORITHMS = """
    any_f8_any_f8_f32 any_f8_any_f8_f32_fast_accum f16_f16_f16 f16_f16_f32 bf16_bf16_bf16 bf16_bf16_f32 bf16_bf16_f32_x3
    bf16_bf16_f32_x6 bf16_bf16_f32_x9 tf32_tf32_f32 tf32_tf32_f32_x3 f32_f32_f32 f64_f64_f64
"""
_MOST_SPATIAL_AXES = 10


def _precision(op: Operation) -> Field:
    levels = list(value_of(op, "precision_config") or ("DEFAULT", "DEFAULT"))
    levels += ["DEFAULT"] * (2 - len(levels))
    text = f"operand_precision={fields.braced(levels).lower()}" if set(levels) != {"DEFAULT"} else ""
    return fields.nested("precision_config", Field(text, {"operand_precision": levels}), _algorithm(op))


def _algorithm(op: Operation) -> Field:
    if (wanted := value_of(op, "algorithm")) is None:
        return fields.NOTHING
    types = [str(each) for each in (wanted.lhs_precision_type, wanted.rhs_precision_type, wanted.accumulation_type)]
    name = "_".join(["any_f8" if type.startswith("f8") else type for type in types])
    name += f"_x{wanted.num_primitive_operations}" if wanted.num_primitive_operations > 1 else ""
    name += "_fast_accum" if wanted.allow_imprecise_accumulation else ""
    if name not in _ALGORITHMS.split():
        raise NotHloError(f"has an algorithm that XLA lacks: dot_{name}")
    return Field(f"algorithm=dot_{name}", {"algorithm": f"ALG_DOT_{name.upper()}"})


def dot_numbers(numbers: Any) -> Field:
    return fields.nested(
        "dot_dimension_numbers",
        fields.ints_if_any("lhs_batch_dims", numbers.lhs_batching_dimensions, "lhs_batch_dimensions"),
        fields.ints("lhs_contracting_dims", numbers.lhs_contracting_dimensions, "lhs_contracting_dimensions"),
        fields.ints_if_any("rhs_batch_dims", numbers.rhs_batching_dimensions, "rhs_batch_dimensions"),
        fields.ints("rhs_contracting_dims", numbers.rhs_contracting_dimensions, "rhs_contracting_dimensions"),
    )


@exports("dot")
def _dot(hlo: Builder, op: Operation) -> Instruction:
    last = hlo.value(op.operands[0]).shape.rank - 1
    numbers = DotDimensions(lhs_contracting_dimensions=(last,), rhs_contracting_dimensions=(0,))
    return hlo.like(op, "dot", dot_numbers(numbers), _precision(op))


@exports("dot_general")
def _dot_general(hlo: Builder, op: Operation) -> Instruction:
    return hlo.like(op, "dot", dot_numbers(value_of(op, "dot_dimension_numbers")), _precision(op))


@exports("mhlo.ragged_dot")
def _ragged_dot(hlo: Builder, op: Operation) -> Instruction:
    numbers = op.attributes["ragged_dot_dimension_numbers"]
    assert isinstance(numbers, MhloRaggedDotDimensions)
    ragged = fields.nested(
        "ragged_dot_dimension_numbers",
        dot_numbers(numbers.dot_dimension_numbers),
        fields.ints("lhs_ragged_dims", numbers.lhs_ragged_dimensions, "lhs_ragged_dimensions"),
        fields.ints_if_any("rhs_group_dims", numbers.rhs_group_dimensions, "rhs_group_dimensions"),
    )
    return hlo.like(op, "ragged-dot", ragged, _precision(op))


@exports("convolution dynamic_conv")
def _convolution(hlo: Builder, op: Operation) -> Instruction:
    numbers, (image, kernel) = value_of(op, "dimension_numbers"), map(hlo.value, op.operands[:2])
    padding = value_of(op, "padding")
    if short_name(op) == "dynamic_conv":
        amounts = known_ints(op, "padding")
        padding = list(zip(amounts[::2], amounts[1::2]))
    window = fields.window(
        [kernel.shape.sizes[axis] for axis in numbers.kernel_spatial_dimensions],
        value_of(op, "window_strides"),
        padding,
        *[value_of(op, name) for name in ("lhs_dilation", "rhs_dilation", "window_reversal")],
    )
    counts = {name: value_of(op, name) for name in ("feature_group_count", "batch_group_count")}
    groups = Field(", ".join([f"{name}={count}" for name, count in counts.items() if count != 1]), counts)
    return hlo.add(
        "convolution", hlo.result_shape(op), [image, kernel], window, _labels(numbers), groups, _precision(op)
    )


def _labels(numbers: ConvDimensions) -> Field:
    if len(numbers.kernel_spatial_dimensions) > _MOST_SPATIAL_AXES:
        raise NotHloError(f"has over {_MOST_SPATIAL_AXES} spatial axes, for which HLO has no labels")
    image, kernel, result = [
        "".join([label for _, label in sorted(zip(axes, f"{letters}0123456789"))])
        for axes, letters in zip(numbers.layouts, ("bf", "io", "bf"))
    ]
    message = {name: getattr(numbers, name) for name in numbers.layout.fields}
    return Field(f"dim_labels={image}_{kernel}->{result}", {"convolution_dimension_numbers": message})


@exports("fft")
def _fft(hlo: Builder, op: Operation) -> Instruction:
    kind = fields.plain("fft_type", value_of(op, "fft_type"))
    return hlo.like(op, "fft", kind, fields.ints("fft_length", value_of(op, "fft_length")))


@exports("cholesky")
def _cholesky(hlo: Builder, op: Operation) -> Instruction:
    return hlo.like(op, "cholesky", fields.nested("cholesky_options", fields.flag("lower", op.get_flag("lower"))))


@exports("triangular_solve")
def _triangular_solve(hlo: Builder, op: Operation) -> Instruction:
    flags = [fields.flag(name, op.get_flag(name)) for name in ("left_side", "lower", "unit_diagonal")]
    transpose = fields.plain("transpose_a", value_of(op, "transpose_a"))
    return hlo.like(op, "triangular-solve", fields.nested("triangular_solve_options", *flags, transpose))
