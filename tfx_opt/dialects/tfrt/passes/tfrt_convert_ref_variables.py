from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.analysis.references import may_change_referent
from tfx_opt.dialects.tf.ops.markers import DEVICE
from tfx_opt.dialects.tf.ops.tf_type import ResourceType, drop_ref, is_ref
from tfx_opt.dialects.tf.ops.variables import ASSIGN, HANDLE, READ
from tfx_opt.ir import AttributeLike, Builder, Operation, TensorType, Value, erase_all
from tfx_opt.ir.interfaces import ControlFlow
from tfx_opt.ir.locations import node_name
from tfx_opt.pipeline import module_pass

_VARIABLES = ("tf.VariableV2", "tf.Variable")
_UPDATES = {"tf.Assign": ASSIGN, "tf.AssignAdd": "tf.AssignAddVariableOp", "tf.AssignSub": "tf.AssignSubVariableOp"}
_ALIASES = (*_UPDATES, "tf.RefIdentity")
"""Each gives the reference that it takes first."""


@module_pass("tfrt-convert-ref-variables")
def convert_references(module: Module) -> None:
    """Turn TF1's reference variables into resource variables of the same names, with their assignments.

    `tf.Assign`, `tf.AssignAdd`, `tf.AssignSub` and `tf.IsVariableInitialized` become the ops for resources. An op that
    only wants the value gets a read just before it. Any other use, such as an optimizer's, is an error.
    """
    origins: dict[Value, Operation] = {}
    ops = [op for op in module.walk() if _follow(op, origins)]
    handles: dict[Operation, Value] = {}
    for op in ops:
        if op.name in _VARIABLES:
            handles[op] = _build_handle(op)
        else:
            _convert(op, {index: handles[origins[each]] for index, each in enumerate(op.operands) if each in origins})
    erase_all([op for op in ops if op.name in (*_VARIABLES, *_ALIASES) and op.result in origins])


def _follow(op: Operation, origins: dict[Value, Operation]) -> bool:
    """Whether the op makes or takes a variable. `origins` learns which variable each reference is to."""
    if op.name in _VARIABLES and len(op.results) == 1:
        if not (op.get_str("shared_name") or node_name(op.location)):
            raise op.error("needs a 'shared_name' or a node's name to become a resource")
        if op.enclosing("tf_executor.island"):
            raise op.error("is in a graph").hint("tf-executor-to-functional-conversion lifts it out")
        origins[op.result] = op
        return True
    if not any(value in origins for value in op.operands):
        return False
    if op.name in _ALIASES and op.operands[0] in origins and len(op.results) == 1:
        origins[op.result] = origins[op.operands[0]]
    elif _needs_reference(op):
        raise op.error("takes a reference variable, and has no form for a resource")
    return True


def _needs_reference(op: Operation) -> bool:
    if op.name == "tf.IsVariableInitialized":
        return False
    is_plain = op.spec.dialect == "tf" and op.name != "tf.Yield" and not op.interface(ControlFlow, opaque=True)
    return not is_plain or may_change_referent(op) or any(map(is_ref, op.result_types))


def _placement(op: Operation) -> dict[str, AttributeLike]:
    return {DEVICE: op.attributes[DEVICE]} if DEVICE in op.attributes else {}


def _build_handle(variable: Operation) -> Value:
    held = TensorType(variable.result.type.shape, drop_ref(variable.result.type).element)
    name = variable.get_str("shared_name") or node_name(variable.location, with_function=True) or ""
    names = {**_placement(variable), "container": variable.get_str("container") or "", "shared_name": name}
    return Builder.before(variable).op(HANDLE, (), [TensorType((), ResourceType((held,)))], names).result


def _convert(op: Operation, handles: dict[int, Value]) -> None:
    """`handles` are for the operands that are references, by their index."""
    build, placement = Builder.before(op), _placement(op)
    if op.name == "tf.IsVariableInitialized":
        op.replace_with(build.op("tf.VarIsInitializedOp", [handles[0]], op.result_types, placement))
        return
    target = handles.pop(0, None) if op.name in _ALIASES else None
    for index, handle in handles.items():
        op.set_operand(index, build.op(READ, [handle], [drop_ref(op.operands[index].type)], placement).result)
    if op.name == "tf.Identity":
        op.operands[0].set_type(op.result.type)
        op.replace_with(op.operands)
    elif target is not None and op.name in _UPDATES:
        update = build.op(_UPDATES[op.name], [target, *op.operands[1:]], (), placement)
        if op.name == "tf.Assign":
            update.set_attr("validate_shape", op.attributes.get("validate_shape", True))
