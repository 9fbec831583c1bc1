"""Which ops of one block must run before which, for data or for state."""

from __future__ import annotations

from collections.abc import Iterable

from tfx_opt.dialects.tf.analysis.side_effects import SideEffects
from tfx_opt.ir import Block, Operation


class Dependencies:
    """The answers stay true while ops are reordered, or moved into new ops that are reported to `absorb`."""

    def __init__(self, block: Block, effects: SideEffects) -> None:
        self.block = block
        self._waits_for = {op: effects.predecessors(op) for op in block.ops}

    def on_state(self, op: Operation) -> list[Operation]:
        """The ops whose effects must come directly before those of `op`."""
        return self._in_block(self._waits_for.get(op, ()), op)

    def of(self, op: Operation) -> list[Operation]:
        """The ops that `op` directly waits for, or whose results it uses at any depth."""
        users = op.walk() if op.regions else (op,)
        producers = [value.op for user in users for value in user.operands]
        return self._in_block([*producers, *self._waits_for.get(op, ())], op)

    def absorb(self, wrapper: Operation, members: Iterable[Operation]) -> None:
        self._waits_for[wrapper] = [earlier for member in members for earlier in self._waits_for.pop(member, ())]

    def _in_block(self, ops: Iterable[Operation | None], asker: Operation) -> list[Operation]:
        found = dict.fromkeys([self.block.ancestor_of(op) for op in ops])
        return [op for op in found if op is not None and op is not asker]
