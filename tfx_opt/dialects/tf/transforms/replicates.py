"""Building a `tf_device.replicate`, and giving it more inputs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from tfx_opt.dialects.tf.ops.tf_device import RETURN, Replicate
from tfx_opt.ir import (
    I32,
    ArrayAttr,
    AttributeLike,
    Block,
    Builder,
    DenseArrayAttr,
    DictAttr,
    IntegerAttr,
    Region,
    StringAttr,
    Type,
    Value,
)
from tfx_opt.ir.spec import OPERAND_SEGMENTS


def build_replicate(
    build: Builder,
    n: int,
    replicated: Sequence[tuple[Sequence[Value], Type]] = (),
    packed: Sequence[Value] = (),
    devices: Mapping[str, Sequence[str]] | None = None,
) -> Replicate:
    """A replicate that does nothing yet: put ops before its terminator, then call `add_results`.

    Each of `replicated` is the `n` operands of one block argument, and that argument's type.
    """
    body = Block([*[type for _, type in replicated], *[value.type for value in packed]], build.location)
    Builder(body, location=build.location).op(RETURN)
    operands = [value for values, _ in replicated for value in values]
    attributes: dict[str, AttributeLike] = {
        "n": IntegerAttr(n, I32),
        OPERAND_SEGMENTS: _sizes(len(operands), len(packed)),
    }
    if devices:
        attributes["devices"] = devices
    replicate = Replicate.create(
        "tf_device.replicate", [*operands, *packed], (), attributes, regions=[Region(body)], location=build.location
    )
    return build.insert(replicate)


def add_replicated_inputs(replicate: Replicate, inputs: Sequence[tuple[Sequence[Value], Type]]) -> Sequence[Value]:
    """Give a replicate more replicated arguments, after the others and before the packed ones."""
    replicated, packed = replicate.operand_groups()
    body, position = replicate.body, replicate.replicated_count
    old = list(body.arguments)
    arguments = [body.add_argument(type, replicate.location) for _, type in inputs]
    body.set_arguments([*old[:position], *arguments, *old[position:]])
    values = [value for operands, _ in inputs for value in operands]
    replicate.set_operands([*replicated, *values, *packed])
    replicate.set_attr(OPERAND_SEGMENTS, _sizes(len(replicated) + len(values), len(packed)))
    return arguments


def replica_devices(replicate: Replicate) -> dict[str, list[str]]:
    """Each device alias of a replicate, with the device that it stands for in each replica."""
    aliases = (replicate.get_attr("devices", DictAttr) or DictAttr()).entries
    lists = [(alias, devices) for alias, devices in aliases if isinstance(devices, ArrayAttr)]
    return {alias: [name.value for name in devices if isinstance(name, StringAttr)] for alias, devices in lists}


def _sizes(*sizes: int) -> DenseArrayAttr:
    return DenseArrayAttr(I32, sizes)
