from __future__ import annotations

from tfx_opt.analysis.calls import CallGraph
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.markers import device_and_markers
from tfx_opt.dialects.tf.ops.tf_type import is_resource
from tfx_opt.dialects.tf.transforms.clusters import CLUSTER_FUNC, function_of
from tfx_opt.ir import I32, Builder, DenseArrayAttr, Operation, SymbolRefAttr, SymbolTables
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.ir.spec import OPERAND_SEGMENTS
from tfx_opt.ir.symbols import set_visibility
from tfx_opt.pipeline import module_pass


@module_pass("tf-xla-rewrite")
def rewrite_to_launches(module: Module) -> None:
    """Turn each `tf_device.cluster_func` into a `tf.XlaLaunch`, which compiles and runs it on a CPU or a GPU.

    That op takes its variables last, so the function's arguments are reordered. If anything else calls the
    function, a copy of it is.
    """
    symbols, graph = SymbolTables(), CallGraph(module)
    calls: dict[Func, list[Operation]] = {}
    for call in module.walk(CLUSTER_FUNC):
        calls.setdefault(function_of(call, symbols), []).append(call)
    orders = {function: _variables_last(function) for function in calls}
    launches = {function: [_launch(call, orders[function]) for call in own] for function, own in calls.items()}
    for function, order in orders.items():
        if order == sorted(order):
            continue
        is_shared = graph.use_count(function) > len(calls[function])
        if is_shared or (function.is_public and not take_hazard(function, "a public function's arguments move")):
            assert function.parent is not None
            set_visibility(copy := function.clone(), "private")
            name = symbols.of(function.parent).insert(copy)
            for launch in launches[function]:
                launch.set_attr("function", SymbolRefAttr(name))
            _reorder_arguments(copy, order)
        else:
            _reorder_arguments(function, order)


def _variables_last(function: Func) -> list[int]:
    return sorted(range(len(function.arguments)), key=lambda index: is_resource(function.arguments[index].type))


def _launch(call: Operation, order: list[int]) -> Operation:
    variables = sum(map(is_resource, call.operand_types))
    attributes = device_and_markers(call) | {
        "function": call.attributes["func"],
        OPERAND_SEGMENTS: DenseArrayAttr(I32, (0, len(order) - variables, variables)),
    }
    launch = Builder.before(call).op("tf.XlaLaunch", [call.operands[i] for i in order], call.result_types, attributes)
    call.replace_with(launch)
    return launch


def _reorder_arguments(function: Func, order: list[int]) -> None:
    attributes = function.argument_attrs()
    function.body.set_arguments([function.arguments[index] for index in order])
    function.set_type(function.body.argument_types, function.type.results)
    function.set_argument_attrs([attributes[index] for index in order])
