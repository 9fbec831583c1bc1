"""Builds constraints, with TensorFlow's wording, from the short forms in the op table."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from tfx_opt.dialects.tf.ops.tf_type import (
    QUANTIZED,
    STRING,
    ResourceType,
    ShapeAttr,
    TFType,
    VariantType,
    drop_ref,
    is_valid_element,
)
from tfx_opt.ir import ArrayAttr, ElementsAttr, FloatType, IntegerAttr, IntegerType, StringAttr, TensorType, Type
from tfx_opt.ir import constraints as common
from tfx_opt.ir.spec import ANY_TYPE, AttrConstraint, TypeConstraint
from tfx_opt.ir.types import BF16, COMPLEX64, COMPLEX128, F16, F32, F64, I1, I32, I64

_WIDTHS = (4, 8, 16, 32, 64)
_SIGNED = {IntegerType(width) for width in _WIDTHS}
_INTEGERS = _SIGNED | {IntegerType(width, "ui") for width in _WIDTHS}
_FLOAT8 = ("f8E4M3FN", "f8E5M2", "f8E4M3FNUZ", "f8E4M3B11FNUZ", "f8E5M2FNUZ")
_FLOATS = {BF16, F16, F32, F64, *map(FloatType, _FLOAT8)}


def _any_of(description: str, *types: Type) -> TypeConstraint:
    """TensorFlow accepts a reference wherever it accepts the type that it refers to."""
    members = frozenset(types)
    return TypeConstraint(description, lambda element: drop_ref(element) in members)


ELEMENT_SETS: dict[str, TypeConstraint] = {
    "bool": _any_of("bool", I1),
    **{f"i{n}": _any_of(f"{n}-bit integer", IntegerType(n)) for n in _WIDTHS},
    **{f"u{n}": _any_of(f"{n}-bit unsigned integer", IntegerType(n, "ui")) for n in _WIDTHS},
    **{type.name: _any_of(f"{type.width}-bit float", type) for type in (F16, F32, F64)},
    "bf16": _any_of("bfloat16", BF16),
    "c64": _any_of("64-bit complex", COMPLEX64),
    "c128": _any_of("128-bit complex", COMPLEX128),
    **{f"qi{n}": _any_of(f"{n}-bit quantized integer", TFType(f"qint{n}")) for n in (8, 16, 32)},
    **{f"qu{n}": _any_of(f"{n}-bit quantized unsigned integer", TFType(f"quint{n}")) for n in (8, 16)},
    "string": _any_of("string", STRING),
    "resource": TypeConstraint("resource", lambda element: isinstance(drop_ref(element), ResourceType)),
    "variant": TypeConstraint("variant", lambda element: isinstance(drop_ref(element), VariantType)),
    "signed": _any_of("signed integer", *_SIGNED),
    "int": _any_of("integer", *_INTEGERS),
    "index": _any_of("32/64-bit signed integer", I32, I64),
    "float": _any_of("floating-point", *_FLOATS),
    "wide-float": _any_of("32/64-bit float", F32, F64),
    "complex": _any_of("complex", COMPLEX64, COMPLEX128),
    "number": _any_of("number", *_INTEGERS, *_FLOATS, *QUANTIZED, COMPLEX64, COMPLEX128),
    "dtype": TypeConstraint("tf.dtype", is_valid_element),
    "plain-i1": common.BOOL_TYPE,
    "plain-i32": common.I32_TYPE,
    "any": ANY_TYPE,
}

SPECIAL_TYPES = {
    "*": ANY_TYPE,
    "predicate": common.exactly(TensorType((), I1), "0D tensor of 1-bit signless integer values"),
}

_SHAPE_ATTR = common.of_kind(ShapeAttr, "TensorFlow shape attribute")
ATTRIBUTE_KINDS: dict[str, AttrConstraint] = {
    "int": common.I64_ATTR,
    "any-int": common.of_kind(IntegerAttr, "integer attribute"),
    "float": common.F32_ATTR,
    "bool": common.BOOL_ATTR,
    "unit": common.UNIT_ATTR,
    "string": common.STRING_ATTR,
    "type": common.TYPE_ATTR,
    "shape": _SHAPE_ATTR,
    "symbol": common.SYMBOL_ATTR,
    "flat-symbol": common.FLAT_SYMBOL_ATTR,
    "tensor": common.of_kind(ElementsAttr, "constant vector/tensor attribute"),
    "layout": AttrConstraint(
        "'NHWC' or 'NCHW' convnet data format", lambda value: value in (StringAttr("NHWC"), StringAttr("NCHW"))
    ),
    "list": common.of_kind(ArrayAttr, "array attribute"),
    "ints": common.array_of(common.I64_ATTR, "64-bit integer array attribute"),
    "i32s": common.array_of(common.I32_ATTR, "32-bit integer array attribute"),
    "floats": common.array_of(common.F32_ATTR, "32-bit float array attribute"),
    "bools": common.dense_array_of(I1),
    "strings": common.array_of(common.STRING_ATTR, "string array attribute"),
    "types": common.array_of(common.TYPE_ATTR, "type array attribute"),
    "shapes": common.array_of(_SHAPE_ATTR, "tensorflow shape attribute array"),
    "symbols": common.array_of(common.SYMBOL_ATTR, "symbol ref array attribute"),
    "flat-symbols": common.array_of(common.FLAT_SYMBOL_ATTR, "tensorflow symbol ref array attribute"),
    "dicts": common.DICT_ARRAY_ATTR,
}


@cache
def type_constraint(names: str) -> TypeConstraint:
    """A tensor whose element is in any of the named sets, as in "f32 f64 complex"."""
    if names in SPECIAL_TYPES:
        return SPECIAL_TYPES[names]
    return tensor_of_any([ELEMENT_SETS[name] for name in names.split()])


def tensor_of_any(sets: Sequence[TypeConstraint]) -> TypeConstraint:
    description = " or ".join(members.description for members in sets)
    accepts = cache(lambda element: any(members.accepts(element) for members in sets))
    return common.tensor_of(TypeConstraint(description, accepts))


def attribute_constraint(kind: str, minimum: int | None = None, choices: Sequence[str] = ()) -> AttrConstraint:
    """`minimum` bounds an integer's value or an array's length; `choices` lists a string's values."""
    base = ATTRIBUTE_KINDS[kind]
    if choices:
        return common.narrowed(
            base, f"whose value is {', or '.join(choices)}", set(map(StringAttr, choices)).__contains__
        )
    if minimum is None:
        return base
    if kind == "int":
        return common.at_least(base, minimum)
    wording = f"with at least {minimum} elements"
    return common.narrowed(base, wording, lambda value: isinstance(value, ArrayAttr) and len(value.elements) >= minimum)
