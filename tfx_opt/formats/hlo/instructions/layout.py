"""Ops that move elements about. A `dynamic_` form can be written where it has nothing dynamic left."""

from __future__ import annotations

from tfx_opt.analysis.constants import constant_ints
from tfx_opt.dialects.hlo.ops.table import short_name
from tfx_opt.dialects.hlo.ops.values import value_of
from tfx_opt.formats.hlo import fields
from tfx_opt.formats.hlo.builder import Builder, exports
from tfx_opt.formats.hlo.program import Field, Instruction
from tfx_opt.formats.hlo.shapes import NotHloError, Shape, shape_of
from tfx_opt.ir import (
    Operation,
)


def known_ints(op: Operation, operand: str) -> list[int]:
    if (values := constant_ints(op.operand(operand))) is None:
        raise NotHloError(
            f"needs its {operand} to be a constant in HLO", "fix the shapes of the inputs, and run canonicalize"
        )
    return values


def _static_result(op: Operation) -> Shape:
    shape = shape_of(op.result.type)
    if shape.bounded and short_name(op).startswith("dynamic_"):
        raise NotHloError("computes its shape as it runs, which HLO cannot", "fix the shapes of the inputs")
    return shape


def _on_first_operand(hlo: Builder, op: Operation, opcode: str, *given: Field) -> Instruction:
    return hlo.add(opcode, _static_result(op), [hlo.value(op.operands[0])], *given)


@exports("reshape dynamic_reshape")
def _reshape(hlo: Builder, op: Operation) -> Instruction:
    return _on_first_operand(hlo, op, "reshape")


@exports("tensor.cast")
def _cast(hlo: Builder, op: Operation) -> Instruction:
    (operand,) = hlo.operands(op)
    if shape_of(op.operands[0].type) != hlo.result_shape(op):
        raise NotHloError("changes a bound, which HLO cannot")
    return operand


@exports("iota dynamic_iota")
def _iota(hlo: Builder, op: Operation) -> Instruction:
    return hlo.add("iota", _static_result(op), (), fields.iota_axis(value_of(op, "iota_dimension")))


@exports("broadcast")
def _broadcast(hlo: Builder, op: Operation) -> Instruction:
    added = len(value_of(op, "broadcast_sizes"))
    return hlo.like(op, "broadcast", fields.dimensions(range(added, hlo.result_shape(op).rank)))


@exports("broadcast_in_dim dynamic_broadcast_in_dim")
def _broadcast_in_dim(hlo: Builder, op: Operation) -> Instruction:
    """HLO's only adds axes: it neither stretches one of size 1 nor reorders them."""
    shape, operand, targets = _static_result(op), hlo.value(op.operands[0]), value_of(op, "broadcast_dimensions")
    kept = [target for target, size in zip(targets, operand.shape.sizes) if size == shape.sizes[target]]
    if len(kept) != len(targets):
        operand = hlo.reshape(operand, [shape.sizes[target] for target in kept])
    if kept != sorted(kept):
        operand = hlo.transpose(operand, list(map(kept.index, sorted(kept))))
    return hlo.add("broadcast", shape, [operand], fields.dimensions(sorted(kept)))


@exports("transpose")
def _transpose(hlo: Builder, op: Operation) -> Instruction:
    return hlo.like(op, "transpose", fields.dimensions(value_of(op, "permutation")))


@exports("reverse")
def _reverse(hlo: Builder, op: Operation) -> Instruction:
    return hlo.like(op, "reverse", fields.dimensions(value_of(op, "dimensions")))


@exports("concatenate get_dimension_size set_dimension_size")
def _along_an_axis(hlo: Builder, op: Operation) -> Instruction:
    return hlo.like(op, short_name(op).replace("_", "-"), fields.dimensions([value_of(op, "dimension")]))


@exports("slice real_dynamic_slice")
def _slice(hlo: Builder, op: Operation) -> Instruction:
    read = value_of if short_name(op) == "slice" else known_ints
    ranges = list(zip(*[read(op, name) for name in ("start_indices", "limit_indices", "strides")]))
    text = ", ".join([f"[{start}:{limit}{f':{stride}' if stride != 1 else ''}]" for start, limit, stride in ranges])
    message = [{"start": start, "limit": limit, "stride": stride} for start, limit, stride in ranges]
    return _on_first_operand(hlo, op, "slice", Field(f"slice={{{text}}}", {"slice_dimensions": message}))


@exports("pad dynamic_pad")
def _pad(hlo: Builder, op: Operation) -> Instruction:
    names = ("edge_padding_low", "edge_padding_high", "interior_padding")
    read = value_of if short_name(op) == "pad" else known_ints
    amounts = list(zip(*[read(op, name) for name in names]))
    if not amounts:  # The text has no way to say that.
        return hlo.value(op.operands[0])
    text = "x".join(["_".join(map(str, each)) for each in amounts])
    padding = Field(f"padding={text}", {"padding_config": {"dimensions": [dict(zip(names, each)) for each in amounts]}})
    return hlo.add("pad", _static_result(op), list(map(hlo.value, op.operands[:2])), padding)


@exports("tuple")
def _tuple(hlo: Builder, op: Operation) -> Instruction:
    return hlo.like(op, "tuple")


@exports("get_tuple_element")
def _get_tuple_element(hlo: Builder, op: Operation) -> Instruction:
    return hlo.member(hlo.value(op.operands[0]), value_of(op, "index"))
