"""The formats of `stablehlo`. An `mhlo` op has its twin's, unless the table says that it is generic."""

from __future__ import annotations

from tfx_opt.dialects.hlo.ops.table import facts_of
from tfx_opt.dialects.hlo.syntax import directives  # noqa: F401
from tfx_opt.ir.dialect import Dialect

_SIGNATURE = "attr-dict `:` functional-type(operands, results)"
SAME_TYPE = "operands attr-dict `:` same-type"
FUNCTIONAL = f"operands {_SIGNATURE}"
_PRECISION = "(`,` `precision` `=` custom<Precisions>($precision_config)^)?"

_FORMATS = {
    """
    abs add after_all and atan2 cbrt ceil clamp convert cosine count_leading_zeros divide exponential
    exponential_minus_one floor imag log log_plus_one logistic maximum minimum multiply negate not or popcnt power
    real remainder round_nearest_afz round_nearest_even rsqrt shift_left shift_right_arithmetic shift_right_logical
    sign sine sqrt subtract tan tanh uniform_dequantize uniform_quantize xor
    """: SAME_TYPE,
    "bitcast_convert dynamic_pad dynamic_reshape dynamic_update_slice is_finite real_dynamic_slice reshape": FUNCTIONAL,
    "create_token partition_id replica_id": "attr-dict `:` type(results)",
    "broadcast": f"$operand `,` `sizes` `=` $broadcast_sizes {_SIGNATURE}",
    "broadcast_in_dim": f"$operand `,` `dims` `=` $broadcast_dimensions {_SIGNATURE}",
    "cholesky": "$a (`,` `lower` `=` $lower^)? attr-dict `:` same-type",
    "compare": f"$comparison_direction `,` $lhs `,` $rhs (`,` $compare_type^)? {_SIGNATURE}",
    "complex": "operands attr-dict `:` custom<ComplexType>(results)",
    "composite": f"$name $inputs {_SIGNATURE}",
    "concatenate": f"$inputs `,` `dim` `=` $dimension {_SIGNATURE}",
    "convolution": f"""
        `(` $lhs `,` $rhs `)` `dim_numbers` `=` custom<ConvolutionLayouts>($dimension_numbers) `,` `window` `=`
        custom<Window>($window_strides, $padding, $lhs_dilation, $rhs_dilation, $window_reversal) {_SIGNATURE}
    """,
    "custom_call": f"symbol($call_target_name) `(` $inputs `)` {_SIGNATURE}",
    "dot": f"$lhs `,` $rhs {_PRECISION} {_SIGNATURE}",
    "dot_general": f"""
        $lhs `,` $rhs `,` custom<DotDimensions>($dot_dimension_numbers) {_PRECISION}
        (`,` `algorithm` `=` $algorithm^)? {_SIGNATURE}
    """,
    "dynamic_broadcast_in_dim": f"$operand `,` $output_dimensions `,` `dims` `=` $broadcast_dimensions {_SIGNATURE}",
    "dynamic_iota": f"$output_shape `,` `dim` `=` $iota_dimension {_SIGNATURE}",
    "dynamic_slice": f"$operand `,` $start_indices `,` `sizes` `=` $slice_sizes {_SIGNATURE}",
    "einsum": f"$lhs `,` $rhs `,` `config` `=` $einsum_config {_SIGNATURE}",
    "fft": f"$operand `,` `type` `=` $fft_type `,` `length` `=` $fft_length {_SIGNATURE}",
    "get_dimension_size": f"$operand `,` `dim` `=` $dimension {_SIGNATURE}",
    "get_tuple_element": f"$operand `[` $index `]` {_SIGNATURE}",
    "iota": "`dim` `=` $iota_dimension attr-dict `:` type($output)",
    "optimization_barrier": "attr-dict custom<NoOperands>(operands) ($operand^ `:` custom<PairwiseTypes>(results))?",
    "pad": f"""
        $operand `,` $padding_value `,` `low` `=` $edge_padding_low `,` `high` `=` $edge_padding_high
        `,` `interior` `=` $interior_padding {_SIGNATURE}
    """,
    "reduce_precision": """
        $operand `,` `format` `=` custom<ExponentMantissa>($exponent_bits, $mantissa_bits) attr-dict `:` same-type
    """,
    "return": "$results attr-dict (`:` type($results)^)?",
    "reverse": "$operand `,` `dims` `=` $dimensions attr-dict `:` same-type",
    "rng": f"$a `,` $b `,` $shape `,` `distribution` `=` $rng_distribution {_SIGNATURE}",
    "rng_bit_generator": f"$initial_state `,` `algorithm` `=` $rng_algorithm {_SIGNATURE}",
    "select": "operands attr-dict `:` custom<SelectType>(operands)",
    "set_dimension_size": f"$operand `,` $size `,` `dim` `=` $dimension {_SIGNATURE}",
    "slice": f"$operand custom<SliceRanges>($start_indices, $limit_indices, $strides) {_SIGNATURE}",
    "transpose": f"$operand `,` `dims` `=` $permutation {_SIGNATURE}",
    "tuple": "operands attr-dict `:` custom<TupleType>(results)",
    "unary_einsum": f"$operand `,` `config` `=` $einsum_config {_SIGNATURE}",
}
_WHILE = """
    `(` entry-arguments($operand, $cond, $body) `)` (`:` type($operand)^)? attr-dict-with-keyword
    `\\n` `cond` custom<Region>($cond) `do` custom<Region>($body)
"""


def declare_formats(dialect: Dialect) -> None:
    for names, format in _FORMATS.items():
        for name in dialect.qualified(names):
            if (facts := facts_of(name)) and not facts.get("generic"):
                dialect.syntax(name, format)
    dialect.syntax("while", _WHILE, types={"results": "operand"})
