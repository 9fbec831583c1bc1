"""From a `tf` op to a call of its definition."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from tfx_opt.dialects.tf.ops.markers import DEVICE
from tfx_opt.dialects.tfr import CALL, CAST, Definition
from tfx_opt.dialects.tfr.dialect import TENSOR, TENSOR_LIST
from tfx_opt.dialects.tfr.signatures import SignatureError, signature_of, split
from tfx_opt.dialects.tfr.values import build_attribute, converted, wrap
from tfx_opt.ir import ArrayAttr, Attribute, Builder, IntegerAttr, Operation, SymbolRefAttr, Type, TypeAttr, Value
from tfx_opt.ir.types import INDEX

_ABOUT_RESULTS = ("_output_shapes", "_handle_dtypes", "_handle_shapes", "_gradient_op_type")


def is_marker(attribute: str) -> bool:
    """Whether an attribute has no bearing on what an op computes."""
    return attribute == DEVICE or attribute.startswith("_")


def inherited_from(attributes: Mapping[str, Attribute]) -> dict[str, Attribute]:
    """Those that the ops which replace one take over."""
    return {name: value for name, value in attributes.items() if is_marker(name) and name not in _ABOUT_RESULTS}


def build_call(
    build: Builder, definition: Definition, operands: Sequence[Value], attributes: Mapping[str, Attribute]
) -> Operation:
    """If it raises `SignatureError`, it has built nothing."""
    signature = signature_of(definition)
    groups = split(operands, signature.inputs, attributes, "operand")
    known = (
        signature.defaults | signature.derived([[value.type for value in group] for group in groups]) | {**attributes}
    )
    constants = []
    for parameter, type in zip(signature.parameters, definition.type.inputs[len(groups) :]):
        if parameter.name not in known:
            raise SignatureError(f"it has no attribute '{parameter.name}', for which there is no tfr.default")
        if (value := converted(known[parameter.name], type)) is None:
            raise SignatureError(f"its attribute '{parameter.name}' is {known[parameter.name]}, which is no '{type}'")
        constants.append((value, type))
    arguments = [
        wrap(build, values, TENSOR_LIST if group.is_list else TENSOR) for values, group in zip(groups, signature.inputs)
    ]
    arguments += [build_attribute(build, value, type) for value, type in constants]
    inherited = inherited_from(attributes)
    return build.op(CALL, arguments, definition.type.results, inherited | {"callee": SymbolRefAttr(definition.symbol)})


def attributes_for_call(op: Operation, definition: Definition) -> dict[str, Attribute]:
    """The op's attributes. One that the definition would ignore is an error, as it may change what the op computes."""
    signature = signature_of(definition)
    named = {parameter.name for parameter in signature.parameters}
    keys = {key for group in (*signature.inputs, *signature.outputs) for key in (group.type_key, group.length_key)}
    for name, value in op.attributes.items():
        if not (name in named or name in keys or is_marker(name) or _only_describes_tensors(op, name, value)):
            error = op.plain_error(f"Denied unregistered attribute was found: {name}")
            raise error.hint(f'give @{definition.symbol} an argument with {{tfr.name = "{name}"}}')
    implied = {"out_type": TypeAttr(op.results[0].type.element)} if op.results else {}
    return {**implied, **op.attributes}


def _only_describes_tensors(op: Operation, name: str, value: Attribute) -> bool:
    if isinstance(value, IntegerAttr):
        return name == "N" and value.value <= max(len(op.operands), len(op.results))
    elements: set[Type] = {type.element for type in (*op.operand_types, *op.result_types)}
    items = value.elements if isinstance(value, ArrayAttr) else [value]
    return bool(items) and all(isinstance(item, TypeAttr) and item.value in elements for item in items)


def call_in_place_of(op: Operation, definition: Definition, build: Builder) -> list[Value]:
    """The op's results, as casts of those of a call."""
    outputs = signature_of(definition).outputs
    groups = split(op.results, outputs, op.attributes, "result")
    call = build_call(build, definition, op.operands, attributes_for_call(op, definition))
    values = []
    for group, results, given in zip(outputs, groups, call.results):
        for position, result in enumerate(results):
            item = given
            if group.is_list:
                index = build_attribute(build, IntegerAttr(position, INDEX), INDEX)
                item = build("tfr.get_element", given, index, type=TENSOR)
            values.append(build(CAST, item, type=result.type))
    return values
