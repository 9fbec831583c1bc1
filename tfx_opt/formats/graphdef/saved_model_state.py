"""What the exporter must know about a module that came from a SavedModel."""

from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.ops.tf_saved_model import INITIALIZER_TYPES, SAVE_OP, GlobalTensor, bound_inputs, initializers


def is_session_target(node_name: str) -> bool:
    """Whether a fetched node is a merged initializer or saver, which a session runs apart from the outputs."""
    return node_name == SAVE_OP or node_name.startswith(tuple([f"{kind}_" for kind in INITIALIZER_TYPES]))


def require_self_contained(module: Module) -> None:
    """Raise if a plain export would lose the values of variables, or the code that fills the tables."""
    for symbol in bound_inputs(module).values():
        if isinstance(symbol, GlobalTensor):
            error = symbol.plain_error(f"the variable '{symbol.get_str('sym_name')}' cannot be written to a GraphDef")
            raise error.hint(
                "freeze it with tf-saved-model-optimize-global-tensors and tf-saved-model-freeze-global-tensors; "
                "if the model assigns it, import with -tf-savedmodel-lift-variables=false"
            )
    for function in initializers(module):
        error = function.plain_error(f"the initializer @{function.symbol} would never run in a GraphDef")
        raise error.hint(
            "run quant-insert-main-function first, and quant-merge-initializer-function-ops-to-main and "
            "quant-merge-duplicate-resource-ops last, to make it a node of the graph"
        )
