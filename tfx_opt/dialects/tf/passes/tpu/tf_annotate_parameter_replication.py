from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.ops.markers import MIRRORED_VARIABLES
from tfx_opt.dialects.tf.ops.tf_device import Replicate
from tfx_opt.dialects.tf.ops.variables import READ
from tfx_opt.dialects.tf.transforms.clusters import CLUSTER_FUNC, function_of
from tfx_opt.ir import TRUE, SymbolTables, Value
from tfx_opt.pipeline import module_pass


@module_pass("tf-annotate-parameter-replication")
def annotate_parameters(module: Module) -> None:
    """Mark the arguments of a replicated `tf_device.cluster_func` that are equal in all replicas.

    Those come from outside the `tf_device.replicate`, or from one of its mirrored variables.
    """
    symbols = SymbolTables()
    for call in module.walk(CLUSTER_FUNC):
        if replicate := call.enclosing(Replicate):
            function = function_of(call, symbols)
            mirrored = set(replicate.get_ints(MIRRORED_VARIABLES) or ())
            attributes = function.argument_attrs()
            for source, own in zip(map(_source_of, call.operands), attributes):
                is_mirrored = source.op is None and source.block is replicate.body and source.index in mirrored
                if is_mirrored or not replicate.regions[0].defines(source):
                    own["mhlo.is_same_data_across_replicas"] = TRUE
            function.set_argument_attrs(attributes)


def _source_of(value: Value) -> Value:
    while op := value.defined_by("tf.Identity", READ):
        value = op.operands[0]
    return value
