"""The flags by which a `tfl.batch_matmul` transposes its operands itself."""

from __future__ import annotations

from tfx_opt.ir import DYNAMIC, FALSE, TRUE, Builder, Operation, Value

ADJOINTS = ("adj_x", "adj_y")


def may_overlook_adj_x(product: Operation) -> bool:
    """If the last batch axis of `y` is 1, TFLite's kernel merges that of `x` into its rows, whatever `adj_x` is."""
    x, y = [type.shape for type in product.operand_types]
    if x is None or len(x) < 3 or x[-3] == 1:
        return False
    return y is None or (len(y) >= 3 and y[-3] in (1, DYNAMIC))


def can_flip_adjoint(product: Operation, side: int) -> bool:
    return side == 1 or product.get_flag("adj_x") or not may_overlook_adj_x(product)


def with_adjoint_of(build: Builder, product: Operation, side: int, operand: Value) -> Value:
    """The same product, given the transpose of its operand on one side."""
    operands, flag = list(product.operands), ADJOINTS[side]
    operands[side] = operand
    attributes = {**product.attributes, flag: FALSE if product.get_flag(flag) else TRUE}
    return build.op(product.name, operands, product.result_types, attributes).result
