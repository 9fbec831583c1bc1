"""Ops that rearrange, join or cut tensors."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.analysis.constants import constant_ints
from tfx_opt.dialects.quant.types import UniformType
from tfx_opt.dialects.tf.ops.tf_type import STRING
from tfx_opt.dialects.tf.verifiers.common import constant_int, differ, inference_failure, size_of
from tfx_opt.dialects.tf.verifiers.registry import checks_constants, checks_types
from tfx_opt.dialects.tfl.shapes import require_inferred_shapes
from tfx_opt.dialects.tfl.verifiers.conditions import are_stored_alike
from tfx_opt.ir import DYNAMIC, FloatType, IntegerType, Operation, Shape, TensorType, Type
from tfx_opt.ir.types import shapes_are_compatible
from tfx_opt.shapes.dims import replaced


@checks_constants("tfl.reshape")
def _reshape(op: Operation) -> None:
    tensor, output = op.operands[0].type, op.result.type
    if (rank := op.operands[1].type.rank) not in (None, 1):
        raise op.error(f"requires 'shape' to be rank 1, but got {rank}")
    open_axes = [axis for axis, size in enumerate(constant_ints(op.operands[1]) or ()) if size == -1]
    if len(open_axes) > 1:
        raise op.error(
            "requires 'shape' to have at most one dynamic dimension, but got multiple dynamic dimensions at indices "
            f"{open_axes[0]} and {open_axes[1]}. You need to set up the unspecified size(s) to avoid this problem, for "
            "example,setting batch size in keras model or setting unspecified input size(s) with fixed ones."
        )
    if tensor.size is not None and output.size not in (None, tensor.size):
        raise op.error(
            "requires 'output' number of elements to match 'input' number of elements, "
            f"but got {output.size} and {tensor.size}"
        )
    if not are_stored_alike(tensor.element, output.element):
        raise op.error("failed to verify that input and output must have same element type")
    require_inferred_shapes(op)


@checks_constants("tfl.transpose")
def _transpose(op: Operation) -> None:
    (tensor, permutation), output = op.operand_types, op.result.type
    if tensor.rank is not None and permutation.size not in (None, tensor.rank):
        raise op.error("perm tensor elements size is not equal to input tensor rank")
    if (written := constant_ints(op.operands[1])) is None:
        return
    order: dict[int, None] = {}
    for index, axis in enumerate(written):
        if not -len(written) <= axis < len(written):
            raise op.error(f"perm[{index}] must be in [-rank, rank)")
        if axis % len(written) in order:
            raise op.error(f"perm[{index}] cannot have duplicated axis")
        order[axis % len(written)] = None
    if tensor.shape is not None:
        _require_result(op, 0, tuple([tensor.shape[axis] for axis in order]), "expect output type {}, got {}")
    before, after = tensor.element, output.element
    if not isinstance(before, UniformType) or not isinstance(after, UniformType) or after.axis is None:
        return
    if dict(enumerate(order)).get(after.axis) != before.axis:
        raise op.error("has mismatched quantized axes of input and output")


def _require_result(op: Operation, index: int, shape: Shape, wording: str) -> None:
    """`wording` has places for the expected type and the actual one."""
    actual = op.results[index].type
    if not shapes_are_compatible(shape, actual.shape):
        raise op.error(wording.format(TensorType(shape, actual.element), actual))


@checks_types("tfl.concatenation")
def _concatenation(op: Operation) -> None:
    output, axis = op.result.type.shape, op.get_int("axis") or 0
    if output is None:
        return
    if not -len(output) <= axis < len(output):
        raise op.error("concatenation dimension must be in [-rank, rank)")
    axis %= len(output)
    expected = [(size, "output") for size in output]
    for index, type in enumerate(op.operand_types):
        if type.rank not in (None, len(output)):
            counts = f"expected {len(output)}, got {type.rank}"
            raise op.error(f"rank of operand #{index} must be equal to rank of output, {counts}")
        for at, (size, (known, source)) in enumerate(zip(type.shape or (), expected)):
            if at != axis and differ(size, known):
                what = f"dimension size of dimension #{at} of"
                counts = f"expected {known}, got {size}"
                raise op.error(f"{what} operand #{index} must be equal to {what} {source}, {counts}")
            if known == DYNAMIC:
                expected[at] = size, f"operand #{index}"
    sizes = [size_of(operand, axis) for operand in op.operands]
    if DYNAMIC not in sizes and differ(sum(sizes), output[axis]):
        raise op.error(
            f"dimension size of dimension #{axis} of output must be equal to the sum of dimension sizes of "
            f"dimension #{axis}, expected {sum(sizes)}, got {output[axis]}"
        )


@checks_types("tfl.pack")
def _pack(op: Operation) -> None:
    if len(op.operands) != op.get_int("values_count"):
        raise op.error("input count should match 'values_count' attribute")
    first, axis = op.operands[0].type, op.get_int("axis") or 0
    if first.rank is not None and not -first.rank - 1 <= axis <= first.rank:
        raise op.error(
            f"attribute 'axis' should be in range [-rank - 1, rank + 1), got rank = {first.rank}, and axis = {axis}"
        )
    for type in op.operand_types:
        if not shapes_are_compatible(first.shape, type.shape):
            raise op.error(f"operands should be of the same type. got '{first}', '{type}'")


@checks_types("tfl.unpack")
def _unpack(op: Operation) -> None:
    tensor, axis, problem = op.operands[0].type, op.get_int("axis") or 0, None
    if len(op.results) != op.get_int("num"):
        problem = "output count should match 'num' attribute"
    elif tensor.rank == 0:
        problem = "input should be of rank larger than 0"
    elif tensor.rank is not None and not -tensor.rank <= axis < tensor.rank:
        problem = f"attribute 'axis' should be in range [-rank, rank), got axis = {axis}, and rank = {tensor.rank}"
    elif differ(size_of(op.operands[0], axis), len(op.results)):
        problem = "output count should match the size of the input along 'axis'"
    if problem:
        raise inference_failure(op, op.plain_error(problem))
    require_inferred_shapes(op)


def _split_axis(op: Operation, tensor: Type, axis: int | None) -> int | None:
    """The axis, if both it and the tensor's rank are known."""
    if len(op.results) != op.get_int("num_splits"):
        raise op.error("output count should match 'num_splits' attribute")
    if axis is None or tensor.rank is None:
        return None
    if not -tensor.rank <= axis < tensor.rank:
        raise op.error("'split_dim' should be in [-rank, rank)")
    return axis


def _require_pieces(op: Operation, tensor: Type, axis: int, sizes: Sequence[int]) -> None:
    for index, (size, result) in enumerate(zip(sizes, op.result_types)):
        shape = replaced(tensor.shape or (), axis, size)
        if not shapes_are_compatible(shape, result.shape) or not are_stored_alike(tensor.element, result.element):
            raise op.error(f"output #{index} should be '{TensorType(shape, tensor.element)}' instead got '{result}'")


@checks_constants("tfl.split")
def _split(op: Operation) -> None:
    where, tensor = op.operands
    if (axis := _split_axis(op, tensor.type, constant_int(where))) is None:
        return
    whole, count = size_of(tensor, axis), len(op.results)
    if whole != DYNAMIC and whole % count:
        raise op.error("'num_splits' should evenly divide 'split_dim' axis")
    _require_pieces(op, tensor.type, axis, [DYNAMIC if whole == DYNAMIC else whole // count] * count)


@checks_constants("tfl.split_v")
def _split_by_sizes(op: Operation) -> None:
    tensor, sizes = op.operands[0], constant_ints(op.operands[1])
    if (axis := _split_axis(op, tensor.type, constant_int(op.operands[2]))) is None or sizes is None:
        return
    if len(sizes) != len(op.results):
        raise op.error(f"'size_splits' should be 'tensor<{len(op.results)}xi32>'")
    if min(sizes) < -1:
        raise op.error("elements of 'size_splits' should be greater than or equal to -1")
    if sizes.count(-1) > 1:
        raise op.error("'size_splits' can only have one -1")
    if (whole := size_of(tensor, axis)) != DYNAMIC:
        rest, of_axis = whole - sum([size for size in sizes if size > 0]), "the dimension size of 'split_dim' axis"
        if -1 in sizes and rest < 0:
            raise op.error(f"sum of non-negative elements of 'size_splits' is greater than {of_axis}")
        if -1 not in sizes and rest:
            raise op.error(f"sum of 'size_splits' should match {of_axis}")
        sizes = [rest if size == -1 else size for size in sizes]
    _require_pieces(op, tensor.type, axis, sizes)


@checks_constants("tfl.slice")
def _slice(op: Operation) -> None:
    tensor = op.operands[0]
    for name, vector in zip(("begin", "size"), op.operand_types[1:]):
        if tensor.type.rank is not None and vector.size not in (None, tensor.type.rank):
            raise op.error(f"{name} tensor elements size is not equal to input tensor rank")
    begins, sizes = constant_ints(op.operands[1]) or [], constant_ints(op.operands[2]) or []
    for axis, begin in enumerate(begins):
        if begin < 0:
            raise op.error(f"begin[{axis}] cannot be negative")
    for axis, size in enumerate(sizes):
        if size < -1:
            raise op.error(f"size[{axis}] cannot be negative other than -1")
    for axis, (begin, size, whole) in enumerate(zip(begins, sizes, tensor.type.shape or ())):
        if whole != DYNAMIC and begin > whole:
            raise op.error(f"begin[{axis}] cannot exceed dimension length: {whole}")
        if whole != DYNAMIC and begin + size > whole:
            raise op.error(f"begin[{axis}] + size[{axis}] cannot exceed dimension length: {whole}")


@checks_types("tfl.strided_slice")
def _strided_slice(op: Operation) -> None:
    lengths = [size_of(operand, 0) for operand in op.operands[1:]]
    if any(type.rank not in (None, 1) for type in op.operand_types[1:]) or len(set(lengths) - {DYNAMIC}) > 1:
        raise op.error("requires 'begin', 'end' and 'strides' to be vectors of one length")


@checks_types("tfl.gather")
def _gather(op: Operation) -> None:
    params = op.operands[0].type
    if params.element is STRING and params.rank not in (None, 1):
        raise op.error(f"expect 1d input when the given type is string, got '{params}'")


@checks_constants("tfl.scatter_nd")
def _scatter(op: Operation) -> None:
    indices, updates, _ = op.operand_types
    if indices.shape and updates.shape is not None:
        outer = indices.shape[:-1]
        if not shapes_are_compatible(outer, updates.shape[: len(outer)]):
            raise op.error(f"requires 'updates' to have an entry for each index, but got '{updates}' for '{indices}'")
    require_inferred_shapes(op)


@checks_types("tfl.bitcast")
def _bitcast(op: Operation) -> None:
    source, target = op.operands[0].type, op.result.type
    elements = [element for element in (source.element, target.element) if isinstance(element, IntegerType | FloatType)]
    widths = [element.width for element in elements if element.width]
    if len(widths) != 2:
        return
    narrow, wide = (source, target) if widths[0] < widths[1] else (target, source)
    parts, rest = divmod(max(widths), min(widths))
    expected = None if wide.shape is None else wide.shape + (parts,) * (parts > 1)
    if rest or not shapes_are_compatible(expected, narrow.shape):
        raise op.error(f"requires '{source}' and '{target}' to hold the same bits")
