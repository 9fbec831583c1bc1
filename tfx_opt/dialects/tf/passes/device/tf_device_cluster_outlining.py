from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.transforms.clusters import CLUSTER_FUNC, OUTLINED_NAME, outline_as_call
from tfx_opt.dialects.tf.transforms.wrapping import CLUSTER
from tfx_opt.ir import SymbolTables
from tfx_opt.pipeline import module_pass


@module_pass("tf-device-cluster-outlining")
def outline_clusters(module: Module) -> None:
    """Move the body of each `tf_device.cluster` into a function, which a `tf_device.cluster_func` calls.

    The function is named by `_cluster_outlined_function_name`, or else `_func`, with a suffix if that is taken.
    """
    tables = SymbolTables()
    for cluster in module.walk(CLUSTER, post_order=True):
        table = tables.of(cluster.enclosing(Module) or module)
        outline_as_call(cluster, CLUSTER_FUNC, cluster.get_str(OUTLINED_NAME) or "_func", table)
