"""Gives an op's spec its checks: those of its traits, of its row in the table, and its own."""

from __future__ import annotations

from functools import partial

from tfx_opt.dialects.tf.verifiers import Check, attach_verifiers
from tfx_opt.dialects.tf.verifiers.traits import verify_same_shape
from tfx_opt.dialects.tfl.ops.table import SAME_SCALE, SAME_SCALE_BUT_UINT8, facts_of
from tfx_opt.dialects.tfl.verifiers.conditions import check_conditions, check_same_scale
from tfx_opt.ir import Operation
from tfx_opt.ir.spec import SAME_TYPE, OpSpec
from tfx_opt.ir.types import shapes_are_compatible


def verify_same_type(op: Operation) -> None:
    if len({value.type.element for value in (*op.operands, *op.results)}) > 1:
        raise op.error("requires the same type for all operands and results")
    verify_same_shape(op)


def _same_operand_shapes(op: Operation) -> None:
    if not all(shapes_are_compatible(op.operands[0].type.shape, type.shape) for type in op.operand_types):
        raise op.error("requires the same shape for all operands")


_BY_TRAIT: dict[str, Check] = {
    SAME_TYPE: verify_same_type,
    "SameOperandsShape": _same_operand_shapes,
    SAME_SCALE: check_same_scale,
    SAME_SCALE_BUT_UINT8: partial(check_same_scale, but_for_uint8=True),
}


def attach_checks(spec: OpSpec) -> None:
    rows = facts_of(spec.name).get("checks")
    checks: list[Check] = [partial(check_conditions, rows)] if rows else []
    attach_verifiers(spec, [*checks, *[check for trait, check in _BY_TRAIT.items() if trait in spec.traits]])
