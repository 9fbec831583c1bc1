from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.tf_type import is_resource
from tfx_opt.dialects.tfl.ops.attributes import CONTROL
from tfx_opt.dialects.tfl.ops.table import YIELD
from tfx_opt.ir import Block, Builder, Operation, Region, Value
from tfx_opt.pipeline import function_pass

_CONTROL_NODE = "tfl.control_node"
_RUN_SUBGRAPHS = ("tf.If", "tf.While", "tfl.if", "tfl.while", "tfl.call_once")


@function_pass("tfl-pin-ops-with-side-effects")
def pin_effects(function: Func) -> None:
    """Wrap each op that runs a subgraph, or takes or gives a resource, in a `tfl.control_node` that waits for the last.

    The file records this order, and a delegate that reorders ops keeps it.
    """
    for block in function.regions[0].blocks:
        previous: list[Value] = []
        for op in block.without_terminator():
            if op.name == _CONTROL_NODE:
                op.add_operands([control for control in previous if control not in op.operands])
                previous = [op.results[-1]]
            elif op.name in _RUN_SUBGRAPHS or any(map(is_resource, [*op.operand_types, *op.result_types])):
                previous = [_pin(op, previous).results[-1]]


def _pin(op: Operation, controls: list[Value]) -> Operation:
    body = Block()
    node = Builder.before(op).op(_CONTROL_NODE, controls, [*op.result_types, CONTROL], regions=[Region(body)])
    for result, outer in zip(op.results, node.results):
        result.replace_uses(outer)
    body.append(op)
    Builder(body, location=op.location).op(YIELD, op.results)
    return node
