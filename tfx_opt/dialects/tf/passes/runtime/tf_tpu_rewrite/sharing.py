"""Which core gets which part of a cluster's operands, and gives which part of its results."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

from tfx_opt.dialects.tf.ops.sharding import Sharding
from tfx_opt.dialects.tf.ops.tpu_ops import PARTITIONED_INPUT, PARTITIONED_OUTPUT
from tfx_opt.dialects.tf.passes.runtime.tf_tpu_rewrite.tiling import cut, join, uneven_axis
from tfx_opt.ir import Builder, Operation, Type, Value

_PARTITIONED_KINDS = ("REPLICATED", "OTHER")


def holders(sharding: Sharding, cores: int) -> Sequence[int]:
    """The cores that have a part of the tensor, in the order of the parts."""
    return range(cores) if sharding.kind == "REPLICATED" else sharding.cores


def parts_of_input(build: Builder, call: Operation, index: int, sharding: Sharding, cores: int) -> Sequence[Value]:
    """What each of the `holders` gets."""
    value, what = call.operands[index], f"{index}-th input"
    partitioned = value.defined_by(PARTITIONED_INPUT)
    if sharding.kind not in _PARTITIONED_KINDS and (partitioned or sharding.kind != "MAXIMAL"):
        raise call.error(f"unsupported input sharding type {sharding.kind} for {what}")
    _check_fit(call, what, value.type, sharding)
    if not value.type.has_static_shape and not partitioned and (axis := uneven_axis(value.type, sharding)) is not None:
        raise call.plain_error(
            "incorrect input sharding configuration received. "
            f"{axis}-th dimension of the input must be evenly divisible by {sharding.cuts[axis]}"
        )
    count = len(holders(sharding, cores))
    if partitioned and not partitioned.get_flag("is_packed"):
        count = len(partitioned.operands)
    if sharding.kind != "MAXIMAL" and count != cores:
        raise call.plain_error(
            f"incorrect {index}-th tiled input sharding received. Product of tile sharding splits({count}) "
            f"must be equal to number of logical devices : {cores}"
        )
    _check_cores(call, what, sharding, cores)
    tiles = partitioned.operands if partitioned else cut(build, value, sharding)
    return [tile for tile in tiles for _ in range(count // len(tiles))]


def check_output(call: Operation, index: int, sharding: Sharding, cores: int) -> None:
    if sharding.kind not in (*_PARTITIONED_KINDS, "MAXIMAL"):
        raise call.plain_error(
            f"Attempted to map cluster_func output index {index} to program assigned to core 0, "
            f"but its sharding is of type {sharding.kind}"
        )
    if sharding.kind == "OTHER" and len(sharding.cores) != cores:
        raise call.plain_error(
            f"incorrect sharding format for outputs. Number of tiled outputs({len(sharding.cores)}) "
            f"must match the number of logical devices({cores})"
        )
    _check_fit(call, f"{index}-th output", call.results[index].type, sharding)
    _check_cores(call, f"{index}-th output", sharding, cores)


def replace_output(
    build: Builder, call: Operation, index: int, old: Value, sharding: Sharding, parts: Mapping[int, Value]
) -> None:
    """Give the users of `old`, which stands for a result of the call, the `parts` that the cores have of it."""
    ordered = [parts[core] for core in holders(sharding, len(parts))]
    partitioned = next((user for user in old.users if user.name == PARTITIONED_OUTPUT), None)
    if partitioned is None:
        tiles = ordered[:: sharding.copies] if sharding.cuts else [parts[min(parts)]]
        old.replace_uses(join(build, tiles, sharding, old.type))
        return
    if old.use_count != 1:
        raise partitioned.error(f"must be a unique user of TPU Cluster ({call.name}) output")
    if sharding.kind not in _PARTITIONED_KINDS:
        raise call.error(f"unsupported output sharding type {sharding.kind} for {index}-th output")
    partitioned.replace_with(ordered)


def _check_fit(call: Operation, what: str, type: Type, sharding: Sharding) -> None:
    if type.rank is not None and any(axis >= type.rank for axis in sharding.cuts):
        raise call.error(f"has a sharding that cuts an axis which its {what}, a '{type}', lacks")
    if any(group != "REPLICATED" for group in sharding.groups):
        raise call.error(f"has a partly manual sharding for its {what}, which a host cannot tile")


def _check_cores(call: Operation, what: str, sharding: Sharding, cores: int) -> None:
    listed = holders(sharding, cores)
    tiles = math.prod(sharding.tiles) if sharding.kind == "OTHER" else len(listed[:1] if sharding.cores else listed)
    if not listed or len(listed) != tiles or len(set(listed)) != tiles or not all(0 <= each < cores for each in listed):
        raise call.error(
            f"incorrect sharding format for its {what}: it must give each part to its own logical device, "
            f"of {cores}, but lists {list(listed)}"
        )
