"""Replaces float weights with `i8` ones, and a call that dequantizes them."""

from __future__ import annotations

import math

import numpy as np

from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.quant.marks import is_kept_float
from tfx_opt.dialects.quant.parameters import quantize_array, type_for_constant
from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.dialects.tf.transforms.partitioned_calls import build_partitioned_call
from tfx_opt.dialects.tf.transforms.quantization.dequantizing import DEQUANTIZE, dequantizing_function
from tfx_opt.dialects.tf.transforms.quantization.weight_uses import channel_axes, layers_using
from tfx_opt.ir import (
    F32,
    Builder,
    DenseElementsAttr,
    ElementsAttr,
    FunctionType,
    Operation,
    SymbolRefAttr,
    SymbolTables,
)
from tfx_opt.ir.types import BF16
from tfx_opt.numerics.arrays import widen
from tfx_opt.numerics.constants import to_array, to_constant
from tfx_opt.numerics.dtypes import dtype_of
from tfx_opt.rewrite.greedy import apply_rules
from tfx_opt.rewrite.rule_set import RuleSet

_MOST_UNDERSCORES = 8


def store_weights(module: Operation, fewest: int, *, per_channel: bool) -> None:
    symbols, count = SymbolTables(), 0
    for function in functions_in(module):
        apply_rules(function, RuleSet())  # Equal weights are merged, so that they are stored once.
        for op in reversed(list(function.walk("tf.Const"))):
            weights = op.get_attr("value", DenseElementsAttr)
            if weights is None or weights.type.element not in (F32, BF16) or weights.size < fewest:
                continue
            layers = layers_using(op.result, symbols)
            if not layers or any(map(is_kept_float, layers)):
                continue
            axes = {channel_axes(layer, op.result) if per_channel else () for layer in layers}
            if quantized := _quantized(weights, axes.pop() if len(axes) == 1 else ()):
                # TensorFlow tells them apart by underscores alone, which makes very long names.
                name = DEQUANTIZE + ("_" * count if count <= _MOST_UNDERSCORES else f"_{count}")
                callee = dequantizing_function(name, quantized[1], op.location)
                symbols.of(module).insert(callee, function.next)
                _replace(op, quantized[0], callee)
                count += 1
        apply_rules(function, RuleSet())


def _quantized(weights: DenseElementsAttr, axes: tuple[int, ...]) -> tuple[ElementsAttr, ElementsAttr] | None:
    """The stored values, and scales that broadcast against them. `axes` are next to each other."""
    values, element = widen(to_array(weights)), weights.type.element
    shape = values.shape
    sizes = [shape[axis] if axis in axes else 1 for axis in range(axes[0], 0)] if axes and len(shape) > 1 else []
    if sizes and values.size:
        values = values.reshape(-1, math.prod(sizes), math.prod(shape[len(shape) + axes[-1] + 1 :]))
    type = type_for_constant(values, axis=1 if sizes else None)
    if type is None:
        return None
    scales = np.array(type.scales).astype(dtype_of(element)).reshape(sizes)
    return to_constant(quantize_array(values, type).reshape(shape)), to_constant(scales, element)


def _replace(op: Operation, stored: ElementsAttr, callee: Func) -> None:
    build = Builder.before(op)
    kept = build("tf.Identity", build_constant(build, stored))  # This keeps the floats from being folded back.
    type = FunctionType((kept.type,), (op.result.type,))
    op.replace_with(build_partitioned_call(build, SymbolRefAttr(callee.symbol), type, [kept], stateful=False))
    op.remove_attr("value")  # The op itself lasts until the collector next runs.
