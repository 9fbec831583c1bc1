from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.ops.tf_saved_model import initializers, session_initializer, signatures
from tfx_opt.ir import Builder, SymbolRefAttr, erase_all
from tfx_opt.pipeline import module_pass

_CALL_ONCE, _CALLEE = "tfl.call_once", "session_init_function"


@module_pass("tfl-insert-call-once-op")
def insert_call_once(module: Module) -> None:
    """Begin each signature with a `tfl.call_once` of each initializer, since TFLite runs none by itself.

    An initializer that does nothing is erased instead.
    """
    _erase_idle_initializers(module)
    functions = initializers(module)
    for function in functions:
        if function.arguments:
            error = function.error("is an initializer with arguments, which TFLite cannot give it")
            raise error.hint("a table's file must be read into the model: run tfl-prepare-tables")
    for signature in signatures(module):
        called = {op.get_str(_CALLEE) for op in signature.walk(_CALL_ONCE)}
        build = Builder(signature.body, signature.body.first, signature.location)
        for function in functions:
            if function.symbol not in called:
                build.op(_CALL_ONCE, attributes={_CALLEE: function.symbol})


def _erase_idle_initializers(module: Module) -> None:
    listing, functions = session_initializer(module), initializers(module)
    called = {op.get_str(_CALLEE) for op in module.walk(_CALL_ONCE)}
    idle = [each for each in functions if each.body.first is each.body.terminator and each.symbol not in called]
    if listing and idle:
        listing.set_attr("initializers", [SymbolRefAttr(each.symbol) for each in functions if each not in idle])
        erase_all(idle)
