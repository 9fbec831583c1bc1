"""Ops with regions. Passes and the interpreter rely on the counts that are checked here."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.tf.ops.tf_type import are_cast_compatible
from tfx_opt.dialects.tf.verifiers.registry import checks_regions
from tfx_opt.dialects.tfl.ops.table import YIELD
from tfx_opt.ir import Block, Operation, Type
from tfx_opt.ir.types import shapes_are_compatible


def _yielded(block: Block) -> list[Type] | None:
    """None if it lacks its terminator, which the verifier reports when it comes to the block."""
    return block.last.operand_types if block.last is not None and block.last.name == YIELD else None


def _require_as_many(op: Operation, what: str, types: Sequence[Type] | None, count: int) -> None:
    if types is not None and len(types) != count:
        raise op.error(f"expects {what} to be {count}, but found {len(types)}")


def _require_yields(op: Operation, what: str, block: Block, expected: Sequence[Type]) -> None:
    _require_as_many(op, f"the number of values that {what} yields", yielded := _yielded(block), len(expected))
    for index, (actual, type) in enumerate(zip(yielded or (), expected)):
        if not are_cast_compatible(actual, type):
            raise op.error(f"result #{index} has the type '{type}', but {what} yields '{actual}'")


@checks_regions("tfl.while")
def _loop(op: Operation) -> None:
    """A variable may change its shape from one iteration to the next."""
    condition, body = (region.entry for region in op.regions)
    if len(op.operands) != len(op.results):
        counts = f"({len(op.operands)} != {len(op.results)})"
        raise op.error(f"number of operands does not match number of results {counts}")
    if len(condition.arguments) != len(body.arguments):
        raise op.error("number of arguments in condition function does not match number of arguments in body function")
    for ours, theirs in zip(condition.argument_types, body.argument_types):
        if not shapes_are_compatible(ours.shape, theirs.shape):
            raise op.error("condition function's argument type does not match body function's argument type")
    _require_as_many(op, "the number of the body's arguments", body.argument_types, len(op.operands))
    _require_as_many(op, "the number of values that the body yields", _yielded(body), len(op.operands))
    if op.operands or _yielded(condition):  # TensorFlow's tests have loops with nothing at all in them.
        _require_as_many(op, "the number of values that the condition yields", _yielded(condition), 1)


@checks_regions("tfl.if")
def _branch(op: Operation) -> None:
    for name, region in zip(("the then branch", "the else branch"), op.regions):
        if region.entry.arguments:
            raise op.error("region should have no arguments")
        _require_yields(op, name, region.entry, op.result_types)


@checks_regions("tfl.control_node")
def _control_node(op: Operation) -> None:
    if op.body.arguments:
        raise op.error("region should have no arguments")
    _require_yields(op, "the body", op.body, op.result_types[:-1])
