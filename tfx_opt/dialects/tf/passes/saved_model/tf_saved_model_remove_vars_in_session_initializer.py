from __future__ import annotations

from collections.abc import Collection

from tfx_opt.analysis.effects import may_have_side_effects
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.tf.ops.tf_saved_model import initializers
from tfx_opt.dialects.tf.ops.tf_type import is_resource
from tfx_opt.dialects.tf.ops.variables import HANDLE
from tfx_opt.ir import Operation, erase_all
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.ir.interfaces import ControlFlow
from tfx_opt.pipeline import module_pass
from tfx_opt.support.walks import reachable


@module_pass("tf-saved-model-remove-vars-in-session-initializer")
def remove_variables(module: Module) -> None:
    """Remove the variables from the initializers, with all that depends on them and all that only they needed.

    It is for a model whose variables have become global tensors, which bring their own values.
    """
    functions = initializers(module)
    others = [function for function in functions_in(module) if function not in functions]
    still_opened = {handle.get_str("shared_name") for function in others for handle in function.walk(HANDLE)}
    plans = {function: _dependents(function) for function in functions}
    ops = [op for plan in plans.values() for op in plan]
    lost = next((op for op in ops if _is_missed(op, still_opened)), None)
    if lost and not take_hazard(lost, f"an initializer loses this '{lost.name}', which the model may depend on"):
        return
    for function, plan in plans.items():
        _erase_with_sources(function, plan)


def _dependents(function: Func) -> list[Operation]:
    if len(function.regions[0].blocks) != 1:
        raise function.plain_error("expects exactly one block in the MLIR function")
    handles = [op for op in function.body.ops if op.name == HANDLE]
    return list(reachable(handles, lambda op: filter(None, map(function.body.ancestor_of, op.users))))


def _is_missed(op: Operation, still_opened: Collection[str | None]) -> bool:
    """Whether the op does more than set a variable that nothing else opens."""
    if op.name == HANDLE:
        return op.get_str("shared_name") in still_opened
    handles = [value for value in op.operands if is_resource(value.type)]
    is_on_variables = bool(handles) and all(handle.defined_by(HANDLE) for handle in handles)
    return _runs_code(op) or (may_have_side_effects(op) and not is_on_variables)


def _runs_code(op: Operation) -> bool:
    return bool(op.regions or op.interface(ControlFlow, opaque=True))


def _erase_with_sources(function: Func, ops: list[Operation]) -> None:
    sources = {value.op for op in ops for inner in op.walk() for value in inner.operands}
    erase_all(ops)
    for op in reversed(function.body.ops):
        has_effects = _runs_code(op) or any(is_resource(value.type) for value in op.operands)
        if op in sources and not op.is_used and not has_effects:
            sources.update([value.op for value in op.operands])
            op.erase()
