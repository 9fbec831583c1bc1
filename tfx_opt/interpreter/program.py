"""What the interpreter works out about a module once, for all its runs."""

from __future__ import annotations

from collections.abc import Callable, Collection
from itertools import chain
from typing import Any, TypeVar

from tfx_opt.interpreter.control_flow import handler_of
from tfx_opt.interpreter.errors import RunError
from tfx_opt.interpreter.extension import Handler, conventions_of
from tfx_opt.interpreter.missing import Missing
from tfx_opt.ir import Block, Operation, SymbolTables, Value
from tfx_opt.kernels.evaluation import BoundKernel

Steps = list[tuple[Operation, "Handler | None", list[Value]]]
"""The ops of a block, each with its handler and the values that nothing needs after it."""
Plan = TypeVar("Plan")
Op = TypeVar("Op", bound=Operation)


class Program:
    """Filled in as the ops are reached, and good until the module is edited."""

    def __init__(self, module: Operation) -> None:
        self.module = module
        self.ops_in = {op: list(op.walk()) for op in module.body.ops}
        """All that is in each function, or other op of the module itself."""
        self.conventions = conventions_of(module, chain(self.ops_in, *self.ops_in.values()))
        self.initializers = [function for each in self.conventions for function in each.initializers(module)]
        self.symbols = SymbolTables()
        self.constant_calls: set[Operation] = set()
        """The calls that run once in a session, which then keeps their results."""
        self.passed_over: dict[Operation, RunError] = {}
        """The ops that could not run, with the reason. The run went on without their results."""
        self._steps: dict[Block, Steps] = {}
        self._kernels: dict[Operation, BoundKernel] = {}
        self._plans: dict[Operation, Any] = {}
        self._left_out: dict[Operation, Missing] = {}

    def has_run(self, block: Block) -> bool:
        return block in self._steps

    def steps(self, block: Block) -> Steps:
        if block not in self._steps:
            self._steps[block] = [(op, handler_of(op), expired) for op, expired in _with_last_uses(block)]
        return self._steps[block]

    def plan(self, op: Op, make: Callable[[Op], Plan]) -> Plan:
        """What the op's handler works out about it."""
        if op not in self._plans:
            self._plans[op] = make(op)
        plan: Plan = self._plans[op]
        return plan

    def not_asked_for(self, op: Operation) -> Missing:
        """What stands for the results of an op that a run leaves out."""
        if op not in self._left_out:
            self._left_out[op] = Missing(RunError(op, "is not asked for"))
        return self._left_out[op]

    def needed_nodes(self, op: Operation) -> Collection[Operation] | None:
        """If the op runs only some of the ops in it, those."""
        found = (each.needed_nodes(op, self) for each in self.conventions if op.regions)
        return next((nodes for nodes in found if nodes is not None), None)

    def kernel(self, op: Operation) -> BoundKernel:
        if op not in self._kernels:
            self._kernels[op] = BoundKernel(op)
        return self._kernels[op]


def _with_last_uses(block: Block) -> list[tuple[Operation, list[Value]]]:
    """Dropping values early keeps a deep network's memory near that of its widest layer."""
    ops = block.ops
    if block.region is not None and len(block.region.blocks) > 1:
        return [(op, []) for op in ops]
    last_user: dict[Value, Operation] = dict.fromkeys(block.arguments, ops[0]) if ops else {}
    for op in ops:
        for user in op.walk() if op.regions else (op,):
            for value in user.operands:
                if value in last_user:
                    last_user[value] = op
        for result in op.results:
            last_user[result] = op
    expiring: dict[Operation, list[Value]] = {op: [] for op in ops}
    for value, op in last_user.items():
        expiring[op].append(value)
    return list(expiring.items())
