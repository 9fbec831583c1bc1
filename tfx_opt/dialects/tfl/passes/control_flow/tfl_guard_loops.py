from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.tf_type import HandleType
from tfx_opt.ir import DYNAMIC, I32, Builder, DenseElementsAttr, Operation, TensorType, Value
from tfx_opt.pipeline import function_pass


@function_pass("tfl-guard-loops")
def guard_loops(function: Func) -> None:
    """Work round two faults of TFLite's `WHILE` kernel. Run it after the last `canonicalize`, which would undo it.

    The kernel assigns a loop's variables one by one, so `a, b = b, a` loses a value: such a variable is copied
    first. It also overlooks a change of shape in which the first dimension goes between 0 and 1, and then fails: such
    a loop gets one more variable, whose shape it sees change.
    """
    for loop in function.walk("tfl.while"):
        body = loop.regions[1].entry
        _copy_overwritten_variables(loop)
        if any(map(_may_grow_unseen, loop.operands, body.arguments, body.terminator.operands)):
            _add_growing_variable(loop)


def _copy_overwritten_variables(loop: Operation) -> None:
    body = loop.regions[1].entry
    end = body.terminator
    for index, value in enumerate(end.operands):
        is_changing_variable = value.op is None and value.block is body and end.operands[value.index] is not value
        # The kernel resizes all the variables, and then assigns them in order.
        if is_changing_variable and (value.index < index or not value.type.has_static_shape):
            end.set_operand(index, _copy(Builder.before(end), value))


def _copy(build: Builder, value: Value) -> Value:
    if isinstance(value.type.element, HandleType):
        raise build.block.terminator.plain_error("TFLite cannot exchange handles between the variables of a loop")
    shape = value.type.shape
    if shape is not None and value.type.has_static_shape:
        return build("tfl.reshape", value, _vector(build, list(shape)))
    sizes = TensorType((DYNAMIC if shape is None else len(shape),), I32)
    return build("tfl.reshape", value, build("tfl.shape", value, type=sizes))


def _may_grow_unseen(first: Value, argument: Value, following: Value) -> bool:
    if following is argument or not argument.type.shape or argument.type.shape[0] != DYNAMIC:
        return False
    length = first.type.shape[0] if first.type.shape else DYNAMIC
    # A dynamic first dimension is mostly a batch size, and the guard would slow down a loop that keeps it.
    return length in (0, 1) or (length == DYNAMIC and following.defined_by("tfl.concatenation") is not None)


def _add_growing_variable(loop: Operation) -> None:
    type, end = TensorType((DYNAMIC,), I32), loop.regions[1].entry.terminator
    loop.add_operands([_vector(Builder.before(loop), [0])])
    end.add_operands([_vector(Builder.before(end), [0, 0])])
    loop.set_results([*loop.results, type])
    for region in loop.regions:
        region.entry.add_argument(type, loop.location)


def _vector(build: Builder, numbers: list[int]) -> Value:
    value = DenseElementsAttr.of(TensorType((len(numbers),), I32), numbers)
    return build("arith.constant", type=value.type, value=value)
