from __future__ import annotations

from typing import Literal

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.transforms.quantization import spots
from tfx_opt.dialects.tf.transforms.quantization.spots import OpSet, Spot
from tfx_opt.ir import Operation
from tfx_opt.pipeline import module_pass


@module_pass("quant-lift-quantizable-spots-as-functions-drq")
def lift_spots_with_weights(
    module: Module,
    *,
    target_opset: OpSet = "TF",
    min_num_elements_for_weights: int = 0,
    quantization_method: Literal["drq", "weight_only"] = "drq",
) -> None:
    """Move each convolution, matrix product and gather that has constant weights into a function of its own.

    Biases and activations stay outside, as they are not quantized without calibration. The call is marked
    `fully_quantizable` if the weights are `f32` and numerous enough, and the method and the op set have a kernel.
    """

    def is_quantizable(spot: Spot) -> bool:
        if (spot.weights.type.size or 0) < min_num_elements_for_weights:
            return False
        if spot.kind is spots.GATHER:
            return target_opset != "UNIFORM_QUANTIZED"
        return quantization_method == "weight_only" or spot.kind not in (spots.BATCH_MATMUL, spots.CONV3D)

    spots.lift_spots(module, _spot_with_weights, is_quantizable)


def _spot_with_weights(op: Operation) -> Spot | None:
    spot = spots.bare_spot(op)
    return spot if spot and spot.kind is not spots.EINSUM and constant_of(spot.weights) is not None else None
