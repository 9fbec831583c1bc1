from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.tf_type import VARIANT
from tfx_opt.dialects.tf.ops.tpu_ops import RECEIVE_ACTIVATIONS, SEND_GRADIENTS
from tfx_opt.ir import I32, Block, Builder, DenseArrayAttr, Operation, TensorType
from tfx_opt.ir.spec import OPERAND_SEGMENTS
from tfx_opt.pipeline import function_pass


@function_pass("tf-rewrite-tpu-embedding-ops")
def rewrite_embedding_ops(function: Func) -> None:
    """Turn the ops that receive embedding activations and send their gradients into XLA's forms.

    The two share a `tf.XlaRecvTPUEmbeddingDeduplicationData`, so a block may have only one of each.
    """
    by_block: dict[Block, dict[str, Operation]] = {}
    for op in [op for op in function.walk() if op.name in (RECEIVE_ACTIVATIONS, SEND_GRADIENTS)]:
        assert op.block is not None
        if by_block.setdefault(op.block, {}).setdefault(op.name, op) is not op:
            raise op.error("should have at most one op within a function")
    for block, ops in by_block.items():
        first = ops.get(RECEIVE_ACTIVATIONS) or ops[SEND_GRADIENTS]
        config = first.attributes["config"]
        build = Builder(block, block.first, first.location)
        data = build("tf.XlaRecvTPUEmbeddingDeduplicationData", type=TensorType((), VARIANT), config=config)
        for op in ops.values():
            attributes = dict(op.attributes)
            if op.name == SEND_GRADIENTS:
                attributes[OPERAND_SEGMENTS] = DenseArrayAttr(I32, (*map(len, op.operand_groups()), 1))
            name = op.name.replace("tf.", "tf.Xla")
            op.replace_with(Builder.before(op).op(name, [*op.operands, data], op.result_types, attributes).results)
