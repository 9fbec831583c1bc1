"""The ops whose parts run side by side: graphs, replicas and parallel regions."""

from __future__ import annotations

from tfx_opt.dialects.tf.execution.dataflow import GraphRun
from tfx_opt.dialects.tf.execution.wiring import Wiring
from tfx_opt.dialects.tf.ops.tf_device import Replicate
from tfx_opt.dialects.tf.ops.tf_executor import Graph
from tfx_opt.interpreter.extension import HANDLERS, Values
from tfx_opt.interpreter.machine import Machine
from tfx_opt.interpreter.operands import Environment, conform_all
from tfx_opt.ir import Operation


@HANDLERS("tf_executor.graph")
def _graph(machine: Machine, op: Operation, operands: Values, environment: Environment) -> Values:
    assert isinstance(op, Graph)
    return GraphRun(machine, machine.selection.plans.get(op) or machine.program.plan(op, Wiring), environment).run()


@HANDLERS("tf_device.parallel_execute")
def _parallel_execute(machine: Machine, op: Operation, operands: Values, environment: Environment) -> Values:
    parts = machine.run_side_by_side(op, [(region.entry, []) for region in op.regions], environment)
    return [value for part in parts for value in part]


@HANDLERS("tf_device.replicate")
def _replicate(machine: Machine, op: Operation, operands: Values, environment: Environment) -> Values:
    assert isinstance(op, Replicate)
    arguments = op.body.arguments
    inputs = [[operands[op.operand_index(argument, replica)] for argument in arguments] for replica in range(op.n)]
    replicas = machine.run_side_by_side(op, [(op.body, conform_all(op, own, arguments)) for own in inputs], environment)
    return [value for copies in zip(*replicas) for value in copies]
