from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.device_names import core_alias, host_alias
from tfx_opt.dialects.tf.ops.markers import DEVICE
from tfx_opt.dialects.tf.ops.tpu_ops import COPY_WITH_DYNAMIC_SHAPE
from tfx_opt.dialects.tf.ops.tpu_topology import TopologyError, devices_around, tpus_by_task
from tfx_opt.dialects.tf.transforms.wrapping import LAUNCH, wrap_in_launch
from tfx_opt.ir import Builder, Operation
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.regions import substitute


@function_pass("tf-extract-tpu-copy-with-dynamic-shape-op")
def extract_copies(function: Func) -> None:
    """Move each `tf.TPUCopyWithDynamicShape` from the launch on the first host to a launch on that host's first TPU.

    A copy stays if the host itself uses its results.
    """
    leaving: dict[Operation, dict[Operation, str]] = {}
    for copy in function.walk(COPY_WITH_DYNAMIC_SHAPE):
        launch = copy.parent
        if launch is None or launch.name != LAUNCH:
            raise copy.error(f"must be in a '{LAUNCH}' on a host")
        device = _tpu_of_host(copy, launch.get_str(DEVICE) or "")
        if all(user is launch.body.terminator for user in copy.users):
            leaving.setdefault(launch, {})[copy] = device
    for launch, copies in leaving.items():
        _move_behind(launch, copies)


def _tpu_of_host(copy: Operation, host: str) -> str:
    if host == host_alias(0):
        return core_alias(0)
    try:
        tpus = tpus_by_task(devices_around(copy))[0]
    except TopologyError as problem:
        raise copy.error(f"has no TPU to copy to: {problem}") from None
    if not tpus or host != str(tpus[0].host):
        raise copy.plain_error(f"TPUCopyWithDynamicShapeOp's device is not a recognized host 0: {host}")
    return str(tpus[0])


def _move_behind(launch: Operation, copies: dict[Operation, str]) -> None:
    """Each copy goes to its device. The host returns their operands in place of their results."""
    end = launch.body.terminator
    before = list(zip(end.operands, launch.results))
    needed = [*end.operands, *[value for copy in copies for value in copy.operands if value.block is launch.body]]
    returned = list(dict.fromkeys([value for value in needed if value.op not in copies]))
    end.set_operands(returned)
    launch.set_results([value.type for value in returned])
    outside = dict(zip(returned, launch.results))
    substitute(copies, outside)
    for copy, device in copies.items():
        on_tpu = wrap_in_launch(Builder.after(launch), [copy], device, copy.results)
        outside.update(zip(copy.results, on_tpu.results))
    for inner, old in before:
        old.replace_uses(outside[inner])
