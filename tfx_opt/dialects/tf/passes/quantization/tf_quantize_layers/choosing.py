"""Which spots are worth quantizing, and safe to."""

from __future__ import annotations

from collections.abc import Container, Mapping
from math import isfinite, prod

from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.quant.constants import extremes, real_constant
from tfx_opt.dialects.quant.lifting import TRAIT
from tfx_opt.dialects.quant.target import Quantization, is_real, uniform_type_of
from tfx_opt.dialects.tf.transforms.quantization import spots
from tfx_opt.dialects.tf.transforms.quantization.layers import CONVOLUTIONS, Layer, Method, has_template
from tfx_opt.dialects.tf.transforms.quantization.lifted_layers import LiftedLayers
from tfx_opt.dialects.tf.transforms.quantization.spots import OpSet, Spot
from tfx_opt.dialects.tf.transforms.quantization.target import AVERAGE_POOL, CALL
from tfx_opt.ir import DYNAMIC, Operation, Value
from tfx_opt.rewrite.inlining import inline_call

_MOST_TERMS = 2**30 // (255 * 127)
"""A sum of so many products of an activation and a weight leaves half of int32 to the bias."""


class ChosenLayers(LiftedLayers):
    _tables: Container[Value] = ()

    def quantize_calls(self, function: Func, **options: bool) -> None:
        layers = [(call, self.layer_of(call)) for call in function.walk(CALL)]
        self._tables = {call.operands[0] for call, layer in layers if layer and layer.kind is spots.GATHER}
        super().quantize_calls(function, **options)

    def quantization_of(self, op: Operation) -> Quantization | None:
        """An average of int8 would be taken in floats all the same, and then rounded for nothing."""
        return None if op.name == AVERAGE_POOL else super().quantization_of(op)

    def channel_axis(self, call: Operation, layer: Layer) -> int | None:
        if call.operands[1] in self._tables:
            return None  # With the table's one scale, the two share their int8.
        return super().channel_axis(call, layer) if layer.kind in CONVOLUTIONS else layer.channel_axis


def lift_chosen_spots(
    module: Operation, method: Method, op_set: OpSet, min_elements: int, excluded: Container[Operation]
) -> dict[str, Func]:
    """Return the new functions."""

    def find(last: Operation) -> Spot | None:
        spot = spots.spot_ending_at(last) if method == "ptq" else spots.bare_spot(last)
        return spot if spot and spot.op not in excluded and _is_chosen(spot, method, op_set, min_elements) else None

    old = set(functions_in(module))
    spots.lift_spots(module, find, lambda spot: True)
    return {function.symbol: function for function in functions_in(module) if function not in old}


def inline_float_calls(function: Func, lifted: Mapping[str, Func]) -> None:
    for call in function.walk(CALL):
        callee = lifted.get(call.get_symbol("f") or "")
        if callee and not any(map(uniform_type_of, call.operands)):
            call.remove_attr(TRAIT)
            for op in inline_call(call, callee, copy=True):
                op.remove_attr(spots.ATTR_MAP)


def _is_chosen(spot: Spot, method: Method, op_set: OpSet, min_elements: int) -> bool:
    layer, weights = Layer.of(spot), real_constant(spot.weights)
    if not is_real(spot.op.result) or not has_template(layer, method, op_set):
        return False
    if any(op.name == "tf.BiasAdd" and not _is_finite_constant(op.operands[1]) for op in spot.followers):
        return False
    if (method != "ptq" or layer.kind is spots.GATHER) and (weights is None or weights.size < min_elements):
        return False
    if method == "weight_only" or layer.kind is spots.GATHER:
        return True
    if op_set == "XLA" and layer.kind in CONVOLUTIONS and (layer.kind is spots.DEPTHWISE or layer.groups != 1):
        return False  # XLA's integer convolution in groups is far slower than TensorFlow's float one.
    terms = _count_terms(layer)
    return terms is not None and terms <= (_MOST_TERMS if weights is not None else _MOST_TERMS // 2)


def _count_terms(layer: Layer) -> int | None:
    """Of each sum. A size that only the run will know counts as 1: it is that of a sequence, not of a wide layer."""
    if not layer.weights_shape:
        return None
    sizes = [1 if size == DYNAMIC else size for size in layer.weights_shape]
    if layer.kind in CONVOLUTIONS:
        return prod(sizes[: -2 if layer.kind is spots.DEPTHWISE else -1])
    if layer.kind is spots.EINSUM:
        inputs, _, output = layer.option("equation").partition("->")
        return prod(size for label, size in zip(inputs.partition(",")[2], sizes) if label not in output)
    return prod(sizes[-1:] if layer.option("transpose_b") or layer.option("adj_y") else sizes[-2:-1])


def _is_finite_constant(value: Value) -> bool:
    numbers = real_constant(value)
    return numbers is not None and all(map(isfinite, extremes(numbers)))
