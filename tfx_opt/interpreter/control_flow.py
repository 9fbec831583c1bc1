"""The ops that run functions, regions and other blocks, and so are not kernels."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from tfx_opt.analysis.calls import call_arguments
from tfx_opt.dialects.cf import case_values, successor_operands
from tfx_opt.dialects.tf.execution.dataflow import GraphRun
from tfx_opt.dialects.tf.ops.tf_device import Replicate
from tfx_opt.dialects.tf.ops.tf_executor import Graph
from tfx_opt.interpreter.errors import RunError
from tfx_opt.interpreter.missing import MaybeValue, present
from tfx_opt.interpreter.operands import Environment, conform_all, scalar, truth
from tfx_opt.interpreter.races import RaceDetector
from tfx_opt.ir import Attribute, Block, Operation, SymbolRefAttr

if TYPE_CHECKING:
    from tfx_opt.interpreter.machine import Machine

Values: TypeAlias = list[MaybeValue]
Handler: TypeAlias = "Callable[[Machine, Operation, Values, Environment], Values]"

HANDLERS: dict[str, Handler] = {}
BRANCHES = ("cf.br", "cf.cond_br", "cf.switch")
PLACEHOLDERS = ("tf.Placeholder", "tf.PlaceholderV2", "tf.PlaceholderWithDefault")

_CALLEE_ATTRIBUTE = {
    "func.call": "callee",
    "tf.LegacyCall": "f",
    "tf.PartitionedCall": "f",
    "tf.StatefulPartitionedCall": "f",
    "tf.TPUPartitionedCall": "f",
    "tf_device.cluster_func": "func",
    "tf.BatchFunction": "f",
    "tf.RemoteCall": "f",
    "tf.XlaLaunch": "function",
    "tf_device.launch_func": "func",
    "tf_device.remote_run": "callee",
}


def _runs(*names: str) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        HANDLERS.update(dict.fromkeys(names, handler))
        return handler

    return register


def take_branch(branch: Operation, operands: Values) -> tuple[Block, Values]:
    """Where a `cf` terminator goes, and the arguments of that block."""
    choice = 0
    if branch.name == "cf.cond_br":
        choice = 0 if truth(branch, operands[0]) else 1
    elif branch.name == "cf.switch":
        flag, cases = scalar(branch, operands[0], "a flag"), case_values(branch)
        choice = cases.index(flag) + 1 if flag in cases else 0
    values = dict(zip(branch.operands, operands))
    return branch.successors[choice], [values[operand] for operand in successor_operands(branch)[choice]]


@_runs(*PLACEHOLDERS)
def _placeholder(machine: Machine, op: Operation, operands: Values, environment: Environment) -> Values:
    fed = machine.feed(op)
    return operands if fed is None else [fed]


@_runs("tensor.cast", "builtin.unrealized_conversion_cast")
def _retype(machine: Machine, op: Operation, operands: Values, environment: Environment) -> Values:
    return operands


# Functions


@_runs(*_CALLEE_ATTRIBUTE)
def _call(machine: Machine, op: Operation, operands: Values, environment: Environment) -> Values:
    machine.count_step(op)
    arguments = operands[1:] if op.name == "tf.RemoteCall" else operands[: len(call_arguments(op))]
    callee = machine.callee(op, op.attributes.get(_CALLEE_ATTRIBUTE[op.name]))
    if op not in machine.program.constant_calls:
        return machine.call(op, callee, arguments)
    if op not in machine.session.folded:
        machine.session.folded[op] = machine.call(op, callee, arguments)
    return machine.session.folded[op]


@_runs("func.constant")
def _function_value(machine: Machine, op: Operation, operands: Values, environment: Environment) -> Values:
    """At run time a function is its name."""
    return [np.array(op.get_symbol("value"), object)]


@_runs("func.call_indirect")
def _call_indirect(machine: Machine, op: Operation, operands: Values, environment: Environment) -> Values:
    name, arguments = present(operands[0]), operands[1:]
    assert isinstance(name, np.ndarray)
    machine.count_step(op)
    return machine.call(op, machine.callee(op, SymbolRefAttr(name.item())), arguments)


@_runs("tf.If", "tf.StatelessIf", "tf.XlaIf")
def _if(machine: Machine, op: Operation, operands: Values, environment: Environment) -> Values:
    if not operands:
        raise RunError(op, "needs a condition")
    machine.count_step(op)
    branch = op.attributes.get("then_branch" if truth(op, operands[0]) else "else_branch")
    return machine.call(op, machine.callee(op, branch), operands[1:])


@_runs("tf.Case", "tf.StatelessCase")
def _case(machine: Machine, op: Operation, operands: Values, environment: Environment) -> Values:
    branches = op.get_list("branches", Attribute) or []
    machine.count_step(op)
    return machine.call(op, machine.callee(op, branches[_case_index(op, operands, len(branches))]), operands[1:])


def _case_index(op: Operation, operands: Values, count: int) -> int:
    """An index out of range takes the last branch."""
    if not operands or not count:
        raise RunError(op, "needs an index and a branch")
    index = scalar(op, operands[0], "a branch index")
    return index if 0 <= index < count else count - 1


@_runs("tf.While", "tf.StatelessWhile", "tf.XlaWhile")
def _while(machine: Machine, op: Operation, operands: Values, environment: Environment) -> Values:
    condition, body = (machine.callee(op, op.attributes.get(name)) for name in ("cond", "body"))
    while _goes_on(machine, op, machine.call(op, condition, operands)):
        operands = machine.call(op, body, operands)
    return operands


def _goes_on(machine: Machine, loop: Operation, verdict: Values) -> bool:
    if not verdict:
        raise RunError(loop, "has a condition with no result")
    if goes_on := truth(loop, verdict[0]):
        machine.count_step(loop)
    return goes_on


# Regions


@_runs("tf.IfRegion")
def _if_region(machine: Machine, op: Operation, operands: Values, environment: Environment) -> Values:
    return machine.run_region(op, op.regions[0 if truth(op, operands[0]) else 1], (), environment)


@_runs("tf.CaseRegion")
def _case_region(machine: Machine, op: Operation, operands: Values, environment: Environment) -> Values:
    return machine.run_region(op, op.regions[_case_index(op, operands, len(op.regions))], (), environment)


@_runs("tf.WhileRegion")
def _while_region(machine: Machine, op: Operation, operands: Values, environment: Environment) -> Values:
    condition, body = op.regions
    while True:
        verdict = machine.run_region(op, condition, operands, environment)
        operands = verdict[1:] or operands  # The condition may yield the loop variables too.
        if not _goes_on(machine, op, verdict):
            return operands
        operands = machine.run_region(op, body, operands, environment)


@_runs("tf_device.launch", "tf_device.cluster")
def _inline_region(machine: Machine, op: Operation, operands: Values, environment: Environment) -> Values:
    return machine.run_region(op, op.regions[0], (), environment)


@_runs("tf_executor.graph")
def _graph(machine: Machine, op: Operation, operands: Values, environment: Environment) -> Values:
    assert isinstance(op, Graph)
    return GraphRun(machine, machine.selection.wirings.get(op) or machine.program.wiring(op), environment).run()


@_runs("tf_device.parallel_execute")
def _parallel_execute(machine: Machine, op: Operation, operands: Values, environment: Environment) -> Values:
    parts = _side_by_side(machine, op, [(region.entry, []) for region in op.regions], environment)
    return [value for part in parts for value in part]


@_runs("tf_device.replicate")
def _replicate(machine: Machine, op: Operation, operands: Values, environment: Environment) -> Values:
    assert isinstance(op, Replicate)
    arguments = op.body.arguments
    inputs = [[operands[op.operand_index(argument, replica)] for argument in arguments] for replica in range(op.n)]
    replicas = _side_by_side(machine, op, [(op.body, conform_all(op, own, arguments)) for own in inputs], environment)
    return [value for copies in zip(*replicas) for value in copies]


def _side_by_side(
    machine: Machine, op: Operation, tasks: Sequence[tuple[Block, Values]], environment: Environment
) -> list[Values]:
    """Run blocks that nothing orders, one after another."""
    indices = list(range(len(tasks)))
    if machine.shuffler:
        machine.shuffler.shuffle(indices)
    elif machine.order.held_back is op:
        indices.reverse()
    races = RaceDetector(machine.suspects)
    results: list[Values] = [[] for _ in tasks]
    for index in indices:
        results[index], accesses = machine.run_task(*tasks[index], environment)
        races.record(op, accesses, history=0)
    return results
