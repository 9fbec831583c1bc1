"""From a call of an op that is built in to that `tf` op."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.tf.ops.table import derived_attributes
from tfx_opt.dialects.tfr.dialect import holds_tensors, is_list
from tfx_opt.dialects.tfr.signatures import Group, Signature, SignatureError, op_name_for
from tfx_opt.dialects.tfr.transforms.calling import is_marker
from tfx_opt.dialects.tfr.values import as_tensor, tensors_behind, widened, wrap
from tfx_opt.ir import I32, Attribute, Builder, DenseArrayAttr, ElementsAttr, Operation, TensorType, Type, Value
from tfx_opt.ir.dialect import spec_for
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.ir.spec import OPERAND_SEGMENTS, RESULT_SEGMENTS, SIZED_OPERANDS, SIZED_RESULTS


def raise_call(call: Operation, signature: Signature, build: Builder) -> tuple[Operation, list[Value]] | None:
    """The new op, and what replaces the call's results. None while an argument is not known yet."""
    _check_form(call, signature)
    count = len(signature.inputs)
    groups = [tensors for value in call.operands[:count] if (tensors := tensors_behind(value)) is not None]
    constants = [constant for value in call.operands[count:] if (constant := constant_of(value)) is not None]
    if len(groups) + len(constants) != len(call.operands):
        return None
    name = op_name_for(call.get_symbol("callee") or "")
    spec = spec_for(name)
    attributes = _attributes(call, signature, constants, widen=signature.is_builtin or spec.registered)
    to_cast = [not signature.is_builtin and _casts_list(call, group) for group in groups]
    types = [[group[0].type if casts else value.type for value in group] for group, casts in zip(groups, to_cast)]
    derived = signature.derived(types)
    results = [_result_types(group, derived | attributes) for group in signature.outputs]
    if name == "tf.Const" and isinstance(value := attributes.get("value"), ElementsAttr):
        if [[type.element for type in group] for group in results] != [[value.type.element]]:
            raise SignatureError(f"its value is a '{value.type}', and so is its only result")
        attributes, results = {"value": value}, [[value.type]]
    if signature.is_builtin:
        attributes |= derived
    attributes = {key: value for key, value in attributes.items() if key not in derived_attributes(name)}
    for trait, key, parts in ((SIZED_OPERANDS, OPERAND_SEGMENTS, groups), (SIZED_RESULTS, RESULT_SEGMENTS, results)):
        if trait in spec.traits:
            attributes[key] = DenseArrayAttr(I32, tuple([len(part) for part in parts]))

    operands = [
        _cast(build, value, type.element) for group, own in zip(groups, types) for value, type in zip(group, own)
    ]
    op = build.op(name, operands, [type for group in results for type in group], attributes)
    made = iter(op.results)
    return op, [wrap(build, [next(made) for _ in group], old.type) for group, old in zip(results, call.results)]


def _check_form(call: Operation, signature: Signature) -> None:
    tensors = [is_list(type) for type in call.operand_types if holds_tensors(type)]
    fits = (
        tensors == [group.is_list for group in signature.inputs]
        and all(map(holds_tensors, call.operand_types[: len(tensors)]))
        and len(call.operands) <= len(signature.inputs) + len(signature.parameters)
        and list(map(is_list, call.result_types)) == [group.is_list for group in signature.outputs]
    )
    if not fits:
        takes = [*map(_spell, signature.inputs), *[parameter.name for parameter in signature.parameters]]
        raise SignatureError(f"it takes ({', '.join(takes)}) and gives ({', '.join(map(_spell, signature.outputs))})")


def _spell(group: Group) -> str:
    return f"{group.name}{': ' if group.name else ''}!tfr.tensor{'_list' * group.is_list}"


def _attributes(
    call: Operation, signature: Signature, constants: Sequence[Attribute], widen: bool
) -> dict[str, Attribute]:
    """From the call's arguments, or else its own attributes, or else the defaults."""
    own = {name: value for name, value in call.attributes.items() if name not in call.spec.attributes}
    attributes = {name: own.pop(name) for name in list(own) if is_marker(name)}
    for index, parameter in enumerate(signature.parameters):
        value = constants[index] if index < len(constants) else own.pop(parameter.name, parameter.default)
        if value is None:
            raise SignatureError(f"it needs a value for '{parameter.name}'")
        if parameter.is_tensor:
            value = as_tensor(value) or value
        attributes[parameter.name] = widened(value) if widen else value
    if own:
        names = ", ".join([parameter.name for parameter in signature.parameters[len(constants) :]])
        raise SignatureError(f"it has no attribute '{next(iter(own))}' left to set{f', only {names}' if names else ''}")
    return attributes


def _casts_list(call: Operation, tensors: Sequence[Value]) -> bool:
    is_mixed = len({tensor.type.element for tensor in tensors}) > 1
    return is_mixed and take_hazard(call, "the tensors of a list are cast to the element type of its first")


def _cast(build: Builder, value: Value, element: Type) -> Value:
    if value.type.element is element:
        return value
    return build("tf.Cast", value, type=TensorType(value.type.shape, element), Truncate=False)


def _result_types(group: Group, attributes: dict[str, Attribute]) -> list[Type]:
    elements = group.elements(attributes)
    if elements is None:
        raise SignatureError(f"type {group.type_key or 'of a result'} can't be resolved for the signature of the op")
    return [TensorType(None, element) for element in elements]
