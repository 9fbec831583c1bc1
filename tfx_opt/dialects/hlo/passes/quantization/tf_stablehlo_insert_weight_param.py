from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.hlo.transforms.call_module import CALL_MODULE
from tfx_opt.dialects.hlo.transforms.quantization.methods import WEIGHT_ONLY, method_of
from tfx_opt.dialects.hlo.transforms.quantization.products import channels_of
from tfx_opt.dialects.hlo.transforms.quantization.target import Lifted
from tfx_opt.dialects.quant.constants import real_constant
from tfx_opt.dialects.quant.marks import is_kept_float
from tfx_opt.dialects.quant.parameters import WEIGHTS, type_for_constant
from tfx_opt.dialects.quant.target import build_after
from tfx_opt.ir import Operation
from tfx_opt.pipeline import module_pass


@module_pass("tf-stablehlo-insert-weight-param")
def insert_weight_param(module: Module) -> None:
    """Put a pair of `quantization` casts on the weights of each lifted call whose method is `weight_only_ptq`.

    The type is symmetric int8. It has a scale for each channel if the method has `dimension_specs`. A constant with
    other users is left, as it would then be stored twice.
    """
    target = Lifted()
    for call in module.walk(CALL_MODULE):
        if method_of(call).kind != WEIGHT_ONLY or len(call.operands) < 2 or is_kept_float(call):
            continue
        weights = call.operands[1]
        values = real_constant(weights)
        if values is None or weights.use_count != 1 or (target.callee_of(call) and not target.product_of(call)):
            continue
        axis = _axis_of_scales(call, target)
        if axis is not None and axis >= values.ndim:
            raise call.error(f"asks for scales along axis {axis} of weights of rank {values.ndim}")
        if type := type_for_constant(values, WEIGHTS, axis):
            target.annotate(build_after(weights), weights, type, volatile=False)


def _axis_of_scales(call: Operation, target: Lifted) -> int | None:
    method, product = method_of(call), target.product_of(call)
    if method.axis is None and method.per_channel and product and (channels := channels_of(product)):
        return channels.of_weights
    return method.axis
