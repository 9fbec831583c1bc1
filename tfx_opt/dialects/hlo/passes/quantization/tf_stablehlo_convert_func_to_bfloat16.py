from __future__ import annotations

from tfx_opt.dialects.hlo.transforms.bfloat16 import convert_to_bfloat16
from tfx_opt.ir import Operation
from tfx_opt.pipeline import any_op_pass


@any_op_pass("tf-stablehlo-convert-func-to-bfloat16")
def convert_functions(root: Operation) -> None:
    """Turn each `f32` and `f64` of StableHLO functions into `bf16`, also in their arguments and results.

    Bit casts, custom calls, ops on complex or quantized numbers, and ops of other dialects keep their types, between
    conversions. A module of only other dialects stays as it is. An elided constant is an error.
    """
    dialects = {op.spec.dialect for op in root.walk()} - {"builtin", "func"}
    if "stablehlo" in dialects or not dialects:
        convert_to_bfloat16(root)
