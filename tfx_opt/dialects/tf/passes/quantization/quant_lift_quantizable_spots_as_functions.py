from __future__ import annotations

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.quant.lifting import before_notes
from tfx_opt.dialects.tf.transforms.quantization import spots
from tfx_opt.dialects.tf.transforms.quantization.spots import OpSet, Spot
from tfx_opt.ir import DYNAMIC, Value
from tfx_opt.ir.locations import own_node_names
from tfx_opt.pipeline import module_pass


@module_pass("quant-lift-quantizable-spots-as-functions")
def lift_quantizable_spots(module: Module, *, target_opset: OpSet = "TF", opt_out: tuple[str, ...] = ()) -> None:
    """Move each convolution, matrix product and gather, with its bias and activation, into a function of its own.

    The function is named as in `composite_conv2d_with_bias_and_relu_fn_1`. Its call is marked `fully_quantizable`
    if it is of `f32`, the op set has kernels for it, and `opt-out` does not name its node. `XLA` has none for a
    depthwise convolution, or where a convolution or a `tf.MatMul` has weights that are not constant.

    Channels must come last. Ranges that are noted within a spot are dropped, and an op marked `quant.keep_float` stays.
    """

    def is_quantizable(spot: Spot) -> bool:
        if any(node in opt_out for node in own_node_names(spot.op.location)):
            return False
        if target_opset == "XLA":
            return _suits_xla(spot)
        return target_opset == "TF" or spot.kind is not spots.GATHER

    spots.lift_spots(module, spots.spot_ending_at, is_quantizable)


def _suits_xla(spot: Spot) -> bool:
    shape = spot.op.operands[0].type.shape
    if spot.kind in (spots.BATCH_MATMUL, spots.EINSUM):
        return all(operand.type.shape is not None for operand in spot.op.operands)
    # The number of channels gives that of the groups.
    if spot.kind in (spots.CONV2D, spots.CONV3D) and (not shape or shape[-1] == DYNAMIC):
        return False
    return spot.kind is not spots.DEPTHWISE and _is_constant(spot.weights)


def _is_constant(weights: Value) -> bool:
    weights = before_notes(weights)
    while cast := weights.defined_by("quantization.dcast", "quantization.qcast"):
        weights = cast.operands[0]
    return constant_of(weights) is not None
