from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.markers import REPLICATION_INFO
from tfx_opt.dialects.tf.transforms.clusters import CLUSTER_FUNC, function_of
from tfx_opt.dialects.tf.transforms.wrapping import LAUNCH
from tfx_opt.ir import DYNAMIC, I32, IntegerAttr, SymbolTables, TensorType, Value
from tfx_opt.pipeline import module_pass
from tfx_opt.text.parser import parse_attribute

_MARKER = "tf.TPUAnnotateTensorsWithDynamicShape"


@module_pass("tf-tpu-annotate-dynamic-shape-inputs")
def annotate_dynamic_inputs(module: Module) -> None:
    """Turn each `tf.TPUAnnotateTensorsWithDynamicShape` in a host launch into types on the cluster that it feeds.

    The call lists those arguments in `_dynamic_arg_index`. A vector's length becomes a bound on its length.
    """
    symbols = SymbolTables()
    ops = list(module.walk())
    for call in ops:
        if call.name == CLUSTER_FUNC and call.get_str(REPLICATION_INFO) is not None:
            indices = [index for index, operand in enumerate(call.operands) if _is_marked(operand)]
            call.set_attr("_dynamic_arg_index", [IntegerAttr(index, I32) for index in indices])
            if indices:
                _bound_arguments(function_of(call, symbols), indices)
    for marker in ops:
        if marker.name == _MARKER:
            if len(marker.operands) != len(marker.results):
                raise marker.error("requires as many results as operands")
            marker.replace_with(marker.operands)


def _is_marked(value: Value) -> bool:
    launch = value.defined_by(LAUNCH)
    returned = launch.body.terminator.operands[value.index : value.index + 1] if launch else ()
    return any(inner.defined_by(_MARKER) for inner in returned)


def _bound_arguments(function: Func, indices: list[int]) -> None:
    for argument in [function.arguments[index] for index in indices]:
        if argument.type.rank == 1 and argument.type.size is not None:
            bounds = parse_attribute(f"#mhlo.type_extensions<bounds = [{argument.type.size}]>")
            argument.set_type(TensorType((DYNAMIC,), argument.type.element, bounds))
    function.update_type()
