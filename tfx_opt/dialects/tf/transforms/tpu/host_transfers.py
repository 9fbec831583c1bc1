"""The ops by which a cluster and its host exchange values while the device runs."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.dialects.tf.ops.device_names import parse_device
from tfx_opt.dialects.tf.ops.markers import COMPILE_DEVICE_TYPE, DEVICE, REPLICATION_INFO
from tfx_opt.dialects.tf.ops.tf_type import STRING, ShapeAttr
from tfx_opt.dialects.tf.ops.tpu_topology import cores_per_replica, devices_around, has_tpus
from tfx_opt.dialects.tf.transforms.wrapping import LAUNCH, region_of
from tfx_opt.ir import I64, AttributeLike, Builder, Operation, StringAttr, TensorType, Type, Value, erase_all

_IS_MAPPED = "is a map_outside_compilation op, so"


class Host:
    """The host of one of a cluster's logical cores: a launch, in no block yet, and its end of the transfers."""

    def __init__(self, cluster: Operation, core: int, device: str) -> None:
        location = cluster.location
        self.launch = Operation.create(
            LAUNCH, attributes={DEVICE: device}, regions=[region_of([], (), location)], location=location
        )
        self._attributes: dict[str, AttributeLike] = {"_xla_has_host_transfer": True}
        if (device_type := cluster.get_str(COMPILE_DEVICE_TYPE)) is not None:
            self._attributes["device_type"] = device_type
        build = Builder.before(self.end)
        self._address = [build("tf._XlaCompileMlirPlaceholderProgramKey", type=TensorType((3,), STRING))]
        # In a replicate, the TPU is known only once the replicas are expanded, so it is an operand.
        self._version = "V2" if cluster.enclosing("tf_device.replicate") else ""
        if not self._version:
            self._attributes["device_ordinal"] = _fixed_ordinal(cluster) + core
        elif has_tpus(devices_around(cluster)):
            self._address.append(build("tf._TPUDeviceOrdinalPlaceholder", type=TensorType((), I64), logical_core=core))
        else:
            self._address.append(build_constant(build, 0, I64))

    @property
    def end(self) -> Operation:
        return self.launch.body.terminator

    def receive(self, build: Builder, types: Sequence[Type], key: str) -> Operation:
        return build.op(f"tf._XlaRecvAtHost{self._version}", self._address, types, {**self._attributes, "key": key})

    def send(self, build: Builder, values: Sequence[Value], key: str) -> None:
        build.op(f"tf._XlaSendFromHost{self._version}", [*values, *self._address], (), {**self._attributes, "key": key})

    def finish(self, results: Sequence[Value]) -> Operation:
        """The launch, returning `results`."""
        erase_all(value.op for value in self._address if value.op and not value.is_used)
        self.end.set_operands(results)
        self.launch.set_results([value.type for value in results])
        return self.launch


def _fixed_ordinal(cluster: Operation) -> int:
    name = cluster.get_str(DEVICE)
    if not name or REPLICATION_INFO in cluster.attributes:
        return 0
    device = parse_device(name)
    if device is None or device.id is None:
        raise cluster.plain_error(f"could not find ordinal for the given device '{name}'")
    return device.id


def call_host(
    build: Builder,
    inputs: Sequence[Value],
    types: Sequence[Type],
    keys: tuple[str, str],
    shape_module: str,
    *,
    is_sharded: bool = False,
) -> Sequence[Value]:
    """The device's end: send `inputs` under the first key, and wait for values of `types` under the second."""
    attributes: dict[str, AttributeLike] = {"send_key": keys[0], "recv_key": keys[1], "host_mlir_module": shape_module}
    if is_sharded:
        attributes["manual_sharding"] = True
    return build.op("tf._XlaHostComputeMlir", inputs, types, attributes).results


def call_each_host(
    cluster: Operation, op: Operation, inputs: Sequence[Value], types: Sequence[Type], keys: tuple[str, str]
) -> list[Value]:
    """Like `call_host` in front of `op`, but each core exchanges its own shard with its own host."""
    build, cores = Builder.before(op), cores_per_replica(cluster)
    input_shards = [_shard_of(op, value.type, cores) for value in inputs]
    given = _common_sharding(op, inputs)

    def resharding(type: Type) -> dict[str, AttributeLike]:
        sharding = given or _split_first_axis(type.rank or 0, cores)
        return {"manual_sharding": sharding, "dim": -1, "unspecified_dims": []}

    shards = [
        build.op("tf.XlaSpmdFullToShardShape", [value], [shard], resharding(value.type))
        for value, shard in zip(inputs, input_shards)
    ]
    shard_types = [_shard_of(op, type, cores) for type in types]
    results = call_host(build, [shard.result for shard in shards], shard_types, keys, "", is_sharded=True)
    return [
        build.op(
            "tf.XlaSpmdShardToFullShape", [shard], [type], {**resharding(type), "full_shape": ShapeAttr(type.shape)}
        ).result
        for shard, type in zip(results, types)
    ]


def _common_sharding(op: Operation, inputs: Sequence[Value]) -> StringAttr | None:
    shardings = {value.op.get_attr("_XlaSharding", StringAttr) if value.op else None for value in inputs}
    if None in shardings:
        raise op.error(f"{_IS_MAPPED} the producer of each input should have an explicit sharding")
    if len(shardings) > 1:
        raise op.error(f"{_IS_MAPPED} all its inputs should have the same sharding")
    return next(iter(shardings), None)


def _split_first_axis(rank: int, cores: int) -> bytes:
    tiles = [cores, *[1] * (rank - 1)]
    sharding = protos.new(
        "xla.OpSharding", type="OTHER", tile_assignment_dimensions=tiles, tile_assignment_devices=range(cores)
    )
    return protos.encode(sharding)


def _shard_of(op: Operation, type: Type, cores: int) -> Type:
    if type.shape is None:
        raise op.error(f"{_IS_MAPPED} each input and output must be ranked, but it has '{type}'")
    if not type.shape:
        raise op.error(f"{_IS_MAPPED} each input and output must have rank at least one, but it has '{type}'")
    if type.shape[0] < 0 or type.shape[0] % cores:
        raise op.error(
            f"{_IS_MAPPED} the first dimension of each input and output must be known "
            f"and divisible by num_cores_per_replica={cores}, but it has '{type}'"
        )
    return TensorType((type.shape[0] // cores, *type.shape[1:]), type.element)
