"""Which variables of a SavedModel belong in its checkpoint, and under which keys."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from tfx_opt.analysis.calls import functions_reached
from tfx_opt.analysis.constants import constant_tensor
from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.dialects.tf.ops.tf_type import ANONYMOUS_NAME, STRING, HandleType
from tfx_opt.dialects.tf.ops.variables import ASSIGN, HANDLE, value_type_of
from tfx_opt.dialects.tf.transforms.initializers import restore_initializer
from tfx_opt.ir import Builder, DenseStringsAttr, ElementsAttr, Operation, SymbolTables, TensorType, Value
from tfx_opt.ir.locations import NameLoc
from tfx_opt.ir.spelling import to_bytes
from tfx_opt.support.naming import UniqueNames

RESTORE = "tf.RestoreV2"


class SavedVariable(NamedTuple):
    key: str
    """Its name in the checkpoint: its shared name, with a suffix if another container has that too."""
    value: ElementsAttr
    assignment: Operation
    """Of the constant `value`, in the `restore_op` initializer."""
    is_restored: bool
    """Whether the initializer also assigns it from a checkpoint."""

    @property
    def handle(self) -> Operation:
        opener = self.assignment.operands[0].op
        assert opener is not None
        return opener

    @property
    def type(self) -> TensorType:
        """It covers whatever the model may assign before it is saved again."""
        return value_type_of(self.handle.result) or TensorType(None, self.value.type.element)


def saved_variables(module: Operation) -> list[SavedVariable]:
    """The variables to which the `restore_op` initializer assigns a constant, and does nothing else but restore.

    Such a constant is still the variable's value when the initializer ends, so a checkpoint may hold it instead.
    """
    initializer = restore_initializer(module)
    if initializer is None or initializer.is_declaration:
        return []
    users: dict[tuple[str, str], list[Operation]] = {}
    for function in functions_reached([initializer], SymbolTables()):
        for handle in function.walk(HANDLE):
            name = handle.get_str("container") or "", handle.get_str("shared_name") or ""
            users.setdefault(name, []).extend(handle.users)
    keys, found = UniqueNames(), []
    for (_, shared_name), ops in users.items():
        others = [op for op in ops if not (op.name == ASSIGN and op.operands[1].defined_by(RESTORE))]
        if shared_name in ("", ANONYMOUS_NAME) or len(others) != 1 or others[0].block is not initializer.body:
            continue
        value = constant_tensor(others[0].operands[1]) if others[0].name == ASSIGN else None
        if value is not None and not isinstance(value.type.element, HandleType):
            found.append(SavedVariable(keys.claim(shared_name, "_"), value, others[0], is_restored=len(ops) > 1))
    return found


def build_keys(build: Builder, variables: Sequence[SavedVariable]) -> list[Value]:
    """The operands by which `RestoreV2` and `SaveV2` name whole tensors."""
    type = TensorType((len(variables),), STRING)
    texts = {"tensor_names": [to_bytes(variable.key) for variable in variables], "shape_and_slices": [b""]}
    return [
        build_constant(Builder(build.block, build.anchor, NameLoc(name)), DenseStringsAttr(type, tuple(values)))
        for name, values in texts.items()
    ]
