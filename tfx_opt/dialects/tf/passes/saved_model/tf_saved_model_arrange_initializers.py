from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops import tf_saved_model as sm
from tfx_opt.dialects.tf.ops.tf_type import ANONYMOUS_NAME, HandleType
from tfx_opt.dialects.tf.ops.variables import SETTERS, build_assign, build_read
from tfx_opt.dialects.tf.transforms.initializers import (
    ensure_initializer,
    new_handle,
    restore_initializer,
    unused_variable_names,
)
from tfx_opt.dialects.tf.transforms.islands import only_graph, wrap_in_island
from tfx_opt.dialects.tf.transforms.main_graph import add_input
from tfx_opt.ir import Builder, Operation, SymbolRefAttr, Value, erase_all
from tfx_opt.pipeline import module_pass


@module_pass("tf-saved-model-arrange-initializers")
def arrange_initializers(module: Module) -> None:
    """Divide the work of the initializers as TensorFlow's loaders do: restore a checkpoint, then run one op.

    The `restore_op` initializer keeps the constants that it first assigns to variables and tables, which a
    checkpoint can hold. The rest of it, and any initializer without a type, becomes part of the `init_op` one.
    Only that one is told where the assets are, so it leaves their paths in variables for the signatures.
    """
    functions = sm.initializers(module)
    for function in functions:
        _require_only_assets(function, module)
    restore = restore_initializer(module)
    others = [function for function in functions if function is not restore]
    if others:
        for function in others:
            function.remove_attr(sm.INITIALIZER_TYPE)
        others[-1].set_attr(sm.INITIALIZER_TYPE, sm.INIT_OP)
    for function in reversed(others[:-1]):
        _move_to_init(module, function, _plain_body(function))
    emptied = others[:-1]
    if restore is not None:
        _move_to_init(module, restore, _beyond_checkpoint(_plain_body(restore)))
        if not restore.body.without_terminator():
            emptied.append(restore)
    if emptied and (listing := sm.session_initializer(module)):
        kept = [function for function in sm.initializers(module) if function not in emptied]
        listing.set_attr("initializers", [SymbolRefAttr(function.symbol) for function in kept])
        erase_all(emptied)
    _pass_assets_through_variables(module)


def _require_only_assets(function: Func, module: Module) -> None:
    bound = sm.bound_inputs(module)
    for argument in function.arguments:
        if argument not in bound or bound[argument].name != sm.ASSET:
            error = function.plain_error(f"argument {argument.index} of the initializer @{function.symbol} is no asset")
            raise error.hint("variables must still have their values, as they do before quant-insert-restore-op")


def _plain_body(function: Func) -> list[Operation]:
    if only_graph(function) or len(function.regions[0].blocks) != 1:
        error = function.plain_error(f"the initializer @{function.symbol} must be one block of ops, with no graph")
        raise error.hint("tf-functionalize-control-flow turns Switch and Merge into If and While")
    return function.body.without_terminator()


def _beyond_checkpoint(ops: list[Operation]) -> list[Operation]:
    """The ops from the first that does more than give a resource its first, constant value."""
    seen: set[tuple[str, str, str]] = set()
    for index, op in enumerate(ops):
        if op.name in SETTERS and not op.is_used and all(map(_is_storable, op.operands[1:])):
            key = _resource_key(op.operands[0].op)
            if key is None or key in seen:
                return ops[index:]
            seen.add(key)
        elif not _only_names_something(op):
            return ops[index:]
    return []


def _is_storable(value: Value) -> bool:
    return bool(value.defined_by("tf.Const")) and not isinstance(value.type.element, HandleType)


def _resource_key(op: Operation | None) -> tuple[str, str, str] | None:
    """For an op that opens a resource by its name."""
    name = op.get_str("shared_name") if op and len(op.results) == 1 and all(map(_is_storable, op.operands)) else None
    return (op.name, op.get_str("container") or "", name) if op and name and name != ANONYMOUS_NAME else None


def _only_names_something(op: Operation) -> bool:
    return op.name in ("tf.Const", "tf.NoOp") or _resource_key(op) is not None


def _move_to_init(module: Module, source: Func, moved: list[Operation]) -> None:
    """These ops end `source`. They come to start the `init_op` initializer."""
    staying = [op for op in source.body.without_terminator()[: -len(moved) or None] if _only_names_something(op)]
    if moved:
        bound = sm.bound_inputs(module)
        mapping: dict[Value, Value] = {each: _path_in_init(module, bound[each]) for each in source.arguments}
        build = _start_of_init(module)
        shared = [build.insert(op.clone(mapping)) for op in staying]
        for op in moved:
            build.insert(op.clone(mapping))
        erase_all(moved)
        _erase_unused(shared)
    _erase_unused(staying)
    source.erase_arguments(range(len(source.arguments)))


def _erase_unused(ops: list[Operation]) -> None:
    for op in reversed(ops):
        if not op.is_used:
            op.erase()


def _init(module: Module) -> Func:
    return ensure_initializer(module, sm.INIT_OP, "init_func_init_op", "tf_saved_model.session_initializer_init_op")


def _start_of_init(module: Module) -> Builder:
    init = _init(module)
    _plain_body(init)
    return Builder(init.body, init.body.first, init.location)


def _path_in_init(module: Module, asset: Operation) -> Value:
    init, reference = _init(module), SymbolRefAttr(asset.get_str("sym_name") or "")
    for argument, attributes in zip(init.arguments, init.argument_attrs()):
        if attributes[sm.BOUND_INPUT] is reference:
            return argument
    return add_input(init, sm.PATH_TYPE, reference.name, {sm.BOUND_INPUT: reference})


def _pass_assets_through_variables(module: Module) -> None:
    assets = {argument: symbol for argument, symbol in sm.bound_inputs(module).items() if symbol.name == sm.ASSET}
    names = unused_variable_names(module)
    handles: dict[Operation, Operation] = {}
    for function in sm.signatures(module):
        arguments = [argument for argument in function.arguments if argument in assets]
        for argument in [argument for argument in arguments if argument.is_used]:
            asset = assets[argument]
            if asset not in handles:
                name = names.claim(f"path_of_{asset.get_str('filename')}", "_")
                build = _start_of_init(module)
                handles[asset] = build.insert(new_handle(name, sm.PATH_TYPE, asset.location))
                build_assign(build, handles[asset].result, _path_in_init(module, asset))
            _read_in_place_of(argument, function, handles[asset].clone())
        function.erase_arguments([argument.index for argument in arguments])


def _read_in_place_of(argument: Value, function: Func, handle: Operation) -> None:
    graph = only_graph(function)
    first = (graph or function).body.ops[0]
    build = Builder.before(first)
    path = build_read(build, build.insert(handle).result, sm.PATH_TYPE)
    argument.replace_uses(path)
    if graph is not None and path.op is not None:
        wrap_in_island(handle, first)
        wrap_in_island(path.op, first)
