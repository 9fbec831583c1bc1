from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.tf.ops import tf_saved_model as sm
from tfx_opt.dialects.tf.transforms.assets import new_path_constant
from tfx_opt.dialects.tf.transforms.exports import strip_signature, without_metadata
from tfx_opt.dialects.tf.transforms.initializers import ensure_restore_initializer, replace_arguments, unfreeze
from tfx_opt.dialects.tfrt.fallback.ops import COST_THRESHOLD, CREATE_OPS, RUN_INITIALIZERS, SET_RESOURCES
from tfx_opt.dialects.tfrt.passes.tfrt_lower_tf_savedmodel.hoisting import hoist_invariants
from tfx_opt.ir import Builder, SymbolRefAttr, erase_all
from tfx_opt.ir.symbols import rename_references
from tfx_opt.pipeline import module_pass
from tfx_opt.support.naming import UniqueNames

_RESERVED = (CREATE_OPS, RUN_INITIALIZERS, SET_RESOURCES)


@module_pass("tfrt-lower-tf-savedmodel")
def lower_saved_model(module: Module, *, hoist_invariant_ops: bool = False, saved_model_dir: str = "") -> None:
    """Turn a SavedModel into plain functions, each named as it is exported.

    Global tensors become variables, and assets become paths that start with `saved-model-dir`. `@_tfrt_session_init`
    calls the initializers. Any other module is left alone.

    With `hoist-invariant-ops`, what a signature computes from constants and from variables that only initializers write
    is computed once, by `@_tfrt_resource_init`.
    """
    if sm.SEMANTICS not in module.attributes:
        return
    for function in functions_in(module):
        if taken := next((name for name in sm.exported_names(function) if name in _RESERVED), None):
            raise function.error(f"cannot be exported as '{taken}', a name that TFRT keeps for itself")
    if tensors := sm.global_tensors(module):
        unfreeze(module, tensors, ensure_restore_initializer(module))
    assets = sm.bound_inputs(module)
    for function in functions_in(module):
        if bound := [argument for argument in function.arguments if argument in assets]:
            replace_arguments(function, {each: new_path_constant(assets[each], saved_model_dir) for each in bound})
    initializers, signatures = sm.initializers(module), sm.signatures(module)
    erase_all([op for op in module.body.ops if op.name in (sm.ASSET, sm.SESSION_INITIALIZER)])
    _rename_exported(module)
    if hoist_invariant_ops:
        hoist_invariants(module, signatures, initializers)
    _export_aliases(module)
    module.set_attrs(without_metadata(module.attributes))
    for function in functions_in(module):
        function.set_attrs(without_metadata(function.attributes))
        strip_signature(function)
    if initializers:
        _call_in_turn(module, initializers)


def _rename_exported(module: Module) -> None:
    """A function that is in the way of an exported name gives it up."""
    functions = functions_in(module)
    wanted = {*_RESERVED, *[name for function in functions for name in sm.exported_names(function)]}
    names = UniqueNames([*wanted, *module.body.symbols])
    new_names = {}
    for function in functions:
        if exported := sm.exported_names(function):
            new_names[function.symbol] = exported[0]
        elif function.symbol in wanted:
            new_names[function.symbol] = names.claim(function.symbol, "_")
    rename_references(module, new_names)
    for function in functions:
        function.set_attr("sym_name", new_names.get(function.symbol, function.symbol))


def _export_aliases(module: Module) -> None:
    for function in functions_in(module):
        for name in sm.exported_names(function)[1:]:
            alias = Func.build(
                name, function.type.inputs, function.type.results, private=False, location=function.location
            )
            build = Builder(alias.body, location=function.location)
            call = build.op(
                "func.call", alias.arguments, alias.type.results, {"callee": SymbolRefAttr(function.symbol)}
            )
            build.op("func.return", call.results)
            Builder.after(function).insert(alias)


def _call_in_turn(module: Module, initializers: Sequence[Func]) -> None:
    caller = Func.build(RUN_INITIALIZERS, (), (), private=False, location=module.location)
    build = Builder(caller.body, location=module.location)
    for function in initializers:
        if function.arguments:
            raise function.error("is an initializer, so it cannot have arguments that nothing is bound to")
        function.set_attr(COST_THRESHOLD, 1)  # It runs once, so every op may as well have a thread.
        build.op("func.call", attributes={"callee": SymbolRefAttr(function.symbol)})
    build.op("func.return")
    module.body.append(caller)
