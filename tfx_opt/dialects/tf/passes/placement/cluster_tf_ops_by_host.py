from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from tfx_opt.analysis.cache import analysis_of
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.tf.analysis.side_effects import SideEffects
from tfx_opt.dialects.tf.ops.device_names import DeviceName, parse_device
from tfx_opt.dialects.tf.ops.markers import DEVICE
from tfx_opt.dialects.tf.transforms.partitions import outline_ops, prerequisites_in, sequential_blocks
from tfx_opt.dialects.tf.transforms.placement import FUNCTION_DEVICE, argument_devices, device_of
from tfx_opt.ir import Block, Operation, SymbolTable, Value
from tfx_opt.ir.spec import ISOLATED
from tfx_opt.pipeline import module_pass
from tfx_opt.rewrite.regions import escaping_results

_HOST = "host"
_LOCALHOST = DeviceName("localhost", 0, 0)


class _Partition(NamedTuple):
    """Ops of one block and one host, all of which can wait until the last of them runs."""

    host: DeviceName
    ops: list[Operation]


@module_pass("cluster-tf-ops-by-host")
def cluster_by_host(module: Module) -> None:
    """Move the ops that are placed on another host into a function for that host, run by `tf_device.remote_run`.

    A host is the job, replica and task of a device. A function runs on its `host`, by default
    `/job:localhost/replica:0/task:0`, and an op that names no host runs where its surroundings do. A host gets several
    functions if an op elsewhere must run between two of its own, for a value or for an effect.
    """
    effects = analysis_of(module, SideEffects)
    partitions = {
        function: list(_partitions_inside(function, _host_in(function.get_str(_HOST), _LOCALHOST), effects))
        for function in functions_in(module)
    }
    table = SymbolTable(module)
    for function, own in partitions.items():
        following, devices = function.next, argument_devices(function) if own else {}
        for partition in own:
            _outline(partition, function, table, following, devices)


def _host_in(device: str | None, home: DeviceName) -> DeviceName:
    """The host that a device names, which is `home` unless the name rules that out."""
    host = (parse_device(device or "") or home)._replace(type=None, id=None)
    return home if home.matches(host) else host


def _partitions_inside(holder: Operation, home: DeviceName, effects: SideEffects) -> Iterator[_Partition]:
    """Inner ones come first."""
    for op in [op for region in holder.regions for block in region.blocks for op in block.ops]:
        if op.regions and ISOLATED not in op.spec.traits:
            moves = holder.name != "tf_executor.graph"
            yield from _partitions_inside(op, _host_in(op.get_str(DEVICE), home) if moves else home, effects)
    for block in sequential_blocks(holder):
        yield from _partitions_of(block, home, effects)


def _partitions_of(block: Block, home: DeviceName, effects: SideEffects) -> list[_Partition]:
    hosts = {op: _host_in(op.get_str(DEVICE), home) for op in block.ops[:-1]}
    if all(host == home for host in hosts.values()):
        return []
    prerequisites = prerequisites_in(block, effects)
    partitions: list[_Partition] = []
    growing: dict[DeviceName, _Partition] = {}
    owners: dict[Operation, _Partition] = {}
    for op, host in hosts.items():
        for earlier in prerequisites[op]:
            # A partition runs where its last op is, so it can take no more once another host has waited for it.
            if (awaited := owners.get(earlier)) and awaited.host != host and growing.get(awaited.host) is awaited:
                del growing[awaited.host]
        if host != home:
            if host not in growing:
                growing[host] = _Partition(host, [])
                partitions.append(growing[host])
            growing[host].ops.append(op)
            owners[op] = growing[host]
    return partitions


def _outline(
    partition: _Partition, caller: Func, table: SymbolTable, before: Operation | None, devices: dict[Value, str]
) -> None:
    """`devices` has those of the caller's arguments, and learns those of the new call's results."""
    host, results = str(partition.host), escaping_results(partition.ops)
    symbol = re.sub("[:/]", "_", f"{caller.symbol}:{host}")
    function, call = outline_ops(
        partition.ops, symbol, table, "tf_device.remote_run", {_HOST: host}, results=results, before=before
    )
    function.set_attr(_HOST, host)
    function.set_argument_attrs([_placed_on(device_of(value, devices)) for value in call.operands])
    function.set_result_attrs([_placed_on(device_of(value, devices)) for value in results])
    for inner, outer in zip(results, call.results):
        if device := device_of(inner, devices):
            devices[outer] = device


def _placed_on(device: str | None) -> dict[str, str]:
    return {FUNCTION_DEVICE: device} if device else {}
