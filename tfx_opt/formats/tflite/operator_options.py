"""The options of a builtin operator as attributes, and back."""

from __future__ import annotations

from typing import Any

from tfx_opt.dialects.tfl.ops.attributes import LstmKernelAttr, MirrorPadAttr
from tfx_opt.formats.tflite.decoding import BadFile
from tfx_opt.formats.tflite.schema import ENUMS, Builtin, Field, Table, fields_of
from tfx_opt.formats.tflite.tensors import ELEMENTS, Unwritable, tensor_type_name
from tfx_opt.ir import (
    I1,
    I32,
    I64,
    ArrayAttr,
    Attribute,
    FloatAttr,
    IntegerAttr,
    Operation,
    StringAttr,
    TypeAttr,
)

_ENUM_ATTRIBUTES: dict[str, Any] = {"LSTMKernelType": LstmKernelAttr, "MirrorPadMode": MirrorPadAttr}
"""The members of other enums are strings."""


def attributes_from(options: Table | None, name: str, builtin: Builtin) -> dict[str, Attribute]:
    """A field for which the op declares no attribute still gets one, unless it has its default."""
    if builtin.options is None:
        return {}
    if options is None or (options.kind != builtin.options and not builtin.attributes):
        options = Table(builtin.options)
    if options.kind != builtin.options:
        raise BadFile(f"{builtin.code} takes {builtin.options}, not {options.kind}", "builtin_options")
    attributes: dict[str, Attribute] = {}
    for field in fields_of(options.kind).values():
        value = getattr(options, field.name)
        is_implied = field.name in builtin.derived or field.name.endswith("_subgraph_index")
        is_extra = not is_implied and (value != field.default or name == "tfl.basic_lstm")
        if field.name in builtin.attributes or is_extra:
            kind = builtin.attributes.get(field.name, "")
            if field.is_vector:
                attributes[field.name] = ArrayAttr(tuple([_attribute(item, field, kind) for item in value]))
            else:
                attributes[field.name] = _attribute(value, field, kind)
    return attributes


def _attribute(value: Any, field: Field, kind: str) -> Any:
    if kind == "type":
        return TypeAttr(ELEMENTS[value])
    if isinstance(value, str):
        return _ENUM_ATTRIBUTES.get(field.type, StringAttr)(value)
    if field.code == "f":
        return FloatAttr.of(value)
    return IntegerAttr(int(value), I1 if field.code == "?" else I64 if kind == "i64" else I32)


def options_of(op: Operation, builtin: Builtin) -> Table | None:
    if builtin.options is None:
        return None
    values: dict[str, Any] = {}
    for field in fields_of(builtin.options).values():
        attribute = op.get_attr(field.name, Attribute)
        if field.name in builtin.derived:
            values[field.name] = tensor_type_name(op.results[builtin.derived[field.name]].type.element)
        elif field.is_vector:
            items = attribute.elements if isinstance(attribute, ArrayAttr) else ()
            values[field.name] = [_value(item, field) for item in items]
        elif attribute is not None:
            values[field.name] = _value(attribute, field)
        elif field.type == "string":
            values[field.name] = ""
    return Table(builtin.options, **values)


def _value(attribute: Attribute, field: Field) -> Any:
    match attribute:
        case TypeAttr(value=type) if field.type == "TensorType":
            return tensor_type_name(type.element)
        case StringAttr() | LstmKernelAttr() | MirrorPadAttr():
            if field.type == "string" or attribute.value in ENUMS.get(field.type, ()):
                return attribute.value
        case FloatAttr(value=real) if field.code == "f":
            return real
        case IntegerAttr(value=flag) if field.code == "?":
            return bool(flag)
        case IntegerAttr(value=number) if field.code == "q" or (field.code == "i" and I32.wrap(number) == number):
            return number
    raise Unwritable(f"has {field.name} = {attribute}, which a field of type {field.type} cannot hold")
