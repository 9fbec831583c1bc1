from __future__ import annotations

from tfx_opt.analysis.cache import preserve
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.aliases import ResourceAliases
from tfx_opt.dialects.tf.rules.decomposition import decompositions
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.greedy import apply_rules


@function_pass("tf-device-decompose-resource-ops")
def decompose_resource_ops(function: Func, *, every_op: bool = False) -> None:
    """Spell composite ops on variables as reads, arithmetic and assignments.

    This covers `tf.AssignAddVariableOp`, gathers, scatters and the common optimizers. It prepares for
    `tf-resource-op-lifting`, which moves only plain reads and assignments. `every-op` adds the ops that TensorFlow
    leaves to XLA's kernels, and takes each variable to be initialized.
    """
    if every_op:
        from tfx_opt.dialects.tf.rules.further_decomposition import further_decompositions

        apply_rules(function, further_decompositions)
    apply_rules(function, decompositions)
    preserve(ResourceAliases)
