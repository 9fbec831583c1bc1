"""What the types decide, even where they know only some sizes."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.analysis.constants import constant_of, small_ints
from tfx_opt.dialects.tf.ops.tf_type import HandleType
from tfx_opt.dialects.tf.rules.building import index_constant
from tfx_opt.dialects.tf.shapes import KnownValues, can_be_refined, infer_types
from tfx_opt.dialects.tf.transforms.reshaping import build_shape, is_decided_by_size
from tfx_opt.dialects.tf.transforms.substitution import can_take_type
from tfx_opt.ir import DYNAMIC, I32, I64, ElementsAttr, Operation, Value
from tfx_opt.ir.interfaces import ControlFlow
from tfx_opt.ir.spec import FEED
from tfx_opt.rewrite.folding import evaluate_constants
from tfx_opt.rewrite.rule_set import Rule, RuleSet
from tfx_opt.rewrite.worklist import Rewriter

rule = RuleSet()

_SHAPE_MAKERS = ("tf.Shape", "tf.ShapeN", "tf.Pack", "tf.ConcatV2", "tf.StridedSlice", "tf.GatherV2", "tf.Cast")


def refining_rule(values: KnownValues) -> Rule:
    """A fold may decide a shape, and that shape the next fold, so types are refined as the rules run."""

    def refine_types(op: Operation, build: Rewriter) -> bool:
        vague = [x for x in op.results if can_be_refined(x.type) and not isinstance(x.type.element, HandleType)]
        if not vague or FEED in op.spec.traits or op.regions or op.interface(ControlFlow, opaque=True):
            return False
        values.retry(op.operands)
        types, changed = infer_types(op, values), False
        for result in vague:
            if (type := types[result.index]) is not result.type and can_take_type(result, type):
                result.set_type(type)
                changed = True
        for affected in (*op.users, op) if changed else ():
            build.changed(affected)
        return changed

    return refine_types


@rule("tf.Reshape")
def reshape_to_known_shape(op: Operation, build: Rewriter) -> bool:
    """[batch, 8, 8] is [-1, 8, 8], which need not be computed."""
    shape = op.result.type.shape
    if shape is None or constant_of(op.operands[1]) or not is_decided_by_size(shape):
        return False
    old = op.operands[1]
    op.set_operand(1, build_shape(build, shape))
    build.released(op.parent, [old])
    build.changed(op)
    return True


@rule("tf.StridedSlice", "tf.Slice", "tf.GatherV2", "tf.Unpack")
def take_known_sizes(op: Operation, build: Rewriter) -> bool:
    """These ops only choose elements, so they can run on a vector that has `DYNAMIC` for the unknown ones."""
    vector, *others = op.operands
    constants = [constant_of(other) for other in others]
    if vector.type.rank != 1 or vector.type.element not in (I32, I64) or None in constants:
        return False
    sizes = KnownValues().partial_sizes(vector) if vector.defined_by(*_SHAPE_MAKERS) else None
    if not sizes or (marked := index_constant(sizes, vector.type.element)) is None:
        return False
    changed = False
    for result, taken in zip(op.results, evaluate_constants(op, [marked, *constants]) or ()):
        is_known = DYNAMIC not in (small_ints(taken) or [DYNAMIC])
        if is_known and result.is_used and isinstance(taken, ElementsAttr):
            build.replace_uses(result, build("tf.Const", type=result.type, value=taken))
            build.changed(op)
            changed = True
    return changed


@rule("tf.Unpack")
def unpack_packed(op: Operation, build: Rewriter) -> Sequence[Value] | None:
    pack = op.operands[0].defined_by("tf.Pack")
    if pack is None or pack.get_int("axis") != op.get_int("axis") or len(pack.operands) != len(op.results):
        return None
    return list(pack.operands) if all(map(can_take_type, op.results, pack.operand_types)) else None
