from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.pipeline import function_pass


@function_pass("tf-stablehlo-remove-sharding-custom-call")
def remove_sharding(function: Func) -> None:
    """Remove each `custom_call @Sharding`, which only says how a tensor is spread over devices."""
    for op in list(function.walk("stablehlo.custom_call")):
        if op.get_str("call_target_name") == "Sharding" and op.operand_types == op.result_types:
            op.replace_with(op.operands)
