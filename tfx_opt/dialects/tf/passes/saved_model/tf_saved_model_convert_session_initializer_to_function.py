from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops import tf_saved_model as sm
from tfx_opt.dialects.tf.transforms.exports import unexport
from tfx_opt.dialects.tf.transforms.main_graph import add_input
from tfx_opt.ir import Attribute, Builder, SymbolRefAttr, SymbolTable, Value
from tfx_opt.pipeline import module_pass

_NAME = "session_initializer"


@module_pass("tf-saved-model-convert-session-initializer-to-function")
def convert_initializer(module: Module) -> None:
    """Replace the list of initializers with an exported `@session_initializer`, which calls them in order.

    It takes their arguments, and whoever runs the model must now call it first.
    """
    listing, initializers = sm.session_initializer(module), sm.initializers(module)
    if listing is None:
        return
    for function in module.body.ops:
        if _NAME in sm.exported_names(function) and function not in initializers:
            raise function.plain_error(f"'{_NAME}' is exported already")
    caller = Func.build(_NAME, (), (), private=False, location=listing.location)
    build = Builder(caller.body, location=listing.location)
    arguments: dict[Attribute | Value, Value] = {}
    for function in initializers:
        operands = []
        for argument, attributes in zip(function.arguments, function.argument_attrs()):
            key = attributes.get(sm.BOUND_INPUT, argument)  # A symbol is bound only once.
            if key not in arguments:
                arguments[key] = add_input(caller, argument.type, f"{function.symbol}_{argument.index}", attributes)
            operands.append(arguments[key])
        build.op("func.call", operands, (), {"callee": SymbolRefAttr(function.symbol)})
        unexport(function)
    build.op("func.return")
    caller.set_attr(sm.EXPORTED_NAMES, [_NAME])
    SymbolTable(module).insert(caller, listing)
    listing.erase()
