"""Merges equal constants and hoists them to the top of their function or island."""

from __future__ import annotations

from tfx_opt.ir import UNKNOWN_LOC, Attribute, Block, Builder, DenseResourceAttr, Operation, Type, Value
from tfx_opt.ir.dialect import Dialect
from tfx_opt.ir.spec import HOLDS_CONSTANTS, ISOLATED


def is_elided(attribute: Attribute | None) -> bool:
    """Whether the constant's contents are unknown, so that it equals no other."""
    return isinstance(attribute, DenseResourceAttr) and attribute.is_elided


def materialize(build: Builder, dialect: Dialect, attribute: Attribute, type: Type) -> Value | None:
    """Build the constant that an op of `dialect` folded to."""
    name = dialect.constant_op(attribute, type)
    return build(name, type=type, value=attribute) if name else None


def home_of(block: Block) -> Block:
    """The block at whose top the constants of `block` belong."""
    while True:
        assert block.region is not None
        op = block.region.op
        if op is None or op.block is None or _keeps_constants(op):
            return block.region.entry
        block = op.block


def _keeps_constants(op: Operation) -> bool:
    # An unknown op might be isolated.
    return ISOLATED in op.spec.traits or HOLDS_CONSTANTS in op.spec.traits or not op.spec.registered


class ConstantPool:
    """The constants seen so far in one sweep over the IR."""

    def __init__(self) -> None:
        self._known: dict[tuple[Block, str, Attribute, Type], Operation] = {}
        self._members: set[Operation] = set()

    def add(self, op: Operation) -> Operation:
        """Hoist a constant and return it; or return an equal one, with which the caller replaces it."""
        assert op.block is not None
        home, value = home_of(op.block), op.attributes["value"]
        if not is_elided(value):
            known = self._known.setdefault((home, op.name, value, op.results[0].type), op)
            if known is not op:
                known.set_location(UNKNOWN_LOC)
                return known
        if op.block is not home:
            op.set_location(UNKNOWN_LOC)
            home.insert(op, home.first)
        elif op.previous is not None and op.previous not in self._members:
            home.insert(op, home.first)
        self._members.add(op)
        return op
