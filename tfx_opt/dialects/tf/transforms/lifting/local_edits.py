"""Small edits that the steps of lifting share: forwarding assignments in a block, and replacing values."""

from __future__ import annotations

from tfx_opt.dialects.tf.analysis.aliases import handles
from tfx_opt.dialects.tf.ops.variables import ASSIGN, HANDLE, READ, variable_name
from tfx_opt.dialects.tf.transforms.casts import cast_to
from tfx_opt.ir import Block, Builder, Operation, Type, Value, erase_all
from tfx_opt.rewrite.regions import used_values


def forward_assignments(block: Block) -> None:
    """Replace each read that follows an assignment by its value, and erase assignments that are overwritten."""
    latest: dict[Value, Operation] = {}
    for op in block.ops:
        if op.name == READ:
            if assignment := latest.get(op.operands[0]):
                op.replace_with([cast_to(Builder.after(assignment), assignment.operands[1], op.result.type)])
        elif op.name == ASSIGN:
            if overwritten := latest.get(op.operands[0]):
                overwritten.erase()
            latest[op.operands[0]] = op
        elif latest:
            # Any other use of a variable may look at it or change it.
            for handle in handles(used_values(op)):
                latest.pop(handle, None)


def erase_unread_variables(block: Block) -> None:
    """Erase the variables that no one else can find, if all that happens to them is assignment."""
    for op in block:
        is_local = op.name == "tf.MlirLocalVarOp" or (op.name == HANDLE and variable_name(op) is None)
        if is_local and all(user.name in (ASSIGN, "tf.DestroyResourceOp") for user in op.users):
            erase_all([*op.users, op])


def replace_loosely(old: Value, new: Value) -> None:
    """Replace a value with one whose type may be more or less exact, with a cast for each user that would mind.

    A `func.return` gets none: follow up with `update_type` or `cast_returned_values`.
    """
    for user, index in old.uses:
        is_tolerant = user.spec.dialect == "tf" or user.name == "func.return" or _returns_from_cluster(user)
        user.set_operand(index, new if is_tolerant else cast_to(Builder.before(user), new, old.type))


def _returns_from_cluster(op: Operation) -> bool:
    parent = op.parent
    return op.next is None and parent is not None and parent.name in ("tf_device.cluster", "tf_device.launch")


def retype(value: Value, type: Type) -> None:
    """Give a value a more or less exact type, as `replace_loosely` would."""
    if value.type is not type:
        stand_in = Value(value.type, None, 0)
        uses = value.uses
        for user, index in uses:
            user.set_operand(index, stand_in)
        value.set_type(type)
        replace_loosely(stand_in, value)
