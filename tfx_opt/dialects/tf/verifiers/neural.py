"""Convolutions, biases, normalization and losses."""

from __future__ import annotations

from tfx_opt.dialects.tf.verifiers.common import (
    differ,
    inference_failure,
    require_rank,
    require_rank_at_least,
    require_results,
    size_of,
)
from tfx_opt.dialects.tf.verifiers.registry import checks_types
from tfx_opt.ir import DYNAMIC, Operation, TensorType
from tfx_opt.ir.types import broadcast_shapes


def _channel_axis(op: Operation) -> int:
    return 1 if (op.get_str("data_format") or "").startswith("NC") else -1


@checks_types("BiasAdd BiasAddGrad")
def _bias(op: Operation) -> None:
    value, channels = op.operands[0], _channel_axis(op)
    rank, word = (3, "three") if channels == 1 else (2, "two")
    problem = f"operand to have rank at least {word} with `{op.get_str('data_format')}` data format"
    require_rank_at_least(op, value, rank, f"requires {op.spec.operands[0].name} {problem}")
    for bias in op.operands[1:]:
        require_rank(op, bias, 1, "requires bias operand to have rank exactly one")
        if differ(size_of(value, channels), size_of(bias, 0)):
            raise op.error(
                "requires channel dimension and feature dimension to match; "
                f"found {size_of(value, channels)} and {size_of(bias, 0)}, respectively"
            )


def _verify_steps(op: Operation, rank: int) -> None:
    for name in ("strides", "dilations"):
        steps = op.get_ints(name) or []
        if len(steps) != rank:
            raise op.plain_error(f"requires {name} attribute length to be {rank}")
        if min(steps) <= 0:
            raise op.plain_error(f"requires positive {name}")


def _explicit_paddings(op: Operation, rank: int) -> list[int]:
    if op.get_str("padding") != "EXPLICIT":
        return [0] * 2 * rank
    if "explicit_paddings" not in op.attributes:
        raise op.plain_error("requires attribute 'explicit_paddings' with 'EXPLICIT' padding mode")
    amounts = op.get_ints("explicit_paddings") or []
    if len(amounts) != 2 * rank:
        raise op.plain_error(f"requires explicit_paddings attribute length to be {2 * rank}")
    if min(amounts) < 0:
        raise op.plain_error("requires non negative explicit paddings")
    return amounts


@checks_types("Conv2D Conv3D")
def _convolution(op: Operation) -> None:
    (image, kernel), rank, channels = op.operands, 4 if op.name == "tf.Conv2D" else 5, _channel_axis(op)
    if image.type.rank not in (None, rank) or kernel.type.rank not in (None, rank):
        raise op.plain_error(f"requires operands to be {rank}D tensor")
    amounts = _explicit_paddings(op, rank)
    _verify_steps(op, rank)
    depth, group = size_of(image, channels), size_of(kernel, -2)
    if DYNAMIC not in (depth, group) and (not group or depth % group):
        raise op.error(
            "requires the number of input channels to be divisible by the number of filter input channels; "
            f"found {depth} and {group}, respectively"
        )
    sizes = [size_of(image, 0), *[DYNAMIC] * (rank - 1)]
    sizes[channels] = size_of(kernel, -1)
    strides, dilations = op.get_ints("strides") or [], op.get_ints("dilations") or []
    for index in range(rank - 2):
        axis = index + (2 if channels == 1 else 1)
        size, window, stride = size_of(image, axis), size_of(kernel, index), strides[axis]
        if DYNAMIC in (size, window):
            continue
        reach = 1 if op.get_str("padding") == "SAME" else (window - 1) * dilations[axis] + 1
        # Division rounds towards zero here, as in TensorFlow.
        room = size + amounts[2 * axis] + amounts[2 * axis + 1] - reach + stride
        if room <= -stride:
            raise inference_failure(op, op.error(f"has a window of size {reach} for a dimension of size {size}"))
        sizes[axis] = max(room, 0) // stride
    require_results(op, [TensorType(tuple(sizes), image.type.element)])


@checks_types("Conv2DBackpropInput")
def _convolution_input_gradient(op: Operation) -> None:
    for operand in op.operands[1:]:
        require_rank(op, operand, 4, "requires operands to be 4D tensor")
    require_rank(op, op.result, 4, "requires result to be 4D tensor")
    _explicit_paddings(op, 4)
    _verify_steps(op, 4)


@checks_types("MaxPoolGrad")
def _pool_gradient(op: Operation) -> None:
    for port, operand in zip(op.spec.operands, op.operands):
        require_rank(op, operand, 4, f"requires {port.name} to be rank 4")


@checks_types("FusedBatchNorm")
def _batch_norm(op: Operation) -> None:
    for port, operand in zip(op.spec.operands, op.operands):
        rank = 4 if port.name == "x" else 1
        require_rank(op, operand, rank, f"requires {port.name} to be a {rank}D float tensor")


@checks_types("Softmax")
def _softmax(op: Operation) -> None:
    require_rank_at_least(op, op.operands[0], 1, "requires operand to have rank at least 1")


@checks_types("SoftmaxCrossEntropyWithLogits")
def _cross_entropy(op: Operation) -> None:
    features, labels = [type.shape for type in op.operand_types]
    if features is not None and labels is not None and len(broadcast_shapes(features, labels) or ()) != 2:
        raise op.error("requires features and labels to be broadcast compatible to rank two")


@checks_types("SparseSoftmaxCrossEntropyWithLogits")
def _sparse_cross_entropy(op: Operation) -> None:
    features, labels = op.operands
    require_rank(op, features, 2, "requires features operand of rank two")
    require_rank(op, labels, 1, "requires labels operand of rank one")
    if differ(size_of(features, 0), size_of(labels, 0)):
        raise op.error("requires features and labels with matching first dimension")
