"""Transposes, and changing an op's `data_format` between NHWC and NCHW."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from tfx_opt.dialects.tf.analysis.references import reads_reference
from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.ir import I64, Builder, Operation, TensorType, Type, Value
from tfx_opt.rewrite.pins import is_pinned

Item = TypeVar("Item")

OTHER_FORMAT = {"NHWC": "NCHW", "NCHW": "NHWC"}
PERMUTATION_TO = {"NCHW": [0, 3, 1, 2], "NHWC": [0, 2, 3, 1]}
"""What transposes an image of the other format into this one."""


class Images(NamedTuple):
    """The positions of the operands and results that are laid out as an op's `data_format` says."""

    operands: Sequence[int] = (0,)
    results: Sequence[int] = (0,)


IMAGES = {
    "tf.AvgPool": Images(),
    "tf.BiasAdd": Images(),
    "tf.Conv2D": Images(),
    "tf.Conv2DBackpropFilter": Images(operands=(0, 2), results=()),
    "tf.Conv2DBackpropInput": Images(operands=(2,)),
    "tf.DepthwiseConv2dNative": Images(),
    "tf.FusedBatchNorm": Images(),
    "tf.FusedBatchNormGradV3": Images(operands=(0, 1)),
    "tf.FusedBatchNormV2": Images(),
    "tf.FusedBatchNormV3": Images(),
    "tf.MaxPool": Images(),
}

_NUMBERS_PER_AXIS = {"dilations": 1, "explicit_paddings": 2, "ksize": 1, "strides": 1}


def permute(items: Sequence[Item], permutation: Sequence[int], width: int = 1) -> list[Item]:
    """Reorder `items`, of which each axis has `width` in a row."""
    return [item for axis in permutation for item in items[axis * width : (axis + 1) * width]]


def inverse(permutation: Sequence[int]) -> list[int]:
    return sorted(range(len(permutation)), key=permutation.__getitem__)


def transposed_type(type: Type, permutation: Sequence[int]) -> Type:
    return type if type.shape is None else TensorType(tuple(permute(type.shape, permutation)), type.element)


def transpose(build: Builder, value: Value, permutation: Sequence[int], constant: Value) -> Value:
    """`constant` holds the `permutation`."""
    return build("tf.Transpose", value, constant, type=transposed_type(value.type, permutation))


def must_stay(op: Operation) -> bool:
    """Whether the op has a gradient of its own, or reads a TF1 variable, whose value depends on when it is read."""
    return is_pinned(op, at=op) or reads_reference(op)


def can_switch_format(op: Operation) -> bool:
    """Whether an op of `IMAGES` is sure to work on four axes, in one of the two formats."""
    if op.get_str("data_format") not in OTHER_FORMAT or must_stay(op):
        return False
    images = IMAGES[op.name]
    values = [op.operands[index] for index in images.operands] + [op.results[index] for index in images.results]
    ranks = {value.type.rank for value in values} - {None}
    if ranks - {4} or (not ranks and op.name == "tf.BiasAdd"):  # That alone takes any rank.
        return False
    return all(len(numbers) in (0, 4 * _NUMBERS_PER_AXIS[name]) for name, numbers in _axis_attributes(op).items())


def switch_format(op: Operation, *, spell_defaults: bool) -> None:
    """Give the op the other format, with its attributes and result types. Its operands and users are the caller's."""
    target = OTHER_FORMAT[op.get_str("data_format") or ""]
    permutation = PERMUTATION_TO[target]
    op.set_attr("data_format", target)
    for name, numbers in _axis_attributes(op).items():
        if spell_defaults or name in op.attributes:
            op.set_attr(name, permute(numbers, permutation, _NUMBERS_PER_AXIS[name]))
    for index in IMAGES[op.name].results:
        permute_result(op.results[index], permutation)


def switch_between_transposes(op: Operation) -> None:
    """Give the op the other format, and transpose its images on the way in and out."""
    source, images = op.get_str("data_format") or "", IMAGES[op.name]
    target = OTHER_FORMAT[source]
    switch_format(op, spell_defaults=True)

    build = Builder.before(op)
    there = build_constant(build, PERMUTATION_TO[target], I64)
    for index in images.operands:
        op.set_operand(index, transpose(build, op.operands[index], PERMUTATION_TO[target], there))

    build = Builder.after(op)
    back = build_constant(build, PERMUTATION_TO[source], I64)
    for index in images.results:
        uses = op.results[index].uses
        restored = transpose(build, op.results[index], PERMUTATION_TO[source], back)
        for user, position in uses:
            user.set_operand(position, restored)


def permute_result(result: Value, permutation: Sequence[int]) -> None:
    """Retype a result whose op now gives it transposed."""
    assert result.op is not None
    result.set_type(transposed_type(result.type, permutation))
    result.op.remove_attr("_output_shapes")


def _axis_attributes(op: Operation) -> dict[str, list[int]]:
    return {name: op.get_ints(name) or [] for name in _NUMBERS_PER_AXIS if name in op.spec.attributes}
