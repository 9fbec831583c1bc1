"""The ops that run functions, regions and other blocks, as their interfaces describe them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from tfx_opt.dialects.func import Func
from tfx_opt.interpreter.errors import RunError
from tfx_opt.interpreter.extension import HANDLERS, Handler, Values
from tfx_opt.interpreter.operands import Environment, scalar, truth
from tfx_opt.ir import Attribute, Block, Operation, Region
from tfx_opt.ir.interfaces import Branch, Call, ControlFlow, Forwards, Jump, Likeness, Loop, RunsOnce
from tfx_opt.ir.spec import FEED
from tfx_opt.ir.types import TokenType
from tfx_opt.kernels import KERNELS
from tfx_opt.kernels.values import Nothing

if TYPE_CHECKING:
    from tfx_opt.interpreter.machine import Machine


def handler_of(op: Operation) -> Handler | None:
    """None for an op that a kernel runs. A kernel comes before an interface, which may say less."""
    if handler := HANDLERS.get(op.name):
        return handler
    if FEED in op.spec.traits:
        return _feed
    if not op.spec.interfaces or op.name in KERNELS:
        return None
    if call := op.interface(Call, opaque=True):
        return partial(_call, call)
    if branch := op.interface(Branch, opaque=True):
        return partial(_branch, branch)
    if loop := op.interface(Loop, opaque=True):
        return partial(_loop, loop)
    if op.interface(RunsOnce, opaque=True):
        return _run_once
    if (forwards := op.interface(Forwards, opaque=True)) and forwards.likeness <= Likeness.RETYPED:
        return partial(_forward, forwards)
    return None


def take_jump(jump: Jump, operands: Values) -> tuple[Block, Values]:
    """Where a terminator goes, and the arguments of that block."""
    values, selector = dict(zip(jump.op.operands, operands)), jump.selector
    choice = 0 if selector is None else jump.choice(scalar(jump.op, values[selector], "a flag"))
    block, arguments = jump.destinations[choice]
    return block, [values[argument] for argument in arguments]


def _feed(machine: Machine, op: Operation, operands: Values, environment: Environment) -> Values:
    fed = machine.feed(op)
    return operands if fed is None else [fed]


def _forward(forwards: Forwards, machine: Machine, op: Operation, operands: Values, environment: Environment) -> Values:
    sources = list(map(forwards.source, op.results))
    return operands if None in sources else [environment[source] for source in sources if source is not None]


def _run_once(machine: Machine, op: Operation, operands: Values, environment: Environment) -> Values:
    values = machine.run_region(op, op.regions[0], (), environment)[: len(op.results)]
    tokens = [Nothing(type) for type in op.result_types[len(values) :] if isinstance(type, TokenType)]
    return [*values, *tokens]


def _call(call: Call, machine: Machine, op: Operation, operands: Values, environment: Environment) -> Values:
    machine.count_step(op)
    callee, arguments = machine.callee(op, call.reference), _arguments(call, environment)
    if op not in machine.program.constant_calls:
        return machine.call(op, callee, arguments)
    if op not in machine.session.folded:
        machine.session.folded[op] = machine.call(op, callee, arguments)
    return machine.session.folded[op]


def _branch(branch: Branch, machine: Machine, op: Operation, operands: Values, environment: Environment) -> Values:
    parts = _parts(branch)
    if not operands or not parts:
        raise RunError(op, "needs an index and a branch" if branch.by_index else "needs a condition")
    if branch.by_index:
        index = scalar(op, operands[0], "a branch index")
        chosen = parts[index if 0 <= index < len(parts) else -1]
    else:
        chosen = parts[0 if truth(op, operands[0]) else -1]
    if not isinstance(chosen, Region):
        machine.count_step(op)
    elif not chosen.blocks and not op.results:  # An `else` may be left out.
        return []
    return _run(machine, op, _code(machine, op, chosen), _arguments(branch, environment), environment)


def _loop(loop: Loop, machine: Machine, op: Operation, operands: Values, environment: Environment) -> Values:
    condition, body = [_code(machine, op, part) for part in _parts(loop)]
    while True:
        verdict = _run(machine, op, condition, operands, environment)
        if not verdict:
            raise RunError(op, "has a condition with no result")
        operands = verdict[1:] or (operands if op.results else [])
        if not truth(op, verdict[0]):
            return operands
        machine.count_step(op)
        operands = _run(machine, op, body, operands, environment)


def _arguments(flow: ControlFlow, environment: Environment) -> Values:
    return [environment[value] for value in flow.arguments]


def _parts(flow: ControlFlow) -> Sequence[Region | Attribute | None]:
    return flow.regions or flow.references


def _code(machine: Machine, op: Operation, part: Region | Attribute | None) -> Region | Func:
    return part if isinstance(part, Region) else machine.callee(op, part)


def _run(machine: Machine, op: Operation, code: Region | Func, arguments: Values, environment: Environment) -> Values:
    if isinstance(code, Region):
        return machine.run_region(op, code, arguments, environment)
    return machine.call(op, code, arguments)
