"""What the interpreter works out about a module once, for all its runs."""

from __future__ import annotations

from tfx_opt.dialects.tf.execution.wiring import Wiring
from tfx_opt.dialects.tf.ops.tf_executor import Graph
from tfx_opt.interpreter.errors import RunError
from tfx_opt.ir import Block, Operation, SymbolTables, Value
from tfx_opt.kernels.evaluation import BoundKernel

Steps = list[tuple[Operation, list[Value]]]
"""The ops of a block, each with the values that nothing needs after it."""


class Program:
    """Filled in as the ops are reached, and good until the module is edited."""

    def __init__(self) -> None:
        self.symbols = SymbolTables()
        self.constant_calls: set[Operation] = set()
        """The calls that run once in a session, which then keeps their results."""
        self.passed_over: dict[Operation, RunError] = {}
        """The ops that could not run, with the reason. The run went on without their results."""
        self._steps: dict[Block, Steps] = {}
        self._kernels: dict[Operation, BoundKernel] = {}
        self._wirings: dict[Graph, Wiring] = {}

    def has_run(self, block: Block) -> bool:
        return block in self._steps

    def steps(self, block: Block) -> Steps:
        if block not in self._steps:
            self._steps[block] = _with_last_uses(block)
        return self._steps[block]

    def wiring(self, graph: Graph) -> Wiring:
        if graph not in self._wirings:
            self._wirings[graph] = Wiring(graph)
        return self._wirings[graph]

    def kernel(self, op: Operation) -> BoundKernel:
        if op not in self._kernels:
            self._kernels[op] = BoundKernel(op)
        return self._kernels[op]


def _with_last_uses(block: Block) -> Steps:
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
