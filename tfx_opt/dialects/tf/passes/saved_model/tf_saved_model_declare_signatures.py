from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.tf.analysis.entry_points import is_signature_call
from tfx_opt.dialects.tf.execution.selection import merged_initializers
from tfx_opt.dialects.tf.ops import tf_saved_model as sm
from tfx_opt.dialects.tf.ops.entry_function import ENTRY_FUNCTION, entry_names
from tfx_opt.dialects.tf.ops.markers import MUST_COMPILE, must_compile
from tfx_opt.dialects.tf.ops.tf_type import is_ref
from tfx_opt.dialects.tf.transforms.partitioned_calls import build_partitioned_call
from tfx_opt.ir import (
    UNIT,
    Attribute,
    Block,
    Builder,
    FunctionType,
    Region,
    SymbolRefAttr,
    SymbolTable,
    TensorType,
    to_attribute,
)
from tfx_opt.ir.symbols import rename_references, set_visibility, symbol_uses
from tfx_opt.pipeline import module_pass
from tfx_opt.support.naming import UniqueNames

_DEFAULT = "serving_default"


@module_pass("tf-saved-model-declare-signatures")
def declare_signatures(module: Module) -> None:
    """Make each public function a signature of a SavedModel, unless the module is one already.

    `@main`, or the only public function, becomes `serving_default`, and any other keeps its name. The keys are the
    names in `tf.entry_function` without `:0`, or else `input_0`, `output_0` and so on.

    A function that is also called, or that has `tf._XlaMustCompile`, moves to a private one that the signature calls.
    A `func.call` becomes a `tf.StatefulPartitionedCall`, which a graph can hold.
    """
    for call in module.walk("func.call"):
        callee = call.get_attr("callee", SymbolRefAttr)
        type = FunctionType(tuple(call.operand_types), tuple(call.result_types))
        assert callee is not None
        call.replace_with(build_partitioned_call(Builder.before(call), callee, type, call.operands, stateful=True))
    public = [function for function in functions_in(module) if function.is_public]
    for function in public:
        _require_unmerged(function)
    entries = [function for function in public if not function.is_declaration]
    for function in entries:
        _require_tensors(function)
    used = {reference.name for _, reference in symbol_uses(module)} - {each.symbol for each in sm.initializers(module)}
    table = SymbolTable(module)
    moved = [each for each in entries if each.symbol in used or must_compile(each)]
    rename_references(module, {function.symbol: _move_body(function, table) for function in moved})
    if sm.SEMANTICS not in module.attributes:
        _export_all(module, public, entries)
    elif len(signatures := sm.signatures(module)) == 1 and _is_cut_from_a_model(signatures[0]):
        signatures[0].set_attr(sm.EXPORTED_NAMES, [_DEFAULT])
        _set_keys(signatures[0])


def _require_unmerged(function: Func) -> None:
    if merged_initializers(function) or any(map(is_signature_call, function.walk())):
        error = function.plain_error(f"@{function.symbol} holds parts of a model that run at different times")
        raise error.hint("leave out quant-insert-main-function and the quant-merge passes: they make a plain GraphDef")


def _require_tensors(function: Func) -> None:
    for type in (*function.type.inputs, *function.type.results):
        if not isinstance(type, TensorType):
            raise function.error(f"cannot be a signature: it takes or gives '{type}', which is not a tensor")
    if any(map(is_ref, function.type.inputs)):
        raise function.error("cannot be a signature: it takes a reference to a variable, which cannot be fed")


def _move_body(function: Func, table: SymbolTable) -> str:
    """Leave just a call in the function, and return the callee's name."""
    callee = function.clone()
    set_visibility(callee, "private")
    for name in (sm.EXPORTED_NAMES, sm.INITIALIZER_TYPE, ENTRY_FUNCTION):
        callee.remove_attr(name)
    callee.set_argument_attrs([_private(each) for each in callee.argument_attrs()])
    callee.set_result_attrs([_private(each) for each in callee.result_attrs()])
    symbol = table.insert(callee, function.next)
    function.set_regions([Region(Block(function.type.inputs))])
    build = Builder(function.body, location=function.location)
    results = build_partitioned_call(build, SymbolRefAttr(symbol), function.type, function.arguments, stateful=True)
    build.op("func.return", results)
    if must_compile(function):
        function.body.ops[0].set_attr(MUST_COMPILE, True)
        function.remove_attr(f"tf.{MUST_COMPILE}")
    return symbol


def _private(attributes: dict[str, Attribute]) -> dict[str, Attribute]:
    return {name: value for name, value in attributes.items() if name not in (sm.INDEX_PATH, sm.BOUND_INPUT)}


def _export_all(module: Module, public: list[Func], entries: list[Func]) -> None:
    if not entries:
        raise module.plain_error("a SavedModel needs a signature, but the module has no public function")
    has_default = any(function.symbol == _DEFAULT for function in entries)
    for function in public:
        if function.is_declaration:
            set_visibility(function, "private")
            continue
        is_main = len(entries) == 1 or (function.symbol == "main" and not has_default)
        function.set_attr(sm.EXPORTED_NAMES, [_DEFAULT if is_main else function.symbol])
        _set_keys(function)
    module.set_attr(sm.SEMANTICS, UNIT)


def _is_cut_from_a_model(function: Func) -> bool:
    """Feeds and fetches that were chosen in place of a signature are imported as `main`, under their own names."""
    paths = [attributes.get(sm.INDEX_PATH) for attributes in function.result_attrs()]
    named = [to_attribute([name]) for name in entry_names(function, "outputs")]
    return sm.exported_names(function) == ["main"] and paths == named


def _set_keys(function: Func) -> None:
    function.set_argument_attrs(_with_keys(function, "input", function.argument_attrs()))
    function.set_result_attrs(_with_keys(function, "output", function.result_attrs()))


def _with_keys(function: Func, side: str, dicts: list[dict[str, Attribute]]) -> list[dict[str, Attribute]]:
    keys, names = UniqueNames(), entry_names(function, f"{side}s")
    for index, attributes in enumerate(dicts):
        if sm.BOUND_INPUT not in attributes:
            key = names[index].removesuffix(":0").replace(":", "_") if index < len(names) else f"{side}_{index}"
            attributes[sm.INDEX_PATH] = to_attribute([keys.claim(key, "_")])
    return dicts
