"""Lowers StableHLO on quantized types to arithmetic on the integers that they store."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.hlo.ops.table import short_name
from tfx_opt.dialects.hlo.rules.building.conversion import retyped
from tfx_opt.dialects.hlo.rules.building.drafts import RUN, Run, drafting, setting
from tfx_opt.dialects.hlo.rules.integers.computing import computed
from tfx_opt.dialects.hlo.rules.integers.stored import Stored
from tfx_opt.dialects.quant.types import QuantizedType, UniformType
from tfx_opt.ir import DenseElementsAttr, Operation, TensorType, Type
from tfx_opt.rewrite.expressions import Decline
from tfx_opt.rewrite.retyping import ElementMap, values_of
from tfx_opt.shapes.dims import ShapeError

_PASSING_ON = frozenset({
    "bitcast_convert", "case", "composite", "constant", "custom_call", "get_dimension_size", "get_tuple_element", "if",
    "map", "optimization_barrier", "return", "sort", "tuple", "while",
})  # fmt: skip
"""Each value leaves these with the type with which it came, or means nothing to them."""
_CHOOSING = frozenset({
    "broadcast", "broadcast_in_dim", "clamp", "concatenate", "dynamic_broadcast_in_dim", "dynamic_gather",
    "dynamic_pad", "dynamic_reshape", "dynamic_slice", "dynamic_update_slice", "gather", "maximum", "minimum", "pad",
    "real_dynamic_slice", "reduce", "reduce_window", "reshape", "reverse", "scatter", "select", "select_and_scatter",
    "set_dimension_size", "slice", "transpose",
})  # fmt: skip
"""These move or pick elements, and leave any arithmetic to their regions."""
_MOVING_AXES = ("broadcast", "broadcast_in_dim", "dynamic_broadcast_in_dim", "dynamic_reshape", "reshape", "transpose")


def lower_to_integers(root: Operation) -> None:
    """Leave no quantized type in `root` or inside it. An op that cannot do without one is an error."""
    storage = ElementMap(lambda element: element.storage if isinstance(element, QuantizedType) else element)
    ops = [op for op in root.walk() if storage.changes(op)]
    work = [(op, _elements(op.operand_types), _elements(op.result_types)) for op in ops if not _is_indifferent(op)]
    for op in ops:
        storage.retype(op)
        if short_name(op) == "constant" and (value := op.get_attr("value", DenseElementsAttr)):
            assert isinstance(op.result.type, TensorType)
            op.set_attr("value", DenseElementsAttr(op.result.type, value.data))  # Its integers may have been signless.
    for op in ops:
        if short_name(op) == "bitcast_convert" and op.operand_types == op.result_types:
            op.replace_with(op.operands)
    with setting(RUN, Run()):
        for op, operands, results in work:
            try:
                _lower(op, operands, results)
            except (Decline, ShapeError) as problem:
                raise op.plain_error(f"failed to legalize operation '{op.name}': {problem}") from None


def _elements(types: Sequence[Type]) -> list[Type]:
    return [type.element for type in types]


def _is_indifferent(op: Operation) -> bool:
    """Whether the op does to the stored integers just what it does to the numbers that they mean."""
    if op.spec.dialect != "stablehlo":
        return op.spec.dialect == "func"
    name = short_name(op)
    if name not in _CHOOSING:
        return name in _PASSING_ON
    elements = _elements([value.type for value in (*op.operands, *values_of(op))])
    types = {element for element in elements if isinstance(element, UniformType)}
    if name in _MOVING_AXES:
        return len({(each.limits, *dict.fromkeys(zip(each.scales, each.zero_points))) for each in types}) == 1
    return types <= set(_elements(op.result_types))


def _lower(op: Operation, operands: Sequence[Type], results: Sequence[Type]) -> None:
    uniform = [each for each in (*operands, *results) if isinstance(each, UniformType)]
    if not uniform or len(uniform) != sum([isinstance(each, QuantizedType) for each in (*operands, *results)]):
        raise Decline("it needs tensors with one scale, or one for each index along an axis")
    given = [Stored.of(x, type) if isinstance(type, UniformType) else x for x, type in zip(op.operands, operands)]
    with drafting(op):
        values = list(map(retyped, computed(op, given, results, uniform[0].expressed), op.result_types))
    op.replace_with(values)
