"""Queues between a device and its host, and shardings."""

from __future__ import annotations

from tfx_opt.dialects.hlo.ops.types import TOKEN
from tfx_opt.dialects.hlo.rules.building import hlo, imitating, lowers, require
from tfx_opt.dialects.tf.ops.sharding import on_core, sharding_of, to_message
from tfx_opt.ir import Attribute, DiagnosticError, Operation, StringAttr, Type, Value
from tfx_opt.ir.spelling import from_bytes
from tfx_opt.rewrite.expressions import Decline


def _sharding(op: Operation) -> StringAttr | None:
    try:
        return sharding_of(op)
    except DiagnosticError:
        raise Decline("its two shardings disagree") from None


@lowers("tf.InfeedDequeueTuple", "tf.InfeedDequeue")
def infeed(*, node: Operation, result_types: list[Type]) -> list[Value]:
    require(all(type.has_static_shape for type in result_types), "what a device is fed must have static shapes")
    sharding = _sharding(node)
    attributes = {"layout": node.get_attr("layouts", Attribute), "mhlo.sharding": sharding and _with_token(sharding)}
    types = [*result_types, TOKEN]
    return hlo.results("infeed", hlo.create_token(type=TOKEN), infeed_config="", types=types, **attributes)[:-1]


def _with_token(sharding: StringAttr) -> StringAttr:
    """The sharding of a tuple has an entry for the token too, which is on the first core."""
    message = to_message(sharding)
    if message is None:
        raise Decline("its sharding is malformed")
    if message.Type.Name(message.type) != "TUPLE":
        return sharding
    message.tuple_shardings.add().ParseFromString(on_core(0).data)
    return StringAttr(from_bytes(message.SerializeToString()))


@lowers("tf.OutfeedEnqueueTuple", "tf.OutfeedEnqueue")
def outfeed(*values: Value) -> list[Value]:
    hlo.outfeed(list(values), hlo.create_token(type=TOKEN), outfeed_config="", type=TOKEN)
    return []


@lowers("tf.XlaSharding")
def shard(x: Value, *, node: Operation) -> Value:
    sharding = _sharding(node) or (None if imitating() else node.get_attr("sharding", StringAttr))
    require(sharding is not None, "it has no sharding")
    open_axes = ",".join(map(str, node.get_ints("unspecified_dims") or ()))
    attributes = {"mhlo.sharding": sharding, "backend_config": f"unspecified_dims=[{open_axes}]" if open_axes else None}
    return hlo.custom_call([x], call_target_name="Sharding", type=x.type, **attributes)
