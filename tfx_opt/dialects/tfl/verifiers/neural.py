"""Convolutions, dense layers and recurrent cells."""

from __future__ import annotations

from tfx_opt.analysis.constants import constant_ints
from tfx_opt.dialects.tf.verifiers.common import differ, inference_failure, size_of
from tfx_opt.dialects.tf.verifiers.registry import checks_constants, checks_types
from tfx_opt.dialects.tfl.ops.constraints import NONE
from tfx_opt.dialects.tfl.shapes import require_inferred_shapes
from tfx_opt.ir import DYNAMIC, Operation, TensorType
from tfx_opt.ir.types import shapes_are_compatible

_LAYER_NORM_COEFFICIENTS = slice(20, 24)


@checks_types("tfl.conv_2d")
def _convolution(op: Operation) -> None:
    ranks = [type.rank for type in op.operand_types[:2]]
    if None not in ranks:
        if ranks != [4, 4]:
            raise inference_failure(op, op.plain_error("Invalid ranks"))
        require_inferred_shapes(op)


@checks_constants("tfl.transpose_conv")
def _transposed_convolution(op: Operation) -> None:
    rank, sizes, output = op.operands[0].type.size, constant_ints(op.operands[0]), op.result.type
    if rank is not None and output.rank not in (None, rank):
        raise op.error(f"expect output type has rank = {rank}, got output type {output}")
    if sizes is not None and not shapes_are_compatible(tuple(sizes), output.shape):
        raise op.error(f"expect output type {TensorType(tuple(sizes), output.element)}, got {output}")


@checks_types("tfl.fully_connected")
def _fully_connected(op: Operation) -> None:
    tensor, filter, _ = op.operand_types
    if filter.rank not in (None, 2):
        raise op.error(f"expect 2d filter, got '{filter}'")
    if tensor.size is None or filter.shape is None or not filter.size:
        return
    units, depth = filter.shape
    if tensor.size % depth:
        raise op.error(f"expect 'input' num_elements % {depth} == 0, got input type '{tensor}'")
    if not op.results or (output := op.results[0].type).size is None:
        return
    if output.size % units:
        raise op.error(f"expect 'output' num_elements % {units} == 0, got '{output}'")
    if tensor.size // depth != output.size // units:
        raise op.error("num_input_elements / z_in != num_output_elements / z_out")


@checks_types("tfl.batch_matmul")
def _batch_matmul(op: Operation) -> None:
    require_inferred_shapes(op)


@checks_types("tfl.prelu")
def _prelu(op: Operation) -> None:
    tensor, alpha = op.operand_types
    if tensor.shape is None or alpha.shape is None or not (tensor.has_static_shape and alpha.has_static_shape):
        return
    if len(alpha.shape) != len(tensor.shape) - 1:
        raise op.error("'alpha' should have one less rank than 'input'.")
    for axis, (size, whole) in enumerate(zip(alpha.shape, tensor.shape[1:])):
        if size not in (1, whole):
            raise op.error(f"'alpha' is not broadcastable at dimension {axis}")


@checks_types("tfl.lstm")
def _lstm(op: Operation) -> None:
    weights, recurrent = op.operand("input_to_output_weights"), op.operand("recurrent_to_output_weights")
    cells = size_of(weights, 0)
    if differ(size_of(op.operands[0], -1), size_of(weights, 1)) or differ(size_of(recurrent, 0), cells):
        raise op.error("inputs don't match with the dimensions.")
    for type in op.operand_types[_LAYER_NORM_COEFFICIENTS]:
        if (
            type is not NONE
            and cells != DYNAMIC
            and (type.rank != 1 or not shapes_are_compatible(type.shape, (cells,)))
        ):
            raise op.error(
                "coefficient inputs have more than 2 dimensions or don't match the dimension with input operand "
                "`input_to_output_weights`."
            )
