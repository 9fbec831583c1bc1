"""Writes what stands around a spot with the few ops that the other rules know."""

from __future__ import annotations

from tfx_opt.analysis.constants import constant_of, constant_tensor
from tfx_opt.dialects.quant.marks import is_kept_float
from tfx_opt.dialects.tf.analysis.gradients import is_differentiated
from tfx_opt.dialects.tf.rules.building import tf
from tfx_opt.dialects.tf.rules.lowering.normalization import fused_batch_norm
from tfx_opt.dialects.tf.rules.lowering.steps import Steps, Term, is_float, lowers, require
from tfx_opt.dialects.tf.transforms.quantization.spots import KINDS
from tfx_opt.dialects.tf.transforms.substitution import can_take_type
from tfx_opt.ir import Attribute, Builder, ElementsAttr, Operation, TensorType, Value
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.rewrite.folding import can_evaluate, evaluate_constants
from tfx_opt.rewrite.rule_set import RuleSet
from tfx_opt.rewrite.worklist import Rewriter

PLAIN_OPS = RuleSet()
_DEEPEST_WEIGHTS = 4
"""How many ops in a row may compute weights, of those that are too large to fold in the usual way."""


@lowers(PLAIN_OPS, "tf.FusedBatchNorm", "tf.FusedBatchNormV2", "tf.FusedBatchNormV3")
def batch_norm_for_inference(op: Operation, steps: Steps) -> list[Term]:
    require(not op.get_flag("is_training") and not is_kept_float(op), "it is to stay as it is")
    return list(fused_batch_norm(op, steps))


@lowers(PLAIN_OPS, "tf.Add")
def newer_addition(op: Operation, steps: Steps) -> Term:
    require(is_float(op.result) and not is_kept_float(op), "it is no part of a spot")
    return tf.AddV2(*op.operands)


@PLAIN_OPS("arith.constant")
def exportable_constant(op: Operation, build: Builder) -> Value | None:
    value = constant_tensor(op.result)
    return build("tf.Const", like=op, value=value) if value and isinstance(op.result.type, TensorType) else None


@PLAIN_OPS("tf.StopGradient")
def drop_gradient_barrier(op: Operation, build: Builder) -> Value | None:
    return None if is_differentiated(op) else _same(op)


@PLAIN_OPS("tf.CheckNumerics")
def drop_check(op: Operation, build: Builder) -> Value | None:
    operand = _same(op)
    return operand if operand and take_hazard(op, "this check for NaNs and infinities is left out") else None


def _same(op: Operation) -> Value | None:
    return op.operands[0] if can_take_type(op.result, op.operands[0].type) else None


@PLAIN_OPS(*KINDS)
def compute_weights(op: Operation, build: Rewriter) -> bool:
    """Only constant weights are quantized, so they are folded even if that makes them larger."""
    index = KINDS[op.name].weights
    if index >= len(op.operands) or is_kept_float(op) or not is_float(op.result):
        return False
    old = op.operands[index]
    weights = _computed(old, _DEEPEST_WEIGHTS) if constant_of(old) is None else None
    if not isinstance(weights, ElementsAttr) or old.op is None:
        return False
    build.move_to(old.op)
    build.replace_uses(old, build("tf.Const", type=old.type, value=weights))
    build.changed(old.op)
    return True


def _computed(value: Value, depth: int) -> Attribute | None:
    op = value.op
    if (constant := constant_of(value)) is not None or op is None or depth == 0:
        return constant
    if not op.spec.owner.evaluates or not op.operands or not can_evaluate(op):
        return None
    operands = []
    for operand in op.operands:
        operands.append(_computed(operand, depth - 1))
        if operands[-1] is None:
            return None
    results = evaluate_constants(op, operands)
    return results[value.index] if results else None
