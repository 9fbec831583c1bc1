"""The one way to write a constant operand, and operands that need not be there."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.analysis.constants import constant_ints, constant_of
from tfx_opt.dialects.arith import ARITH
from tfx_opt.dialects.tf.rules.building import splat_value
from tfx_opt.dialects.tfl.ops.constraints import NONE
from tfx_opt.ir import I32, I64, UNIT, Builder, DenseElementsAttr, FloatType, IntegerType, Operation, TensorType, Value
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.rewrite.registry import canonical
from tfx_opt.rewrite.worklist import Rewriter

_OPTIONAL_BIAS = {"tfl.fully_connected": 2, "tfl.lstm": 17}
_INDEX_OPERANDS = {"tfl.slice": (1, 2), "tfl.pad": (1,)}


@canonical("tfl.pseudo_const")
def plain_constant(op: Operation, build: Builder) -> Value | None:
    value = op.attributes["value"]
    name = ARITH.constant_op(value, op.result.type)
    return build(name, like=op, value=value) if name else None


@canonical(*_OPTIONAL_BIAS)
def drop_zero_bias(op: Operation, build: Rewriter) -> bool:
    position = _OPTIONAL_BIAS[op.name]
    bias = op.operands[position]
    if not isinstance(bias.type.element, FloatType) or splat_value(constant_of(bias)) != 0:
        return False
    op.set_operand(position, build("tfl.no_value", type=NONE, value=UNIT))
    build.released(op.parent, [bias])
    build.changed(op)
    return True


@canonical(*_INDEX_OPERANDS)
def narrow_indices(op: Operation, build: Builder) -> Sequence[Value] | None:
    """Delegates take only 32 bits. The kernel reads all of an op's indices as one type, so all change or none."""
    narrowed = {position: _in_32_bits(op.operands[position]) for position in _INDEX_OPERANDS[op.name]}
    constants = {position: constant for position, constant in narrowed.items() if constant is not None}
    if len(constants) != len(narrowed):
        return None
    operands = list(op.operands)
    for position, constant in constants.items():
        operands[position] = build("arith.constant", type=constant.type, value=constant)
    return build.op(op.name, operands, op.result_types, op.attributes).results


def _in_32_bits(indices: Value) -> DenseElementsAttr | None:
    values = constant_ints(indices) if indices.type.element is I64 and indices.type.has_static_shape else None
    if values is None or any(I32.wrap(value) != value for value in values):
        return None
    return DenseElementsAttr.of(TensorType(indices.type.shape, I32), values)


@canonical("tfl.pow")
def raise_to_negative_power(op: Operation, build: Builder) -> Value | None:
    """For constant integers, 1 / x^n rounded toward zero. The kernel refuses them."""
    type, (x, y) = op.result.type, op.operands
    if not isinstance(type, TensorType) or not isinstance(type.element, IntegerType) or not x.type is y.type is type:
        return None
    bases, exponents = constant_ints(x), constant_ints(y)
    if not type.size or bases is None or exponents is None or min(exponents) >= 0:
        return None
    pairs = list(zip(bases, exponents))
    if any(base == 0 and exponent < 0 for base, exponent in pairs):
        return None
    if not take_hazard(op, "this negative power of an integer gets a value, though the op would fail"):
        return None
    modulus = 1 << type.element.width
    powers = [0 if exponent < 0 and abs(base) > 1 else pow(base, abs(exponent), modulus) for base, exponent in pairs]
    return build("arith.constant", like=op, value=DenseElementsAttr.of(type, powers))
