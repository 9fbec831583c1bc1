"""TF1 reference variables. An op that takes one sees the value that it has when the op runs, however pure the op is."""

from __future__ import annotations

from functools import cache
from typing import Literal

from tfx_opt.dialects.tf.ops.tf_type import REFERENTS
from tfx_opt.ir import Operation, Value
from tfx_opt.ir.interfaces import MemoryEffect

REFERENCE = "Reference"
"""The resource that stands for all reference variables."""
READS_REFERENCE = MemoryEffect("Read", REFERENCE)

_SHARE_A_BUFFER = frozenset({"tf.Identity", "tf.StopGradient", "tf.Reshape", "tf.Squeeze", "tf.ExpandDims"})
"""They return their first operand's memory, so the result follows an assignment too. `v/read` is one of them."""
_LEAVE_THE_VALUE = frozenset(
    {"tf.IsVariableInitialized", "tf.RefIdentity", "tf.RefSelect", "tf.DebugGradientRefIdentity"}
)
_MOST_STEPS = 16
"""How far shared memory is followed, so that a long chain of identities does not take quadratic time."""
_PATTERN_DEPTH = 4


def reads_reference(op: Operation) -> bool:
    """Whether the op takes a reference, or a tensor that shares its memory with one."""
    return op.spec.dialect == "tf" and any(map(_follows_assignments, op.operands))


def writes_reference(op: Operation) -> bool:
    """Whether the op changes a reference variable that it takes, as `tf.AssignAdd` and the optimizers do."""
    return _takes_reference(op) and "variable" in _changed_by(op.name)


def may_change_referent(op: Operation) -> bool:
    """Like `writes_reference`, but also true of an op on a TF1 table or queue, whose handle is a reference."""
    return _takes_reference(op) and bool(_changed_by(op.name))


def is_near_reference(op: Operation) -> bool:
    """Whether the op reads a reference, or one of the producers that a rewrite of it may look through does."""
    ring = {op}
    for _ in range(_PATTERN_DEPTH):
        if any(map(reads_reference, ring)):
            return True
        ring = {value.op for user in ring for value in user.operands if value.op is not None}
    return False


def _takes_reference(op: Operation) -> bool:
    for value in op.operands:
        if value.type.element in REFERENTS:
            return True
    return False


def _follows_assignments(value: Value) -> bool:
    for _ in range(_MOST_STEPS):
        if value.type.element in REFERENTS:
            return True
        op = value.op
        if op is None:
            break
        if op.name in _SHARE_A_BUFFER and op.operands:
            value = op.operands[0]
        elif op.name == "tf_executor.island" and value.index < len(op.results) - 1:
            value = op.body.terminator.operands[value.index]
        else:
            break
    return False


@cache
def _changed_by(name: str) -> set[Literal["variable", "handle"]]:
    from tfx_opt.dialects.tf.protos import op_def  # Few graphs have references, and protobuf is slow to load.

    if not name.startswith("tf.") or name in _LEAVE_THE_VALUE:
        return set()
    definition = op_def(name.removeprefix("tf."))
    if definition is None:
        return {"variable"}
    return {"variable" if port.type_attr else "handle" for port in definition.input_arg if port.is_ref}
