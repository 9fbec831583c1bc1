"""TensorFlow's protobuf messages and OpDefs, without TensorFlow.

    topology = protos.decode("tpu.TopologyProto", data)
    sharding = protos.new("xla.OpSharding", type="MAXIMAL", tile_assignment_devices=[0])

Importing this package is free: protobuf loads with the first message. The classes live in a private
descriptor pool, so they coexist with TensorFlow's own. `scripts/generate_protos.py` writes the data files.
"""

from __future__ import annotations

import os
import re
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from google.protobuf.descriptor_pool import DescriptorPool

Proto: TypeAlias = Any
"""A message. Its class is made at run time, so a type checker cannot know its fields."""

_LONGEST_LITERAL = 1 << 14


class ProtoError(ValueError):
    """Bytes or text that are not the message they should be. Text has a line and a column, counted from 1."""

    def __init__(self, reason: str, line: int = 0, column: int = 0) -> None:
        super().__init__(reason)
        self.line, self.column = line, column


def _data_file(name: str) -> bytes:
    with open(os.path.join(os.path.dirname(__file__), name), "rb") as file:
        return file.read()


@cache
def _pool() -> DescriptorPool:
    from google.protobuf import descriptor_pb2, descriptor_pool

    pool = descriptor_pool.DescriptorPool()
    for file in descriptor_pb2.FileDescriptorSet.FromString(_data_file("messages.binpb")).file:
        pool.Add(file)
    return pool


@cache
def message_class(name: str) -> type[Proto]:
    """The class of a message such as "GraphDef" or "xla.OpSharding". The package `tensorflow.` is implied."""
    from google.protobuf import message_factory

    full_name = name if name.startswith(("xla.", "tfx.", "tensorflow.")) else f"tensorflow.{name}"
    return message_factory.GetMessageClass(_pool().FindMessageTypeByName(full_name))


def new(message: str, /, **fields: object) -> Proto:
    """A message with the given fields."""
    return message_class(message)(**fields)


def decode(name: str, data: bytes | memoryview) -> Proto:
    """Read a message from its binary form, or raise ProtoError."""
    from google.protobuf.message import DecodeError

    try:
        return message_class(name).FromString(data)
    except (DecodeError, UnicodeDecodeError):
        raise ProtoError(f"not a binary {name}: the data is truncated, corrupt or of another format") from None


def encode(message: Proto) -> bytes:
    """The binary form of a message, with map entries in a fixed order. One of 2 GB raises ProtoError."""
    from google.protobuf.message import EncodeError

    with suppress(EncodeError):
        data: bytes = message.SerializeToString(deterministic=True)
        if len(data) < 1 << 31:
            return data
    raise ProtoError(f"the {message.DESCRIPTOR.name} is over protobuf's limit of 2 GB")


def parse_text(name: str, text: str | bytes) -> Proto:
    """Read a message from its text form, or raise ProtoError."""
    from google.protobuf import text_format

    lines = (text.decode(errors="replace") if isinstance(text, bytes) else text).split("\n")
    try:
        return text_format.Parse("\n".join(map(_with_short_literals, lines)), new(name), descriptor_pool=_pool())
    except RecursionError:
        raise ProtoError("messages are nested too deeply") from None
    except text_format.ParseError as error:
        raise ProtoError(str(error).split(" : ", 1)[-1], error.GetLine() or 0, error.GetColumn() or 0) from None
    except ValueError as error:  # Such as an enum's number that does not fit 32 bits.
        raise ProtoError(str(error)) from None


def _with_short_literals(line: str) -> str:
    """Cuts weights into adjacent literals: protobuf's tokenizer needs 100 bytes for each character of one."""
    if len(line) < _LONGEST_LITERAL or not re.fullmatch(r'\s*\w+: "(?:[^"\\]++|\\.)*+"\s*', line):
        return line
    return re.sub(rf"(.{{{_LONGEST_LITERAL}}}.*?[^\\])(?=\\)|(.+)", lambda part: part[2] or f'{part[1]}" "', line)


def to_text(message: Proto, *, one_line: bool = False) -> str:
    """The text form of a message."""
    from tfx_opt.protos.text_writer import lines

    return " ".join(map(str.lstrip, lines(message))) if one_line else "\n".join([*lines(message), ""])


@cache
def _op_table() -> Proto:
    return decode("tfx.OpTable", _data_file("op_defs.binpb")).ops


@cache
def op_def(name: str) -> Proto | None:
    """The OpDef of a registered op such as "AddV2". It is shared: do not change it."""
    data = _op_table().get(name)
    return None if data is None else decode("OpDef", data)
