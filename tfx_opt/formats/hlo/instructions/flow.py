"""Loops and branches. A computation cannot capture, so what a region uses from outside joins its operands."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.analysis.constants import constant_tensor
from tfx_opt.dialects.hlo.ops.table import short_name
from tfx_opt.formats.hlo import fields, shardings
from tfx_opt.formats.hlo.builder import Builder, exports
from tfx_opt.formats.hlo.program import Instruction
from tfx_opt.ir import (
    Operation,
    Region,
    Value,
)

_MOST_COPIED = 1024


def _passed_in(regions: Sequence[Region]) -> list[Value]:
    """Small constants are copied in instead, where XLA can fold them. Weights are not, so as to be written once."""
    captures = dict.fromkeys([value for region in regions for value in region.captures()])
    constants = map(constant_tensor, captures)
    return [
        value
        for value, constant in zip(captures, constants)
        if constant is None or (constant.size > _MOST_COPIED and not constant.is_splat)
    ]


def _receiving(hlo: Builder, values: Sequence[Value], operand: Instruction) -> Builder:
    """The builder of a computation whose one parameter holds these values."""
    inner = Builder(hlo.parts)
    parameter = inner.parameter(operand.shape, "" if len(values) == 1 else "arg_tuple")
    inner.bind(values, [parameter] if len(values) == 1 else inner.members(parameter))
    return inner


@exports("while")
def _while(hlo: Builder, op: Operation) -> list[Instruction]:
    captures = _passed_in(op.regions)
    first = hlo.pack([*hlo.operands(op), *map(hlo.value, captures)])
    test, step = [region.entry for region in op.regions]

    inner = _receiving(hlo, [*test.arguments, *captures], first)
    condition = inner.finish("condition", inner.add_block(test)[0])
    inner = _receiving(hlo, [*step.arguments, *captures], first)
    body = inner.finish("body", inner.pack([*inner.add_block(step), *map(inner.value, captures)]))

    loop = hlo.add("while", first.shape, [first], fields.calls(body=body, condition=condition))
    hlo.annotate(loop, shardings.sharding_in(op.attributes))
    return [loop] if len(op.results) + len(captures) == 1 else hlo.members(loop)


@exports("if case")
def _conditional(hlo: Builder, op: Operation) -> Instruction:
    operands, branches = hlo.operands(op), []
    for region in op.regions:
        captures = _passed_in([region])
        operands.append(hlo.pack(list(map(hlo.value, captures))))
        inner = _receiving(hlo, captures, operands[-1])
        branches.append(inner.finish("branch", inner.pack(inner.add_block(region.entry))))
    if short_name(op) == "if":
        called = fields.calls(true_computation=branches[0], false_computation=branches[1])
    else:
        called = fields.call_list("branch_computations", branches)
    return hlo.add("conditional", hlo.result_shape(op), operands, called)


@exports("optimization_barrier")
def _optimization_barrier(hlo: Builder, op: Operation) -> Instruction:
    return hlo.add("opt-barrier", hlo.result_shape(op), [hlo.pack(hlo.operands(op))])
