from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.tf.ops.entry_function import ENTRY_FUNCTION
from tfx_opt.dialects.tf.ops.tf_saved_model import EXPORTED_NAMES, exported_names
from tfx_opt.dialects.tf.transforms.exports import unexport
from tfx_opt.ir import Builder, SymbolRefAttr, SymbolTable
from tfx_opt.pipeline import module_pass
from tfx_opt.support.naming import UniqueNames


@module_pass("tf-saved-model-add-functions-for-exported-names")
def add_functions(module: Module) -> None:
    """Give a function that is exported under several names a public caller for each, and make it private.

    If one of the names is its own, it gets the suffix `_internal`.
    """
    shared = [function for function in functions_in(module) if len(exported_names(function)) > 1]
    wanted = {name for function in shared for name in exported_names(function)}
    names = UniqueNames([*module.body.symbols, *wanted])
    for function in shared:
        if function.symbol in wanted:
            function.set_attr("sym_name", names.claim(f"{function.symbol}_internal", "_"))
    table = SymbolTable(module)
    for function in shared:
        for name in exported_names(function):
            table.insert(_caller(function, name), function)
        unexport(function)
        function.remove_attr(ENTRY_FUNCTION)


def _caller(function: Func, name: str) -> Func:
    caller = Func.build(name, function.type.inputs, function.type.results, location=function.location)
    caller.set_attrs({**function.attributes, "sym_name": name, EXPORTED_NAMES: [name]})
    build = Builder(caller.body, location=function.location)
    call = build.op("func.call", caller.arguments, function.type.results, {"callee": SymbolRefAttr(function.symbol)})
    build.op("func.return", call.results)
    return caller
