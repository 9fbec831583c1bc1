"""The `TPUCompileMetadataProto` that tells a `tf._TPUCompileMlir` about its arguments, results and cores."""

from __future__ import annotations

from collections.abc import Iterable

from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.ops.sharding import Sharding, from_message
from tfx_opt.ir import Operation, StringAttr

METADATA_MESSAGE = "tpu.TPUCompileMetadataProto"


def read_metadata(compile: Operation) -> protos.Proto:
    attribute = compile.get_attr("metadata", StringAttr)
    try:
        return protos.decode(METADATA_MESSAGE, attribute.data if attribute else b"")
    except protos.ProtoError:
        raise compile.error("has 'metadata' that is not a binary TPUCompileMetadataProto") from None


def write_metadata(compile: Operation, metadata: protos.Proto) -> None:
    compile.set_attr("metadata", protos.encode(metadata))


def shardings_in(compile: Operation, entries: Iterable[protos.Proto]) -> list[Sharding]:
    """The shardings of the metadata's `args` or `retvals`."""
    try:
        return [from_message(entry.sharding) for entry in entries]
    except ValueError:
        raise compile.error("has a malformed sharding in its 'metadata'") from None


def arguments_of_core(compile: Operation, metadata: protos.Proto, core: int) -> list[protos.Proto]:
    """The metadata of each operand that the core's program takes."""
    if metadata.num_cores_per_replica <= 1:
        return list(metadata.args)
    shardings = shardings_in(compile, metadata.args)
    return [argument for argument, sharding in zip(metadata.args, shardings) if sharding.reaches(core)]
