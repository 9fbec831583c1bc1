from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

from tfx_opt.analysis.constants import constant_ints, constant_of
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.dialects.tf.transforms.data_formats import (
    IMAGES,
    PERMUTATION_TO,
    can_switch_format,
    inverse,
    must_stay,
    permute,
    permute_result,
    switch_format,
    transpose,
)
from tfx_opt.ir import Builder, DenseElementsAttr, Operation, TensorType, Value
from tfx_opt.ir.operation import block_of
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.constant_pool import materialize
from tfx_opt.rewrite.folding import fold_op
from tfx_opt.rewrite.worklist import can_replace

_TRANSPOSE = "tf.Transpose"
_ELEMENTWISE, _ABSORBS = "LayoutAgnostic", "FoldOperandsTransposeInterface"
_MOST_CROSSINGS = 16
"""How many transposes may cross one op. Without a limit, a chain of n ops and n transposes takes n * n moves."""


class _Permutation(NamedTuple):
    axes: list[int]
    constant: Value


@function_pass("tf-move-transposes")
def move_transposes(
    function: Func, *, direction: Literal["begin", "end"] = "begin", fold_transpose_in_ops: bool = True
) -> None:
    """Move transposes across `Add`, `AddV2`, `Relu` and `Tanh`, and bypass those that then cancel.

    `direction` is the end of the block that they move towards. On the way to its end they also cross max pools and
    batch norms, whose format changes, and `Pad` and `Mean`, unless `fold-transpose-in-ops` is false.
    Bypassed transposes are left for `canonicalize` to erase.
    """
    pending: list[Operation] = []
    for op in function.walk(_TRANSPOSE):
        pending += _producers(op) if direction == "begin" else _consumers(op.result)
    crossings = Counter[Operation]()
    while pending:
        op = pending.pop()
        if crossings[op] < _MOST_CROSSINGS:
            reached = _move_above(op) if direction == "begin" else _move_below(op, fold_transpose_in_ops)
            crossings[op] += bool(reached)
            pending += reached
    for op in function.walk(_TRANSPOSE):
        _bypass(op)


def _producers(op: Operation) -> list[Operation]:
    return [value.op for value in op.operands if value.op is not None]


def _consumers(value: Value) -> list[Operation]:
    return [user for user in value.users if user.name != _TRANSPOSE]


def _shared_permutation(transposes: Sequence[Operation], op: Operation) -> _Permutation | None:
    """The permutation, if these are all transposes by the same one, which are free to cross `op`."""
    if not transposes or any(each.name != _TRANSPOSE or each.block is not op.block for each in transposes):
        return None
    constant = transposes[0].operands[1]
    axes = constant_ints(constant)
    if axes is None or sorted(axes) != list(range(len(axes))) or any(map(must_stay, [op, *transposes])):
        return None
    is_shared = all(constant_of(each.operands[1]) is constant_of(constant) for each in transposes)
    return _Permutation(axes, constant) if is_shared else None


def _hoist(constant: Value) -> None:
    assert constant.op is not None
    first = block_of(constant.op).first
    if first is not None and first is not constant.op:
        constant.op.move_before(first)


def _move_above(op: Operation) -> list[Operation]:
    """Transpose the op's operands instead of its result. Return the ops that the transposes have now reached."""
    if _ELEMENTWISE not in op.spec.traits:
        return []
    transposes = op.users
    permutation = _shared_permutation(transposes, op)
    if permutation is None or any(each.operands[0] is not op.result for each in transposes):
        return []
    # An operand of lower rank is broadcast, and so would one of unknown rank be.
    ranks = {value.type.rank for value in (*op.operands, op.result)}
    if ranks - {len(permutation.axes), None} or (None in ranks and len(set(op.operands)) > 1):
        return []
    if any(each.result.type is not transposes[0].result.type for each in transposes):
        return []
    reached, build = _producers(op), Builder.before(op)
    _hoist(permutation.constant)
    op.result.set_type(transposes[0].result.type)
    op.remove_attr("_output_shapes")
    op.set_operands([transpose(build, value, *permutation) for value in op.operands])
    for each in transposes:
        each.replace_with(op.result)
    return reached


def _move_below(op: Operation, absorbs: bool) -> list[Operation]:
    """Transpose the op's result instead of its operands. Return the ops that the transpose has now reached."""
    is_elementwise = _ELEMENTWISE in op.spec.traits
    if not is_elementwise and not (absorbs and _ABSORBS in op.spec.traits):
        return []
    operands = op.operands if is_elementwise else op.operands[:1]
    transposes = [value.op for value in operands if value.op is not None]
    permutation = _shared_permutation(transposes, op) if len(transposes) == len(operands) else None
    if permutation is None:
        return []
    result, axes = op.results[0], permutation.axes
    drops_axes = op.name == "tf.Mean" and not op.get_flag("keep_dims")
    if not drops_axes and result.type.rank not in (None, len(axes)):
        return []
    old_type = result.type
    if is_elementwise:
        permute_result(result, inverse(axes))
    elif not _absorb(op, axes):
        return []
    _hoist(permutation.constant)
    for index, each in enumerate(transposes):
        op.set_operand(index, each.operands[0])
    unused = [each for each in dict.fromkeys(transposes) if not each.is_used]
    reached = []
    if not drops_axes:
        reached, uses = _consumers(result), result.uses
        moved = Builder.after(op)(_TRANSPOSE, result, permutation.constant, type=old_type)
        if unused and moved.op:
            moved.op.set_attrs(unused[-1].attributes)
            moved.op.remove_attr("_output_shapes")
        for user, index in uses:
            user.set_operand(index, moved)
    for each in unused:
        each.erase()
    return reached


def _absorb(op: Operation, axes: list[int]) -> bool:
    """Make the op fit its first operand as it was before the transpose by `axes`, if that can be done."""
    if op.name in IMAGES:
        if not can_switch_format(op) or axes != PERMUTATION_TO[op.get_str("data_format") or ""]:
            return False
        switch_format(op, spell_defaults=False)
        return True
    numbers, rank = constant_ints(op.operands[1]), len(axes)
    if numbers is None:
        return False
    build, element = Builder.before(op), op.operands[1].type.element
    if op.name == "tf.Pad":
        if len(numbers) != 2 * rank:
            return False
        paddings = DenseElementsAttr.of(TensorType((rank, 2), element), permute(numbers, inverse(axes), width=2))
        op.set_operand(1, build_constant(build, paddings))
    else:
        if not all(-rank <= axis < rank for axis in numbers):
            return False
        reduced = [axes[axis] for axis in numbers]
        kept = [axis for axis in axes if axis not in reduced]
        if not op.get_flag("keep_dims") and kept != sorted(kept):
            return False
        op.set_operand(1, build_constant(build, reduced, element))
    if op.name == "tf.Pad" or op.get_flag("keep_dims"):
        permute_result(op.result, inverse(axes))
    return True


def _bypass(op: Operation) -> None:
    if any(map(must_stay, [op, *_producers(op)])) or (folded := fold_op(op)) is None:
        return
    [item] = folded
    value = item if isinstance(item, Value) else materialize(Builder.before(op), op.spec.owner, item, op.result.type)
    if value is not None and can_replace(op.result, value.type):
        op.result.replace_uses(value)
