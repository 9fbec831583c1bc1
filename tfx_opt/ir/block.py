"""Blocks, which are linked lists of ops, and regions, which are lists of blocks."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from tfx_opt.ir.attribute_access import SYMBOL_NAME
from tfx_opt.ir.locations import UNKNOWN_LOC, Location
from tfx_opt.ir.operation import Operation
from tfx_opt.ir.types import Type
from tfx_opt.ir.value import EDITS, RENAMES, BlockArgument, Value

_ORDER_GAP = 1 << 20


class Block:
    __slots__ = ("arguments", "first", "last", "region", "_is_numbered", "_symbols")

    def __init__(self, argument_types: Iterable[Type] = (), location: Location = UNKNOWN_LOC) -> None:
        self.arguments: Sequence[BlockArgument] = ()
        self.first: Operation | None = None
        self.last: Operation | None = None
        self.region: Region | None = None
        self._is_numbered = False
        self._symbols: tuple[int, dict[str, Operation]] | None = None
        for type in argument_types:
            self.add_argument(type, location)

    @staticmethod
    def around(op: Operation, terminator: Operation) -> Block:
        """The fast way in, for readers: a block of two ops that are in none yet."""
        block = Block()
        block.first = terminator.previous = op
        block.last = op.next = terminator
        op.block = terminator.block = block
        return block

    @property
    def parent(self) -> Operation | None:
        return None if self.region is None else self.region.op

    @property
    def ops(self) -> list[Operation]:
        """A snapshot of the ops, in order."""
        ops, op = [], self.first
        while op is not None:
            ops.append(op)
            op = op.next
        return ops

    def __iter__(self) -> Iterator[Operation]:
        """The block may be edited meanwhile: ops that left are skipped, and new ones are not visited."""
        return (op for op in self.ops if op.block is self)

    @property
    def terminator(self) -> Operation:
        assert self.last is not None
        return self.last

    def without_terminator(self) -> list[Operation]:
        return self.ops[:-1]

    def walk(self, *, post_order: bool = False) -> Iterator[Operation]:
        for op in self:
            yield from op.walk(post_order=post_order)

    def ancestor_of(self, op: Operation | None) -> Operation | None:
        """The op of this block that is `op` or contains it."""
        while op is not None and op.block is not self:
            op = op.parent
        return op

    @property
    def symbols(self) -> Mapping[str, Operation]:
        """A snapshot of the ops that have names. It is kept, or a pass on each function would index them all anew."""
        if self._symbols is None or self._symbols[0] != RENAMES.count:
            named = {name: op for op in self.ops if (name := op.get_str(SYMBOL_NAME)) is not None}
            self._symbols = RENAMES.count, named
        return self._symbols[1]

    # Arguments

    @property
    def argument_types(self) -> list[Type]:
        return [argument.type for argument in self.arguments]

    def add_argument(self, type: Type, location: Location = UNKNOWN_LOC) -> BlockArgument:
        argument = BlockArgument(type, self, len(self.arguments), location)
        if not isinstance(self.arguments, list):
            self.arguments = []
        self.arguments.append(argument)
        EDITS.count += 1
        return argument

    def set_arguments(self, arguments: Iterable[BlockArgument]) -> None:
        """Reorder or drop arguments."""
        self.arguments = list(arguments)
        for index, argument in enumerate(self.arguments):
            argument.block, argument.index = self, index
        EDITS.count += 1

    def erase_arguments(self, indices: Collection[int]) -> None:
        dropped = set(indices)
        self.set_arguments([argument for argument in self.arguments if argument.index not in dropped])

    # Ops

    def append(self, op: Operation) -> None:
        self.insert(op, None)

    def insert(self, op: Operation, before: Operation | None) -> None:
        """Put `op` in front of `before`, or at the end. It leaves the block that it was in."""
        if op.block is not None:
            if op is before:
                return
            op.block._unlink(op)
        previous = self.last if before is None else before.previous
        op.block, op.previous, op.next = self, previous, before
        if previous is None:
            self.first = op
        else:
            previous.next = op
        if before is None:
            self.last = op
        else:
            before.previous = op
        if self._is_numbered:
            _number_inserted(op)
        self._symbols = None
        EDITS.count += 1

    def split_before(self, op: Operation) -> Block:
        """Move `op` and all after it to a new block, which follows this one."""
        assert self.region is not None
        rest = Block()
        self.region.insert(rest, after=self)
        moving: Operation | None = op
        while moving is not None:
            following = moving.next
            rest.append(moving)
            moving = following
        return rest

    def erase(self) -> None:
        while self.last is not None:
            self.last.erase()
        if self.region is not None:
            self.region.blocks.remove(self)
            self.region = None
        EDITS.count += 1

    def _unlink(self, op: Operation) -> None:
        if op.previous is None:
            self.first = op.next
        else:
            op.previous.next = op.next
        if op.next is None:
            self.last = op.previous
        else:
            op.next.previous = op.previous
        op.block = op.previous = op.next = self._symbols = None
        EDITS.count += 1

    def _number_ops(self) -> None:
        if not self._is_numbered:
            for index, op in enumerate(self.ops):
                op._order = index * _ORDER_GAP
            self._is_numbered = True


def _number_inserted(op: Operation) -> None:
    """Spread out just enough of the following ops to make room (Dietz and Sleator's rule)."""
    if op.previous is None:
        op._order = 0 if op.next is None else op.next._order - _ORDER_GAP
        return
    base, crowded, limit = op.previous._order, [op], op.next
    while limit is not None and limit._order - base <= (len(crowded) + 1) ** 2:
        crowded.append(limit)
        limit = limit.next
    step = _ORDER_GAP if limit is None else (limit._order - base) // (len(crowded) + 1)
    for index, moved in enumerate(crowded, 1):
        moved._order = base + index * step


class Region:
    __slots__ = ("blocks", "op")

    def __init__(self, *blocks: Block) -> None:
        self.blocks = list(blocks)
        self.op: Operation | None = None
        for block in blocks:
            block.region = self

    @property
    def entry(self) -> Block:
        return self.blocks[0]

    def insert(self, block: Block, after: Block | None = None) -> None:
        """Put `block` after another, or at the end. It leaves the region that it was in."""
        if block.region is not None:
            block.region.blocks.remove(block)
        if after is None or after is self.blocks[-1]:
            self.blocks.append(block)
        else:
            self.blocks.insert(self.blocks.index(after) + 1, block)
        block.region = self
        EDITS.count += 1

    def walk(self, *, post_order: bool = False) -> Iterator[Operation]:
        for block in list(self.blocks):
            yield from block.walk(post_order=post_order)

    def contains(self, op: Operation | None) -> bool:
        while op is not None and op.block is not None and op.block.region is not self:
            op = op.parent
        return op is not None and op.block is not None

    def defines(self, value: Value) -> bool:
        """Whether `value` is defined in this region, at any depth."""
        block = value.block
        return block is not None and (block.region is self or self.contains(block.parent))

    def captures(self) -> list[Value]:
        """The values from outside that ops in here use, in MLIR's order: inner ops first."""
        ops = list(self.walk(post_order=True))
        inside = {op.block for op in ops}
        return list({value: None for op in ops for value in op.operands if value.block not in inside})

    def clone(self, mapping: dict[Value, Value] | None = None) -> Region:
        """A deep copy. A block argument that `mapping` already substitutes is left out of it."""
        mapping = {} if mapping is None else mapping
        copies = {block: Block() for block in self.blocks}
        for block, copy in copies.items():
            for argument in block.arguments:
                if argument not in mapping:
                    mapping[argument] = copy.add_argument(argument.type, argument.location)
        for block, copy in copies.items():
            for op in block.ops:
                copy.append(op.clone(mapping))
                if op.successors:
                    copy.terminator.successors = [copies.get(target, target) for target in op.successors]
        region = Region(*copies.values())
        # A use may precede its definition: in another block, or in a region with no order.
        for block in self.blocks:
            for op in block.ops:
                for result in op.results:
                    if result.use_count != mapping[result].use_count:
                        result.replace_uses(mapping[result], region.contains)
        return region
