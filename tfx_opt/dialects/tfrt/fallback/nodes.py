"""A tf op as the attributes of an `executeop`, and back. Those hold no types, so the op's `OpDef` supplies them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from tfx_opt.dialects.tf.ops.data_types import ELEMENTS
from tfx_opt.dialects.tf.ops.derived import argument_size, derived_by_table, implied_by_op_def
from tfx_opt.dialects.tf.ops.markers import DEVICE
from tfx_opt.dialects.tf.ops.tf_type import QUANTIZED, RESOURCE, STRING, VARIANT, FuncAttr, ShapeAttr, drop_subtypes
from tfx_opt.dialects.tf.protos import Proto, op_def
from tfx_opt.dialects.tfrt.fallback.ops import as_pairs
from tfx_opt.formats.bef.codes import SHAPE_PREFIX, SHAPE_TEXT
from tfx_opt.formats.graphdef.attributes import import_attribute
from tfx_opt.ir import (
    DYNAMIC,
    I32,
    TRUE,
    UNIT,
    ArrayAttr,
    Attribute,
    Block,
    DenseArrayAttr,
    DictAttr,
    Location,
    Operation,
    StringAttr,
    SymbolRefAttr,
    SymbolTables,
    TensorType,
    Type,
    TypeAttr,
)
from tfx_opt.ir.attributes import OpaqueAttr, sorted_entries
from tfx_opt.ir.dialect import spec_for
from tfx_opt.ir.spec import OPERAND_SEGMENTS, RESULT_SEGMENTS
from tfx_opt.ir.types import OpaqueType, spell_shape
from tfx_opt.numerics.errors import KernelError, require

_CORERT_TYPES: dict[Type, Type] = {
    type: OpaqueType(f"!corert.{type.name}") for type in (STRING, RESOURCE, VARIANT, *QUANTIZED)
}
_TF_TYPES = {lowered: type for type, lowered in _CORERT_TYPES.items()}
_NOT_FOR_KERNELS = (DEVICE, "_output_shapes", OPERAND_SEGMENTS, RESULT_SEGMENTS)


def node_attributes(op: Operation, symbols: SymbolTables) -> dict[str, Attribute]:
    """`op_name`, `op_attrs` and `op_func_attrs`."""
    # A name with a dot is an attribute with which to instantiate a function.
    own = {name: value for name, value in op.attributes.items() if name not in _NOT_FOR_KERNELS and "." not in name}
    if definition := op_def(op.name.removeprefix("tf.")):
        own = implied_by_op_def(op, definition, own) | own
    own |= {name: value for name, value in derived_by_table(op).items() if value is not None}
    values, functions = [], []
    for name, value in sorted_entries(own.items()):
        reference = value.function if isinstance(value, FuncAttr) else value
        if isinstance(reference, SymbolRefAttr):
            functions.append((name, StringAttr(_library_name(op, reference, symbols))))
        elif not (name.startswith("_") and isinstance(value, DictAttr)):  # A mere marker, which BEF cannot hold.
            values.append((name, _lowered(value)))
    return {"op_name": StringAttr(op.name), "op_attrs": as_pairs(values), "op_func_attrs": as_pairs(functions)}


def _library_name(user: Operation, reference: SymbolRefAttr, symbols: SymbolTables) -> str:
    """The function's name in the graph that it came from. TensorFlow's importer adds a `0` to it."""
    function = symbols.resolve(user, reference)
    return (function and function.get_str("tf._original_func_name")) or reference.name.removesuffix("0")


def _lowered(attribute: Attribute) -> Attribute:
    match attribute:
        case TypeAttr(value=type):
            return TypeAttr(_CORERT_TYPES.get(drop_subtypes(type), type))
        case ShapeAttr(shape=shape):
            return OpaqueAttr(f"{SHAPE_PREFIX}<{spell_shape(shape)}>")
        case ArrayAttr():
            return ArrayAttr(tuple(map(_lowered, attribute)))
    return TRUE if attribute is UNIT else attribute


def _raised(attribute: Attribute) -> Attribute:
    match attribute:
        case TypeAttr(value=type):
            return TypeAttr(_TF_TYPES.get(type, type))
        case OpaqueAttr(text=text) if shape := SHAPE_TEXT.fullmatch(text):
            if shape[1] == "*":
                return ShapeAttr(None)
            return ShapeAttr(tuple([DYNAMIC if size == "?" else int(size) for size in shape[1].split("x") if size]))
        case ArrayAttr():
            return ArrayAttr(tuple(map(_raised, attribute)))
    return attribute


def rebuild_op(
    name: str, entries: Sequence[tuple[str, Attribute]], operand_count: int, result_count: int, location: Location
) -> Operation:
    """The tf op, on unranked tensors and in no block. Raises a `KernelError` if these attributes describe none."""
    definition = op_def(name.removeprefix("tf.")) if name.startswith("tf.") else None
    if definition is None:
        raise KernelError("is not an op of TensorFlow's")
    attributes = {key: _raised(value) for key, value in entries}
    with_defaults = _defaults(definition) | attributes
    sides = []
    for arguments, count, role, segments in (
        (definition.input_arg, operand_count, "operands", OPERAND_SEGMENTS),
        (definition.output_arg, result_count, "results", RESULT_SEGMENTS),
    ):
        sizes = [argument_size(argument, with_defaults) or 0 for argument in arguments]
        require(sum(sizes) == count and min(sizes, default=0) >= 0, f"has {count} {role}, but needs {sum(sizes)}")
        if segments in spec_for(name).attributes:
            attributes[segments] = DenseArrayAttr(I32, tuple(sizes))
        elements = [each for group in zip(arguments, sizes) for each in _elements(*group, with_defaults)]
        sides.append([TensorType(None, element) for element in elements])
    return Operation.create(name, Block(sides[0]).arguments, sides[1], attributes, location=location)


def _defaults(definition: Proto) -> dict[str, Attribute]:
    """Of the attributes that can decide how many operands and results there are, and their types."""
    typing = [each for each in definition.attr if each.type in ("type", "list(type)", "int")]
    return {each.name: import_attribute(each.default_value, str) for each in typing if each.HasField("default_value")}


def _elements(argument: Proto, size: int, attributes: Mapping[str, Attribute]) -> list[Type]:
    name = argument.type_list_attr or argument.type_attr
    if not name or not size:
        return [ELEMENTS[argument.type] for _ in range(size)]
    given = attributes.get(name)
    listed = given.elements if argument.type_list_attr and isinstance(given, ArrayAttr) else [given] * size
    types = [each.value for each in listed if isinstance(each, TypeAttr) and each.value in ELEMENTS.values()]
    require(len(types) == size, f"requires a data type in its attribute '{name}'")
    return types
