"""Finds the dilated convolutions that TensorFlow's Python spells with `SpaceToBatchND` and `BatchToSpaceND`.

Between those two, a dense convolution sees every `block`th pixel of the padded image. So the three are a dilated
convolution whose padding is what the first adds, less what the last crops.
"""

from __future__ import annotations

from typing import NamedTuple

from tfx_opt.analysis.constants import constant_ints
from tfx_opt.dialects.tf.transforms.reshaping import only_user, paddings_of
from tfx_opt.ir import DYNAMIC, Operation, TensorType, Value
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.ir.types import F16, F32
from tfx_opt.rewrite.rule_set import RuleSet
from tfx_opt.rewrite.worklist import Rewriter

Pair = tuple[int, int]
"""Amounts before and after an axis."""

_SPATIAL = (1, 2)


class _Chain(NamedTuple):
    """The ops in the order in which they run."""

    to_batch: Operation
    expand: Operation | None
    conv: Operation
    squeeze: Operation | None
    pad: Operation | None
    bias: Operation | None
    to_space: Operation


def dilation_rules(*, dynamic_shapes: bool) -> RuleSet:
    """With `dynamic_shapes`, an image's rank is all that must be known."""
    rules = RuleSet()

    @rules("tf.BatchToSpaceND")
    def dilate(op: Operation, build: Rewriter) -> bool:
        chain = _chain_before(op)
        if chain is None or op.result.type.element not in (F32, F16):
            return False
        image = chain.to_batch.operands[0].type
        is_known = image.shape is not None if dynamic_shapes else image.has_static_shape
        return is_known and _dilate(chain, build)

    return rules


def _chain_before(to_space: Operation) -> _Chain | None:
    value = to_space.operands[0]

    def take(*names: str) -> Operation | None:
        nonlocal value
        op = value.defined_by(*names) if only_user(value) else None
        if op is not None:
            value = op.operands[0]
        return op

    bias, pad, squeeze = take("tf.BiasAdd"), take("tf.Pad"), take("tf.Squeeze")
    conv, expand = take("tf.Conv2D", "tf.DepthwiseConv2dNative"), take("tf.ExpandDims")
    to_batch = value.defined_by("tf.SpaceToBatchND")
    if conv is None or to_batch is None or (expand is None) != (squeeze is None):
        return None
    if any(op and op.get_str("data_format") != "NHWC" for op in (conv, bias)):
        return None
    is_plain = conv.get_ints("strides") == conv.get_ints("dilations") == [1] * 4
    if not is_plain or conv.get_str("padding") not in ("VALID", "SAME"):
        return None
    return _Chain(to_batch, expand, conv, squeeze, pad, bias, to_space)


def _convolved_axes(chain: _Chain) -> list[int] | None:
    """For each axis of the image, that which the convolution sees it as."""
    axes = list(range(4))
    if chain.expand and chain.squeeze:
        added, removed = constant_ints(chain.expand.operands[1]) or [], chain.squeeze.get_ints("squeeze_dims") or []
        if len(added) != 1 or [axis % 4 for axis in removed] != [added[0] % 4]:
            return None
        axes.remove(added[0] % 4)
    ranks = {chain.to_batch.operands[0].type.rank, chain.to_space.result.type.rank}
    return axes if ranks == {len(axes)} and axes[0] == 0 else None


def _pairs(value: Value) -> list[Pair]:
    amounts = constant_ints(value) or []
    return list(zip(amounts[::2], amounts[1::2]))


def _dilate(chain: _Chain, build: Rewriter) -> bool:
    axes, window = _convolved_axes(chain), chain.conv.operands[1].type.shape
    blocks = constant_ints(chain.to_batch.operands[1])
    if axes is None or window is None or len(window) != 4 or DYNAMIC in window[:2]:
        return False
    if not blocks or min(blocks) < 1 or blocks != constant_ints(chain.to_space.operands[1]):
        return False
    count = len(blocks)
    paddings, crops = _pairs(chain.to_batch.operands[2]), _pairs(chain.to_space.operands[2])
    zeros = paddings_of(chain.pad) if chain.pad else [(0, 0)] * len(axes)
    if zeros is None or len(zeros) != len(axes) or not len(paddings) == len(crops) == count < len(axes):
        return False
    if not set(axes[1 : count + 1]) <= set(_SPATIAL) or any(map(any, [zeros[0], *zeros[count + 1 :]])):
        return False

    dilations, amounts = [1] * 4, [(0, 0)] * 4
    keeps_zeros = False
    for axis, block, padding, crop, zero in zip(axes[1:], blocks, paddings, crops, zeros[1:]):
        before, after = (crop[side] - zero[side] * block for side in (0, 1))
        keeps_zeros |= min(before, after) < 0
        dilations[axis], amounts[axis] = block, (padding[0] - before, padding[1] - after)
    same = [(0, 0)] * 4
    for axis, taps in zip(_SPATIAL, window):
        span = (taps - 1) * dilations[axis]
        same[axis] = span // 2, span - span // 2
        if chain.conv.get_str("padding") == "SAME":
            before = (taps - 1) // 2 * dilations[axis]
            amounts[axis] = amounts[axis][0] + before, amounts[axis][1] + span - before
    if min(map(min, amounts)) < 0:
        return False

    if keeps_zeros:
        change = "the zeros that pad this dilated convolution's result become its values, which may also shift"
        if list(map(sum, amounts)) != list(map(sum, same)) or not take_hazard(chain.conv, change):
            return False
        amounts = same
    change = "this bias moves out of the blocks, though it runs along an axis that they split"
    if chain.bias and count + 1 == len(axes) and not take_hazard(chain.bias, change):
        return False
    _rewrite(chain, build, axes, dilations, amounts, same)
    return True


def _rewrite(
    chain: _Chain, build: Rewriter, axes: list[int], dilations: list[int], amounts: list[Pair], same: list[Pair]
) -> None:
    conv, image, result = chain.conv, chain.to_batch.operands[0], chain.to_space.result
    conv.set_attr("dilations", dilations)
    if not any(map(any, amounts)):
        conv.set_attr("padding", "VALID")
    elif amounts == same:
        conv.set_attr("padding", "SAME")
    else:
        conv.set_attr("padding", "EXPLICIT")
        conv.set_attr("explicit_paddings", [amount for pair in amounts for amount in pair])

    types = [_expanded(image, axes), _expanded(result, axes), result.type, result.type]
    value = image
    for op, type in zip((chain.expand, conv, chain.squeeze, chain.bias), types):
        if op is not None:
            op.set_operand(0, value)
            value = op.result
            value.set_type(type)
            build.changed(op)
    build.replace(chain.to_space, [value])
    build.released(conv.parent, [op.result for op in (chain.to_batch, chain.pad) if op])


def _expanded(value: Value, axes: list[int]) -> TensorType:
    sizes = dict(zip(axes, value.type.shape or ()))
    return TensorType(tuple([sizes.get(axis, 1) for axis in range(4)]), value.type.element)
