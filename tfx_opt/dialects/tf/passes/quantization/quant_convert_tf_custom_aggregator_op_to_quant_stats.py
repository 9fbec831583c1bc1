from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.transforms.casts import cast_to
from tfx_opt.ir import F32, Builder, DenseElementsAttr, TensorType
from tfx_opt.pipeline import function_pass


@function_pass("quant-convert-tf-custom-aggregator-op-to-quant-stats")
def aggregators_to_statistics(function: Func) -> None:
    """Replace each `tf.CustomAggregator` with a `quantization.stats` of the `min` and `max` that calibration gave it.

    One that lacks either just goes. One whose own measurements are used stays, to give those.
    """
    for op in function.walk("tf.CustomAggregator"):
        value, low, high = op.operands[0], op.get_float("min"), op.get_float("max")
        build = Builder.before(op)
        if low is not None and high is not None:
            ends = DenseElementsAttr.of(TensorType((2,), F32), [low, high])
            value = build("quantization.stats", value, layerStats=ends)
        op.results[0].replace_uses(cast_to(build, value, op.results[0].type))
        if not op.is_used:
            op.erase()
