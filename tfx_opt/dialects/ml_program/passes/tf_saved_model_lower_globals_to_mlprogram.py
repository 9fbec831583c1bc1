from __future__ import annotations

from collections.abc import Mapping

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.ml_program.from_tf import DECOMPOSE_FIRST, Handles, is_access, lower_access, new_global
from tfx_opt.dialects.tf.ops.tf_saved_model import SEMANTICS, GlobalTensor, bound_inputs, global_tensors
from tfx_opt.dialects.tf.ops.variables import ASSIGN, HANDLE
from tfx_opt.dialects.tf.transforms.freezing import stop_passing
from tfx_opt.ir import Operation, SymbolTable, Value
from tfx_opt.pipeline import module_pass


@module_pass("tf-saved-model-lower-globals-to-mlprogram")
def lower_globals(module: Module) -> None:
    """Replace each global tensor `@v` with a private `ml_program.global`, `@global_ml_v`.

    Its reads and assignments become loads and stores, and its handle is no longer passed. Any other use
    of it is an error, and so is a handle that may be one of several variables.
    """
    if SEMANTICS not in module.attributes:
        return
    handles = Handles(module)
    bound: dict[Value, GlobalTensor] = {
        handle: symbol for handle, symbol in bound_inputs(module).items() if isinstance(symbol, GlobalTensor)
    }
    accesses: dict[GlobalTensor, list[Operation]] = {tensor: [] for tensor in global_tensors(module)}
    lowered: dict[Value, None] = {}
    for group in handles.groups([*bound, *[op.operands[0] for op in module.walk() if is_access(op)]]):
        if tensor := _only_tensor(handles, group, bound):
            accesses[tensor] += handles.consumers(group)
            lowered.update(dict.fromkeys(group))
    if other := next((op for ops in accesses.values() for op in ops if not is_access(op)), None):
        raise other.error("uses a global tensor other than by reading or assigning it").hint(DECOMPOSE_FIRST)
    table = SymbolTable(module)
    for tensor, ops in accesses.items():
        name = f"global_ml_{tensor.get_str('sym_name')}"
        is_mutable = tensor.is_mutable or any(op.name == ASSIGN for op in ops)
        made = new_global(name, tensor.type, tensor.value, tensor.location, is_mutable=is_mutable, visibility="private")
        made.set_former_name(tensor.get_str("sym_name") or "")
        table.insert(made, tensor)
        table.erase(tensor)
        for op in ops:
            lower_access(op, made)
    stop_passing(handles.flow, lowered)


def _only_tensor(handles: Handles, group: list[Value], bound: Mapping[Value, GlobalTensor]) -> GlobalTensor | None:
    """None for the handles of other variables: those that are opened by name, or given by the caller."""
    sources = handles.sources(group)
    for source in sources:
        if source.op is not None and source.op.name != HANDLE:
            raise source.op.plain_error("Non constant predecessor").hint("nothing says which variable this gives")
    tensors = {bound.get(source) for source in sources}
    if len(tensors) == 1:
        return tensors.pop()
    block = group[0].block
    assert block is not None and block.parent is not None
    function = block.parent.enclosing(Func) or block.parent
    if not tensors:
        raise function.plain_error("a handle is the argument of a block with no predecessor that passes one")
    error = function.plain_error("Incompatible code paths: a handle may be one of several variables")
    raise error.hint("inline or tf-guarantee-all-funcs-one-use may set them apart")
