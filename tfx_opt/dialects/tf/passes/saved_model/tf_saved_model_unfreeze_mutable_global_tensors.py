from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import functions_in
from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.dialects.tf.ops.tf_saved_model import bound_inputs, global_tensors
from tfx_opt.dialects.tf.ops.variables import build_assign
from tfx_opt.dialects.tf.transforms.initializers import (
    ensure_restore_initializer,
    new_handle,
    replace_arguments,
    unused_variable_names,
)
from tfx_opt.ir import Builder, Operation, erase_all
from tfx_opt.pipeline import module_pass


@module_pass("tf-saved-model-unfreeze-mutable-global-tensors")
def unfreeze_mutable_global_tensors(module: Module, *, immutable_too: bool = False) -> None:
    """Turn each mutable global tensor into a `tf.VarHandleOp`, which the `restore_op` initializer assigns.

    From there, `quant-insert-restore-op` can move its value into a checkpoint. With `immutable-too`, no global
    tensor is left.
    """
    tensors = [tensor for tensor in global_tensors(module) if tensor.is_mutable or immutable_too]
    if not tensors:
        return
    names, bound = unused_variable_names(module), bound_inputs(module)
    handles: dict[Operation, Operation] = {}
    for tensor in tensors:
        stem = (tensor.get_str("sym_name") or "").lstrip("_")  # The runtime reserves names that start with `_`.
        handles[tensor] = new_handle(names.claim(stem or "variable", "_"), tensor.type, tensor.location)
    for function in functions_in(module):
        if replaced := [argument for argument in function.arguments if bound.get(argument) in handles]:
            replace_arguments(function, {argument: handles[bound[argument]].clone() for argument in replaced})
    initializer = ensure_restore_initializer(module)
    first = initializer.body.first
    for tensor in tensors:
        if tensor.value is not None:
            build = Builder(initializer.body, first, tensor.location)
            build_assign(build, build.insert(handles[tensor]).result, build_constant(build, tensor.value))
    erase_all(tensors)
