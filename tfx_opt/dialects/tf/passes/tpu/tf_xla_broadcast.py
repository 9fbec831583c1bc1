from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.dialects.tf.ops.device_names import DeviceName, host_alias
from tfx_opt.dialects.tf.ops.markers import BROADCAST_ON_DEVICE
from tfx_opt.dialects.tf.ops.tf_device import Replicate
from tfx_opt.dialects.tf.ops.tf_type import ShapeAttr
from tfx_opt.dialects.tf.ops.tpu_topology import tpus_of
from tfx_opt.dialects.tf.transforms.replicates import add_replicated_inputs
from tfx_opt.dialects.tf.transforms.wrapping import CLUSTER, wrap_in_launch
from tfx_opt.ir import F32, I32, AttributeLike, Builder, DenseElementsAttr, Operation, TensorType, Value
from tfx_opt.ir.types import BF16
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.regions import substitute


@function_pass("tf-xla-broadcast")
def broadcast_on_device(function: Func) -> None:
    """Send a value that all replicas of a cluster use to the first only, and let the TPUs pass it on.

    The other replicas get zeros that their own hosts make, and a `tf.XlaAllReduce` adds them up. This
    is done for `f32` and `bf16` tensors of known shape that come from outside the `tf_device.replicate`.
    """
    clusters: dict[Replicate, list[Operation]] = {}
    for cluster in function.walk(CLUSTER):
        replicate = cluster.enclosing(Replicate)
        # What a nested cluster uses is broadcast for the one around it.
        if replicate is not None and not replicate.regions[0].contains(cluster.enclosing(CLUSTER)):
            clusters.setdefault(replicate, []).append(cluster)
    for replicate, own in clusters.items():
        _broadcast_into(replicate, own)


def _broadcast_into(replicate: Replicate, clusters: list[Operation]) -> None:
    shared: dict[Operation, list[Value]] = {}
    inputs = []
    for cluster in clusters:
        if values := [value for value in cluster.regions[0].captures() if _is_broadcast(value, replicate)]:
            shared[cluster] = values
            hosts = [cores[0].host for cores in tpus_of(cluster, replicate.n)]
            inputs += [([value, *_zeros(value, hosts[1:], replicate)], value.type) for value in values]
    arguments = iter(add_replicated_inputs(replicate, inputs) if inputs else ())
    for cluster, values in shared.items():
        users, inside = list(cluster.walk()), Builder(cluster.body, cluster.body.first, cluster.location)
        fed = [_through_host(next(arguments), cluster) for _ in values]
        substitute(users, {value: _add_up(inside, part, replicate.n) for value, part in zip(values, fed)})


def _is_broadcast(value: Value, replicate: Replicate) -> bool:
    return value.type.element in (F32, BF16) and value.type.has_static_shape and not replicate.regions[0].defines(value)


def _zeros(value: Value, hosts: list[DeviceName], replicate: Replicate) -> list[Value]:
    """Zeros like `value` for the replicas on these hosts, made once on each host."""
    outside = Builder.before(replicate)
    attributes: dict[str, AttributeLike] = {"shape": ShapeAttr(value.type.shape), BROADCAST_ON_DEVICE: True}
    zeros = {host: outside.op("tf.TPUDummyInput", (), [value.type], attributes).result for host in dict.fromkeys(hosts)}
    return [zeros[host] for host in hosts]


def _through_host(argument: Value, cluster: Operation) -> Value:
    build = Builder.before(cluster)
    identity = build.op("tf.Identity", [argument], [argument.type], {BROADCAST_ON_DEVICE: True})
    launch = wrap_in_launch(build, [identity], host_alias(0), identity.results)
    launch.set_attr(BROADCAST_ON_DEVICE, True)
    return launch.result


def _add_up(build: Builder, value: Value, replicas: int) -> Value:
    everyone = build_constant(build, DenseElementsAttr.of(TensorType((1, replicas), I32), range(replicas)))
    return build("tf.XlaAllReduce", value, everyone, reduce_op="Add", mode="CrossReplica")
