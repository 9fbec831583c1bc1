from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.markers import DEVICE, PARALLEL_IDS
from tfx_opt.dialects.tf.ops.tf_executor import Island
from tfx_opt.dialects.tf.transforms.parallel_islands import split_island
from tfx_opt.dialects.tf.transforms.wrapping import LAUNCH, unwrap
from tfx_opt.ir import Operation
from tfx_opt.pipeline import function_pass


@function_pass("tf-launch-to-device-attribute")
def dissolve_launches(function: Func, *, legacy_graph_export: bool = True) -> None:
    """Replace each `tf_device.launch` with its ops, and give those its device as an attribute.

    With `legacy-graph-export=false`, each op then gets its own island, and
    `tf-executor-update-control-dependencies` must follow.
    """
    for launch in function.walk(LAUNCH, post_order=True):
        for op in launch.body.walk(post_order=True):
            if op.spec.dialect == "tf":
                _place(op, launch)
        unwrap(launch)
    if not legacy_graph_export:
        for island in function.walk(Island, post_order=True):
            split_island(island)


def _place(op: Operation, launch: Operation) -> None:
    own, device = op.get_str(DEVICE), launch.get_str(DEVICE) or ""
    if own is None and DEVICE in op.attributes:
        raise launch.error(f"inner op has bad 'device' attribute, got {op.attributes[DEVICE]}")
    if own and own != device:
        raise launch.error(f"inner op has conflicting 'device' attribute, got '{own}' but expected '{device}'")
    op.set_attr(DEVICE, device)
    if (branch := launch.get_str(PARALLEL_IDS)) is not None:
        op.set_attr(PARALLEL_IDS, branch)
