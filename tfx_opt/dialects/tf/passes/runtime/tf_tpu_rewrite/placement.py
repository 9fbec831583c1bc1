"""Where a cluster is compiled, and where its cores run."""

from __future__ import annotations

from typing import TypeVar

from tfx_opt.dialects.tf.ops.device_names import core_alias, host_alias
from tfx_opt.dialects.tf.ops.tf_device import Replicate
from tfx_opt.dialects.tf.ops.tpu_topology import (
    CORES_PER_REPLICA,
    core_numbers,
    cores_per_replica,
    devices_around,
    tpus_by_task,
    tpus_of,
)
from tfx_opt.dialects.tf.transforms.replicates import replica_devices
from tfx_opt.dialects.tf.transforms.wrapping import PARALLEL_EXECUTE
from tfx_opt.ir import Attribute, IntegerAttr, Operation, StringAttr

A = TypeVar("A", bound=Attribute)


def required(op: Operation, name: str, kind: type[A]) -> A:
    if (attribute := op.get_attr(name, kind)) is None:
        raise op.error(f"requires attribute '{name}'")
    return attribute


class Placement:
    def __init__(self, call: Operation) -> None:
        self.parallel = call.enclosing(PARALLEL_EXECUTE)
        """The op in which host code runs beside the cluster."""
        if self.parallel and call.parent is not self.parallel:
            raise call.plain_error("The ParallelExecute ancestor of a ClusterFunc must be its direct parent.")
        if self.parallel and (call.previous or (call.next and call.next.next)):
            raise call.error(f"must be alone in its region of the '{PARALLEL_EXECUTE}'")
        self.anchor = self.parallel or call
        """Compilation and tiling go in front of this op."""
        required(call, CORES_PER_REPLICA, IntegerAttr)
        self._topology = required(call, "topology", StringAttr).data
        self._assignment = call.get_ints("device_assignment") or []
        self._replicate = call.enclosing(Replicate)
        self.replicas = self._replicate.n if self._replicate else 1
        self.cores = cores_per_replica(call)
        self._tpus = tpus_of(call, self.replicas)
        self.compiler = str(tpus_by_task(devices_around(call))[0][0].host)

    def device_of(self, core: int) -> str:
        return core_alias(core) if self._replicate else str(self._tpus[0][core])

    def xla_assignment(self) -> dict[str, object] | None:
        """The fields of an `xla.DeviceAssignmentProto`. Without a topology, XLA's default serves."""
        if not self._topology:
            return None
        numbers = core_numbers(self._topology, self._assignment)
        by_core = [{"replica_device_ids": numbers[core :: self.cores]} for core in range(self.cores)]
        return {"replica_count": self.replicas, "computation_count": self.cores, "computation_devices": by_core}

    def name_replica_devices(self) -> None:
        if self._replicate is None:
            return
        devices = replica_devices(self._replicate)
        for core in range(self.cores):
            devices[core_alias(core)] = [str(replica[core]) for replica in self._tpus]
            devices[host_alias(core)] = [str(replica[core].host) for replica in self._tpus]
        self._replicate.set_attr("devices", devices)
