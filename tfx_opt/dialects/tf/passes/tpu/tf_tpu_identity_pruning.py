from __future__ import annotations

from tfx_opt.analysis.forwarding import passes_through
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.analysis.gradients import overrides_gradient
from tfx_opt.dialects.tf.transforms.casts import cast_to
from tfx_opt.dialects.tf.transforms.clusters import ops_run_by
from tfx_opt.dialects.tf.transforms.wrapping import CLUSTER
from tfx_opt.ir import Builder
from tfx_opt.ir.spec import TERMINATOR
from tfx_opt.pipeline import module_pass


@module_pass("tf-tpu-identity-pruning")
def prune_identities(module: Module) -> None:
    """Remove each `tf.Identity` and `tf.IdentityN` in a cluster and in the functions that it calls.

    Where an identity changed a type that its user depends on, such as a function's result, a cast remains.
    """
    for op in ops_run_by(module.walk(CLUSTER)):
        if passes_through(op) and not overrides_gradient(op):
            for result, operand in zip(op.results, op.operands):
                result.replace_uses(
                    operand, lambda user: user.name != "func.call" and TERMINATOR not in user.spec.traits
                )
                if result.is_used:
                    result.replace_uses(cast_to(Builder.before(op), operand, result.type))
            op.erase()
