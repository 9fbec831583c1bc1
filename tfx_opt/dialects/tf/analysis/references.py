"""TF1 reference variables. An op that takes one sees the value that it has when the op runs, however pure the op is."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Literal

from tfx_opt.analysis.forwarding import source_of
from tfx_opt.dialects.tf.ops.tf_type import REFERENTS, is_ref
from tfx_opt.ir import Operation, Value
from tfx_opt.ir.interfaces import MemoryEffect

REFERENCE = "Reference"
"""The resource that stands for all reference variables."""
READS_REFERENCE = MemoryEffect("Read", REFERENCE)

_SHARE_A_BUFFER = frozenset(
    {
        "tf.Identity",
        "tf.IdentityN",
        "tf.StopGradient",
        "tf.PreventGradient",
        "tf.Reshape",
        "tf.Squeeze",
        "tf.ExpandDims",
    }
)
"""Each result has the memory of the operand at its position, and so follows an assignment too. `v/read` is one.

This is not `Forwards`: a reshaped tensor is another value, and a `tf.Snapshot` is the same value in other memory.
"""
_LEAVE_THE_VALUE = frozenset(
    {"tf.IsVariableInitialized", "tf.RefIdentity", "tf.RefSelect", "tf.DebugGradientRefIdentity"}
)
_MOST_STEPS = 16
"""How far shared memory is followed, so that a long chain of identities does not take quadratic time."""
_PATTERN_DEPTH = 4


def reads_reference(op: Operation) -> bool:
    """Whether the op takes a reference, or a tensor that shares its memory with one."""
    if op.spec.dialect != "tf":
        return False
    # Nearly every op is asked, so this makes no call for an ordinary operand.
    for value in op.operands:
        if value.type.element in REFERENTS:
            return True
        producer = value.op
        if (
            producer is not None
            and (producer.regions or producer.name in _SHARE_A_BUFFER)
            and _follows_assignments(value)
        ):
            return True
    return False


def writes_reference(op: Operation) -> bool:
    """Whether the op changes a reference variable that it takes, as `tf.AssignAdd` and the optimizers do."""
    for value in op.operands:
        if value.type.element in REFERENTS:
            return "variable" in _changed_by(op.name)
    return False


def may_change_referent(op: Operation) -> bool:
    """Like `writes_reference`, but also true of an op on a TF1 table or queue, whose handle is a reference."""
    return any(is_ref(value.type) for value in op.operands) and bool(_changed_by(op.name))


def rewrite_veto(op: Operation) -> Callable[[Operation], bool] | None:
    """A rewrite could move the read of a reference past an assignment."""
    for value in op.operands:
        if value.type.element in REFERENTS:
            return _is_near_reference if writes_reference(op) else None
    return None


def _is_near_reference(op: Operation) -> bool:
    """Whether the op reads a reference, or one of the producers that a rewrite of it may look through does."""
    ring = {op}
    for _ in range(_PATTERN_DEPTH):
        if any(map(reads_reference, ring)):
            return True
        ring = {value.op for user in ring for value in user.operands if value.op is not None}
    return False


def _follows_assignments(value: Value) -> bool:
    for _ in range(_MOST_STEPS):
        if value.type.element in REFERENTS:
            return True
        op = value.op
        if op is None:
            break
        if op.name in _SHARE_A_BUFFER and value.index < len(op.operands):
            value = op.operands[value.index]
        elif op.regions and (yielded := source_of(value, into_regions=True)):
            value = yielded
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
