"""The fake quantization that `tfl-prepare-tf` has left, as a real one and its inverse."""

from __future__ import annotations

from tfx_opt.analysis.constants import constant_tensor
from tfx_opt.dialects.tf.rules.building import splat_value
from tfx_opt.dialects.tf.rules.lowering.steps import Term, require
from tfx_opt.dialects.tfl.rules.legalize.conversion import LEGALIZE, tfl
from tfx_opt.ir import Operation, TensorType, Value
from tfx_opt.ir.hazards import take_hazard


def _round_trip(node: Operation, x: Value, low: float, high: float) -> Term:
    from tfx_opt.dialects.quant.parameters import Scheme, type_for_range  # It loads numpy.

    scheme = Scheme(node.get_int("num_bits") or 8, signed=False, narrow=node.get_flag("narrow_range"))
    require(low < high and 2 <= scheme.bits <= 16, "its range or its number of bits is not valid")
    if scheme.bits != scheme.storage.width or scheme.narrow or not low <= 0 <= high:
        change = f"this fake quantization gets every level of {scheme.storage.width} bits, and a range that holds 0"
        require(take_hazard(node, change), "TFLite quantizes to every level of a type, in a range that holds 0")
    quantized = TensorType(x.type.shape, type_for_range(low, high, scheme))
    return tfl.dequantize(tfl.quantize(x, qtype=quantized).typed(quantized))


@LEGALIZE.op("tf.FakeQuantWithMinMaxArgs")
def quantize_by_attributes(x: Value, *, node: Operation, min: float, max: float) -> Term:
    return _round_trip(node, x, min, max)


@LEGALIZE.op("tf.FakeQuantWithMinMaxVars")
def quantize_by_constants(x: Value, low: Value, high: Value, *, node: Operation) -> Term:
    ends = [end.real for value in (low, high) if (end := splat_value(constant_tensor(value))) is not None]
    require(len(ends) == 2, "TFLite needs its range to be constant")
    return _round_trip(node, x, *ends)
