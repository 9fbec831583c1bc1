from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.tf_saved_model import initializers
from tfx_opt.dialects.tf.transforms.exports import strip_signature, without_metadata
from tfx_opt.pipeline import module_pass


@module_pass("tf-strip-saved-module-metadata")
def strip_metadata(module: Module) -> None:
    """Remove every `tf_saved_model` attribute, to leave a module of plain functions.

    Bound inputs become arguments for the caller to give, so freeze or lower the global tensors first.
    """
    for function in initializers(module):
        error = function.plain_error(f"the initializer @{function.symbol} would never run")
        raise error.hint("tf-saved-model-convert-session-initializer-to-function makes it a function to call")
    for op in (module, *module.body.ops):
        if len(kept := without_metadata(op.attributes)) < len(op.attributes):
            op.set_attrs(kept)
        if isinstance(op, Func):
            strip_signature(op)
