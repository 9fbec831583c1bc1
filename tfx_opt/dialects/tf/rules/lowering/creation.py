"""Ops that make a tensor of one value, or measure one."""

from __future__ import annotations

from tfx_opt.dialects.tf.ops.tf_type import TFType
from tfx_opt.dialects.tf.rules.building import tf
from tfx_opt.dialects.tf.rules.lowering.steps import Steps, Term, is_number_or_bool, lowers, require, scalar, shape_of
from tfx_opt.ir import I64, Operation
from tfx_opt.rewrite.expressions import Sides, Variable
from tfx_opt.rewrite.patterns import pattern
from tfx_opt.rewrite.rule_set import RuleSet

CREATION = RuleSet()


@pattern(CREATION)
def fill(shape: Variable, x: Variable) -> Sides:
    x.where(lambda x: is_number_or_bool(x) or x.type.element is TFType("string"))
    return tf.Fill(shape, x), tf.BroadcastTo(x, shape)


@lowers(CREATION, "tf.Empty")
def initialized(op: Operation, steps: Steps) -> Term:
    require(op.get_flag("init") and is_number_or_bool(op.result), "it is not set to zeros")
    return tf.BroadcastTo(scalar(0, op.result.type.element), op.operands[0])


@lowers(CREATION, "tf.ZerosLike", "tf.OnesLike")
def fill_like(op: Operation, steps: Steps) -> Term:
    x = op.operands[0]
    require(is_number_or_bool(x), "it has no numbers")
    return tf.BroadcastTo(scalar(int(op.name == "tf.OnesLike"), x.type.element), shape_of(x, I64))


@lowers(CREATION, "tf.Size")
def size(op: Operation, steps: Steps) -> Term:
    element = op.result.type.element
    return tf.Prod(shape_of(op.operands[0], element), scalar(0, element), keep_dims=False)
