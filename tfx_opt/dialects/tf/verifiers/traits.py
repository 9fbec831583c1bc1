"""The checks that an op gets from its traits."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

from tfx_opt.dialects.tf.ops.tf_type import (
    are_broadcast_compatible,
    are_cast_compatible,
    drop_ref,
    drop_ref_and_subtypes,
)
from tfx_opt.dialects.tf.verifiers.common import require_rank, result_mismatch
from tfx_opt.ir import DYNAMIC, ElementsAttr, Operation, Shape, Value
from tfx_opt.ir.spec import CONSTANT, OpSpec
from tfx_opt.ir.types import broadcast_shapes, shapes_are_compatible, spell_shape


def verify_same_shape(op: Operation) -> None:
    shapes = [value.type.shape for value in (*op.operands, *op.results) if value.type.shape is not None]
    if len(set(map(len, shapes))) > 1 or any(len(set(sizes) - {DYNAMIC}) > 1 for sizes in zip(*shapes)):
        raise op.error("requires the same shape for all operands and results")


def _same_element_type(op: Operation) -> None:
    if len({value.type.element for value in (*op.operands, *op.results)}) > 1:
        raise op.error("requires the same element type for all operands and results")


def _compatible_element_types(op: Operation) -> None:
    if len({drop_ref_and_subtypes(value.type.element) for value in (*op.operands, *op.results)}) > 1:
        raise op.error("requires compatible element types for all operands and results")


def _compatible_types(op: Operation) -> None:
    verify_same_shape(op)
    _compatible_element_types(op)


def _operand_may_be_a_reference(op: Operation) -> None:
    verify_same_shape(op)
    result = op.results[0].type.element
    for operand in op.operand_types:
        if not (are_cast_compatible(operand.element, result) or drop_ref(operand.element) is result):
            raise op.plain_error("requires all operands and results to have compatible element types")


def verify_broadcast(op: Operation) -> None:
    """The ranked operands broadcast, and give the last dimensions of the result."""
    shapes = [type.shape for type in op.operand_types if type.shape is not None]
    common: Shape | None = ()
    for shape in shapes:
        if common is None or (common := broadcast_shapes(common, shape)) is None:
            raise op.error("operands don't have broadcast-compatible shapes")
    result = op.results[0].type.shape
    if common and len(shapes) < len(op.operands):  # An unranked operand may stretch any dimension of size one.
        common = tuple([DYNAMIC if size == 1 else size for size in common])
    if common and result is not None and not shapes_are_compatible(common, result[-len(common) :]):
        raise op.error(
            f"result type '{spell_shape(result)}' not broadcast compatible with broadcasted operands's shapes "
            f"'{spell_shape(common)}'"
        )


def _constant(op: Operation) -> None:
    value = op.get_attr("value", ElementsAttr)
    if value is None or (op.spec.dialect != "tf" and value.type.element is not op.result.type.element):
        return  # TFLite's constant may claim any other type. It can then be neither run nor written.
    if not are_broadcast_compatible(value.type, op.result.type):
        raise result_mismatch(op, [value.type])


def _has_rank(trait: str, kind: str, index: int, rank: int, op: Operation) -> None:
    require_rank(op, (op.operands if kind == "operand" else op.results)[index], rank, f"failed to verify that {trait}")


def _named(op: Operation, name: str) -> Value:
    ports = [port.name for port in (*op.spec.operands, *op.spec.results)]
    return (*op.operands, *op.results)[ports.index(name)]


def _dynamically_equal(trait: str, names: list[str], op: Operation) -> None:
    if not are_cast_compatible(*[_named(op, name).type for name in names]):
        raise op.error(f"failed to verify that {trait}")


def _keeps_element_type(op: Operation) -> None:
    if op.operands[0].type.element is not op.results[0].type.element:
        raise op.error("failed to verify that input and output must have same element type")


_CHECKS: dict[str, Callable[[Operation], None]] = {
    "ResultsBroadcastableShape": verify_broadcast,
    "SameOperandsAndResultShape": verify_same_shape,
    "SameOperandsAndResultElementType": _same_element_type,
    "SameOperandsAndResultElementTypeResolveRef": _compatible_element_types,
    "SameOperandsAndResultTypeResolveRef": _compatible_types,
    "OperandsSameAsResultsTypeOrRef": _operand_may_be_a_reference,
    "input and output must have same element type": _keeps_element_type,
    CONSTANT: _constant,
}


def trait_checks(spec: OpSpec) -> list[Callable[[Operation], None]]:
    """Some traits are sentences, such as "operand 1 is 2-D", which are also their own error messages."""
    checks = [check for trait, check in _CHECKS.items() if trait in spec.traits]
    for trait in sorted([trait for trait in spec.traits if " " in trait]):
        if match := re.fullmatch(r"(operand|result) (\d+) is (\d+)-D", trait):
            checks.append(partial(_has_rank, trait, match[1], int(match[2]), int(match[3])))
        elif match := re.fullmatch(r"all of \{(.*)\} have dynamically equal types", trait):
            checks.append(partial(_dynamically_equal, trait, match[1].split(", ")))
    return checks
