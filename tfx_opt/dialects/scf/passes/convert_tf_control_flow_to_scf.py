from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.scf import CONDITION, IF, WHILE, YIELD
from tfx_opt.dialects.tf.ops.tf_type import drop_ref
from tfx_opt.dialects.tf.transforms.casts import cast_all
from tfx_opt.ir import I1, Block, Builder, Operation, TensorType, Type, Value
from tfx_opt.ir.types import common_shape
from tfx_opt.pipeline import module_pass
from tfx_opt.rewrite.greedy import apply_rules
from tfx_opt.rewrite.rule_set import RuleSet
from tfx_opt.rewrite.worklist import Rewriter

_RULES = RuleSet()


@module_pass("convert-tf-control-flow-to-scf")
def convert_to_scf(module: Operation) -> None:
    """Turn `tf.IfRegion` into `scf.if`, and `tf.WhileRegion` into `scf.while`.

    `scf` needs types to agree exactly, so casts are added where they differ. A loop's variable gets a type that
    holds all its values. Run `tf-functional-control-flow-to-regions` first to convert `tf.If` and `tf.While`.
    """
    apply_rules(module, _RULES)


@_RULES("tf.IfRegion")
def convert_branch(op: Operation, build: Rewriter) -> Sequence[Value]:
    for region in op.regions:
        _end_with_yield(region.entry, op.result_types, build)
    build.move_to(op)
    return build.op(IF, [_flag(build, op.operands[0])], op.result_types, regions=list(op.regions)).results


@_RULES("tf.WhileRegion")
def convert_loop(op: Operation, build: Rewriter) -> Sequence[Value]:
    condition, body = [region.entry for region in op.regions]
    forwarded = condition.terminator.operands[1:]
    stages = [op.results, op.operands, condition.arguments, body.arguments, body.terminator.operands]
    types = [_type_for_all(values) for values in zip(*stages, *([forwarded] if forwarded else []))]
    for block in (condition, body):
        _retype_arguments(block, types, build)

    end = condition.terminator
    flag, *forwarded = end.operands
    build.move_to(end)
    build.op(CONDITION, [_flag(build, flag), *cast_all(build, forwarded or condition.arguments, types)])
    build.erase(end)
    _end_with_yield(body, types, build)

    build.move_to(op)
    loop = build.op(WHILE, cast_all(build, op.operands, types), types, regions=list(op.regions))
    return cast_all(build, loop.results, op.result_types)


def _flag(build: Builder, condition: Value) -> Value:
    return build("tensor.extract", condition, type=I1)


def _end_with_yield(block: Block, types: Sequence[Type], build: Rewriter) -> None:
    end = block.terminator
    build.move_to(end)
    build.op(YIELD, cast_all(build, end.operands, types))
    build.erase(end)


def _type_for_all(values: Sequence[Value]) -> Type:
    return TensorType(common_shape([value.type.shape for value in values]), drop_ref(values[0].type).element)


def _retype_arguments(block: Block, types: Sequence[Type], build: Rewriter) -> None:
    """Their users go on seeing the old types."""
    build.move_to(block.first or block.terminator)
    for argument, type in zip(block.arguments, types):
        old_type, uses = argument.type, argument.uses
        argument.set_type(type)
        if uses and type is not old_type:
            [cast] = cast_all(build, [argument], [old_type])
            for user, index in uses:
                user.set_operand(index, cast)
