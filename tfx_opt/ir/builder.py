"""Creates ops at an insertion point."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from tfx_opt.ir.attribute_access import NO_ATTRIBUTES
from tfx_opt.ir.attributes import AttributeLike
from tfx_opt.ir.block import Block, Region
from tfx_opt.ir.dialect import require_op_name
from tfx_opt.ir.locations import UNKNOWN_LOC, Location
from tfx_opt.ir.operation import Op, Operation, block_of
from tfx_opt.ir.types import Type
from tfx_opt.ir.value import Value, not_a_value
from tfx_opt.support.arguments import require, wrong_argument


class Builder:
    """Inserts into `block` in front of `anchor`, or at the end. New ops get `location`."""

    def __init__(self, block: Block, anchor: Operation | None = None, location: Location = UNKNOWN_LOC) -> None:
        if not isinstance(block, Block):
            raise wrong_argument("block", block, Block, "Builder.before(op) builds in front of an op")
        self.block = block
        self.anchor = anchor
        self.location = location

    @staticmethod
    def before(op: Operation) -> Builder:
        """A builder in front of `op`, with its location."""
        return Builder(block_of(op), op, op.location)

    @staticmethod
    def after(op: Operation) -> Builder:
        """A builder just behind `op`, with its location."""
        return Builder(block_of(op), op.next, op.location)

    def insert(self, op: Op) -> Op:
        """Put an existing op here, and return it."""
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
        require_op_name(name)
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
        if like is not None and not isinstance(like, Operation):
            raise wrong_argument("like", like, Operation, "give a value's type as type=value.type")
        if type is None:
            models = like.results if like else operands
            if not models:
                require("name", name, str)
                raise TypeError(f"'{name}' needs type=, as there is no operand or result of `like` to take it from")
            if not isinstance(models[0], Value):
                raise not_a_value(f"each operand of '{name}'", models[0])
            type = models[0].type
        return self.op(name, operands, [type], attributes, location=like.location if like else None).result
