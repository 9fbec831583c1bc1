from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.ops.tf_saved_model import INIT_OP, INITIALIZER_PREFIX, global_tensors, initializers
from tfx_opt.dialects.tf.transforms.initializers import ensure_initializer, unfreeze
from tfx_opt.pipeline import module_pass


@module_pass("unfreeze-mutable-global-tensors")
def unfreeze_mutable_global_tensors(module: Module) -> None:
    """Turn each mutable global tensor into a `tf.VarHandleOp`, which the first initializer assigns.

    A module without an initializer gets one, `@NoOp`.
    """
    if tensors := [tensor for tensor in global_tensors(module) if tensor.is_mutable]:
        existing = initializers(module)
        first = existing[0] if existing else ensure_initializer(module, INIT_OP, "NoOp", f"{INITIALIZER_PREFIX}_NoOp")
        unfreeze(module, tensors, first)
