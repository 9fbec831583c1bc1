"""Counts what was quantized, in TensorFlow's words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cache

from tfx_opt.dialects.tf.transforms.quantization import spots
from tfx_opt.dialects.tf.transforms.quantization.layers import layer_in
from tfx_opt.dialects.tf.transforms.quantization.library.functions import QUANTIZED_OPS, label_of
from tfx_opt.dialects.tf.transforms.quantization.target import CALL
from tfx_opt.ir import F32, Operation, StringAttr, SymbolTable


def summary(module: Operation, functions: Sequence[Operation]) -> list[str]:
    table = SymbolTable(module)
    total, quantized, calls = Counter[str](), Counter[str](), Counter[str | None]()
    quantized_results, layer_of = 0, cache(layer_in)
    for op in reversed([op for function in functions for op in function.walk()]):
        callee = table.get(op.get_symbol("f")) if op.name == CALL else None
        calls[op.get_symbol("f")] += 1
        if callee and (labels := callee.get_list(QUANTIZED_OPS, StringAttr)):
            total[labels[0].value] += 1
            quantized[labels[0].value] += 1
            quantized_results += all(type.element is not F32 for type in op.result_types)
        elif layer := layer_of(callee):
            total[label_of(layer.op)] += 1
        elif op.name in spots.KINDS:
            total[label_of(op.name)] += 1
    width = max(map(len, ["Name", *total])) + 2
    return [
        "-------- Quantization Summary --------",
        "Number of quantized layers in the model",
        "-" * 32,
        f"{'Name':{width}}Count/Total",
        "=" * 32,
        *[f"{label:{width}}{quantized[label]}/{count}" for label, count in total.items()],
        f"Number of quantized layers with quantized outputs: {quantized_results}/{quantized.total()}",
        f"Number of quantize layers added: {calls['quantize_i8']}",
        f"Number of dequantize layers added: {calls['dequantize_i8']}",
    ]
