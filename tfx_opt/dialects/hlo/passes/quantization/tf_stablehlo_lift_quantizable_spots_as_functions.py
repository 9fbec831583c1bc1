from __future__ import annotations

from typing import Literal

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.hlo.transforms.quantization.lifting import lift_spots
from tfx_opt.dialects.hlo.transforms.quantization.methods import NO_QUANTIZATION, STATIC_RANGE, Method
from tfx_opt.dialects.hlo.transforms.quantization.products import CONVOLUTION, DOT, GATHER, channels_of
from tfx_opt.ir import Operation
from tfx_opt.pipeline import module_pass

Specs = Literal["empty", "disable-all-dot-general", "static-range-ptq-to-all", "static-range-ptq-to-compute-heavy"]


@module_pass("tf-stablehlo-lift-quantizable-spots-as-functions")
def lift_quantizable_spots(module: Module) -> None:
    """Move each `convolution`, `dot_general`, `gather` and `add` into a function, which a `tf.XlaCallModule` calls.

    A product takes along a constant bias and a ReLU or ReLU6 after it, as the function's name says:
    `composite_conv_with_bias_and_relu_fn_1`. Ops in regions, and those marked `quant.keep_float`, stay.
    """
    lift_spots(module, lambda op: None)


@module_pass("stablehlo-test-lift-quantizable-spots-as-functions-with-quantization-specs")
def lift_with_specs(module: Module, *, quantization_specs: Specs = "empty") -> None:
    """Lift as `tf-stablehlo-lift-quantizable-spots-as-functions` does, and give calls a `_quantization_method`.

    `quantization-specs` chooses the calls and the method. Those that compute heavily are all but the sums.
    """
    lift_spots(module, lambda op: _method_for(op, quantization_specs))


def _method_for(op: Operation, specs: Specs) -> Method | None:
    if specs == "disable-all-dot-general":
        return Method(NO_QUANTIZATION) if op.name == DOT else None
    if specs == "empty" or (specs == "static-range-ptq-to-compute-heavy" and op.name not in (CONVOLUTION, DOT, GATHER)):
        return None
    channels = channels_of(op) if op.name == CONVOLUTION else None
    return Method(STATIC_RANGE, True, channels.of_weights) if channels else Method(STATIC_RANGE)
