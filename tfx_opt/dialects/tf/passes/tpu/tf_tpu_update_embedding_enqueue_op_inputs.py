from __future__ import annotations

from collections.abc import Collection

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.markers import OUTSIDE_COMPILATION, PER_REPLICA_ENQUEUES
from tfx_opt.dialects.tf.ops.tf_type import STRING
from tfx_opt.dialects.tf.ops.tpu_ops import RECEIVE_ACTIVATIONS, SEND_GRADIENTS
from tfx_opt.ir import Builder, DenseStringsAttr, Operation, TensorType
from tfx_opt.pipeline import function_pass

_LAYER = "_tpu_embedding_layer"


@function_pass("tf-tpu-update-embedding-enqueue-op-inputs")
def set_enqueue_modes(function: Func) -> None:
    """Give each embedding enqueue op a constant mode: "train" if its layer sends gradients, else "inference"."""
    ops = [op for op in function.walk() if _LAYER in op.attributes]
    enqueues, receives, sends = [
        _by_layer(ops, names) for names in (PER_REPLICA_ENQUEUES, [RECEIVE_ACTIVATIONS], [SEND_GRADIENTS])
    ]
    for op in (*enqueues.values(), *receives.values(), *sends.values()):
        op.remove_attr(_LAYER)
    if len(enqueues) != len(receives):
        raise function.plain_error(
            f"expects the number of embedding enqueue ops to match the number of '{RECEIVE_ACTIVATIONS}' ops"
        )
    for layer, enqueue in enqueues.items():
        if layer not in receives:
            raise enqueue.error(f"must have a corresponding '{RECEIVE_ACTIVATIONS}' op")
        mode = DenseStringsAttr(TensorType((), STRING), (b"train" if layer in sends else b"inference",))
        marker = {name: value for name, value in enqueue.attributes.items() if name == OUTSIDE_COMPILATION}
        enqueue.set_operand(
            -1, Builder.before(enqueue).op("tf.Const", (), [mode.type], {"value": mode, **marker}).result
        )


def _by_layer(ops: list[Operation], names: Collection[str]) -> dict[str | None, Operation]:
    found: dict[str | None, Operation] = {}
    for op in ops:
        if op.name in names and found.setdefault(op.get_str(_LAYER), op) is not op:
            raise op.error("found duplicate TPU embedding ops potentially from multiple TPUEmbedding layers")
    return found
