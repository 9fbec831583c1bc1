"""`quant`: MLIR's casts to and from quantized types. `quantfork`: TFLite's laxer ones, and its notes on ranges.

`quantization` is the name that TensorFlow's other quantizers have for `quantfork`.
"""

from __future__ import annotations

from typing import Any

from tfx_opt.dialects.quant.types import QuantizedType, UniformType
from tfx_opt.ir import DYNAMIC, F32, FALSE, ElementsAttr, FloatType, IntegerType, Operation, TensorType, Type, TypeAttr
from tfx_opt.ir import constraints as common
from tfx_opt.ir.dialect import Dialect
from tfx_opt.ir.interfaces import Forwards
from tfx_opt.ir.spec import ISOLATED, PURE, SAME_TYPE, TERMINATOR, AttrSpec, Port, TypeConstraint
from tfx_opt.ir.types import VectorType, shapes_are_compatible


def _holding(description: str, *kinds: type[Type]) -> TypeConstraint:
    """A scalar of one of these kinds, or a tensor or a vector of such."""
    return TypeConstraint(
        description,
        lambda type: (
            isinstance(type.element, kinds) and (type is type.element or isinstance(type, TensorType | VectorType))
        ),
    )


def _verify_cast(op: Operation) -> None:
    source, target = op.operands[0].type, op.result.type
    if isinstance(source, TensorType) != isinstance(target, TensorType) or source.shape != target.shape:
        raise op.error("failed to verify that input and result are both scalars or both tensors with matching shape")
    if isinstance(source.element, QuantizedType) == isinstance(target.element, QuantizedType):
        raise op.error("failed to verify that input must be integer and result must be quantized, or vice versa")
    quantized, plain = (source, target) if isinstance(source.element, QuantizedType) else (target, source)
    element = quantized.element
    assert isinstance(element, QuantizedType)
    if isinstance(plain.element, IntegerType):
        if plain.element is not IntegerType(element.storage.width):
            raise op.plain_error("storage type in quantized type expected to match integer type")
    elif plain.element is not element.expressed:
        raise op.plain_error("expressed type in quantized type expected to match float type")
    if isinstance(element, UniformType) and element.axis is not None:
        _verify_axis(op, quantized, element.axis, len(element.scales))


def _verify_axis(op: Operation, type: Type, axis: int, count: int) -> None:
    if not isinstance(type, TensorType):
        raise op.plain_error("scalar types may not use per-axis quantization")
    if type.shape is not None and axis >= len(type.shape):
        raise op.plain_error("quantized dimension must be less than tensor rank")
    if type.shape is not None and type.shape[axis] not in (DYNAMIC, count):
        raise op.plain_error("quantized dimension size does not match number of scales")


def _verify_same_type(op: Operation) -> None:
    source, target = op.operands[0].type, op.result.type
    if source.element is not target.element or not shapes_are_compatible(source.shape, target.shape):
        raise op.error("requires the same type for all operands and results")


def _verify_statistics(op: Operation) -> None:
    _verify_same_type(op)
    if not isinstance(op.operands[0].type, TensorType):
        raise op.error("arg needs to be tensor type.")
    for name, rank, wording in (("layerStats", 1, "[2]"), ("axisStats", 2, "[N,2] where N = the slice size")):
        if ranges := op.get_attr(name, ElementsAttr):
            if not isinstance(ranges.type.element, FloatType):
                raise op.error(f"{name} must have a floating point element type")
            if ranges.type.rank != rank or (ranges.type.shape or ())[-1] != 2:
                raise op.error(f"{name} must have shape {wording}")
    if "axisStats" in op.attributes and "axis" not in op.attributes:
        raise op.error("axis must be specified for axisStats")


def _verify_region(op: Operation) -> None:
    for name, values in (("input_specs", op.operands), ("output_specs", op.results)):
        if len(op.get_list(name, TypeAttr) or ()) != len(values):
            raise op.error("has unmatched operands/results number and spec attributes number")


_FLOATS = _holding("scalar or tensor of floating-point", FloatType)
_QUANTIZED = _holding("scalar or tensor of quantized type", QuantizedType)
_STORED = _holding("scalar or tensor of signless integer or quantized type", IntegerType, QuantizedType)

QUANT = Dialect("quant", inlinable=True, closed=False, evaluates=False)
for _name, _source, _target in (
    ("qcast", _FLOATS, _QUANTIZED),
    ("dcast", _QUANTIZED, _FLOATS),
    ("scast", _STORED, _STORED),
):
    QUANT.op(
        _name,
        operands=[Port("input", _source)],
        results=[Port("result", _target)],
        traits=[PURE],
        verify_types=_verify_cast,
    )

_REAL = _holding("primitive/tensor/vector of real valued primitive (float or quantized type)", FloatType, QuantizedType)
_REAL_OR_STORED = _holding("real valued or storage primitive or container type", FloatType, QuantizedType, IntegerType)
_F32_TENSOR = common.tensor_of(common.exactly(F32, "32-bit float"))
_FLOAT_ARRAY = common.array_of(common.F32_ATTR, "32-bit float array attribute")
_TYPE_ARRAY = common.array_of(common.TYPE_ATTR, "type array attribute")
_RANGES = common.of_kind(ElementsAttr, "constant vector/tensor attribute")


def _lax_dialect(prefix: str) -> Dialect:
    dialect = Dialect(prefix, inlinable=True, closed=False, evaluates=False)

    def unary(names: str, types: TypeConstraint, **properties: Any) -> None:
        dialect.op(names, operands=[Port("arg", types)], results=[Port("result", types)], **properties)

    unary("qcast dcast", _REAL, traits=[PURE])
    unary("scast", _REAL_OR_STORED, traits=[PURE])
    unary("coupled_ref", _REAL, attributes={"coupledKey": str}, traits=[SAME_TYPE], verify_types=_verify_same_type)
    unary("stats_ref", _REAL, attributes={"statsKey": str}, traits=[SAME_TYPE], verify_types=_verify_same_type)
    unary(
        "stats",
        _REAL,
        attributes=[
            AttrSpec("layerStats", _RANGES),
            AttrSpec("axisStats", _RANGES, optional=True),
            AttrSpec("axis", common.I64_ATTR, optional=True),
        ],
        traits=[SAME_TYPE],
        verify_types=_verify_statistics,
    )
    for name, bound, more in (
        ("const_fake_quant", common.F32_ATTR, []),
        ("const_fake_quant_per_axis", _FLOAT_ARRAY, [AttrSpec("axis", common.I64_ATTR)]),
    ):
        unary(
            name,
            _F32_TENSOR,
            attributes=[
                *[AttrSpec(end, bound) for end in ("min", "max")],
                *more,
                AttrSpec("num_bits", common.I64_ATTR),
                *[AttrSpec(flag, common.BOOL_ATTR, True, FALSE) for flag in ("narrow_range", "is_signed")],
            ],
            traits=[SAME_TYPE, PURE],
            verify_types=_verify_same_type,
        )
    dialect.op(
        "region",
        operands="inputs...",
        results="outputs...",
        regions="body",
        attributes={"input_specs": _TYPE_ARRAY, "output_specs": _TYPE_ARRAY, "logical_kernel": str},
        terminator=f"{prefix}.return",
        traits=[PURE, ISOLATED],
        verify=_verify_region,
    )
    dialect.op("return", operands=[Port("results", common.ANY_TENSOR, variadic=True)], traits=[TERMINATOR])

    # A quantizer reads these notes, so no pass may look through them.
    dialect.implement("stats stats_ref coupled_ref", Forwards(opaque=True))
    return dialect


QUANTFORK = _lax_dialect("quantfork")
QUANTIZATION = _lax_dialect("quantization")
