"""`AttrValue`s as attributes, and back."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.ops.data_types import ELEMENTS_BY_NAME
from tfx_opt.dialects.tf.ops.tf_type import FuncAttr, PlaceholderAttr, ShapeAttr
from tfx_opt.dialects.tf.protos import Proto
from tfx_opt.formats.graphdef.dtypes import dtype_of, element_of, shape_of, write_shape
from tfx_opt.formats.graphdef.errors import GraphError
from tfx_opt.formats.graphdef.tensors import MANGLED, demangle_tensor, export_tensor, import_tensor
from tfx_opt.ir import (
    I1,
    UNIT,
    ArrayAttr,
    Attribute,
    DenseArrayAttr,
    DictAttr,
    ElementsAttr,
    FloatAttr,
    IntegerAttr,
    IntegerType,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
    to_attribute,
)

Rename = Callable[[str], str]
"""Gives a function's name on the other side: the symbol on import, the library's name on export."""

_IMPORTERS: dict[str, Callable[[Proto], Attribute]] = {
    "i": to_attribute,
    "s": to_attribute,
    "f": to_attribute,
    "b": to_attribute,
    "type": lambda dtype: TypeAttr(element_of(dtype)),
    "shape": lambda shape: ShapeAttr(shape_of(shape)),
    "tensor": import_tensor,
}


def import_attribute(value: Proto, rename: Rename) -> Attribute:
    match kind := value.WhichOneof("value"):
        case None:
            return UNIT
        case "placeholder":
            return PlaceholderAttr(value.placeholder)
        case "func":
            entries = {name: import_attribute(item, rename) for name, item in _named(value.func.attr)}
            return FuncAttr(SymbolRefAttr(value.func.name), DictAttr.of(entries))
        case "list":
            elements = [convert(item) for field, convert in _IMPORTERS.items() for item in getattr(value.list, field)]
            if any(function.attr for function in value.list.func):
                raise GraphError("a function in a list cannot have attributes of its own")
            symbols = [SymbolRefAttr(rename(function.name)) for function in value.list.func if function.name]
            return ArrayAttr((*elements, *symbols))
    return _IMPORTERS[kind](getattr(value, kind))


def _named(values: Mapping[str, Proto]) -> list[tuple[str, Proto]]:
    if "" in values:
        raise GraphError("an attribute has no name")
    return sorted(values.items())


def import_node_attributes(values: Mapping[str, Proto], rename: Rename) -> dict[str, Attribute]:
    """A function becomes a symbol, and its own attributes sit beside it: `f = @name, f.T = f32`."""
    attributes: dict[str, Attribute] = {}
    for name, value in sorted(_named(values), key=lambda item: item[1].HasField("func")):
        try:
            if not value.HasField("func"):
                attributes[name] = import_attribute(value, rename)
            elif value.func.name:
                attributes[name] = SymbolRefAttr(rename(value.func.name))
                for key, item in _named(value.func.attr):
                    attributes[f"{name}.{key}"] = import_attribute(item, rename)
        except GraphError as error:
            raise GraphError(f"attribute '{name}': {error}", hint=error.hint) from None
    return attributes


def export_attributes(
    attributes: Mapping[str, Attribute], values: Proto, rename: Rename, *, in_full: bool = False
) -> None:
    """Fill in a map of `AttrValue`s. This undoes `import_node_attributes`, and drops the prefix `tf.`."""
    for name, attribute in sorted(attributes.items()):
        owner, dot, key = name.partition(".")
        if dot and isinstance(attributes.get(owner), SymbolRefAttr):
            value = values[owner].func.attr[key]
        else:
            value = values[name.removeprefix("tf.")]
        try:
            if isinstance(attribute, ElementsAttr):
                export_tensor(attribute, value.tensor, in_full=in_full)
            else:
                _export(attribute, value, rename)
        except GraphError as error:
            raise GraphError(f"attribute '{name}': {error}", hint=error.hint) from None


def _export(attribute: Attribute, value: Proto, rename: Rename) -> None:
    match attribute:
        case StringAttr():
            _export_string(attribute, value)
        case IntegerAttr() if attribute.type is I1:
            value.b = bool(attribute.value)
        case IntegerAttr():
            value.i = IntegerType(64).wrap(attribute.value)
        case FloatAttr():
            value.f = attribute.value
        case TypeAttr():
            value.type = dtype_of(attribute.value)
        case ShapeAttr():
            write_shape(attribute.shape, value.shape)
        case ElementsAttr():
            export_tensor(attribute, value.tensor)
        case SymbolRefAttr():
            value.func.name = rename(attribute.name)
        case FuncAttr():
            value.func.name = rename(attribute.function.name)
            export_attributes(attribute.attributes.to_dict(), value.func.attr, rename)
        case PlaceholderAttr():
            value.placeholder = attribute.name
        case ArrayAttr():
            _export_list(attribute, value.list, rename)
        case DenseArrayAttr(element=IntegerType() as element):
            _export_list(ArrayAttr(tuple([IntegerAttr(n, element) for n in attribute.values])), value.list, rename)
        case _ if attribute is not UNIT:
            raise GraphError(f"a GraphDef cannot hold {attribute}")


def _export_string(attribute: StringAttr, value: Proto) -> None:
    """Older IR holds types, shapes and tensors as strings with a prefix."""
    prefix, _, rest = attribute.value.partition("$")
    if prefix == "tfdtype" and rest in ELEMENTS_BY_NAME:
        value.type = dtype_of(ELEMENTS_BY_NAME[rest])
    elif attribute.data.startswith(MANGLED):
        value.tensor.CopyFrom(demangle_tensor(attribute.data))
    elif attribute.value.startswith("tfshape$"):
        try:
            value.shape.CopyFrom(protos.parse_text("TensorShapeProto", rest))
        except protos.ProtoError as error:
            raise GraphError(f"{attribute} is not a shape: {error}") from None
    else:
        value.s = attribute.data


def _export_list(elements: ArrayAttr, values: Proto, rename: Rename) -> None:
    values.SetInParent()
    for element in elements:
        item = protos.new("AttrValue")
        _export(element, item, rename)
        if (kind := item.WhichOneof("value")) in (None, "list", "placeholder"):
            raise GraphError(f"a GraphDef's list cannot hold {element}")
        getattr(values, kind).append(getattr(item, kind))
