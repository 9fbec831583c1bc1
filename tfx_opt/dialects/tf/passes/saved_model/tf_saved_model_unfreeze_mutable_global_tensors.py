from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.ops.tf_saved_model import global_tensors
from tfx_opt.dialects.tf.transforms.initializers import ensure_restore_initializer, unfreeze
from tfx_opt.pipeline import module_pass


@module_pass("tf-saved-model-unfreeze-mutable-global-tensors")
def unfreeze_mutable_global_tensors(module: Module, *, immutable_too: bool = False) -> None:
    """Turn each mutable global tensor into a `tf.VarHandleOp`, which the `restore_op` initializer assigns.

    From there, `quant-insert-restore-op` can move its value into a checkpoint. With `immutable-too`, no global
    tensor is left.
    """
    tensors = [tensor for tensor in global_tensors(module) if tensor.is_mutable or immutable_too]
    if tensors:
        unfreeze(module, tensors, ensure_restore_initializer(module))
