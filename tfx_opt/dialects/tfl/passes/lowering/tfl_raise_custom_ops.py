from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tfl.ops.table import YIELD
from tfx_opt.ir import Block, Builder, Operation, Region, TensorType
from tfx_opt.ir.types import NoneType
from tfx_opt.pipeline import function_pass

_WRAPPER = "tfl.custom_tf"


@function_pass("tfl-raise-custom-ops")
def raise_custom_ops(function: Func, *, test_raise_tf_targets: tuple[str, ...] = ()) -> None:
    """Wrap each op that the `tf` dialect does not define in a `tfl.custom_tf`, which hides it from other passes.

    With `test-raise-tf-targets`, the ops of those names are wrapped instead. That keeps them from being folded.
    """
    for op in list(function.walk()):
        is_custom = op.spec.dialect == "tf" and not op.spec.registered
        is_target = op.name in test_raise_tf_targets if test_raise_tf_targets else is_custom
        if is_target and op.parent is not None and op.parent.name != _WRAPPER and _is_on_tensors(op):
            _wrap(op)


def _is_on_tensors(op: Operation) -> bool:
    given = [type for type in op.operand_types if not isinstance(type, NoneType)]
    return all(isinstance(type, TensorType) for type in (*given, *op.result_types))


def _wrap(op: Operation) -> None:
    block = Block(op.operand_types, op.location)
    wrapper = Builder.before(op).op(_WRAPPER, op.operands, op.result_types, op.attributes, regions=[Region(block)])
    for result, outer in zip(op.results, wrapper.results):
        result.replace_uses(outer)
    op.set_operands(block.arguments)
    inside = Builder(block, location=op.location)
    inside.op(YIELD, inside.insert(op).results)
