from __future__ import annotations

import os
from collections.abc import Mapping, Sequence

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.ops.tf_type import are_cast_compatible
from tfx_opt.dialects.tf.ops.variables import value_type_of
from tfx_opt.dialects.tf.transforms.checkpointing import saved_variables
from tfx_opt.dialects.tf.transforms.variable_freezing import freeze_variables
from tfx_opt.dialects.tf.transforms.variable_values import VariableValues, handles_by_name
from tfx_opt.ir import Operation
from tfx_opt.ir.spelling import to_bytes
from tfx_opt.pipeline import module_pass


@module_pass("tf-freeze-variables")
def freeze(module: Module, *, checkpoint: str = "") -> None:
    """Replace with constants the `tf.VarHandleOp`s of variables that never change.

    The values come from `checkpoint`, a prefix such as `model.ckpt-500`, in which a variable's key is its
    shared name. Without it, they are the constants that the `restore_op` initializer assigns. A warning
    names each variable that the checkpoint lacks.
    """
    if checkpoint:
        values = _read(checkpoint, handles_by_name(module))
    else:
        constant = [each for each in saved_variables(module) if not each.is_restored]
        values = {each.handle.get_str("shared_name") or "": each.value for each in constant}
    freeze_variables(module, values)


def _read(prefix: str, variables: Mapping[str, Sequence[Operation]]) -> VariableValues:
    from tfx_opt.formats.saved_model.checkpoint import Checkpoint  # It loads protobuf.
    from tfx_opt.formats.saved_model.folder import Folder

    checkpoint = Checkpoint(Folder(os.path.dirname(prefix)), os.path.basename(prefix))
    values = {}
    for name, handles in variables.items():
        if not checkpoint.has(to_bytes(name)):
            handles[0].warn(f"the variable '{name}' is not in '{checkpoint.path}', so it is not frozen")
            continue
        values[name] = value = checkpoint.tensor(to_bytes(name))
        for handle in handles:
            if (declared := value_type_of(handle.result)) and not are_cast_compatible(declared, value.type):
                raise handle.error(f"opens '{name}' as a '{declared}', but the checkpoint has a '{value.type}'")
    return values
