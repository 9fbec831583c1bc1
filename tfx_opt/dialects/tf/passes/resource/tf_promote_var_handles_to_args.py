from __future__ import annotations

from tfx_opt.analysis.cache import analysis_of
from tfx_opt.analysis.calls import CallGraph
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.transforms.promotion import caller_of, promotable_handles, promote_handles, require_one_block
from tfx_opt.pipeline import module_pass


@module_pass("tf-promote-var-handles-to-args")
def promote_var_handles(module: Module) -> None:
    """Replace each `tf.VarHandleOp` in a function's body with an argument, named by `tf.resource_name`.

    Handles to one variable share an argument. A function that is called keeps its signature. One that a
    SavedModel exports is refused, unless the model is `tf_saved_model.under_construction`.
    """
    calls = analysis_of(module, CallGraph)
    for function in calls.functions:
        if function.is_declaration:
            continue
        require_one_block(function)
        if not promotable_handles(function):
            continue
        if caller := caller_of(function, calls):
            function.advise(f"@{function.symbol} keeps its variable handles, because a {caller.name} calls it")
        else:
            promote_handles(function)
