"""Non-maximum suppression."""

from __future__ import annotations

from tfx_opt.analysis.constants import constant_tensor
from tfx_opt.dialects.tf.rules.building import splat_value, tf
from tfx_opt.dialects.tf.rules.lowering.steps import Term, scalar, vector
from tfx_opt.dialects.tfl.rules.legalize.conversion import LEGALIZE, tfl
from tfx_opt.ir import F32, I32, Operation, Value
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.rewrite.drafting import Draft

_STEP, _TINY = 2.0**-23, 2.0**-100


@LEGALIZE.op("tf.NonMaxSuppressionV4", "tf.NonMaxSuppressionV5")
def suppress(*operands: Value, node: Operation, draft: Draft, pad_to_max_output_size: bool = False) -> list[Term]:
    """The kernel always pads its results. Without padding, they end at the count that it gives."""
    boxes, scores, most, overlap, least, *sigma = operands
    builtin = tfl.non_max_suppression_v5 if sigma else tfl.non_max_suppression_v4
    threshold = _threshold(node, overlap, *sigma)
    *selected, count = draft.results(builtin(boxes, scores, most, threshold, least, *sigma).typed(*node.result_types))
    if pad_to_max_output_size or node.results[0].type.has_static_shape:
        return [*selected, count]
    size = tfl.reshape(count, vector([1], I32))
    return [*[tfl.slice(padded, vector([0], I32), size) for padded in selected], count]


def _threshold(node: Operation, overlap: Value, sigma: Value | None = None) -> object:
    """TensorFlow drops a box above the threshold, and none if `sigma` is positive. TFLite drops one at it, always."""
    known = splat_value(constant_tensor(overlap))
    softness = 0 if sigma is None else splat_value(constant_tensor(sigma))
    if softness:
        return scalar(1, F32)
    if known is not None and softness is not None:
        return scalar(min(known.real * (1 + _STEP) + _TINY, 1), F32)
    if take_hazard(node, "this suppression will drop a box whose overlap equals the threshold, whatever its sigma"):
        return overlap
    above = tf.Minimum(tf.AddV2(tf.Mul(overlap, 1 + _STEP), _TINY), 1)
    return above if softness is not None else tf.SelectV2(tf.Greater(sigma, 0), 1, above)
