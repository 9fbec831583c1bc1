"""SSA values and their uses."""

from __future__ import annotations

from _thread import _local as local
from collections.abc import Callable, Collection
from contextvars import ContextVar
from typing import TYPE_CHECKING, Final

from tfx_opt.ir.dialect import require_op_name
from tfx_opt.ir.locations import Location
from tfx_opt.ir.types import Type
from tfx_opt.support.arguments import wrong_argument

if TYPE_CHECKING:
    from tfx_opt.ir.block import Block
    from tfx_opt.ir.operation import Operation

Use = tuple["Operation", int]
"""An op, and the index of one of its operands."""


class Edits(local):
    """Every method that changes IR raises `count`, which tells the pass manager what is still valid.

    Each thread counts its own, or a rule that declines would be blamed for the edits of another thread.
    """

    count = 0


class Renames:
    """How many edits have changed a symbol's name. Threads share it, since a block remembers it."""

    count = 0


RENAMES = Renames()
EDITS = Edits()

MISSED_PRODUCER: ContextVar[Callable[[Operation, Collection[str]], None] | None] = ContextVar("missed", default=None)
"""Is told when `defined_by` meets an op with regions, which may only wrap one of the ops that were asked for."""


class Value:
    """Result number `index` of `op`, or a `BlockArgument`, whose `op` is None."""

    __slots__ = ("type", "op", "index", "_uses")

    def __init__(self, type: Type, op: Operation | None, index: int) -> None:
        self.type: Final = type
        self.op = op
        self.index = index
        self._uses: dict[Use, None] = {}

    def set_type(self, type: Type) -> None:
        """Change the type in place. Users and signatures are not updated."""
        if type is not self.type:
            self.type = type  # type: ignore[misc]
            if self.op is not None:
                self.op.form = None
            for user, _ in self._uses:
                user.form = None
            EDITS.count += 1

    @property
    def block(self) -> Block | None:
        """The block that defines this value."""
        return self.op.block if self.op else None

    @property
    def uses(self) -> list[Use]:
        """A snapshot, newest first. That is MLIR's order, and some passes' output depends on it."""
        return list(reversed(self._uses))

    @property
    def users(self) -> list[Operation]:
        """The ops of `uses`, each once."""
        return list({op: None for op, _ in reversed(self._uses)})

    @property
    def use_count(self) -> int:
        """How many operands this value is."""
        return len(self._uses)

    @property
    def is_used(self) -> bool:
        """Whether any op has it as an operand."""
        return bool(self._uses)

    def defined_by(self, *names: str) -> Operation | None:
        """The defining op, if it has one of these names."""
        op = self.op
        if op is None or op.name in names:
            return op
        if names and "." not in names[0]:  # All that a hot path can afford to ask.
            require_op_name(names[0])
        if op.regions and (note := MISSED_PRODUCER.get()):
            note(op, names)
        return None

    def replace_uses(self, new: Value, where: Callable[[Operation], bool] | None = None) -> None:
        """Make the users of this value, or those that satisfy `where`, use `new` instead."""
        if not isinstance(new, Value):
            raise not_a_value("new", new)
        for op, index in self.uses:
            if where is None or where(op):
                op.set_operand(index, new)

    def __repr__(self) -> str:
        owner = f"result {self.index} of {self.op.name}" if self.op else f"argument {self.index}"
        return f"<{owner} : {self.type}>"


def not_a_value(parameter: str, given: object) -> TypeError:
    return wrong_argument(parameter, given, Value, "op.result is an op's value, and constant(build, array) makes one")


class BlockArgument(Value):
    __slots__ = ("block", "location")
    block: Block

    def __init__(self, type: Type, block: Block, index: int, location: Location) -> None:
        super().__init__(type, None, index)
        self.block = block
        self.location = location
