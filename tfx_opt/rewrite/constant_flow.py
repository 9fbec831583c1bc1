"""Finds the values that are constant on every path that can run (Wegman and Zadeck's algorithm)."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tfx_opt.analysis.calls import call_arguments, callee_of, is_call
from tfx_opt.dialects.cf import case_values, successor_operands
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.gradients import needs_own_gradient
from tfx_opt.dialects.tf.ops.tf_executor import Graph, Island
from tfx_opt.ir import Attribute, Block, IntegerAttr, Operation, SymbolTables, Value
from tfx_opt.ir.symbols import references_of, visibility
from tfx_opt.rewrite.constant_pool import is_elided
from tfx_opt.rewrite.folding import fold_op


class Constant(NamedTuple):
    attribute: Attribute
    dialect: str
    """That of the op that folded to it, which decides what kind of constant op will hold it."""


def find_constants(root: Operation) -> dict[Value, Constant]:
    """The constant values inside `root`, through branches, region control flow and calls."""
    return {value: constant for value, constant in _Solver(root).solve().items() if constant is not None}


def _has_v1_control_flow(graph: Graph) -> bool:
    return not all(isinstance(node, Island) for node in graph.nodes)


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
        self._in_v1_graphs = {op for graph in root.walk(Graph) if _has_v1_control_flow(graph) for op in graph.walk()}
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
            self._branch(op)
        elif isinstance(op, Func):
            if op in self._escaping or visibility(op) != "private":
                self._enter_opaque(op)
        elif is_call(op):
            self._call(op)
        elif op.name == "tf.IfRegion":
            for region in op.regions:
                self._reach(region.entry)
                self._connect(region.entry.terminator.operands, op.results)
        elif op.name == "tf.WhileRegion":
            self._loop(op)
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

    def _branch(self, branch: Operation) -> None:
        if branch.spec.dialect != "cf":
            self._vary(branch.results)
            for target in branch.successors:
                self._reach(target)
                self._vary(target.arguments)
            return
        passed = successor_operands(branch)
        for index in self._possible_successors(branch):
            self._reach(branch.successors[index])
            self._connect(passed[index], branch.successors[index].arguments)

    def _possible_successors(self, branch: Operation) -> Sequence[int]:
        if branch.name == "cf.br":
            return [0]
        if branch.operands[0] not in self._known:
            return []
        selector = self._known[branch.operands[0]]
        if selector is None or not isinstance(selector.attribute, IntegerAttr):
            return range(len(branch.successors))
        flag = selector.attribute.value
        if branch.name == "cf.cond_br":
            return [0 if flag else 1]
        cases = case_values(branch)
        return [cases.index(flag) + 1 if flag in cases else 0]

    def _call(self, call: Operation) -> None:
        callee = callee_of(call, self._symbols)
        if callee is None or callee.is_declaration or callee is self._root or not self._root.contains(callee):
            self._vary(call.results)
            return
        self._reach(callee.body)
        self._connect(call_arguments(call), callee.arguments)
        if needs_own_gradient(call, callee):
            self._vary(call.results)
        for end in callee.returns:
            self._connect(end.operands, call.results)

    def _loop(self, loop: Operation) -> None:
        """A condition that yields only its flag passes nothing on, so the body's arguments and the results vary."""
        condition, body = [region.entry for region in loop.regions]
        self._reach(condition)
        self._reach(body)
        self._connect(loop.operands, condition.arguments)
        self._connect(body.terminator.operands, condition.arguments)
        self._connect(condition.terminator.operands[1:], body.arguments)
        self._connect(condition.terminator.operands[1:], loop.results)

    def _fold(self, op: Operation) -> None:
        if not all(operand in self._known for operand in op.operands):
            return
        constants = [self._known[operand] for operand in op.operands]
        is_pinned = None in constants and op in self._in_v1_graphs
        folded = None if is_pinned else fold_op(op, [constant and constant.attribute for constant in constants])
        if folded is None:
            self._vary(op.results)
            return
        for result, item in zip(op.results, folded):
            if isinstance(item, Value):
                self._connect([item], [result])
            else:
                self._join(result, None if is_elided(item) else Constant(item, op.spec.dialect))
