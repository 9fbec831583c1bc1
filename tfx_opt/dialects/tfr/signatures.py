"""What an op takes and gives: from a `tfr.func`, or for an op that is built in, from its OpDef."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple, TypeVar

from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.ops.data_types import ELEMENTS
from tfx_opt.dialects.tf.ops.tf_type import drop_ref
from tfx_opt.dialects.tfr import Definition
from tfx_opt.dialects.tfr.dialect import DEFAULT, KIND, NAME, holds_tensors, is_list, keys_of
from tfx_opt.ir import F32, I1, I32, I64, ArrayAttr, Attribute, IntegerAttr, StringAttr, Type, TypeAttr

Item = TypeVar("Item")

MOST_TENSORS = 10_000
"""In one list that an attribute counts."""
_FIXED_ELEMENTS: dict[str, Type] = {"i1_": I1, "i32_": I32, "i64_": I64, "f32_": F32}


class SignatureError(ValueError):
    """An op or a call does not fit a signature."""


class Group(NamedTuple):
    """One tensor or a list, and the attributes that give its element type and its length."""

    is_list: bool
    type_key: str = ""
    length_key: str = ""
    element: Type | None = None
    name: str = ""

    def length(self, attributes: Mapping[str, Attribute]) -> int | None:
        if not self.is_list:
            return 1
        count = attributes.get(self.length_key or self.type_key)
        if not isinstance(count, IntegerAttr):
            return len(count.elements) if isinstance(count, ArrayAttr) else None
        if not 0 <= count.value <= MOST_TENSORS:
            raise SignatureError(f"a list has 0 to {MOST_TENSORS} tensors, not {count.value}")
        return count.value

    def elements(self, attributes: Mapping[str, Attribute]) -> list[Type] | None:
        """The element type of each tensor, if the attributes tell."""
        given, length = attributes.get(self.type_key), self.length(attributes)
        if self.is_list and isinstance(given, ArrayAttr):
            types = [each.value for each in given.elements if isinstance(each, TypeAttr)]
            return types if len(types) == length else None
        element = given.value if isinstance(given, TypeAttr) else self.element
        return None if element is None or length is None else [element] * length


class Parameter(NamedTuple):
    """An attribute of the op."""

    name: str
    default: Attribute | None
    is_tensor: bool


class Signature(NamedTuple):
    inputs: Sequence[Group]
    parameters: Sequence[Parameter]
    outputs: Sequence[Group]
    is_builtin: bool = False

    @property
    def defaults(self) -> dict[str, Attribute]:
        return {each.name: each.default for each in self.parameters if each.default is not None}

    def derived(self, inputs: Sequence[Sequence[Type]]) -> dict[str, Attribute]:
        """The attributes that follow from the types in each group of operands."""
        found: dict[str, Attribute] = {}
        for group, types in zip(self.inputs, inputs):
            elements = [TypeAttr(drop_ref(type).element) for type in types]
            if group.length_key:
                found[group.length_key] = IntegerAttr(len(types))
            if group.type_key and group.is_list and not group.length_key:
                found[group.type_key] = ArrayAttr(tuple(elements))
            elif group.type_key:
                for element in elements:
                    if (first := found.setdefault(group.type_key, element)) is not element:
                        raise SignatureError(f"its tensors of the type {group.type_key} are both {first} and {element}")
        return found


def symbol_for(op_name: str) -> str:
    """`tf.MyAddN` is `tf__my_add_n`."""
    return re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", op_name).replace(".", "_")


def op_name_for(symbol: str) -> str:
    return "tf." + re.sub("_([a-z])", lambda start: start[1].upper(), symbol.removeprefix("tf_"))


def split(
    items: Sequence[Item], groups: Sequence[Group], attributes: Mapping[str, Attribute], noun: str
) -> list[list[Item]]:
    """An op's operands or results, by group. One list may take all that the others leave."""
    lengths = [group.length(attributes) for group in groups]
    known = sum(filter(None, lengths))
    if lengths.count(None) > 1:
        raise SignatureError(f"no attribute gives the lengths of its lists of {noun}s, as N does in tensor_list<N, T>")
    if known > len(items) or (known < len(items) and None not in lengths):
        raise SignatureError(f"it has {len(items)} {noun}(s), not {known}{' or more' * (None in lengths)}")
    remaining = iter(items)
    return [[next(remaining) for _ in range(len(items) - known if length is None else length)] for length in lengths]


def signature_of(function: Definition) -> Signature:
    arguments = list(zip(function.type.inputs, function.argument_attrs()))
    return Signature(
        [_declared_group(type, notes) for type, notes in arguments if holds_tensors(type)],
        [
            Parameter(_text(notes, NAME), notes.get(DEFAULT), _text(notes, KIND) == "tensor")
            for type, notes in arguments
            if not holds_tensors(type)
        ],
        list(map(_declared_group, function.type.results, function.result_attrs())),
    )


def _text(notes: Mapping[str, Attribute], key: str) -> str:
    return note.value if isinstance(note := notes.get(key), StringAttr) else ""


def _declared_group(type: Type, notes: Mapping[str, Attribute]) -> Group:
    *_, length_key, type_key = ("", "", *keys_of(type))
    return Group(is_list(type), type_key, length_key, _FIXED_ELEMENTS.get(type_key), _text(notes, NAME))


@cache
def builtin_signature(op_name: str) -> Signature | None:
    """Its parameters are the attributes that no operand gives, in the order of the OpDef."""
    from tfx_opt.formats.graphdef.attributes import import_attribute

    op_def = protos.op_def(op_name.removeprefix("tf."))
    if op_def is None:
        return None
    inputs = list(map(_builtin_group, op_def.input_arg))
    derived = {key for group in inputs for key in (group.type_key, group.length_key)}
    parameters = [
        Parameter(
            each.name,
            import_attribute(each.default_value, str) if each.HasField("default_value") else None,
            each.type == "tensor",
        )
        for each in op_def.attr
        if each.name not in derived
    ]
    return Signature(inputs, parameters, list(map(_builtin_group, op_def.output_arg)), is_builtin=True)


def _builtin_group(argument: protos.Proto) -> Group:
    is_run = bool(argument.number_attr or argument.type_list_attr)
    type_key = argument.type_attr or argument.type_list_attr
    return Group(is_run, type_key, argument.number_attr, ELEMENTS.get(argument.type), argument.name)
