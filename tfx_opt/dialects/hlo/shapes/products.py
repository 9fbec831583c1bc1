"""Products of matrices, linear algebra, Fourier transforms and batch normalization."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from tfx_opt.dialects.hlo.ops.attributes import (
    DotDimensions,
    MhloRaggedDotDimensions,
    RaggedDotDimensions,
    in_dialect,
)
from tfx_opt.dialects.hlo.shapes.inference import rule
from tfx_opt.dialects.hlo.shapes.tensors import (
    Ints,
    Ranked,
    check_axes,
    check_axis,
    one_element,
    one_shape,
    others,
    part_of,
    sizes_agree,
    tensor,
)
from tfx_opt.dialects.quant.types import QuantizedType
from tfx_opt.ir import F32, F64, ComplexType, Shape, TensorType, Type
from tfx_opt.ir.elements import scalar_type
from tfx_opt.shapes.dims import broadcast, require, same_shape, same_size

_EINSUM = re.compile(r"([A-Za-z,]*)->([A-Za-z]*)")


def check_precisions(precisions: Sequence[str]) -> None:
    require(len(precisions) <= 2, "precision_config has more elements than the op has operands")


def product_element(lhs: Type, rhs: Type, result: Type | None) -> Type:
    """A product may be accumulated in any type, which its result says."""
    if isinstance(lhs.element, QuantizedType):
        require(isinstance(rhs.element, QuantizedType), "cannot multiply a quantized tensor by one that is not")
    return (result or lhs).element


def _dot_shape(lhs: Shape, rhs: Shape, numbers: DotDimensions | RaggedDotDimensions, groups: Ints = ()) -> Shape:
    batching = numbers.lhs_batching_dimensions, numbers.rhs_batching_dimensions
    contracting = numbers.lhs_contracting_dimensions, numbers.rhs_contracting_dimensions
    in_lhs, in_rhs = batching[0] + contracting[0], batching[1] + contracting[1] + groups
    check_axes("the batching and contracting dimensions of the left operand", in_lhs, len(lhs))
    check_axes("the batching and contracting dimensions of the right operand", in_rhs, len(rhs))
    for name, (left, right) in (("batching", batching), ("contracting", contracting)):
        require(len(left) == len(right), f"the operands must have equally many {name} dimensions")
        for a, b in zip(left, right):
            require(sizes_agree(lhs[a], rhs[b]), f"the {name} dimensions {a} and {b} have sizes {lhs[a]} and {rhs[b]}")
    batch = [same_size(lhs[a], rhs[b]) for a, b in zip(*batching)]
    return (*batch, *others(lhs, *in_lhs), *others(rhs, *in_rhs))


@rule("dot_general")
def dot_general(
    lhs: Ranked,
    rhs: Ranked,
    *,
    dot_dimension_numbers: DotDimensions,
    precision_config: Sequence[str] = (),
    algorithm: object = None,
    result: Type | None = None,
) -> Type:
    check_precisions(precision_config)
    require(not algorithm or set(precision_config) <= {"DEFAULT"}, "an algorithm needs the precision DEFAULT")
    return tensor(_dot_shape(lhs.shape, rhs.shape, dot_dimension_numbers), product_element(lhs, rhs, result))


@rule("dot")
def dot(lhs: Ranked, rhs: Ranked, *, precision_config: Sequence[str] = (), result: Type | None = None) -> Type:
    require(lhs.rank in (1, 2) and rhs.rank in (1, 2), "multiplies only vectors and matrices")
    numbers = DotDimensions((), (), [lhs.rank - 1], [0])
    return dot_general(lhs, rhs, dot_dimension_numbers=numbers, precision_config=precision_config, result=result)


@rule("chlo.ragged_dot mhlo.ragged_dot")
def ragged_dot(
    lhs: Type,
    rhs: Type,
    sizes: Ranked,
    *,
    ragged_dot_dimension_numbers: RaggedDotDimensions | MhloRaggedDotDimensions,
    result: Type | None = None,
) -> Type:
    """If it is a contracting dimension that is ragged, each group has a result of its own."""
    numbers = ragged_dot_dimension_numbers
    plain: Any = in_dialect(getattr(numbers, "dot_dimension_numbers", numbers), "stablehlo")
    require(isinstance(plain, DotDimensions | RaggedDotDimensions), f"'{plain}' are not the dimension numbers of a dot")
    element = product_element(lhs, rhs, result)
    if lhs.shape is None or rhs.shape is None:
        return TensorType(None, element)
    require(
        len(numbers.lhs_ragged_dimensions) == 1 and sizes.shape, "needs one ragged dimension, and the groups' sizes"
    )
    (ragged,), groups = numbers.lhs_ragged_dimensions, numbers.rhs_group_dimensions
    check_axis("the ragged dimension", ragged, len(lhs.shape))
    is_contracted = ragged in plain.lhs_contracting_dimensions
    is_kept = not is_contracted and ragged not in plain.lhs_batching_dimensions
    require(
        len(groups) == is_kept, "needs a group dimension just if the ragged one is neither batching nor contracting"
    )
    shape = _dot_shape(lhs.shape, rhs.shape, plain, groups)
    count = same_size(sizes.shape[-1], *[rhs.shape[axis] for axis in groups])
    return tensor((count,) * is_contracted + shape, element)


@rule("einsum unary_einsum")
def einsum(*operands: Ranked, einsum_config: str, result: Type | None = None) -> Type:
    """A single operand may be written as the second, after a scalar."""
    element = (result or operands[0]).element
    if not (equation := _EINSUM.fullmatch(einsum_config.replace(" ", ""))):
        return result or TensorType(None, element)  # It has an ellipsis, or leaves its output to be worked out.
    terms = equation[1].split(",")
    require(
        [len(term) for term in terms] == [each.rank for each in operands],
        f"'{einsum_config}' does not fit the operands",
    )
    sizes: dict[str, Shape | None] = {}
    for term, operand in zip(terms, operands):
        for label, size in zip(term, operand.shape):
            sizes[label] = broadcast(sizes.get(label, ()), (size,))
    require(sizes.keys() >= set(equation[2]), f"the output of '{einsum_config}' has a label that no input has")
    return tensor([size for label in equation[2] for size in sizes[label] or ()], element)


def _check_square(matrix: Ranked) -> None:
    require(matrix.rank >= 2 and sizes_agree(*matrix.shape[-2:]), f"needs square matrices, but has '{matrix}'")


@rule("cholesky")
def cholesky(a: Ranked) -> Type:
    _check_square(a)
    return a


@rule("triangular_solve")
def triangular_solve(a: Ranked, b: Ranked, *, left_side: bool, transpose_a: str) -> Type:
    _check_square(a)
    require(transpose_a != "TRANSPOSE_INVALID", "transpose_a cannot be TRANSPOSE_INVALID")
    require(a.rank == b.rank, "requires the same rank for both operands")
    same_size(a.shape[-1], b.shape[-2 if left_side else -1])
    same_shape(a.shape[:-2], b.shape[:-2])
    return tensor(b.shape, one_element("all operands and results", b, a))


@rule("fft")
def fft(operand: Ranked, *, fft_type: str, fft_length: Ints) -> Type:
    rank, element = len(fft_length), operand.element
    require(1 <= rank <= min(3, operand.rank), f"cannot transform {rank} dimensions of '{operand}'")
    require(min(fft_length) >= 0, "fft_length must not be negative")
    takes = element in (F32, F64) if fft_type == "RFFT" else isinstance(element, ComplexType)
    require(takes, f"cannot take the {fft_type} of '{element}'")
    if fft_type in ("FFT", "IFFT"):
        return operand
    half = (*fft_length[:-1], fft_length[-1] // 2 + 1 if fft_length[-1] else 0)
    if fft_type == "RFFT":
        same_shape(operand.shape[-rank:], fft_length)
        return tensor(operand.shape[:-rank] + half, ComplexType(scalar_type(element)))
    same_shape(operand.shape[-rank:], half)
    return tensor(operand.shape[:-rank] + fft_length, part_of(element))


def _normalized(wholes: list[Ranked], vectors: list[Ranked], axis: int) -> tuple[Type, Type]:
    """The type of the batch, and that of a value for each feature."""
    element = one_element("all operands and results", *wholes, *vectors)
    whole = one_shape(wholes, element)
    check_axis("feature_index", axis, wholes[0].rank)
    return whole, tensor([same_size(wholes[0].shape[axis], *[each.shape[0] for each in vectors])], element)


@rule("batch_norm_inference")
def batch_norm_inference(operand: Ranked, *vectors: Ranked, feature_index: int) -> Type:
    return _normalized([operand], list(vectors), feature_index)[0]


@rule("batch_norm_training")
def batch_norm_training(operand: Ranked, *vectors: Ranked, feature_index: int) -> list[Type]:
    whole, vector = _normalized([operand], list(vectors), feature_index)
    return [whole, vector, vector]


@rule("batch_norm_grad")
def batch_norm_grad(
    operand: Ranked, scale: Ranked, mean: Ranked, variance: Ranked, gradient: Ranked, *, feature_index: int
) -> list[Type]:
    whole, vector = _normalized([operand, gradient], [scale, mean, variance], feature_index)
    return [whole, vector, vector]
