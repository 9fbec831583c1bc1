"""The TPUs of a system, and which of them runs each core of each replica of a cluster."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.ops.device_names import DEVICES, DeviceName, devices_of, host_alias
from tfx_opt.ir import ArrayAttr, IntegerAttr, Operation, StringAttr

CORES_PER_REPLICA = "num_cores_per_replica"
_RANK = 4
"""A core's coordinates are x, y and z of its chip, and its number on the chip."""

Coordinates = tuple[int, ...]


class TopologyError(ValueError):
    """The devices, the topology and the device assignment do not fit together."""


class Topology(NamedTuple):
    mesh_shape: Coordinates
    cores: dict[Coordinates, DeviceName]


def tpus_by_task(devices: Sequence[DeviceName]) -> list[list[DeviceName]]:
    """The TPUs of each task that has a TPU_SYSTEM device, both in ascending order."""
    systems = [device for device in devices if (device.type, device.id) == ("TPU_SYSTEM", 0)]
    if not systems:
        raise TopologyError("no TPU_SYSTEM devices found")
    first = systems[0]
    for system in systems:
        for parts, ours, theirs in (("jobs", first.job, system.job), ("replicas", first.replica, system.replica)):
            if ours != theirs:
                raise TopologyError(f"found TPU_SYSTEM devices with conflicting {parts} '{ours}' and '{theirs}'")
    tpus: dict[DeviceName, list[DeviceName]] = {}
    for device in sorted(devices, key=lambda device: device.id or 0):
        if device.type == "TPU":
            tpus.setdefault(device.host, []).append(device)
    tasks = [tpus.get(system.host, []) for system in sorted(systems, key=lambda system: system.task or 0)]
    for task in tasks:
        if len(task) != len(tasks[0]):
            raise TopologyError(f"expected the number of TPU devices per host to be {len(tasks[0])}, got {len(task)}")
    return tasks


def parse_topology(data: bytes, tasks: Sequence[Sequence[DeviceName]]) -> Topology:
    """Read a serialized `TopologyProto`, which lists the coordinates of each of the TPUs of `tasks`."""
    try:
        message = protos.decode("tpu.TopologyProto", data)
    except protos.ProtoError:
        raise TopologyError("failed to parse 'topology' attribute to TopologyProto") from None
    shape = tuple(message.mesh_shape)
    if len(shape) != _RANK:
        raise TopologyError(f"'topology' 'mesh_shape' must be rank {_RANK}, got rank {len(shape)}")
    for axis, size in enumerate(shape):
        if size <= 0:
            raise TopologyError(f"'topology' 'mesh_shape' dimension {axis} must be positive, got {size}")
    for what, found, actual in (
        ("tasks", message.num_tasks, len(tasks)),
        ("TPU devices per task", message.num_tpu_devices_per_task, len(tasks[0])),
    ):
        if found != actual:
            raise TopologyError(f"number of {what} available must be that in 'topology' ({found}), got {actual}")
    tpus = [tpu for task in tasks for tpu in task]
    places = _read_coordinates(message.device_coordinates, len(tpus), shape, "topology")
    return Topology(shape, dict(zip(places, tpus)))


def _read_coordinates(flat: Sequence[int], count: int, mesh_shape: Coordinates, source: str) -> list[Coordinates]:
    if len(flat) != count * _RANK:
        raise TopologyError(f"length of the coordinates in '{source}' must be {count} * {_RANK}, got {len(flat)}")
    places: dict[Coordinates, None] = {}
    for start in range(0, len(flat), _RANK):
        place = tuple(flat[start : start + _RANK])
        if not all(0 <= index < size for index, size in zip(place, mesh_shape)):
            raise TopologyError(f"device coordinate {place} in '{source}' is outside of mesh shape {mesh_shape}")
        if place in places:
            raise TopologyError(f"'{source}' has duplicate device coordinate {place}")
        places[place] = None
    return list(places)


def assign_tpus(
    devices: Sequence[DeviceName], replicas: int, cores: int, topology: bytes, assignment: Sequence[int]
) -> list[list[DeviceName]]:
    """For each replica, the TPU of each of its logical cores. With no topology, replicas take the TPUs in order."""
    tasks = tpus_by_task(devices)
    if topology:
        mesh = parse_topology(topology, tasks)
        places = _read_coordinates(assignment, replicas * cores, mesh.mesh_shape, "device_assignment")
        for place in places:
            if place not in mesh.cores:
                raise TopologyError(f"no TPU device found for 'device_assignment' device coordinate {place}")
        tpus = [mesh.cores[place] for place in places]
    else:
        tpus = [tpu for task in tasks for tpu in task]
        if assignment:
            raise TopologyError("'device_assignment' must not be set when 'topology' is not set")
        if not tpus or replicas not in (1, len(tpus)):
            raise TopologyError(f"'num_replicas' must be equal to 1 or {len(tpus)}, got {replicas}")
        if cores != 1:
            raise TopologyError(f"'{CORES_PER_REPLICA}' must be equal to 1, got {cores}")
    return [tpus[start : start + cores] for start in range(0, replicas * cores, cores)]


def cores_per_replica(cluster: Operation) -> int:
    count = cluster.get_int(CORES_PER_REPLICA)
    if count is not None and count < 1:
        raise cluster.error(f"requires a positive '{CORES_PER_REPLICA}', got {count}")
    return count or 1


def tpus_of(cluster: Operation, replicas: int = 1) -> list[list[DeviceName]]:
    """`assign_tpus` for a cluster's attributes and its module's devices. It raises errors at the cluster."""
    topology, assignment = cluster.get_attr("topology", StringAttr), cluster.get_ints("device_assignment")
    if topology is None:
        raise cluster.error("cluster op missing `topology` attribute")
    if cluster.get_int(CORES_PER_REPLICA) is None:
        raise cluster.error(f"requires attribute '{CORES_PER_REPLICA}'")
    if (listed := cluster.get_attr("device_assignment", ArrayAttr)) is None:
        raise cluster.error("requires attribute 'device_assignment'")
    if assignment is None:
        index = [isinstance(element, IntegerAttr) for element in listed.elements].index(False)
        raise cluster.plain_error(
            f"error in fetching tpu device coordinates: bad 'device_assignment' attribute at index {index}, not an int"
        )
    try:
        return assign_tpus(devices_around(cluster), replicas, cores_per_replica(cluster), topology.data, assignment)
    except TopologyError as problem:
        raise cluster.plain_error(f"error in fetching TPU compilation/execution devices: {problem}") from None


def core_numbers(topology: bytes, assignment: Sequence[int]) -> list[int]:
    """XLA's number for each core of an assignment that `assign_tpus` has accepted."""
    width, height, _, per_chip = protos.decode("tpu.TopologyProto", topology).mesh_shape
    places = [assignment[start : start + _RANK] for start in range(0, len(assignment), _RANK)]
    return [(x + width * (y + height * z)) * per_chip + core for x, y, z, core in places]


def devices_around(op: Operation) -> list[DeviceName]:
    module = op.enclosing("builtin.module")
    return devices_of(module) if module else []


def has_tpus(devices: Sequence[DeviceName]) -> bool:
    return any(device.type == "TPU" for device in devices)


def host_of(cluster: Operation, core: int = 0) -> str:
    """The device that runs the host code of one of a cluster's logical cores. In a replicate, that is an alias."""
    if cluster.enclosing("tf_device.replicate"):
        return host_alias(core)
    devices = devices_around(cluster)
    if has_tpus(devices):
        return str(tpus_of(cluster)[0][core].host)
    hosts = [device for device in devices if (device.type, device.id) == ("CPU", 0)]
    if not hosts:
        raise cluster.error("has ops that must run on a host, but there is no CPU:0 device").hint(
            f"list the system's devices in the module's '{DEVICES}' attribute"
        )
    chiefs = [host for host in hosts if host.job == "chief"]
    return str(chiefs[-1] if chiefs else hosts[0])
