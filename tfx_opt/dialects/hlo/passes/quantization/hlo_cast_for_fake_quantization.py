from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.hlo.transforms.quantization.target import PROGRAM
from tfx_opt.dialects.quant.parameters import Scheme, type_for_fake_quantization
from tfx_opt.dialects.quant.target import is_real
from tfx_opt.dialects.tf.transforms.quantization.trained_ranges import trained_range
from tfx_opt.ir import Builder
from tfx_opt.pipeline import function_pass


@function_pass("hlo-cast-for-fake-quantization")
def cast_for_fake_quantization(function: Func) -> None:
    """Turn a `tf` fake quantization into a `stablehlo.uniform_quantize` and `uniform_dequantize` with the same levels.

    It needs one constant range, and 5 to 8 bits. A value just halfway between two levels then goes to the even one.
    """
    for op in function.walk():
        if op.name not in ("tf.FakeQuantWithMinMaxArgs", "tf.FakeQuantWithMinMaxVars"):
            continue
        x, bits = op.operands[0], op.get_int("num_bits") or 8
        scheme, trained = Scheme(bits, narrow=op.get_flag("narrow_range")), trained_range(op)
        if trained and 5 <= bits <= 8 and is_real(x) and x.type is op.result.type and x.type.shape is not None:
            type = type_for_fake_quantization(trained[0], trained[1], scheme)
            op.replace_with(PROGRAM.round_trip(Builder.before(op), x, type, volatile=False))
