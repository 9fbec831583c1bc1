"""The attributes of a node that the IR leaves out, because they follow from its op's types."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.tf.ops.table import derived_attributes
from tfx_opt.dialects.tf.ops.tf_executor import CONTROL, SINK
from tfx_opt.dialects.tf.ops.tf_type import ShapeAttr, drop_ref, subtypes_of
from tfx_opt.dialects.tf.protos import Proto
from tfx_opt.ir import ArrayAttr, Attribute, IntegerAttr, Operation, Type, TypeAttr, Value


def data_values(values: Sequence[Value]) -> list[Value]:
    return [value for value in values if value.type is not CONTROL]


def dtype_attribute(type: Type) -> TypeAttr:
    return TypeAttr(drop_ref(type).element)


def _dtypes(values: Sequence[Value]) -> ArrayAttr:
    return ArrayAttr(tuple([dtype_attribute(value.type) for value in values]))


def shapes_attribute(values: Sequence[Value]) -> ArrayAttr:
    return ArrayAttr(tuple([ShapeAttr(value.type.shape) for value in values]))


def derived_by_table(op: Operation) -> dict[str, Attribute | None]:
    """The attributes that the dialect's table says how to work out. None where a handle's type does not say."""
    attributes: dict[str, Attribute | None] = {}
    for name, (rule, index) in derived_attributes(op.name).items():
        if index is None:
            attributes[name] = _describing_result(op, name)
            continue
        values = (op.operand_groups() if rule.startswith("Operand") else op.result_groups())[index]
        if rule.endswith("Size"):
            attributes[name] = IntegerAttr(len(values))
        elif rule.endswith("List"):
            attributes[name] = shapes_attribute(values) if rule.endswith("ShapeList") else _dtypes(values)
        elif values:
            attributes[name] = dtype_attribute(values[0].type)
    return attributes


def _describing_result(op: Operation, name: str) -> Attribute | None:
    """The shape or the data type of the result, or of what it holds if the op makes a handle."""
    type = op.result.type
    if op.name != "tf.PlaceholderWithDefault":
        if not subtypes_of(type):
            return None
        type = subtypes_of(type)[0]
    return ShapeAttr(type.shape) if name == "shape" else dtype_attribute(type)


def implied_by_op_def(op: Operation, op_def: Proto, given: dict[str, Attribute]) -> dict[str, Attribute]:
    """Types and counts, for an op that a pass made without them."""
    operands = data_values(op.operands[1:] if op.name == SINK else op.operands)
    attributes: dict[str, Attribute] = {}
    for arguments, values in ((op_def.output_arg, data_values(op.results)), (op_def.input_arg, operands)):
        sizes = [argument_size(argument, given) for argument in arguments]
        if sizes.count(None) > 1:
            continue
        rest, start = len(values) - sum(filter(None, sizes)), 0
        for argument, size in zip(arguments, sizes):
            group = values[start : start + max(rest if size is None else size, 0)]
            start += len(group)
            if argument.type_list_attr:
                attributes[argument.type_list_attr] = _dtypes(group)
            if argument.number_attr:
                attributes[argument.number_attr] = IntegerAttr(len(group))
            if argument.type_attr and group:
                attributes[argument.type_attr] = dtype_attribute(group[0].type)
    return attributes


def argument_size(argument: Proto, given: dict[str, Attribute]) -> int | None:
    match given.get(argument.number_attr or argument.type_list_attr):
        case IntegerAttr(value=count):
            return count
        case ArrayAttr(elements=elements):
            return len(elements)
    return None if argument.number_attr or argument.type_list_attr else 1
