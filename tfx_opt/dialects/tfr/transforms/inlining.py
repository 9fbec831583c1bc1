"""Inlines definitions, takes their branches and unrolls their loops, all within limits."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.scf import FOR, IF, YIELD, Structured
from tfx_opt.dialects.tfr import CALL, Definition
from tfx_opt.dialects.tfr.dialect import holds_tensors
from tfx_opt.dialects.tfr.signatures import SignatureError, signature_of
from tfx_opt.dialects.tfr.transforms.calling import inherited_from
from tfx_opt.dialects.tfr.values import build_attribute, converted
from tfx_opt.ir import Attribute, Block, Builder, IntegerAttr, Operation, Type, Value
from tfx_opt.ir.locations import CallSiteLoc
from tfx_opt.rewrite.worklist import Rewriter

MOST_DEPTH = 64
"""Of calls within calls."""
MOST_OPS = 20_000
"""That are copied for one op of the model."""


@dataclass
class _Budget:
    ops: int = MOST_OPS


class _Descent(NamedTuple):
    """How an op came from one of the model's."""

    depth: int
    budget: _Budget


class Inliner:
    def __init__(self) -> None:
        self._descents: dict[Operation, _Descent] = {}

    def is_reached(self, op: Operation) -> bool:
        """False in a definition's branch or loop that is not settled yet: a recursion may end there."""
        return not any(each.name in (IF, FOR) and each in self._descents for each in op.ancestors())

    def hand_down(self, op: Operation, call: Operation) -> None:
        """Count a call against the limits of the op that it replaces."""
        if op in self._descents:
            self._descents[call] = self._descents[op]

    def inline_call(self, call: Operation, definition: Definition, build: Rewriter) -> list[Value]:
        if len(definition.regions[0].blocks) > 1:
            raise SignatureError("a definition has one block, and branches with scf.if")
        if list(map(type, call.result_types)) != list(map(type, definition.type.results)):
            raise SignatureError(f"it returns ({', '.join(map(str, definition.type.results))})")
        given = _arguments(call, definition)
        depth, budget = self._charge(call, definition.body, 1)
        if depth == MOST_DEPTH:
            raise call.plain_error(f"@{definition.symbol} is called over {MOST_DEPTH} calls deep, which is the limit")
        arguments = [
            each if isinstance(each, Value) else build_attribute(build, each, type)
            for each, type in zip(given, definition.type.inputs)
        ]
        copies, results = self._copy(definition.body, arguments, call, _Descent(depth + 1, budget))
        inherited = inherited_from(call.attributes)
        for op in [inner for copy in copies for inner in copy.walk()]:
            op.set_location(CallSiteLoc(op.location.resolved(), call.location.resolved()))
            if inherited and (op.name == CALL or op.spec.dialect == "tf"):
                op.set_attrs(inherited | op.attributes)
        _visit_in_order(copies, build)
        return results

    def take_branch(self, op: Operation, build: Rewriter) -> list[Value] | None:
        condition = constant_of(op.operands[0]) if isinstance(op, Structured) and not op.fault else None
        if not isinstance(condition, IntegerAttr):
            return None
        blocks = op.regions[0 if condition.value else 1].blocks
        if not blocks:
            return []
        copies, results = self._copy(blocks[0], [], op, self._descents.get(op) or _Descent(0, _Budget()))
        _visit_in_order(copies, build)
        return results

    def unroll_loop(self, op: Operation, build: Rewriter) -> list[Value] | None:
        bounds = [bound.value for value in op.operands[:3] if isinstance(bound := constant_of(value), IntegerAttr)]
        if len(bounds) != 3 or not _is_plain_loop(op) or not self.is_reached(op):
            return None
        start, stop, step = bounds
        if step <= 0:
            raise op.error(f"never ends: its step is {step}")
        descent = self._charge(op, op.body, max(0, -((start - stop) // step)))
        values, type, copies = list(op.operands[3:]), op.operands[0].type, []
        for index in range(start, stop, step):
            counter = converted(IntegerAttr(index), type)
            assert counter is not None
            arguments = [build_attribute(Builder.before(op), counter, type), *values]
            made, values = self._copy(op.body, arguments, op, descent)
            copies += made
        _visit_in_order(copies, build)
        return values

    def _charge(self, op: Operation, block: Block, times: int) -> _Descent:
        descent = self._descents.get(op) or _Descent(0, _Budget())
        descent.budget.ops -= times * sum(1 for _ in block.walk())
        if descent.budget.ops < 0:
            raise op.error(f"makes one op expand to over {MOST_OPS} ops, which is the limit")
        return descent

    def _copy(
        self, block: Block, arguments: Sequence[Value], before: Operation, descent: _Descent
    ) -> tuple[list[Operation], list[Value]]:
        mapping: dict[Value, Value] = dict(zip(block.arguments, arguments))
        build = Builder.before(before)
        copies = [build.insert(op.clone(mapping)) for op in block.without_terminator()]
        self._descents.update({inner: descent for copy in copies for inner in copy.walk()})
        return copies, [mapping.get(value, value) for value in block.terminator.operands]


def _visit_in_order(ops: Sequence[Operation], build: Rewriter) -> None:
    """The driver takes the newest first, and each op can only be settled after those that it uses."""
    for op in reversed(ops):
        build.changed(op)


def _is_plain_loop(op: Operation) -> bool:
    if len(op.regions) != 1 or len(op.regions[0].blocks) != 1 or op.attributes:
        return False
    end, carried = op.body.last, op.operand_types[3:]
    if end is None or end.name != YIELD or len(set(op.operand_types[:3])) > 1:
        return False
    kinds = [list(map(_kind, types)) for types in (op.body.argument_types[1:], end.operand_types, op.result_types)]
    return op.body.argument_types[:1] == op.operand_types[:1] and kinds == [list(map(_kind, carried))] * 3


def _kind(type: Type) -> object:
    return type.__class__ if holds_tensors(type) else type


def _arguments(call: Operation, definition: Definition) -> list[Value | Attribute]:
    """A number may be given in another width, and the last attributes may be left to their defaults."""
    types, signature = definition.type.inputs, signature_of(definition)
    defaults = [*[None] * len(signature.inputs), *[parameter.default for parameter in signature.parameters]]
    if len(call.operands) > len(types) or None in defaults[len(call.operands) :]:
        raise SignatureError(f"it takes {len(types)} argument(s), not {len(call.operands)}")
    arguments: list[Value | Attribute] = []
    for index, type in enumerate(types):
        value = call.operands[index] if index < len(call.operands) else None
        if value is not None and _kind(value.type) == _kind(type):
            arguments.append(value)
            continue
        constant = defaults[index] if value is None else constant_of(value)
        if constant is None or (fitted := converted(constant, type)) is None:
            raise SignatureError(f"its argument {index} is a '{type}', not {value.type if value else constant}")
        arguments.append(fitted)
    return arguments
