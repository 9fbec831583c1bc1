"""Ops that read or write at indices that are known only as the program runs."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.hlo.ops.attributes import GatherDimensions
from tfx_opt.dialects.hlo.ops.table import short_name
from tfx_opt.dialects.hlo.ops.values import value_of
from tfx_opt.formats.hlo import fields
from tfx_opt.formats.hlo.builder import Builder, exports
from tfx_opt.formats.hlo.instructions.layout import known_ints
from tfx_opt.formats.hlo.instructions.reductions import promoted
from tfx_opt.formats.hlo.program import Instruction
from tfx_opt.ir import (
    Operation,
)


@exports("dynamic_slice")
def _dynamic_slice(hlo: Builder, op: Operation) -> Instruction:
    if len(op.operands) == 1:  # XLA wants an index, and a scalar has none.
        return hlo.value(op.operands[0])
    return hlo.like(op, "dynamic-slice", fields.ints("dynamic_slice_sizes", value_of(op, "slice_sizes")))


@exports("dynamic_update_slice")
def _dynamic_update_slice(hlo: Builder, op: Operation) -> Instruction:
    return hlo.value(op.operands[1]) if len(op.operands) == 2 else hlo.like(op, "dynamic-update-slice")


@exports("gather dynamic_gather")
def _gather(hlo: Builder, op: Operation) -> Instruction:
    sizes = value_of(op, "slice_sizes") if short_name(op) == "gather" else known_ints(op, "slice_sizes")
    return _add_gather(hlo, op, value_of(op, "dimension_numbers"), sizes)


@exports("torch_index_select")
def _torch_index_select(hlo: Builder, op: Operation) -> Instruction:
    operand, index = [each.shape for each in hlo.operands(op)]
    axis, batches = value_of(op, "dim") % operand.rank, value_of(op, "batch_dims")
    batches += index.rank if batches < 0 else 0
    after_indices = axis + index.rank - batches
    numbers = GatherDimensions(
        offset_dims=(*range(batches, axis), *range(after_indices, hlo.result_shape(op).rank)),
        collapsed_slice_dims=(axis,),
        operand_batching_dims=tuple(range(batches)),
        start_indices_batching_dims=tuple(range(batches)),
        start_index_map=(axis,),
        index_vector_dim=index.rank,
    )
    sizes = [min(size, 1) if each < batches or each == axis else size for each, size in enumerate(operand.sizes)]
    return _add_gather(hlo, op, numbers, sizes)


def _add_gather(hlo: Builder, op: Operation, numbers: GatherDimensions, sizes: Sequence[int]) -> Instruction:
    dimension_numbers = fields.nested(
        "gather_dimension_numbers",
        fields.ints("offset_dims", numbers.offset_dims),
        fields.ints("collapsed_slice_dims", numbers.collapsed_slice_dims),
        fields.ints("start_index_map", numbers.start_index_map),
        fields.ints_if_any("operand_batching_dims", numbers.operand_batching_dims),
        fields.ints_if_any("start_indices_batching_dims", numbers.start_indices_batching_dims),
        fields.plain("index_vector_dim", numbers.index_vector_dim),
    )
    return hlo.add(
        "gather",
        hlo.result_shape(op),
        list(map(hlo.value, op.operands[:2])),
        dimension_numbers,
        fields.ints("slice_sizes", sizes, "gather_slice_sizes"),
        fields.flag("indices_are_sorted", op.get_flag("indices_are_sorted")),
    )


@exports("scatter")
def _scatter(hlo: Builder, op: Operation) -> Instruction:
    numbers, count = value_of(op, "scatter_dimension_numbers"), len(op.results)
    dimension_numbers = fields.nested(
        "scatter_dimension_numbers",
        fields.ints("update_window_dims", numbers.update_window_dims),
        fields.ints("inserted_window_dims", numbers.inserted_window_dims),
        fields.ints("scatter_dims_to_operand_dims", numbers.scatter_dims_to_operand_dims),
        fields.ints_if_any("input_batching_dims", numbers.input_batching_dims),
        fields.ints_if_any("scatter_indices_batching_dims", numbers.scatter_indices_batching_dims),
        fields.plain("index_vector_dim", numbers.index_vector_dim),
    )
    inputs, indices, updates = op.operands[:count], op.operands[count], op.operands[count + 1 :]
    return hlo.add(
        "scatter",
        hlo.result_shape(op),
        [*promoted(hlo, op, inputs), hlo.value(indices), *promoted(hlo, op, updates)],
        dimension_numbers,
        *[fields.flag(name, op.get_flag(name)) for name in ("indices_are_sorted", "unique_indices")],
        fields.calls(to_apply=hlo.region(op.regions[0], "update")),
    )
