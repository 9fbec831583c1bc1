"""Reads the types and attributes of `tf_type`."""

from __future__ import annotations

import re
from collections.abc import Sequence

from tfx_opt.dialects.tf.ops import tf_type
from tfx_opt.ir import Attribute, DiagnosticError, DictAttr, StringAttr, SymbolRefAttr, TensorType, Type
from tfx_opt.ir.storage import quantization_of
from tfx_opt.ir.types import ShapedType
from tfx_opt.text.hooks import hand_written
from tfx_opt.text.literals import string_value
from tfx_opt.text.reader import Reader
from tfx_opt.text.syntax.elements import hex_bytes
from tfx_opt.text.syntax.types import read_shape

_KEPT_AS_TEXT = (
    "#tf_type.full_type",
    "#tf_type.gpu_device_metadata",
    "#tf_type.tpu_device_metadata",
)
_NO_SYMBOL = "expected symbol while parsing tf.func attribute"


def resource(reader: Reader, subtypes: Sequence[Type] | None) -> Type:
    return tf_type.ResourceType(_subtypes(reader, "resource", subtypes or ()))


def variant(reader: Reader, subtypes: Sequence[Type] | None) -> Type:
    return tf_type.VariantType(_subtypes(reader, "variant", subtypes or ()))


def _can_be_held(type: TensorType) -> bool:
    """TFLite has quantized variables."""
    return tf_type.is_valid_element(type.element) or quantization_of(type) is not None


def _subtypes(reader: Reader, kind: str, types: Sequence[Type]) -> tuple[TensorType, ...]:
    valid = [type for type in types if isinstance(type, TensorType) and _can_be_held(type)]
    if len(valid) != len(types):
        raise reader.error(f"invalid {kind} subtype: '{next(type for type in types if type not in valid)}'")
    return tuple(valid)


def shape(reader: Reader, dimensions: str | None) -> Attribute:
    return tf_type.ShapeAttr(read_shape(dimensions))


def function_name(reader: Reader, name: Attribute) -> SymbolRefAttr:
    if isinstance(name, StringAttr):
        if name.value:
            raise reader.error("expected empty string or symbol while parsing tf.func attribute")
        return SymbolRefAttr("")
    if not isinstance(name, SymbolRefAttr):
        raise reader.error(_NO_SYMBOL)
    return name


def empty_function(reader: Reader) -> Attribute:
    raise DiagnosticError(*reader.error("expected attribute value").diagnostics, *reader.error(_NO_SYMBOL).diagnostics)


def function(reader: Reader, name: SymbolRefAttr, attributes: Attribute) -> Attribute:
    if not isinstance(attributes, DictAttr):
        raise reader.error("expected Dictionary attribute while parsing tf.func attribute")
    return tf_type.FuncAttr(name, attributes)


def placeholder(reader: Reader, name: str) -> Attribute:
    return tf_type.PlaceholderAttr(string_value(reader, name))


def named_type(reader: Reader, name: str, body: str | None) -> Type:
    if name == "!tf_type" and body:
        spelled_out: Type = reader.parse_fragment(f"{name}.{_contents(reader, body)}", "type")
        return spelled_out
    if body or (type := tf_type.TYPES_BY_NAME.get(name.removeprefix("!tf_type."))) is None:
        raise reader.error(f"unknown type in TF graph dialect: {name.removeprefix('!tf_type.')}{body or ''}")
    return type


def named_attribute(reader: Reader, name: str, body: str | None, type: Type | None) -> Attribute | None:
    if name in _KEPT_AS_TEXT:
        return None
    if name != "#tf_type" or not body:
        raise reader.error(f"unknown attribute in TF graph dialect: {name.removeprefix('#tf_type.')}")
    if proto := re.fullmatch(r'<\s*tensor_proto\s*:\s*(".*")\s*>', body):
        if not isinstance(type, ShapedType):
            raise reader.error("expected a shaped type after a tensor_proto attribute")
        return tf_type.TensorProtoAttr(type, hex_bytes(reader, proto[1]))
    spelled_out: Attribute = reader.parse_fragment(f"{name}.{_contents(reader, body)}", "attribute")
    return spelled_out


def _contents(reader: Reader, body: str) -> str:
    """What stands in the brackets of `!tf_type<string>`, or of its older form `!tf_type<"string">`."""
    text = body[1:-1].strip()
    return string_value(reader, text) if text.startswith('"') else text


hand_written("tf_type", __name__)
