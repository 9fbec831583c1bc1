from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.tf.analysis.side_effects import SideEffects
from tfx_opt.ir import Operation
from tfx_opt.ir.hazards import is_safe
from tfx_opt.pipeline import module_pass


@module_pass("tf-test-side-effect-analysis")
def show_side_effects(module: Module, *, explain: bool = False) -> None:
    """Show, as remarks, which ops must run before and after each op.

    Each op gets an ID, counted in post-order through its function. A return lists the function's sinks:
    the ops with effects that nothing waits for. With `explain`, each ordering also gives its reason.

    Without `explain` or `--safe`, the remarks are TensorFlow's. They lack the orderings that the other
    passes keep for checks, reference variables and the conditions of loops.
    """
    effects = SideEffects(module, as_tensorflow=not (explain or is_safe()))
    for function in functions_in(module):
        if not function.is_declaration:
            _show_function(function, effects, explain)


def _show_function(function: Func, effects: SideEffects, explain: bool) -> None:
    ids = {op: index for index, op in enumerate(function.walk(post_order=True))}

    def listed(ops: list[Operation]) -> str:
        return "{" + ",".join([str(ids[op]) for op in ops]) + "}"

    for op, index in ids.items():
        op.remark(f"ID: {index}")
        if op is function:
            continue
        if predecessors := effects.predecessors(op):
            op.remark(f"Predecessors: {listed(predecessors)}")
        if successors := effects.successors(op):
            op.remark(f"Successors: {listed(successors)}")
        if op.name == "func.return":
            op.remark(f"Sinks: {listed(effects.sinks(function))}")
        for predecessor in predecessors if explain else ():
            for reason in effects.reasons(predecessor, op):
                op.remark(f"After {ids[predecessor]}: {reason}")
