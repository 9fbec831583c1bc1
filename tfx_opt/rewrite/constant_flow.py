"""Finds the values that are constant on every path that can run (Wegman and Zadeck's algorithm)."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tfx_opt.analysis.calls import call_arguments, callee_of, is_call
from tfx_opt.dialects.func import Func
from tfx_opt.ir import Attribute, Block, IntegerAttr, Operation, SymbolTables, Value
from tfx_opt.ir.dialect import Dialect
from tfx_opt.ir.interfaces import Branch, Dataflow, Destination, Jump, Loop
from tfx_opt.ir.symbols import references_of, visibility
from tfx_opt.rewrite.constant_pool import is_elided
from tfx_opt.rewrite.folding import fold_op
from tfx_opt.rewrite.pins import is_pinned


class Constant(NamedTuple):
    attribute: Attribute
    dialect: Dialect
    """That of the op that folded to it, which decides what kind of constant op will hold it."""


def find_constants(root: Operation) -> dict[Value, Constant]:
    """The constant values inside `root`, through branches, region control flow and calls."""
    return {value: constant for value, constant in _Solver(root).solve().items() if constant is not None}


def _gated_ops(root: Operation) -> set[Operation]:
    graphs = [op for op in root.walk() if op.regions and (graph := op.interface(Dataflow)) and graph.has_gates]
    return {op for graph in graphs for op in graph.walk()}


class _Solver:
    """A value starts with no entry, may become a constant, and may then become None, for one that varies."""

    def __init__(self, root: Operation) -> None:
        self._root = root
        self._symbols = SymbolTables()
        self._known: dict[Value, Constant | None] = {}
        self._flows: dict[Value, dict[Value, None]] = {}
        self._reached: set[Block] = set()
        self._changed: list[Value] = []
        self._ops: deque[Operation] = deque()
        self._queued: set[Operation] = set()
        self._escaping = self._escaping_functions()
        self._gated = _gated_ops(root)
        """There an operand also decides whether, and in which loop, an op runs. A constant would lose that."""

    def solve(self) -> dict[Value, Constant | None]:
        self._enter_opaque(self._root)
        while self._changed or self._ops:
            if self._changed:
                self._spread(self._changed.pop())
            else:
                op = self._ops.popleft()
                self._queued.remove(op)
                self._visit(op)
        return self._known

    def _escaping_functions(self) -> set[Operation | None]:
        """Those that are referred to other than by being called, so that their arguments may be anything."""
        escaping: set[Operation | None] = set()
        for op in self._root.walk():
            named = [self._symbols.resolve(op, reference) for reference in references_of(op)]
            if (callee := callee_of(op, self._symbols)) in named:
                named.remove(callee)
            escaping.update(named)
        return escaping

    # The lattice

    def _join(self, value: Value, constant: Constant | None) -> None:
        if value in self._known:
            old = self._known[value]
            if old is None or (constant is not None and constant.attribute is old.attribute):
                return
            constant = None
        self._known[value] = constant
        self._changed.append(value)

    def _vary(self, values: Iterable[Value]) -> None:
        for value in values:
            self._join(value, None)

    def _connect(self, sources: Sequence[Value], targets: Sequence[Value]) -> None:
        if len(sources) != len(targets):
            self._vary(targets)
            return
        for source, target in zip(sources, targets):
            self._flows.setdefault(source, {})[target] = None
            if source in self._known:
                self._join(target, self._known[source])

    def _spread(self, value: Value) -> None:
        for target in self._flows.get(value, ()):
            self._join(target, self._known[value])
        # Calls and region ops need no second look: their operands are connected to where they go.
        self._queue(op for op in value.users if op.block in self._reached and not (op.regions or is_call(op)))

    # Control

    def _queue(self, ops: Iterable[Operation]) -> None:
        for op in ops:
            if op not in self._queued:
                self._queued.add(op)
                self._ops.append(op)

    def _reach(self, block: Block) -> None:
        if block not in self._reached:
            self._reached.add(block)
            self._queue(block.ops)

    def _visit(self, op: Operation) -> None:
        if op.successors:
            self._jump(op)
        elif isinstance(op, Func):
            if op in self._escaping or visibility(op) != "private":
                self._enter_opaque(op)
        elif is_call(op):
            self._call(op)
        elif op.regions and (branch := op.interface(Branch)) and branch.passes_constants:
            for region in branch.regions:
                self._reach(region.entry)
                self._connect(branch.arguments, region.entry.arguments)
                self._connect(region.entry.terminator.operands, op.results)
        elif op.regions and (loop := op.interface(Loop)):
            self._loop(loop)
        elif op.regions:
            self._enter_opaque(op)
        elif op.results:
            self._fold(op)

    def _enter_opaque(self, op: Operation) -> None:
        self._vary(op.results)
        for region in op.regions:
            if region.blocks:
                self._reach(region.entry)
                self._vary(region.entry.arguments)

    def _jump(self, op: Operation) -> None:
        jump = op.interface(Jump)
        if jump is None:
            self._vary(op.results)
            for target in op.successors:
                self._reach(target)
                self._vary(target.arguments)
            return
        for target, values in self._possible_destinations(jump):
            self._reach(target)
            self._connect(values, target.arguments)

    def _possible_destinations(self, jump: Jump) -> Sequence[Destination]:
        if jump.selector is None:
            return jump.destinations
        if jump.selector not in self._known:
            return []
        selector = self._known[jump.selector]
        if selector is None or not isinstance(selector.attribute, IntegerAttr):
            return jump.destinations
        return [jump.destinations[jump.choice(selector.attribute.value)]]

    def _call(self, call: Operation) -> None:
        callee = callee_of(call, self._symbols)
        if callee is None or callee.is_declaration or callee is self._root or not self._root.contains(callee):
            self._vary(call.results)
            return
        self._reach(callee.body)
        self._connect(call_arguments(call), callee.arguments)
        if is_pinned(callee, at=call):
            self._vary(call.results)
        for end in callee.returns:
            self._connect(end.operands, call.results)

    def _loop(self, loop: Loop) -> None:
        """A condition that yields only its flag passes nothing on, so the body's arguments and the results vary."""
        condition, body = [region.entry for region in loop.regions]
        self._reach(condition)
        self._reach(body)
        self._connect(loop.arguments, condition.arguments)
        self._connect(body.terminator.operands, condition.arguments)
        self._connect(condition.terminator.operands[1:], body.arguments)
        self._connect(condition.terminator.operands[1:], loop.op.results)

    def _fold(self, op: Operation) -> None:
        if not all(operand in self._known for operand in op.operands):
            return
        constants = [self._known[operand] for operand in op.operands]
        is_pinned = None in constants and op in self._gated
        folded = None if is_pinned else fold_op(op, [constant and constant.attribute for constant in constants])
        if folded is None:
            self._vary(op.results)
            return
        for result, item in zip(op.results, folded):
            if isinstance(item, Value):
                self._connect([item], [result])
            else:
                self._join(result, None if is_elided(item) else Constant(item, op.spec.owner))
