from __future__ import annotations

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.quant.types import UniformType
from tfx_opt.dialects.tf.rules.building import cannot_widen, splat_value
from tfx_opt.dialects.tfl.ops.constraints import NONE
from tfx_opt.dialects.tfl.rules.adjoints import (
    ADJOINTS,
    absorb_transpose_of_groups,
    can_flip_adjoint,
    is_weights,
    with_adjoint_of,
)
from tfx_opt.dialects.tfl.rules.transposes import (
    index_vector,
    last_two_swapped,
    transpose_of,
    transposed,
    transposed_type,
)
from tfx_opt.ir import DYNAMIC, F32, I32, UNIT, Builder, Operation, TensorType, Value
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.greedy import apply_rules
from tfx_opt.rewrite.rule_set import RuleSet

_ASYMMETRIC = "asymmetric_quantize_inputs"
_WIDEST_PRODUCT = 5

_products = RuleSet()


@function_pass("tfl-optimize-batch-matmul")
def optimize_batch_matmul(function: Func) -> None:
    """Choose the cheapest op for each product of matrices.

    A `tfl.batch_matmul` by a matrix of weights becomes a `tfl.fully_connected`, and one by a row of ones a `tfl.sum`.
    Any other takes over the transposes of its operands. So does a `tfl.fully_connected` without weights, by becoming
    a `tfl.batch_matmul`.
    """
    apply_rules(function, _products)


def _untransposed(matrices: Value) -> Value | None:
    transpose = transpose_of(matrices)
    return transpose.source if transpose and transpose.order == last_two_swapped(len(transpose.order)) else None


@_products("tfl.batch_matmul")
def absorb_transpose(op: Operation, build: Builder) -> Value | None:
    for position, operand in enumerate(op.operands):
        if (source := _untransposed(operand)) and can_flip_adjoint(op, position):
            return with_adjoint_of(build, op, position, source)
    return None


_products.add("tfl.batch_matmul", absorb_transpose_of_groups)


@_products("tfl.batch_matmul")
def weigh_by_fully_connected(op: Operation, build: Builder) -> Value | None:
    x, weights = op.operands
    if weights.type.rank != 2 or x.type.rank is None or not is_weights(weights) or not _suits_fully_connected(op):
        return None
    if op.get_flag("adj_x"):
        x = transposed(build, x, last_two_swapped(x.type.rank))
    if not op.get_flag("adj_y"):
        weights = transposed(build, weights, [1, 0])
    layer = build(
        "tfl.fully_connected", x, weights, build("tfl.no_value", type=NONE, value=UNIT), like=op,
        fused_activation_function="NONE", keep_num_dims=True, weights_format="DEFAULT",
    )  # fmt: skip
    if layer.op and op.get_flag(_ASYMMETRIC):
        layer.op.set_attr(_ASYMMETRIC, True)
    return layer


def _suits_fully_connected(op: Operation) -> bool:
    """Its kernels take floats, or symmetric weights of up to 8 bits that have one scale for each unit, or for all."""
    x, weights = [type.element for type in op.operand_types]
    if 0 in (op.operands[1].type.shape or ()):
        return False
    if not isinstance(weights, UniformType):
        return x is F32 and weights is F32
    units_axis = 0 if op.get_flag("adj_y") else 1
    is_symmetric = weights.storage.width <= 8 and not any(weights.zero_points)
    return is_symmetric and weights.axis in (None, units_axis) and (x is F32 or isinstance(x, UniformType))


@_products("tfl.batch_matmul")
def sum_rows(op: Operation, build: Builder) -> Value | None:
    """A row of ones times a matrix is the sum of that matrix's rows."""
    ones, x = op.operands
    if splat_value(constant_of(ones)) != 1 or op.get_flag("adj_y") or not ones.type.shape or not x.type.shape:
        return None
    if x.type.element not in (F32, I32) or ones.type.shape[-1 if op.get_flag("adj_x") else -2] != 1:
        return None
    if not cannot_widen(*[TensorType(shape[:-2], F32) for shape in (ones.type.shape, x.type.shape)]):
        return None
    axis = index_vector(build, [len(x.type.shape) - 2], "tfl.pseudo_const")
    return build("tfl.sum", x, axis, like=op, keep_dims=True)


def _is_plain_product(op: Operation) -> bool:
    """Whether a `tfl.fully_connected` only multiplies two tensors of floats, of which the second is not weights."""
    x, y, bias = op.operands
    if len(op.results) != 1 or bias.type is not NONE or is_weights(y):
        return False
    if op.get_str("fused_activation_function") != "NONE" or op.get_str("weights_format") != "DEFAULT":
        return False
    if x.type.element is not F32 or y.type.element is not F32 or not x.type.shape or not y.type.shape:
        return False
    if op.get_flag("keep_num_dims"):
        return 2 <= len(x.type.shape) <= _WIDEST_PRODUCT
    # Otherwise the op cuts its input into rows as long as the second operand's.
    return len(x.type.shape) == 2 and x.type.shape[-1] == y.type.shape[-1] != DYNAMIC


@_products("tfl.fully_connected")
def multiply_untransposed(op: Operation, build: Builder) -> Value | None:
    """The op gives x y'. For y = b' that is x b, and for x = a' it is (y a)', whose transpose a user may absorb."""
    if not _is_plain_product(op):
        return None
    x, y, _ = op.operands
    flags = dict.fromkeys([*ADJOINTS, _ASYMMETRIC], False)
    if source := _untransposed(y):
        return build.op("tfl.batch_matmul", [x, source], op.result_types, flags).result
    source = _untransposed(x)
    if source is None or x.type.rank != 2 or x.use_count > 1 or op.result.type.rank != 2:
        return None
    product = build.op("tfl.batch_matmul", [y, source], [transposed_type(op.result.type, [1, 0])], flags).result
    return transposed(build, product, [1, 0])
