from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.quant.lifting import functions_to_lift_from
from tfx_opt.dialects.tf.transforms.quantization.layers import Method
from tfx_opt.dialects.tf.transforms.quantization.lowering import Lowering
from tfx_opt.dialects.tf.transforms.quantization.spots import OpSet
from tfx_opt.pipeline import module_pass
from tfx_opt.rewrite.folding import UNFOLDED

from .choosing import ChosenLayers, inline_float_calls, lift_chosen_spots
from .other_weights import type_other_weights, type_shared_weights
from .ranges import keep_useful_ranges


@module_pass("tf-quantize-layers")
def quantize_layers(
    module: Module,
    *,
    method: Method = "ptq",
    op_set: OpSet = "TF",
    per_channel: bool = True,
    min_elements: int = 1024,
) -> None:
    """Quantize the convolutions, matrix products and tables of a float module, and add no functions to it.

    `ptq` computes in int8, by the ranges of `quantfork.stats` ops or pairs of casts. Only what goes into a product is
    rounded: a result that other ops use is given to them as floats. `drq` finds the ranges as the model runs, and
    `weight_only` computes in floats; both leave weights of fewer than `min-elements`.

    The weights of an op that the op set cannot run on int8 are stored as int8 all the same, if they have
    `min-elements`. So are those that are passed into loops or branches. An op marked `quant.keep_float` is left alone.
    """
    functions = functions_to_lift_from(module)
    for op in module.walk():
        op.remove_attr(UNFOLDED)
    served = type_shared_weights(module, min_elements, per_channel=per_channel)
    lifted = lift_chosen_spots(module, method, op_set, min_elements, served)
    layers = ChosenLayers(module, method, op_set, per_channel=per_channel)
    lowering = Lowering(module, method, op_set, in_place=True)
    for function in functions:
        keep_useful_ranges(function, layers)
        layers.quantize_calls(function, float_results=True, beside_calls_only=True)
        inline_float_calls(function, lifted)
        type_other_weights(function, min_elements, per_channel=per_channel)
        lowering.lower(function, layers.layer_of)
    for callee in lifted.values():
        callee.erase()
