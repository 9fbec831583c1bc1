from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.hlo.transforms.quantization.target import DEQUANTIZE, QUANTIZE
from tfx_opt.dialects.quant.parameters import covers, range_of
from tfx_opt.dialects.quant.target import uniform_type_of
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.pipeline import function_pass


@function_pass("tf-optimize-graph")
def optimize_graph(function: Func) -> None:
    """Dequantize a tensor directly, where it was first given another scale."""
    for back in function.walk(DEQUANTIZE):
        cast = back.operands[0].defined_by(QUANTIZE)
        if cast is None or not (old := uniform_type_of(cast.operands[0])) or not (new := uniform_type_of(cast.result)):
            continue
        change = "a value is no longer clipped to its type's range, which may have stood for an activation"
        if covers(new, *range_of(old)) or take_hazard(back, change):
            back.set_operand(0, cast.operands[0])
            if not cast.is_used:
                cast.erase()
