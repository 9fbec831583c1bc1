"""Makes a function take as an argument a value that it made for itself."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.entry_points import PARTITIONED_CALLS
from tfx_opt.dialects.tf.ops.tf_executor import Island
from tfx_opt.dialects.tf.ops.tf_type import ShapeAttr
from tfx_opt.dialects.tf.transforms.main_graph import add_input
from tfx_opt.ir import Attribute, Builder, Operation, Value


def takes_more_operands(user: Operation) -> bool:
    return user.name in PARTITIONED_CALLS and not isinstance(user.parent, Island)


def pass_from_callers(op: Operation, function: Func, callers: Sequence[Operation], stem: str) -> Value:
    """Copy `op`, which has no operands, to each call. The new argument that gets its result is returned."""
    for call in callers:
        call.add_operands(Builder.before(call).insert(op.clone()).results)
    if shapes := function.get_list("tf._input_shapes", Attribute):
        function.set_attr("tf._input_shapes", [*shapes, ShapeAttr(op.result.type.shape)])
    return add_input(function, op.result.type, f"{stem}_{len(function.arguments)}:0", {})
