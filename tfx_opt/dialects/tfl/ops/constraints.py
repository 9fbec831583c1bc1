"""Builds constraints, with TFLite's wording, from the short forms in the op table."""

from __future__ import annotations

from functools import cache

from tfx_opt.dialects.quant.types import QuantizedType
from tfx_opt.dialects.tf.ops import constraints as tf
from tfx_opt.dialects.tf.ops.tf_type import STRING, TFType
from tfx_opt.dialects.tfl.ops.attributes import CONTROL, ConstBytesAttr, LstmKernelAttr, MirrorPadAttr, SparsityAttr
from tfx_opt.ir import FALSE, FloatType, IntegerType, TensorType, Type, TypeAttr
from tfx_opt.ir import constraints as common
from tfx_opt.ir.spec import ANY_TYPE, AttrConstraint, TypeConstraint
from tfx_opt.ir.types import BF16, COMPLEX64, COMPLEX128, I32, I64, INDEX, NoneType

NONE = NoneType()
"""The type of an operand that is left out."""
QUINT8 = TFType("quint8")


def is_quantized(element: Type, width: int) -> bool:
    return isinstance(element, QuantizedType) and element.storage.width == width


def _quantized(width: int, unsigned: bool) -> TypeConstraint:
    """As in TFLite, the sign is in the wording alone."""
    return TypeConstraint(f"Q{'U' * unsigned}I{width} type", lambda element: is_quantized(element, width))


ELEMENT_SETS: dict[str, TypeConstraint] = {
    **{f"i{n}": common.exactly(IntegerType(n), f"{n}-bit signless integer") for n in (1, 4, 8, 16, 32, 64)},
    **{f"u{n}": common.exactly(IntegerType(n, "ui"), f"{n}-bit unsigned integer") for n in (8, 16, 32, 64)},
    **{f"f{n}": common.exactly(FloatType(f"f{n}"), f"{n}-bit float") for n in (16, 32, 64)},
    **{f"qi{n}": _quantized(n, unsigned=False) for n in (4, 8, 16, 32)},
    **{f"qu{n}": _quantized(n, unsigned=True) for n in (8, 16, 32)},
    "bf16": common.exactly(BF16, "bfloat16 type"),
    "c64": common.exactly(COMPLEX64, "complex type with 32-bit float elements"),
    "c128": common.exactly(COMPLEX128, "complex type with 64-bit float elements"),
    "index": TypeConstraint("32/64-bit signless integer", (I32, I64).__contains__),
    "quint8": common.exactly(QUINT8, "TFLite quint8 type"),
    "string": common.exactly(STRING, "TFLite string type"),
    "resource": tf.ELEMENT_SETS["resource"],
    "any": ANY_TYPE,
}

SPECIAL_TYPES = {
    "*": ANY_TYPE,
    "none": common.exactly(NONE, "none type"),
    "control": common.exactly(CONTROL, "control"),
    "state": common.ANY_TENSOR._replace(description="stateful tensor"),
    "integers": TypeConstraint(
        "tensor of any integer type",
        lambda type: (
            isinstance(type, TensorType) and isinstance(type.element, IntegerType) and type.element is not INDEX
        ),
    ),
}

ACTIVATIONS = ("NONE", "RELU", "RELU_N1_TO_1", "RELU6", "TANH", "SIGN_BIT")


def _kernel_type(word: str) -> AttrConstraint:
    only = LstmKernelAttr(word)
    wording = f"lstm_kernel_type whose value is mlir::TFL::LSTMKernelType::{word}"
    return AttrConstraint(wording, lambda value: value is only, cases=((word, only),))


ATTRIBUTE_KINDS: dict[str, AttrConstraint] = {
    **{kind: tf.ATTRIBUTE_KINDS[kind] for kind in ("int", "float", "bool", "unit", "string", "type", "tensor")},
    "i32": common.I32_ATTR,
    "positive": common.narrowed(common.I32_ATTR, "whose value is positive", lambda number: number.value > 0),
    "count": common.narrowed(common.I32_ATTR, "whose value is non-negative", lambda number: number.value >= 0),
    "bits": common.narrowed(
        common.at_least(common.I32_ATTR, 2), "whose maximum value is 16", lambda number: number.value <= 16
    ),
    "clip": common.narrowed(common.F32_ATTR, "whose value is non-negative", lambda number: number.value >= 0),
    "false": common.narrowed(common.BOOL_ATTR, "whose value is false", lambda flag: flag is FALSE),
    "floats": tf.ATTRIBUTE_KINDS["floats"],
    "axes": common.narrowed(
        tf.ATTRIBUTE_KINDS["ints"], "whose size is at most 8", lambda axes: len(axes.elements) <= 8
    ),
    "activation": tf.attribute_constraint("string", choices=ACTIVATIONS),
    "padding": tf.attribute_constraint("string", choices=("SAME", "VALID")),
    "weights-format": tf.attribute_constraint("string", choices=("DEFAULT", "SHUFFLED4x16INT8")),
    "tensor-type": AttrConstraint(
        "Tensor type attribute",
        lambda value: isinstance(value, TypeAttr) and isinstance(value.value, TensorType),
    ),
    "full-kernel": _kernel_type("FULL"),
    "basic-kernel": _kernel_type("BASIC"),
    "mirror": common.of_kind(MirrorPadAttr, "mirror_pad_enum"),
    "sparsity": common.of_kind(SparsityAttr, "#tfl.sparsity_parameter"),
    "bytes": common.of_kind(ConstBytesAttr, "#tfl<const_bytes>"),
}


@cache
def type_constraint(names: str) -> TypeConstraint:
    """A tensor whose element is in any of the named sets, as in "f32 qi8". "2D" may come first, and "none" last."""
    if names in SPECIAL_TYPES:
        return SPECIAL_TYPES[names]
    if names.endswith(" none"):
        given = type_constraint(names.removesuffix(" none"))
        return TypeConstraint(f"{given.description} or none type", lambda type: type is NONE or given.accepts(type))
    first, _, rest = names.partition(" ")
    if first.endswith("D"):
        tensor, rank = type_constraint(rest), int(first[:-1])
        return TypeConstraint(f"{first} {tensor.description}", lambda type: type.rank == rank and tensor.accepts(type))
    return tf.tensor_of_any([ELEMENT_SETS[name] for name in names.split()])
