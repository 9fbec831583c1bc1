"""The discardable attributes by which passes tell one another where and how an op is to run."""

from __future__ import annotations

from tfx_opt.ir import Attribute, Operation

DEVICE = "device"
REPLICATION_INFO = "_replication_info"
"""The name of the replicated cluster that an op belongs to."""
LEGACY_REPLICATION_INFO = "_tpu_replicate"
MUST_COMPILE = "_XlaMustCompile"
"""What `jit_compile` leaves on a call, and after `tf.` on its function."""
COMPILE_DEVICE_TYPE = "_xla_compile_device_type"
COMPILE_DEVICE_TYPES = ("", "CPU", "GPU", "TPU")
OUTSIDE_COMPILATION = "_xla_outside_compilation"
"""On an op in a TPU cluster that runs on the host."""
MAP_OUTSIDE_COMPILATION = "_xla_map_outside_compilation"
"""On such an op, if each core's host runs it on that core's shard."""
PARALLEL_IDS = "_parallel_execution_ids"
"""The branches that an op came from, outermost first: "r0:1,p2:0" is replica 1, then region 0 of a parallel_execute."""
MIRRORED_VARIABLES = "_mirrored_variable_indices"
"""On a replicate, the arguments that are variables with equal values in all replicas."""
BROADCAST_ON_DEVICE = "_ici_weight_distribution_mlir_bridge_marker"
"""On the ops that feed a value which only the first replica really gets."""
REPLICA_ID = "_xla_replica_id"
SKIP_ISLAND_OUTLINING = "_skip_island_outlining"
"""On a function whose TPU islands are compiled at run time, by a `tf.TPUPartitionedCall`."""
V1_OUTLINED_MODULE = "_tpu_v1_compat_outlined"
"""The name of the nested module that holds a v1 graph's TPU islands while the bridge runs on them."""
ALWAYS_SPELLED = "tf.always_spelled"
"""On a module: the attributes that an export writes even at their defaults."""

PER_REPLICA_ENQUEUES = frozenset(
    f"tf.EnqueueTPUEmbedding{kind}TensorBatch" for kind in ("Sparse", "Ragged", "Arbitrary")
)
"""The ops that must know which replica they feed."""


def device_and_markers(op: Operation) -> dict[str, Attribute]:
    """What an op that takes the place of `op` inherits: its device, and the attributes that start with `_`."""
    return {name: value for name, value in op.attributes.items() if name == DEVICE or name.startswith("_")}


def is_marked_for_host(op: Operation) -> bool:
    """Whether the op itself is marked for outside compilation."""
    return OUTSIDE_COMPILATION in op.attributes


def runs_on_host(op: Operation) -> bool:
    """Whether the op, or one around it, is marked for outside compilation."""
    return any(map(is_marked_for_host, (op, *op.ancestors())))


def check_cluster_markers(op: Operation) -> None:
    """Raise unless the op has a well-formed pair of cluster name and compile device type, or neither."""
    cluster, device_type = op.get_str(REPLICATION_INFO), op.get_str(COMPILE_DEVICE_TYPE)
    if (cluster is None) != (device_type is None):
        raise op.error(
            f"is expected to have either both or none of '{REPLICATION_INFO}' and '{COMPILE_DEVICE_TYPE}' attributes."
        )
    if cluster == "":
        raise op.error(f"has an empty '{REPLICATION_INFO}' attribute.")
    if device_type is not None and device_type not in COMPILE_DEVICE_TYPES:
        raise op.error(f"has invalid '{COMPILE_DEVICE_TYPE}' value '{device_type}'")


def must_compile(op: Operation) -> bool:
    return op.get_flag(MUST_COMPILE) or op.get_flag(f"tf.{MUST_COMPILE}")
