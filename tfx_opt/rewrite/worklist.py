"""The ops that the driver has yet to look at, and the builder through which rules add to them."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator

from tfx_opt.ir import Block, Builder, Operation, Region, Type, Value
from tfx_opt.ir.operation import Op
from tfx_opt.rewrite.lost_uses import LostUses

_FEW_USES = 16
_WIDE = 128


def can_replace(result: Value, type: Type) -> bool:
    """Whether a value of `type` may take the place of `result`. Some dialects accept a more or less exact type."""
    return type is result.type or all(user.spec.owner.tolerates(type, result.type) for user in result.users)


class Worklist:
    """A stack of ops inside `scope`. An op that is already on it keeps its place."""

    def __init__(self, scope: Region) -> None:
        self.scope = scope
        self.stack: list[Operation] = []
        self._queued: set[Operation] = set()
        self._postponed: list[Operation] | None = None

    def __len__(self) -> int:
        return len(self.stack)

    def add(self, op: Operation) -> None:
        """Push the op, then its ancestors, whose rules may look inside them."""
        block = op.block
        if block is None or block.region is None:
            return
        if block.region is self.scope:
            self._push(op)
            return
        chain = [op]
        for ancestor in op.ancestors():
            if ancestor is self.scope.op:
                for each in chain:
                    self._push(each)
                return
            chain.append(ancestor)

    def _push(self, op: Operation) -> None:
        if op not in self._queued:
            self._queued.add(op)
            # Looking at a wide op again after each change to one of its parts would be quadratic.
            if self._postponed is not None and len(op.operands) + len(op.results) > _WIDE:
                self._postponed.append(op)
            else:
                self.stack.append(op)

    def drain(self, *, oldest_first: bool) -> Iterator[Operation]:
        """Pop until nothing is left, skipping erased ops. What is added meanwhile comes first."""
        stack, queued = self.stack, self._queued
        self._postponed = []
        if oldest_first:
            stack.reverse()
        while stack:
            op = stack.pop()
            queued.discard(op)
            if op.block is not None:
                yield op
            if not stack:
                stack += reversed(self._postponed)
                self._postponed.clear()


class Rewriter(Builder):
    """A builder that tells the driver what a rule changed. It starts in front of the rule's root op."""

    def __init__(self, worklist: Worklist, block: Block) -> None:
        super().__init__(block)
        self.worklist = worklist
        self._lost_uses = LostUses()
        self._branches: dict[Region, dict[Block, dict[Operation, None]]] = {}

    def move_to(self, op: Operation) -> None:
        """Build in front of `op` from now on, and with its location."""
        assert op.block is not None
        self.block, self.anchor, self.location = op.block, op, op.location

    def insert(self, op: Op) -> Op:
        self.block.insert(op, self.anchor)
        self.changed(op)
        return op

    def changed(self, op: Operation) -> None:
        """Have an op that was edited in place looked at again."""
        self.worklist.add(op)
        for target in op.successors:
            if target.region in self._branches:
                self._branches[target.region].setdefault(target, {})[op] = None

    def branches_to(self, block: Block) -> list[Operation]:
        """The terminators that lead to `block`, once for each of their edges."""
        region = block.region
        assert region is not None
        if region not in self._branches:
            self._branches[region] = {}
            for end in [source.terminator for source in region.blocks]:
                for target in end.successors:
                    self._branches[region].setdefault(target, {})[end] = None
        # The index is only ever added to, so it may hold branches that were erased or go elsewhere now.
        known = self._branches[region].get(block, ())
        return [end for end in known if end.block is not None for target in end.successors if target is block]

    def replace_uses(self, old: Value, new: Value) -> None:
        for user, index in old.uses:
            user.set_operand(index, new)
            self.worklist.add(user)

    def replace(self, op: Operation, values: Iterable[Value]) -> None:
        for result, value in zip(op.results, values, strict=True):
            self.replace_uses(result, value)
        self.erase(op)

    def erase(self, op: Operation) -> None:
        """Erase an op with all that is inside it."""
        holder, dropped = op.parent, list(op.operands)
        if op.regions:
            dropped = [value for inner in op.walk(post_order=True) for value in inner.operands]
        if op is self.anchor:
            self.anchor = op.next
        op.erase()
        self.released(holder, dropped)

    def released(self, holder: Operation | None, values: Collection[Value]) -> None:
        """Report that something in `holder` no longer uses `values`. Producers left with one user are revisited."""
        for value in values:
            producer = value.op
            if producer is None or producer.block is None:
                continue
            count = value.use_count
            if count < 2 or (count < _FEW_USES and len(value.users) < 2):
                self.worklist.add(producer)
        self._lost_uses.report(holder, values)

    def inline(self, block: Block, before: Operation, arguments: Iterable[Value] = ()) -> list[Value]:
        """Move a block's ops in front of `before`, without its terminator, and return what that was given."""
        for argument, value in zip(block.arguments, arguments, strict=True):
            self.replace_uses(argument, value)
        for op in block.without_terminator():
            op.move_before(before)
            self.worklist.add(op)
        return list(block.terminator.operands)
