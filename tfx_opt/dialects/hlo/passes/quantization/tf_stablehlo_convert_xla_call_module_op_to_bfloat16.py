from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.hlo.transforms.bfloat16 import convert_to_bfloat16, narrowed
from tfx_opt.dialects.hlo.transforms.call_module import CALL_MODULE, carried_module, carry, is_serialized
from tfx_opt.dialects.tf.transforms.casts import cast_all
from tfx_opt.ir import Builder
from tfx_opt.pipeline import function_pass


@function_pass("tf-stablehlo-convert-xla-call-module-op-to-bfloat16")
def convert_call_modules(function: Func) -> None:
    """Let each serialized `tf.XlaCallModule` compute in `bf16`, between casts from and to its wider floats.

    Its module is converted as by `tf-stablehlo-convert-func-to-bfloat16`.
    """
    for call in list(filter(is_serialized, function.walk(CALL_MODULE))):
        module = carried_module(call)
        convert_to_bfloat16(module)
        carry(call, module)
        build = Builder.before(call)
        operands = cast_all(build, call.operands, map(narrowed, call.operand_types))
        narrow = build.op(CALL_MODULE, operands, list(map(narrowed, call.result_types)), call.attributes)
        call.replace_with(cast_all(build, narrow.results, call.result_types))
