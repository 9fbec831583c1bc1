"""Computing in `bf16` what was computed in wider floats."""

from __future__ import annotations

from tfx_opt.analysis.calls import is_branch_or_loop, is_call
from tfx_opt.dialects.hlo.transforms.call_module import CALL_MODULE, is_serialized
from tfx_opt.dialects.quant.types import QuantizedType
from tfx_opt.ir import Builder, ComplexType, DenseElementsAttr, FloatType, Operation, TensorType, Type, Value
from tfx_opt.ir.types import BF16
from tfx_opt.numerics.arrays import convert
from tfx_opt.numerics.constants import to_array, to_constant
from tfx_opt.numerics.dtypes import dtype_of
from tfx_opt.rewrite.retyping import ElementMap

narrowed = ElementMap(lambda element: BF16 if isinstance(element, FloatType) and element.width > 16 else element)

_PASSING_ON = ("stablehlo.return", "stablehlo.tuple", "stablehlo.get_tuple_element", "stablehlo.optimization_barrier")
_SEEING_BITS = ("stablehlo.bitcast_convert", "stablehlo.custom_call", "stablehlo.rng_bit_generator")


def convert_to_bfloat16(root: Operation) -> None:
    """In `root` and all inside it. An op that needs its own types keeps them, between conversions."""
    kept: set[Operation] = set()
    for op in list(root.walk()):
        if op.name == "stablehlo.bitcast_convert" and narrowed.changes(op) and op.operand_types == op.result_types:
            op.replace_with(op.operands)
        elif (op.parent in kept or _needs_own_types(op)) and not _calls_function(op):
            kept.add(op)
        elif op.name == "stablehlo.constant" and narrowed.changes(op):
            _narrow_constant(op)
    narrowed.retype_around(root, kept, _converted, lambda producer, user: True)


def _needs_own_types(op: Operation) -> bool:
    if op.spec.dialect != "stablehlo":
        return op.spec.dialect != "func" and op.name != "builtin.module"
    if op.regions or op.name in _PASSING_ON:
        return op.name in _SEEING_BITS
    types = (*op.operand_types, *op.result_types)
    return op.name in _SEEING_BITS or any(isinstance(type.element, ComplexType | QuantizedType) for type in types)


def _calls_function(op: Operation) -> bool:
    """Its types must change with those of the function."""
    if op.name == CALL_MODULE:
        return not is_serialized(op)
    return not op.regions and (is_call(op) or is_branch_or_loop(op))


def _narrow_constant(op: Operation) -> None:
    value = op.get_attr("value", DenseElementsAttr)
    if value is None:
        raise op.plain_error(
            f"failed to legalize operation '{op.name}' that was explicitly marked illegal: its elements are not at hand"
        )
    op.set_attr("value", to_constant(convert(to_array(value), dtype_of(BF16)), BF16))


def _converted(build: Builder, value: Value, type: Type) -> Value:
    is_ranked = isinstance(type, TensorType) and type.shape is not None
    return build("stablehlo.convert" if is_ranked else "builtin.unrealized_conversion_cast", value, type=type)
