"""The checks of `tfr`'s ops that their signatures cannot state."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from tfx_opt.dialects.func import FunctionLike, verify_signature
from tfx_opt.dialects.tfr.dialect import NAME, holds_tensors, is_list, is_tensor, keys_of
from tfx_opt.ir import Operation, StringAttr, Type
from tfx_opt.ir.types import VectorType


def verify_function(function: FunctionLike) -> None:
    verify_signature(function)
    inputs, results = function.type.inputs, function.type.results
    for index, (type, attributes) in enumerate(zip(inputs, function.argument_attrs())):
        if not holds_tensors(type) and not isinstance(attributes.get(NAME), StringAttr):
            raise function.plain_error(f"{index} attribute argument doesn't have a tfr.name attribute.")
    if any(not holds_tensors(first) and holds_tensors(second) for first, second in pairwise(inputs)):
        raise function.plain_error("tfr.tensor/tfr.tensor_list argument should be before non tensor arguments.")
    undefined = _undefined_keys(function, inputs, "argument")
    if not all(map(holds_tensors, results)):
        raise function.plain_error("None tfr.tensor/tfr.tensor_list results aren't allowed as a result.")
    if undefined := undefined + _undefined_keys(function, results, "result"):
        names = ", ".join(dict.fromkeys(undefined))
        error = function.plain_error(f"Undefined attributes are used: {names}")
        raise error.hint(f"list them after the signature: attributes {{{names}}}")


def _undefined_keys(function: Operation, types: Sequence[Type], noun: str) -> list[str]:
    """Without its keys, a list can only be told from its neighbours if it is the last."""
    undefined = [key for type in types for key in keys_of(type) if key not in function.attributes]
    lists = [index for index, type in enumerate(types) if is_list(type)]
    if undefined and lists and any(map(is_tensor, types[lists[0] :])):
        raise function.plain_error(f"tfr.tensor {noun} should be before tfr.tensor_list {noun}.")
    if undefined and len(lists) > 1:
        raise function.plain_error(f"More than one tfr.tensor_list {noun} isn't allowed.")
    return undefined


def verify_return(op: Operation) -> None:
    """The keys of a type are no part of a value, so they may differ."""
    function = op.parent
    assert isinstance(function, FunctionLike)
    if list(map(type, op.operand_types)) != list(map(type, function.type.results)):
        given, wanted = [", ".join(map(str, types)) for types in (op.operand_types, function.type.results)]
        raise op.error(f"gives ({given}), but @{function.symbol} returns ({wanted})")


def verify_list(op: Operation) -> None:
    if any(is_tensor(type) != is_list(op.result.type) for type in op.operand_types):
        raise op.error("makes a '!tfr.tensor_list' of tensors, or a '!tfr.attr' of attributes")


def verify_constant_tensor(op: Operation) -> None:
    given, made = op.operands[0].type, op.result.type
    if is_tensor(made):
        return
    if not made.has_static_shape:
        raise op.plain_error("output type should be static and ranked.")
    if isinstance(given, VectorType):
        if (given.shape, given.element) != (made.shape, made.element):
            raise op.plain_error("input and output should have same shape and element type.")
    elif made.rank != 0:
        raise op.plain_error("input can not be converted to an output tensor.")
    elif given is not made.element:
        raise op.plain_error("input and output should have the same scalar types.")
