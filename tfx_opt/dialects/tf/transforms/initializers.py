"""Gives a SavedModel's variables their first values, and takes its bound inputs away."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.tf.ops import tf_saved_model as sm
from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.dialects.tf.ops.tf_type import ResourceType
from tfx_opt.dialects.tf.ops.variables import HANDLE, build_assign
from tfx_opt.dialects.tf.transforms.islands import only_graph, wrap_in_island
from tfx_opt.ir import Builder, Location, Operation, SymbolRefAttr, SymbolTable, TensorType, Value, erase_all
from tfx_opt.support.naming import UniqueNames


def restore_initializer(module: Operation) -> Func | None:
    """The initializer that runs first, and sets the variables."""
    return next((each for each in sm.initializers(module) if each.get_str(sm.INITIALIZER_TYPE) == sm.RESTORE_OP), None)


def ensure_restore_initializer(
    module: Operation,
    symbol: str = "init_func_restore_op",
    exported_name: str = "tf_saved_model.session_initializer_restore_op",
) -> Func:
    """The same, which is made with these names if there is none."""
    return ensure_initializer(module, sm.RESTORE_OP, symbol, exported_name)


def ensure_initializer(module: Operation, kind: str, symbol: str, exported_name: str) -> Func:
    for function in sm.initializers(module):
        if function.get_str(sm.INITIALIZER_TYPE) == kind:
            return function
    if sm.SEMANTICS not in module.attributes:
        raise module.error(f"needs the attribute '{sm.SEMANTICS}' to have an initializer for its variables")
    build = Builder(module.body, module.body.first, module.location)
    listing = sm.session_initializer(module) or build.op(sm.SESSION_INITIALIZER, attributes={"initializers": []})
    function = Func.build(symbol, (), (), private=False, location=module.location)
    Builder(function.body, location=module.location).op("func.return")
    exported = UniqueNames(name for op in module.body.ops for name in sm.exported_names(op))
    function.set_attr(sm.EXPORTED_NAMES, [exported.claim(exported_name, "_")])
    function.set_attr(sm.INITIALIZER_TYPE, kind)
    added = SymbolRefAttr(SymbolTable(module).insert(function, listing.next))
    listing.set_attr("initializers", [*(listing.get_list("initializers", SymbolRefAttr) or ()), added])
    return function


def unused_variable_names(module: Operation) -> UniqueNames:
    """Hands out shared names that no variable of the module has."""
    return UniqueNames(handle.get_str("shared_name") or "" for handle in module.walk(HANDLE))


def new_handle(shared_name: str, held: TensorType, location: Location) -> Operation:
    """A `tf.VarHandleOp` that is in no block yet."""
    type = TensorType((), ResourceType((held,)))
    return Operation.create(HANDLE, (), [type], {"container": "", "shared_name": shared_name}, location=location)


def replace_arguments(function: Func, sources: Mapping[Value, Operation]) -> None:
    """Erase arguments of a function that nothing calls. For each, a new op without operands gives the value."""
    graph = only_graph(function)
    first = (graph or function).body.first
    assert first is not None
    for argument, source in sources.items():
        if argument.is_used:
            Builder.before(first).insert(source)
            value = wrap_in_island(source, first).outputs[0] if graph else source.result
            argument.replace_uses(value)
    function.erase_arguments([argument.index for argument in sources])


def unfreeze(module: Operation, tensors: Sequence[sm.GlobalTensor], initializer: Func) -> None:
    """Turn each of these global tensors into a `tf.VarHandleOp`, which `initializer` assigns first of all."""
    names, bound = unused_variable_names(module), sm.bound_inputs(module)
    handles: dict[Operation, Operation] = {}
    for tensor in tensors:
        stem = (tensor.get_str("sym_name") or "").lstrip("_")  # The runtime reserves names that start with `_`.
        handles[tensor] = new_handle(names.claim(stem or "variable", "_"), tensor.type, tensor.location)
    for function in functions_in(module):
        if replaced := [argument for argument in function.arguments if bound.get(argument) in handles]:
            replace_arguments(function, {argument: handles[bound[argument]].clone() for argument in replaced})
    first = initializer.body.first
    for tensor in tensors:
        if tensor.value is not None:
            build = Builder(initializer.body, first, tensor.location)
            build_assign(build, build.insert(handles[tensor]).result, build_constant(build, tensor.value))
    erase_all(tensors)
