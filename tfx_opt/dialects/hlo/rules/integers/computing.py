"""What an op on quantized tensors becomes, once its operands are the integers that they store."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.hlo.ops.table import short_name
from tfx_opt.dialects.hlo.ops.values import value_of
from tfx_opt.dialects.hlo.rules.building import broadcast, convert, hlo, rank_of, require, shape_of, tensor
from tfx_opt.dialects.hlo.rules.building.arithmetic import broadcast_layout
from tfx_opt.dialects.hlo.rules.integers.products import PRODUCTS, integer_product
from tfx_opt.dialects.hlo.rules.integers.stored import Stored, dequantize, from_steps, quantize, requantize
from tfx_opt.dialects.quant.types import UniformType
from tfx_opt.ir import F32, I32, Attribute, FloatType, Operation, Type, Value

Operand = Stored | Value

_ON_STEPS = ("add", "subtract", "maximum", "minimum", "negate", "abs")
"""Scaling the operands of these scales their result."""


def computed(op: Operation, operands: Sequence[Operand], elements: Sequence[Type], expressed: FloatType) -> list[Value]:
    """`elements` are those that the results had. What has no integer form is computed in the `expressed` floats."""
    name, attributes = short_name(op), dict(op.attributes)
    require(not op.regions, "its operands and its region must have the same scales")
    if op.name.startswith("chlo.broadcast_"):
        name, operands = name.removeprefix("broadcast_"), _broadcast(op, operands)
        attributes = {key: value_of(op, key) for key in ("comparison_direction",) if key in attributes}
    else:
        require(op.spec.dialect == "stablehlo", "it is no op of StableHLO")
    if name in ("uniform_quantize", "uniform_dequantize", "convert"):
        return [_as(operands[0], elements[0])]
    stored = [each for each in operands if isinstance(each, Stored)]
    if len(stored) == len(operands) and (exact := _in_integers(op, name, stored, elements)):
        return [exact]
    if name in PRODUCTS and isinstance(x := operands[0], Value) and stored:
        # Without the barrier, a compiler would fold the weights back into floats.
        [hidden] = hlo.results("optimization_barrier", [stored[0].value], types=[stored[0].value.type])
        operands = [x, dequantize(stored[0]._replace(value=hidden), x.type.element)]
    return _in_floats(op, name, operands, attributes, elements, expressed)


def _as(x: Operand, element: Type) -> Value:
    if isinstance(element, UniformType):
        return requantize(x, element) if isinstance(x, Stored) else quantize(x, element)
    if isinstance(x, Stored):
        x = dequantize(x, element if isinstance(element, FloatType) else F32)
    return convert(x, element)


def _in_integers(op: Operation, name: str, operands: Sequence[Stored], elements: Sequence[Type]) -> Value | None:
    if name in PRODUCTS:
        total = integer_product(op, *operands)
        return _as(total, elements[0]) if total else None
    result = elements[0] if name in _ON_STEPS else None
    if isinstance(result, UniformType) and all(each.has_steps_of(result) for each in operands):
        return from_steps(hlo[name](*[each.steps(I32) for each in operands]), result)
    return None


def _in_floats(
    op: Operation,
    name: str,
    operands: Sequence[Operand],
    attributes: dict[str, Attribute],
    elements: Sequence[Type],
    expressed: FloatType,
) -> list[Value]:
    reals = [dequantize(each, expressed) if isinstance(each, Stored) else each for each in operands]
    types = [
        tensor(shape_of(result), expressed if isinstance(element, UniformType) else element)
        for result, element in zip(op.results, elements)
    ]
    attributes.pop("compare_type", None)
    results = hlo.results(name, *reals, types=types, **attributes)
    return [_as(result, element) for result, element in zip(results, elements)]


def _broadcast(op: Operation, operands: Sequence[Operand]) -> list[Operand]:
    values = [each.value if isinstance(each, Stored) else each for each in operands]
    sizes, placed = broadcast_layout(values, value_of(op, "broadcast_dimensions"))
    spread: list[Operand] = []
    for operand, value, axes in zip(operands, values, placed):
        whole = broadcast(value, sizes, axes)
        if isinstance(operand, Stored):
            require(operand.axis is None or operand.axis < rank_of(value), "an operand lacks the axis of its scales")
            axis = None if operand.axis is None or len(operand.scales) == 1 else axes[operand.axis]
            spread.append(operand._replace(value=whole, axis=axis))
        else:
            spread.append(whole)
    return spread
