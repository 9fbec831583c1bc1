"""Ops that talk to other devices or to the host, and the tokens that order them."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.hlo.ops.table import short_name
from tfx_opt.dialects.hlo.ops.values import value_of
from tfx_opt.dialects.tf.ops.sharding import message_fields
from tfx_opt.formats.hlo import fields, shardings
from tfx_opt.formats.hlo.builder import Builder, exports
from tfx_opt.formats.hlo.instructions.reductions import promoted, reducer, sum_of
from tfx_opt.formats.hlo.program import Field, Instruction
from tfx_opt.formats.hlo.shapes import TOKEN, Shape, message_of, packed, shape_of, spell, tuple_of
from tfx_opt.ir import (
    Operation,
)

_CONTEXT = Shape("u32")


def _channel(op: Operation) -> Field:
    channel = value_of(op, "channel_handle")
    return fields.plain("channel_id", channel.handle) if channel and channel.handle > 0 else fields.NOTHING


def _participants(op: Operation) -> list[Field]:
    """Groups of different sizes are padded with -1."""
    groups = [[member for member in group if member >= 0] for group in value_of(op, "replica_groups")]
    message = {"replica_groups": [{"replica_ids": group} for group in groups]}
    return [
        _channel(op),
        Field(f"replica_groups={fields.braced(map(fields.braced, groups))}", message),
        fields.flag("use_global_device_ids", "use_global_device_ids" in op.attributes),
    ]


@exports("replica_id partition_id after_all mhlo.add_dependency")
def _same_name(hlo: Builder, op: Operation) -> Instruction:
    return hlo.like(op, short_name(op).replace("_", "-"))


@exports("create_token")
def _create_token(hlo: Builder, op: Operation) -> Instruction:
    return hlo.like(op, "after-all")


@exports("mhlo.domain")
def _domain(hlo: Builder, op: Operation) -> Instruction:
    entry, exit = [shardings.parsed(op.attributes[f"{side}_metadata"]) for side in ("entry", "exit")]
    text = f'kind="sharding", entry={shardings.spell_sharding(entry)}, exit={shardings.spell_sharding(exit)}'
    # The proto names the two sides the other way round.
    message = {"domain_entry_sharding": message_fields(exit), "domain_exit_sharding": message_fields(entry)}
    return hlo.like(op, "domain", Field(f"domain={{{text}}}", message))


@exports("all_reduce")
def _all_reduce(hlo: Builder, op: Operation) -> Instruction:
    operands = promoted(hlo, op, op.operands)
    return hlo.add("all-reduce", hlo.result_shape(op), operands, *_participants(op), reducer(hlo, op))


@exports("cross-replica-sum")
def _cross_replica_sum(hlo: Builder, op: Operation) -> Instruction:
    return hlo.like(op, "all-reduce", *_participants(op), sum_of(hlo, hlo.result_shape(op).element))


@exports("reduce_scatter")
def _reduce_scatter(hlo: Builder, op: Operation) -> Instruction:
    operands, axis = promoted(hlo, op, op.operands), fields.dimensions([value_of(op, "scatter_dimension")])
    return hlo.add("reduce-scatter", hlo.result_shape(op), operands, *_participants(op), axis, reducer(hlo, op))


@exports("all_gather")
def _all_gather(hlo: Builder, op: Operation) -> Instruction:
    return hlo.like(op, "all-gather", *_participants(op), fields.dimensions([value_of(op, "all_gather_dim")]))


@exports("all_to_all")
def _all_to_all(hlo: Builder, op: Operation) -> Instruction:
    """HLO's puts the parts that it gets along the axis that it split, so they are moved afterwards."""
    split, concat, count = [value_of(op, name) for name in ("split_dimension", "concat_dimension", "split_count")]
    results = []
    for operand, result in zip(hlo.operands(op), op.results):
        parts = hlo.add("all-to-all", operand.shape, [operand], *_participants(op), fields.dimensions([split]))
        if split != concat:
            sizes = operand.shape.sizes
            parts = hlo.reshape(parts, [*sizes[:split], count, sizes[split] // count, *sizes[split + 1 :]])
            order = [axis for axis in range(len(sizes) + 1) if axis != split]
            order.insert(concat, split)
            parts = hlo.reshape(hlo.transpose(parts, order), shape_of(result.type).sizes)
        results.append(parts)
    return hlo.pack(results)


@exports("collective_broadcast")
def _collective_broadcast(hlo: Builder, op: Operation) -> Instruction:
    return hlo.like(op, "collective-broadcast", *_participants(op))


@exports("collective_permute")
def _collective_permute(hlo: Builder, op: Operation) -> Instruction:
    pairs = value_of(op, "source_target_pairs")
    message = {"source_target_pairs": [{"source": source, "target": target} for source, target in pairs]}
    routes = Field(f"source_target_pairs={fields.braced(map(fields.braced, pairs))}", message)
    return hlo.like(op, "collective-permute", _channel(op), routes)


@exports("infeed")
def _infeed(hlo: Builder, op: Operation) -> list[Instruction]:
    shapes = [shape_of(type) for type in op.result_types[:-1]]
    for index, layout in enumerate((value_of(op, "layout") or ())[: len(shapes)]):
        if shapes[index].rank:
            shapes[index] = shapes[index].with_layout(layout)
    config = fields.data("infeed_config", op.get_str("infeed_config"))
    infeed = hlo.add("infeed", tuple_of([tuple_of(shapes), TOKEN]), hlo.operands(op), config)
    hlo.annotate(infeed, shardings.sharding_in(op.attributes))
    data, token = hlo.members(infeed)
    return [*hlo.members(data), token]


@exports("outfeed")
def _outfeed(hlo: Builder, op: Operation) -> list[Instruction]:
    *inputs, token = hlo.operands(op)
    data = hlo.tuple(inputs)
    shape = Field(f"outfeed_shape={spell(data.shape)}", {"outfeed_shape": message_of(data.shape)})
    outfeed = hlo.add(
        "outfeed", TOKEN, [data, token], shape, fields.data("outfeed_config", op.get_str("outfeed_config"))
    )
    # Its sharding is that of the data, and then that of the token.
    sharding = shardings.sharding_in(op.attributes)
    hlo.annotate(outfeed, sharding.parts[-1] if sharding and sharding.parts else sharding)
    return [outfeed]


def _transfer(hlo: Builder, op: Operation, data: Shape, operands: Sequence[Instruction], result: Shape) -> Instruction:
    """A transfer is two instructions: its start, and the wait for its end."""
    opcode, sharding = short_name(op), shardings.sharding_in(op.attributes)
    if pairs := value_of(op, "source_target_pairs"):
        hlo.frontend_attributes["_xla_send_recv_source_target_pairs"] = fields.braced(map(fields.braced, pairs))
    channel = fields.plain("channel_id", value_of(op, "channel_handle").handle)
    given = channel, fields.flag("is_host_transfer", op.get_flag("is_host_transfer"))
    start = hlo.add(opcode, tuple_of([data, _CONTEXT, TOKEN]), operands, *given)
    done = hlo.add(f"{opcode}-done", result, [start], *given)
    hlo.annotate(start, sharding.parts[-1] if sharding and sharding.parts else sharding)
    hlo.annotate(done, sharding)
    return done


@exports("send")
def _send(hlo: Builder, op: Operation) -> list[Instruction]:
    *inputs, token = hlo.operands(op)
    data = hlo.pack(inputs)
    return [_transfer(hlo, op, data.shape, [data, token], TOKEN)]


@exports("recv")
def _recv(hlo: Builder, op: Operation) -> list[Instruction]:
    shape = packed([shape_of(type) for type in op.result_types[:-1]])
    data, token = hlo.members(_transfer(hlo, op, shape, hlo.operands(op), tuple_of([shape, TOKEN])))
    return [data, token] if len(op.results) == 2 else [*hlo.members(data), token]
