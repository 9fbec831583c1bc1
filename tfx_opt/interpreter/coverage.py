"""What the runs of a function have left out."""

from __future__ import annotations

from tfx_opt.analysis.calls import invoked_functions
from tfx_opt.analysis.effects import is_dead_if_unused, may_have_side_effects
from tfx_opt.analysis.nodes import payload
from tfx_opt.interpreter.errors import RunError
from tfx_opt.interpreter.runner import Runner
from tfx_opt.ir import Diagnostic, Operation
from tfx_opt.ir.interfaces import Branch
from tfx_opt.ir.spec import CONSTANT
from tfx_opt.kernels import KERNELS


def place_of(op: Operation) -> str:
    return Diagnostic("note", op.location, "", op).place


def unfetched_effect(runner: Runner) -> str | None:
    """Passes that merge or lift nodes make such a node run."""
    for graph in runner.inputs.ops:
        if not graph.regions or (needed := runner.program.needed_nodes(graph)) is None:
            continue
        for op in (op for node in graph.body if node.regions and node not in needed for op in node.body):
            if may_have_side_effects(op) and not is_dead_if_unused(op):
                return place_of(op)
    return None


def passed_over_effect(runner: Runner) -> RunError | None:
    """Why an op did not run whose results nothing needs, but that may do more than compute them."""
    functions = set(runner.inputs.functions)
    for op, error in runner.program.passed_over.items():
        if may_have_side_effects(op) and not is_dead_if_unused(op) and _function_of(op) in functions:
            return error
    return None


def unreached(runner: Runner) -> list[Operation]:
    """For each block that never ran though some input might reach it, the op that would run it."""
    program = runner.program
    found: list[Operation] = []
    seen = {runner.function, *runner.inputs.initializers}
    pending: list[Operation] = [runner.function, *runner.inputs.initializers]
    while pending:
        op = pending.pop()
        if (needed := program.needed_nodes(op)) is not None:
            pending += [node for node in needed if node.regions]
            continue
        if op.regions and op.name in KERNELS:  # A kernel may do what a region says without running it.
            continue
        callees = [function for function in invoked_functions(op, program.symbols) if function not in seen]
        seen.update(callees)
        for block in [block for owner in (op, *callees) for region in owner.regions for block in region.blocks]:
            if program.has_run(block):
                pending += [inner for inner in block.ops if inner.regions or inner.attributes]
            elif not _always_chooses_alike(op):
                found.append(op)
    return found


def _always_chooses_alike(op: Operation) -> bool:
    source = op.operands[0].op if op.interface(Branch) else None
    return source is not None and CONSTANT in payload(source).spec.traits


def _function_of(op: Operation) -> Operation:
    while op.name != "func.func" and op.parent is not None:
        op = op.parent
    return op
