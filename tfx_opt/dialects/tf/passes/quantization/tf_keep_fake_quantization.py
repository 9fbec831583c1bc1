from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.ir import UNIT
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.folding import UNFOLDED


@function_pass("tf-keep-fake-quantization")
def keep_fake_quantization(function: Func) -> None:
    """Mark each fake quantization to 8 bits `tfx.unfolded`, so that no pass folds it into constant weights.

    Run it before `tf-inference-pipeline`. `tf-quantize-trained-pipeline` then stores the weights on their own levels.
    """
    for op in function.walk():
        if op.name.startswith("tf.FakeQuantWithMinMax") and op.get_int("num_bits") == 8:
            op.set_attr(UNFOLDED, UNIT)
