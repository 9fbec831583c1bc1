from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.hlo.transforms.quantization.levels import FAKES, mark_levels
from tfx_opt.dialects.quant.parameters import Scheme, type_for_fake_quantization
from tfx_opt.dialects.quant.target import is_real
from tfx_opt.dialects.tf.transforms.quantization.trained_ranges import trained_range
from tfx_opt.pipeline import function_pass


@function_pass("hlo-mark-fake-quantization")
def mark_fake_quantization(function: Func) -> None:
    """Note the levels of each `tf` fake quantization, for `hlo-quantize-products` to read once the op is lowered.

    It needs one constant range, and 5 to 8 bits. The note is a `stablehlo.optimization_barrier` with `quant.levels`.
    """
    for op in [op for op in function.walk() if op.name in FAKES]:
        bits, trained = op.get_int("num_bits") or 8, trained_range(op)
        if trained and 5 <= bits <= 8 and is_real(op.result) and op.result.type.shape is not None:
            low, high, _ = trained
            mark_levels(op, type_for_fake_quantization(low, high, Scheme(bits, narrow=op.get_flag("narrow_range"))))
