from __future__ import annotations

from tfx_opt.pipeline import pipeline

_ROOM_FOR_CONSTANTS = 1_900_000_000  # Protobuf's 2 GiB, less some for the nodes.


@pipeline("tf-export-saved-model")
def export_saved_model(*, most_constant_bytes: int = _ROOM_FOR_CONSTANTS) -> str:
    """Give any module the form in which it is written as a SavedModel. Writing one runs this on a copy.

    Each signature and initializer becomes a graph. The `restore_op` initializer then only assigns constants, which
    the writer puts in the checkpoint. Other constants stay in the graph, where TensorFlow can fold and fuse them.
    If they exceed `most-constant-bytes` in all, those of more than 64 KiB become variables too.
    """
    return f"""
        tf-saved-model-declare-signatures,
        func.func(tf-executor-graph-pruning, tf-lift-island-only-graphs),
        tf-saved-model-freeze-global-tensors{{allow-mutable-tensors=true}},
        tf-saved-model-unfreeze-mutable-global-tensors{{immutable-too=true}},
        tf-saved-model-arrange-initializers,
        tf-region-control-flow-to-functional,
        symbol-dce,
        quant-unfreeze-constants{{above-total-bytes={most_constant_bytes} in-loops=true in-compiled=true splats=false}},
        func.func(tf-functional-to-executor-conversion),
        tf-executor-break-up-islands,
        tf-executor-update-control-dependencies,
        func.func(tf-executor-graph-pruning)
    """
