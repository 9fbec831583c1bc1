"""Quantizes the lifted calls of a module, from choosing their types to calling the library."""

from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.quant.constants import real_constant
from tfx_opt.dialects.quant.target import Quantization, build_after, uniform_type_of
from tfx_opt.dialects.tf.transforms.quantization import fusing, preparing, spots
from tfx_opt.dialects.tf.transforms.quantization.layers import Layer, Method, fits_template, has_template, layer_in
from tfx_opt.dialects.tf.transforms.quantization.lowering import with_shape
from tfx_opt.dialects.tf.transforms.quantization.spots import OpSet
from tfx_opt.dialects.tf.transforms.quantization.target import CALL, TensorFlow, filter_axis, quantization_of_spot
from tfx_opt.dialects.tf.transforms.quantization.tidying import TIDYING
from tfx_opt.ir import Builder, Operation, SymbolTable
from tfx_opt.rewrite.greedy import apply_rules
from tfx_opt.rewrite.rule_set import RuleSet


class LiftedLayers(TensorFlow):
    """Knows what each callee computes, and so which calls the op set has a function for."""

    def __init__(self, module: Operation, method: Method, op_set: OpSet, *, per_channel: bool) -> None:
        self.method = method
        self.op_set = op_set
        self._per_channel = per_channel
        self._table = SymbolTable(module)
        self._layers: dict[str | None, Layer | None] = {}

    def layer_of(self, call: Operation) -> Layer | None:
        if call.name != CALL:
            return None
        if (callee := call.get_symbol("f")) not in self._layers:
            layer = layer_in(self._table.get(callee))
            self._layers[callee] = layer if layer and has_template(layer, self.method, self.op_set) else None
        return self._layers[callee]

    def quantization_of_call(self, call: Operation) -> Quantization | None:
        layer = self.layer_of(call)
        return layer and quantization_of_spot(layer.kind, layer.has_bias, self.channel_axis(call, layer))

    def channel_axis(self, call: Operation, layer: Layer) -> int | None:
        """In TensorFlow, only a convolution has a scale for each channel."""
        return filter_axis(layer.kind, call.operands[1].type.shape)

    def quantize_calls(self, function: Func, *, float_results: bool, beside_calls_only: bool) -> None:
        """Give quantized types to the calls, and to the ops between them. `Lowering` must follow."""
        if self._per_channel or self.op_set == "UNIFORM_QUANTIZED":
            self._flatten_filters(function)
        if self.method == "ptq":
            preparing.type_values(function, self, per_channel=self._per_channel)
            fusing.fuse_calls(function, self, self._accepts, float_results=float_results)
            fusing.fuse_movers(function, self, beside_calls_only=beside_calls_only)
        else:
            preparing.type_weights(function, self, per_channel=self._per_channel)
            fusing.fuse_weights(function, self, self._accepts)
        apply_rules(function, TIDYING)
        for call, layer in self._depthwise_calls(function):
            if not uniform_type_of(call.operands[1]):
                call.set_operand(1, with_shape(Builder.before(call), call.operands[1], layer.weights_shape))

    def _accepts(self, call: Operation) -> bool:
        layer = self.layer_of(call)
        return layer is not None and fits_template(call, layer)

    def _flatten_filters(self, function: Func) -> None:
        """As [height, width, 1, channels], a depthwise filter has one axis for the channels of the result."""
        for call, layer in self._depthwise_calls(function):
            filter = call.operands[1]
            if real_constant(filter) is not None and filter.type.shape == layer.weights_shape:
                *sizes, channels, multiplier = filter.type.shape or ()
                call.set_operand(1, with_shape(build_after(filter), filter, (*sizes, 1, channels * multiplier)))
        apply_rules(function, RuleSet())

    def _depthwise_calls(self, function: Func) -> list[tuple[Operation, Layer]]:
        layers = [(call, self.layer_of(call)) for call in function.walk(CALL) if self.quantization_of(call)]
        return [(call, layer) for call, layer in layers if layer and layer.kind is spots.DEPTHWISE]
