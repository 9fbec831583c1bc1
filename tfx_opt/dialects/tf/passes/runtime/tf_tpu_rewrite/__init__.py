from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.ops.markers import REPLICATION_INFO, check_cluster_markers
from tfx_opt.dialects.tf.ops.tpu_ops import (
    COMPILATION_RESULT,
    COMPILATION_STATUS,
    PARTITIONED_INPUT,
    PARTITIONED_OUTPUT,
)
from tfx_opt.dialects.tf.passes.runtime.tf_tpu_rewrite.compilation import build_compilation
from tfx_opt.dialects.tf.passes.runtime.tf_tpu_rewrite.execution import replace_with_execution
from tfx_opt.dialects.tf.passes.runtime.tf_tpu_rewrite.placement import Placement
from tfx_opt.dialects.tf.transforms.clusters import CLUSTER_FUNC
from tfx_opt.ir import Operation, SymbolTables
from tfx_opt.pipeline import module_pass


@module_pass("tf-tpu-rewrite")
def rewrite_clusters(module: Module, *, tpu_compile_metadata_debug: bool = False) -> None:
    """Turn each `tf_device.cluster_func` of a TPU computation into ops that compile it and execute it.

    A `tf._TPUCompileMlir` on the first host carries the function and all that it calls as text, with
    metadata on their arguments, results and cores. Each core then runs a `tf.TPUExecute`. A sharded
    operand is cut into tiles on the host, with padding if they are uneven, and a sharded result is joined
    again. A `tf_device.replicate` around the call gets the devices of its replicas.

    `tpu-compile-metadata-debug` writes the metadata as text, which people can read and a TPU cannot.
    """
    symbols = SymbolTables()
    statuses: dict[str | None, list[Operation]] = {}
    for status in module.walk(COMPILATION_RESULT):
        statuses.setdefault(status.get_str(COMPILATION_STATUS), []).append(status)
    for call in module.walk(CLUSTER_FUNC):
        check_cluster_markers(call)
        if (name := call.get_str(REPLICATION_INFO)) is not None:
            placement = Placement(call)
            function = call.enclosing("func.func")
            own = [status for status in statuses.get(name, ()) if status.enclosing("func.func") is function]
            compilation = build_compilation(call, placement, own, symbols, as_text=tpu_compile_metadata_debug)
            placement.name_replica_devices()
            replace_with_execution(call, placement, compilation)
    _erase_placeholders(module)


def _erase_placeholders(module: Module) -> None:
    for op in module.walk():
        if op.name == PARTITIONED_OUTPUT:  # Those of the clusters' results are gone.
            raise op.plain_error("Input of TPUPartitionedOutputV2 must be in tpu computation.")
        if op.name == PARTITIONED_INPUT and op.is_used:
            raise op.plain_error("Output of TPUPartitionedInputV2 must be in tpu computation.")
        if op.name == COMPILATION_RESULT and op.is_used:
            raise op.error(f"is used, but its '{COMPILATION_STATUS}' names no TPU computation of this function")
        if op.name in (PARTITIONED_INPUT, COMPILATION_RESULT):
            op.erase()
