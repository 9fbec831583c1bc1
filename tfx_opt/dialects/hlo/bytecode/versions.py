"""The ops of `vhlo`. Each is one version of an op of StableHLO or `func`, with all its attributes spread out.

A version never changes, so this table does not follow from the specs, which do.
"""

from __future__ import annotations

from typing import NamedTuple

Release = tuple[int, ...]

OLDEST: Release = (0, 9, 0)
NEWEST: Release = (1, 17, 0)
WITH_OTHER_DIALECTS: Release = (1, 11, 0)
"""From this release on, an artifact may hold the ops and attributes of `sdy`."""

_WITH_ACCURACY = "cbrt cosine exponential_minus_one log log_plus_one logistic rsqrt sine sqrt tan tanh"
_CONVOLUTION = """
    batch_group_count feature_group_count input_batch_dimension input_feature_dimension input_spatial_dimensions
    kernel_input_feature_dimension kernel_output_feature_dimension kernel_spatial_dimensions lhs_dilation
    output_batch_dimension output_feature_dimension output_spatial_dimensions padding precision_config rhs_dilation
    window_reversal window_strides
"""
_GATHER = "collapsed_slice_dims index_vector_dim indices_are_sorted offset_dims start_index_map"

_FIRST_FIELDS = {
    f"""
    abs add after_all and async_done async_start atan2 bitcast_convert case ceil clamp complex convert
    count_leading_zeros create_token divide dynamic_pad dynamic_reshape dynamic_update_slice exponential floor if imag
    is_finite maximum minimum multiply negate not optimization_barrier or partition_id popcnt power real
    real_dynamic_slice remainder replica_id reshape return round_nearest_afz round_nearest_even select shift_left
    shift_right_arithmetic shift_right_logical sign subtract tuple uniform_dequantize uniform_quantize while xor
    {_WITH_ACCURACY}
    """: "",
    "all_gather": "all_gather_dim channel_id replica_groups use_global_device_ids",
    "all_reduce": "channel_id replica_groups use_global_device_ids",
    "all_to_all": "channel_id concat_dimension replica_groups split_count split_dimension",
    "batch_norm_grad batch_norm_inference batch_norm_training": "epsilon feature_index",
    "broadcast": "broadcast_sizes",
    "broadcast_in_dim": "broadcast_dimensions",
    "call": "callee",
    "cholesky": "lower",
    "collective_broadcast": "channel_id replica_groups",
    "collective_permute": "channel_id source_target_pairs",
    "compare": "compare_type comparison_direction",
    "composite": "composite_attributes decomposition name version",
    "concatenate get_dimension_size set_dimension_size": "dimension",
    "constant": "value",
    "convolution dynamic_conv": _CONVOLUTION,
    "cross-replica-sum": "replica_groups",
    "custom_call": """
        api_version backend_config call_target_name called_computations has_side_effect operand_layouts
        output_operand_aliases result_layouts
    """,
    "dot": "precision_config",
    "dot_general": """
        lhs_batching_dimensions lhs_contracting_dimensions precision_config rhs_batching_dimensions
        rhs_contracting_dimensions
    """,
    "dynamic_broadcast_in_dim": "broadcast_dimensions known_expanding_dimensions known_nonexpanding_dimensions",
    "dynamic_gather": _GATHER,
    "dynamic_iota iota": "iota_dimension",
    "dynamic_slice": "slice_sizes",
    "einsum unary_einsum": "einsum_config",
    "fft": "fft_length fft_type",
    "func": "arg_attrs function_type res_attrs sym_name sym_visibility",
    "gather": f"{_GATHER} slice_sizes",
    "get_tuple_element": "index",
    "infeed": "infeed_config layout",
    "map reduce reverse": "dimensions",
    "outfeed": "outfeed_config",
    "pad": "edge_padding_high edge_padding_low interior_padding",
    "recv send": "channel_id channel_type is_host_transfer",
    "reduce_precision": "exponent_bits mantissa_bits",
    "reduce_scatter": "channel_id replica_groups scatter_dimension use_global_device_ids",
    "reduce_window": "base_dilations padding window_dilations window_dimensions window_strides",
    "rng": "rng_distribution",
    "rng_bit_generator": "rng_algorithm",
    "scatter": """
        index_vector_dim indices_are_sorted inserted_window_dims scatter_dims_to_operand_dims unique_indices
        update_window_dims
    """,
    "select_and_scatter": "padding window_dimensions window_strides",
    "slice": "limit_indices start_indices strides",
    "sort": "dimension is_stable",
    "torch_index_select": "batch_dims dim",
    "transpose": "permutation",
    "triangular_solve": "left_side lower transpose_a unit_diagonal",
}

_LATECOMERS: dict[str, Release] = {
    "collective_broadcast": (0, 16, 0),
    "composite": (0, 19, 0),
    "tan": (1, 4, 0),
    "async_start": (1, 15, 0),
    "async_done": (1, 15, 0),
}

_SECOND_VERSIONS: dict[str, tuple[Release, str]] = {
    "dynamic_conv": ((0, 20, 0), "padding"),
    "gather dynamic_gather": ((1, 1, 0), "operand_batching_dims start_indices_batching_dims"),
    "scatter": ((1, 1, 0), "input_batching_dims scatter_indices_batching_dims"),
    "all_gather all_reduce all_to_all": ((1, 5, 0), ""),
    "dot_general": (
        (1, 6, 0),
        """
        accumulation_type allow_imprecise_accumulation lhs_component_count lhs_precision_type num_primitive_operations
        rhs_component_count rhs_precision_type
        """,
    ),
    "exponential": ((1, 9, 0), "result_accuracy"),
    _WITH_ACCURACY: ((1, 10, 0), "result_accuracy"),
    "recv send": ((1, 12, 0), "source_target_pairs"),
    "composite": ((1, 14, 0), ""),
}
"""The release of each, and the fields that it gained or lost."""


class OpVersion(NamedTuple):
    name: str
    """Such as "gather_v2"."""
    op: str
    """Such as "gather"."""
    since: Release
    fields: tuple[str, ...]
    """In the order of the file, which is that of their names."""


def _history() -> dict[str, list[OpVersion]]:
    history = {
        op: [OpVersion(f"{op}_v1", op, _LATECOMERS.get(op, OLDEST), tuple(sorted(fields.split())))]
        for ops, fields in _FIRST_FIELDS.items()
        for op in ops.split()
    }
    for ops, (since, changed) in _SECOND_VERSIONS.items():
        for op in ops.split():
            fields = set(history[op][0].fields) ^ set(changed.split())
            history[op].append(OpVersion(f"{op}_v2", op, since, tuple(sorted(fields))))
    return history


HISTORY = _history()
"""The versions of each op, the oldest first."""
VERSIONS = {version.name: version for versions in HISTORY.values() for version in versions}


def spell_release(release: Release) -> str:
    return ".".join(map(str, release))
