"""Creates ops at an insertion point."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from tfx_opt.ir.attribute_access import NO_ATTRIBUTES
from tfx_opt.ir.attributes import AttributeLike
from tfx_opt.ir.block import Block, Region
from tfx_opt.ir.locations import UNKNOWN_LOC, Location
from tfx_opt.ir.operation import Op, Operation
from tfx_opt.ir.types import Type
from tfx_opt.ir.value import Value


class Builder:
    """Inserts into `block` in front of `anchor`, or at the end. New ops get `location`."""

    def __init__(self, block: Block, anchor: Operation | None = None, location: Location = UNKNOWN_LOC) -> None:
        self.block = block
        self.anchor = anchor
        self.location = location

    @staticmethod
    def before(op: Operation) -> Builder:
        assert op.block is not None
        return Builder(op.block, op, op.location)

    @staticmethod
    def after(op: Operation) -> Builder:
        assert op.block is not None
        return Builder(op.block, op.next, op.location)

    def insert(self, op: Op) -> Op:
        self.block.insert(op, self.anchor)
        return op

    def op(
        self,
        name: str,
        operands: Iterable[Value] = (),
        result_types: Sequence[Type] = (),
        attributes: Mapping[str, AttributeLike] = NO_ATTRIBUTES,
        *,
        regions: Iterable[Region] = (),
        successors: Sequence[Block] = (),
        location: Location | None = None,
    ) -> Operation:
        """Build any op."""
        location = location or self.location
        return self.insert(
            Operation.create(
                name,
                operands,
                result_types,
                attributes,
                regions=regions,
                successors=successors,
                location=location,
            )
        )

    def __call__(
        self,
        name: str,
        /,
        *operands: Value,
        like: Operation | None = None,
        type: Type | None = None,
        **attributes: AttributeLike,
    ) -> Value:
        """Build an op with one result, and return that result.

        Its type is `type`, else that of `like`'s result, else that of the first operand. `like`
        also gives the location.
        """
        type = type or (like.results[0] if like else operands[0]).type
        return self.op(name, operands, [type], attributes, location=like.location if like else None).result
