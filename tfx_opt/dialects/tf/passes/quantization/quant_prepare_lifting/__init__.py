from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.passes.quantization.quant_prepare_lifting.channels import CHANNELS
from tfx_opt.dialects.tf.passes.quantization.quant_prepare_lifting.plain_ops import PLAIN_OPS
from tfx_opt.dialects.tf.rules.lowering.einsum import EINSUM
from tfx_opt.dialects.tf.rules.lowering.steps import combined
from tfx_opt.dialects.tf.rules.quantization.identities import INNER_IDENTITIES
from tfx_opt.dialects.tf.transforms.quantization.spots import OpSet
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.greedy import apply_rules


@function_pass("quant-prepare-lifting")
def prepare_lifting(function: Func, *, target_opset: OpSet = "TF") -> None:
    """Leave each convolution and matrix product with constant weights, and at most one `tf.BiasAdd` right after it.

    Batch norms for inference, and constant factors and terms by channel, go into those. Weights that were trained
    to be quantized keep their stored values, and get new scales. Identities, `tf.StopGradient` and
    `tf.CheckNumerics` go. `tf.Einsum` becomes a `tf.BatchMatMulV2`, except for the op set `XLA`.
    """
    families = [INNER_IDENTITIES, PLAIN_OPS, CHANNELS]
    apply_rules(function, combined(families if target_opset == "XLA" else [*families, EINSUM]))
