"""TensorFlow's protobuf messages and OpDefs, without TensorFlow.

    topology = protos.decode("tpu.TopologyProto", data)
    sharding = protos.new("xla.OpSharding", type="MAXIMAL", tile_assignment_devices=[0])

Importing this package is free: protobuf loads with the first message. The classes live in a private
descriptor pool, so they coexist with TensorFlow's own. `scripts/generate_protos.py` writes the data files.
"""

from __future__ import annotations

import os
from contextlib import suppress
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from google.protobuf.descriptor_pool import DescriptorPool

Proto: TypeAlias = Any
"""A message. Its class is made at run time, so a type checker cannot know its fields."""

MESSAGES, HLO_MESSAGES = "messages.binpb", "hlo_messages.binpb"
"""HLO's are in a file of their own, which nothing else has to load."""

MOST_BYTES = (1 << 31) - 1
"""Protobuf's limit on the size of a message."""
_LONGEST_REASON = 300  # Protobuf quotes the token that it could not read, which may be weights.


class ProtoError(ValueError):
    """Bytes or text that are not the message they should be. Text has a line and a column, counted from 1."""

    def __init__(self, reason: str, line: int = 0, column: int = 0) -> None:
        super().__init__(reason)
        self.line, self.column = line, column


def _data_file(name: str) -> bytes:
    with open(os.path.join(os.path.dirname(__file__), name), "rb") as file:
        return file.read()


@cache
def _pool(data_file: str) -> DescriptorPool:
    from google.protobuf import descriptor_pb2, descriptor_pool

    pool = descriptor_pool.DescriptorPool()
    for file in descriptor_pb2.FileDescriptorSet.FromString(_data_file(data_file)).file:
        pool.Add(file)
    return pool


@cache
def message_class(name: str, data_file: str = MESSAGES) -> type[Proto]:
    """The class of a message such as "GraphDef" or "xla.OpSharding". The package `tensorflow.` is implied."""
    from google.protobuf import message_factory

    full_name = name if name.startswith(("xla.", "tfx.", "tensorflow.")) else f"tensorflow.{name}"
    return message_factory.GetMessageClass(_pool(data_file).FindMessageTypeByName(full_name))


def new(message: str, /, **fields: object) -> Proto:
    """A message with the given fields."""
    return message_class(message)(**fields)


def decode(name: str, data: bytes | memoryview) -> Proto:
    """Read a message from its binary form, or raise ProtoError."""
    from google.protobuf.message import DecodeError

    try:
        return message_class(name).FromString(data)
    except (DecodeError, UnicodeDecodeError) as error:
        if "depth" in str(error).lower():
            raise ProtoError(f"the {name} has messages that are nested more than 100 deep") from None
        raise ProtoError(f"not a binary {name}: the data is truncated, corrupt or of another format") from None


def encode(message: Proto) -> bytes:
    """The binary form of a message, with map entries in a fixed order. One of 2 GB raises ProtoError."""
    from google.protobuf.message import EncodeError

    with suppress(EncodeError):
        data: bytes = message.SerializeToString(deterministic=True)
        if len(data) <= MOST_BYTES:
            return data
    raise too_large(message)


def too_large(message: Proto) -> ProtoError:
    return ProtoError(f"the {message.DESCRIPTOR.name} is over protobuf's limit of 2 GB")


def parse_text(name: str, text: str | bytes) -> Proto:
    """Read a message from its text form, or raise ProtoError."""
    from google.protobuf import text_format

    from tfx_opt.dialects.tf.protos.text_pieces import pieces

    text = text.decode(errors="replace") if isinstance(text, bytes) else text
    lines = (piece for _, piece in pieces(text))
    try:
        return text_format.ParseLines(lines, new(name), descriptor_pool=_pool(MESSAGES))  # type: ignore[attr-defined]
    except RecursionError:
        raise ProtoError("messages are nested too deeply") from None
    except text_format.ParseError as error:
        reason = str(error).split(" : ", 1)[-1]
        if not (number := error.GetLine()):
            raise ProtoError(reason) from None
        start, piece = next(islice(pieces(text), number - 1, None))
        offset = min(start + (error.GetColumn() or 1) - 1, len(text))
        line, column = text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)
        raise ProtoError(reason.removeprefix(f"'{piece}': ")[:_LONGEST_REASON], line, column) from None
    except SystemError:  # From protobuf's C code, when it looks up a name that it cannot encode.
        raise ProtoError("a byte that is not UTF-8 stands where an enum's name should") from None
    except ValueError as error:  # Such as an enum's number that does not fit 32 bits.
        raise ProtoError(str(error)) from None


def to_text(message: Proto, *, one_line: bool = False) -> str:
    """The text form of a message."""
    from tfx_opt.dialects.tf.protos.text_writer import lines

    return " ".join(map(str.lstrip, lines(message))) if one_line else "\n".join([*lines(message), ""])


@cache
def _op_table() -> Proto:
    return decode("tfx.OpTable", _data_file("op_defs.binpb")).ops


@cache
def op_def(name: str) -> Proto | None:
    """The OpDef of a registered op such as "AddV2". It is shared: do not change it."""
    data = _op_table().get(name) if name.isascii() else None  # Protobuf raises on a name that is not UTF-8.
    return None if data is None else decode("OpDef", data)
