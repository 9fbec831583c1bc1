from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.tf.analysis.handle_flow import HandleFlow
from tfx_opt.dialects.tf.ops.tf_saved_model import (
    SEMANTICS,
    GlobalTensor,
    bound_inputs,
    bound_type,
    exported_names,
    global_tensors,
)
from tfx_opt.ir import BlockArgument, Operation
from tfx_opt.pipeline import module_pass


@module_pass("tf-saved-model-optimize-global-tensors")
def optimize_global_tensors(module: Module) -> None:
    """Mark the variables that nothing writes as immutable, and remove those that nothing uses.

    Handles are followed through calls, loops and branches. An exported variable stays as it is.
    """
    if SEMANTICS not in module.attributes:
        return
    bound = bound_inputs(module)
    for function in functions_in(module):
        if unused := [argument.index for argument in function.arguments if argument in bound and not argument.is_used]:
            function.erase_arguments(unused)
    handles: dict[Operation, list[BlockArgument]] = {}
    for argument, symbol in bound_inputs(module).items():
        handles.setdefault(symbol, []).append(argument)
    flow = HandleFlow(module)
    for tensor in global_tensors(module):
        if exported_names(tensor):
            continue
        if tensor not in handles:
            if not flow.calls.use_count(tensor):
                tensor.erase()
        elif tensor.is_mutable and not any(flow.writers(flow.reached_from(handle)) for handle in handles[tensor]):
            _make_immutable(tensor, handles[tensor])


def _make_immutable(tensor: GlobalTensor, handles: list[BlockArgument]) -> None:
    """An immutable tensor needs a static shape. One that is never assigned keeps that of its value."""
    if not tensor.type.has_static_shape:
        users = [user for handle in handles for user in handle.users]
        if tensor.value is None or any(user.spec.dialect != "tf" or user.name == "tf.Yield" for user in users):
            return
        tensor.set_attr("type", tensor.value.type)
        for handle in handles:
            handle.set_type(bound_type(tensor))
            function = handle.block.parent
            assert isinstance(function, Func)
            function.update_type()
    tensor.remove_attr("is_mutable")
