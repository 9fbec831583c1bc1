from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.markers import DEVICE
from tfx_opt.ir import F32, Operation, Value
from tfx_opt.ir.locations import fuse
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.greedy import apply_rules
from tfx_opt.rewrite.pins import is_pinned
from tfx_opt.rewrite.rule_set import RuleSet
from tfx_opt.rewrite.worklist import Rewriter

_RULES = RuleSet()


@function_pass("tf-gpu-op-fusion")
def fuse_for_gpu(function: Func) -> None:
    """Fuse a `FusedBatchNormV3` that is not training with the `Relu` after it, and with an `AddV2` between them.

    The result is a `_FusedBatchNormEx`, which needs a GPU. The other term of the sum must have the same static
    shape. If the sum has other users, the `Relu` stays.
    """
    apply_rules(function, _RULES)


@_RULES("tf.Relu")
def fuse_batch_norm(relu: Operation, build: Rewriter) -> bool:
    if norm := _fusible_norm(relu.operands[0], relu):
        _replace([norm, relu], [], build)
        return True
    add = relu.operands[0].defined_by("tf.AddV2")
    if add is None or not _are_together(add, relu):
        return False
    for term, side_input in (add.operands, add.operands[::-1]):
        norm = _fusible_norm(term, add)
        # The kernel does not broadcast. And the statistics may be needed before the side input is there.
        if norm and _have_one_shape(term, side_input) and not any(each.is_used for each in norm.results[1:]):
            _replace([norm, add, relu] if add.result.use_count == 1 else [norm, add], [side_input], build)
            return True
    return False


def _fusible_norm(value: Value, user: Operation) -> Operation | None:
    norm = value.defined_by("tf.FusedBatchNormV3")
    if norm is None or value.index != 0 or value.use_count != 1 or not _are_together(norm, user):
        return None
    has_kernel = norm.get_str("data_format") in ("NHWC", "NCHW") and norm.operands[1].type.element is F32
    return norm if has_kernel and not norm.get_flag("is_training") and not is_pinned(norm, at=norm) else None


def _are_together(op: Operation, user: Operation) -> bool:
    return op.block is user.block and (op.get_str(DEVICE) or "") == (user.get_str(DEVICE) or "")


def _have_one_shape(x: Value, y: Value) -> bool:
    return x.type.has_static_shape and x.type.shape == y.type.shape


def _replace(chain: list[Operation], side_inputs: list[Value], build: Rewriter) -> None:
    norm, last = chain[0], chain[-1]
    activation = {"activation_mode": "Relu"} if last.name == "tf.Relu" else {}
    build.move_to(norm if any(each.is_used for each in norm.results[1:]) else last)
    fused = build.op(
        "tf._FusedBatchNormEx",
        [*norm.operands, *side_inputs],
        [last.result.type, *norm.result_types[1:]],
        {**norm.attributes, **activation},
        location=fuse([op.location for op in chain]),
    )
    build.replace(last, fused.results[:1])
    for op in chain[1:-1]:
        build.erase(op)
    build.replace(norm, fused.results)
