from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.hlo.transforms.qint import is_qint
from tfx_opt.dialects.quant.types import QuantizedType
from tfx_opt.pipeline import function_pass


@function_pass("verify-quant-legalization")
def verify_quant_legalization(function: Func) -> None:
    """Report the first op that still takes or gives a quantized type, of `quant` or of TensorFlow."""
    for op in function.walk():
        types = (*op.operand_types, *op.result_types)
        if any(is_qint(type) or isinstance(type.element, QuantizedType) for type in types):
            raise op.error("is illegal as it is a UQ op or contains uq/qint types").hint(
                "stablehlo-legalize-quant-to-math lowers quantized types to integers"
            )
