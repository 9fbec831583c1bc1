"""Matrix products take the form of a fully connected layer, whose weights have one row for each output."""

from __future__ import annotations

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.dialects.tfl.rules.prepare.constants import free_if_unused, transposed_weights
from tfx_opt.ir import DYNAMIC, I32, Builder, DenseElementsAttr, Operation, TensorType, Value
from tfx_opt.ir.hazards import is_safe
from tfx_opt.rewrite.rule_set import RuleSet
from tfx_opt.rewrite.worklist import Rewriter

MATRICES = RuleSet()

_SWAP = (1, 0)


@MATRICES("tf.MatMul")
def transpose_right_operand_only(op: Operation, build: Rewriter) -> bool:
    if op.get_flag("transpose_a"):
        x, weights = op.operands
        _set(build, op, _transposed(build, x), weights, transpose_b=op.get_flag("transpose_b"))
    elif not op.get_flag("transpose_b"):
        _transpose_right(build, op)
    else:
        return False
    return True


def _transpose_right(build: Rewriter, op: Operation) -> None:
    """All the products with one constant share its transpose, as those of an unrolled loop do."""
    weights, products = op.operands[1], [op]
    if weights.op is not None and constant_of(weights) is not None:
        products = [user for user in weights.users if _takes_untransposed(user, weights)]
        build.move_to(weights.op)
        build.location = op.location
    moved = _transposed(build, weights)
    for product in products:
        build.move_to(product)
        _set(build, product, product.operands[0], moved, transpose_b=True)


def _takes_untransposed(op: Operation, weights: Value) -> bool:
    is_plain = op.name == "tf.MatMul" and not op.get_flag("transpose_a") and not op.get_flag("transpose_b")
    return is_plain and op.operands[1] is weights


def _transposed(build: Builder, x: Value) -> Value:
    if moved := transposed_weights(build, x, _SWAP):
        return moved
    if is_safe() and x.type.shape is not None:
        type = TensorType(x.type.shape[::-1], x.type.element)
        return build("tf.Transpose", x, build_constant(build, _SWAP), type=type)
    # TensorFlow leaves these types unknown, which keeps the transpose of quantized weights from folding.
    order = DenseElementsAttr.of(TensorType((2,), I32), _SWAP)
    unsized = build("tf.Const", type=TensorType((DYNAMIC,), I32), value=order)
    return build("tf.Transpose", x, unsized, type=TensorType(None, x.type.element))


def _set(build: Rewriter, op: Operation, x: Value, y: Value, *, transpose_b: bool) -> None:
    old = dict.fromkeys(op.operands)
    product = build("tf.MatMul", x, y, like=op, transpose_a=False, transpose_b=transpose_b, grad_a=False, grad_b=False)
    build.replace(op, [product])
    for value in old:
        free_if_unused(build, value)
