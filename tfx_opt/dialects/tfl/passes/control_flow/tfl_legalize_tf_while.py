from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.tf_saved_model import exported_names
from tfx_opt.dialects.tfl.regions import region_calling
from tfx_opt.ir import Builder, Operation, Region, SymbolTables
from tfx_opt.ir.symbols import set_visibility
from tfx_opt.pipeline import module_pass


@module_pass("tfl-legalize-tf-while")
def legalize_tf_while(module: Module) -> None:
    """Turn each `tf.While` into a `tfl.while` whose regions call its condition and its body.

    Those functions become private, unless they are signatures, so that the inliner can remove them.
    """
    symbols = SymbolTables()
    for loop in module.walk("tf.While"):
        regions = [_region(symbols.resolve(loop, loop.attributes[part]), loop) for part in ("cond", "body")]
        attributes = {"is_stateless": loop.get_flag("is_stateless")}
        builder = Builder.before(loop)
        loop.replace_with(builder.op("tfl.while", loop.operands, loop.result_types, attributes, regions=regions))


def _region(function: Operation | None, loop: Operation) -> Region:
    if not isinstance(function, Func):
        raise loop.error("names a function that does not exist")
    if not exported_names(function):
        set_visibility(function, "private")
    return region_calling(function.symbol, function.type.inputs, function.type.results, loop.location)
