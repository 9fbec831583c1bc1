"""Tells from a file's first bytes which of TensorFlow's messages it holds. This does not load protobuf."""

from __future__ import annotations

import re
from typing import Literal

from tfx_opt.dialects.tf.protos import MOST_BYTES
from tfx_opt.formats.foreign import refusal
from tfx_opt.formats.input_file import InputFile
from tfx_opt.ir.diagnostics import error_at
from tfx_opt.ir.locations import FileLoc

Message = Literal["text graph", "binary graph", "saved model", "meta graph"]

_LENGTH = rb"[\x80-\xff]{0,4}[\x00-\x7f]"
_BINARY_GRAPH = rb"[\n\x12*]%b[\n\x12\x1a]|\"%b[\x08\x10\x1a]|[\x12\"]\x00|\x18" % (_LENGTH, _LENGTH)
# A graph starts with the name of a node; a MetaGraphDef with a list of ops, a tag or TensorFlow's version.
_BINARY_META_GRAPH = rb"\n%b(?:\x12%b\n|\x12\x00|[\"*28])|\n\x00\x12" % (_LENGTH, _LENGTH)
_CONTROL_BYTE = rb"[\x00-\x08\x0e-\x1f]"
_TEXT_START = rb"# |\x1b\[|[a-z_]+ ?[:{]"
_FIRST_FIELD = r"(?:\s|#[^\n]*+)*+([a-z_]+)(?:\s|#[^\n]*+)*+[:{<\[]"
_TEXT_FIELDS: dict[Message, str] = {
    "text graph": "node library versions version debug_info",
    "saved model": "saved_model_schema_version meta_graphs",
    "meta graph": "meta_info_def graph_def saver_def collection_def signature_def",
}


def message_in(file: InputFile) -> Message | None:
    """A message has no magic number, but few fields can come first."""
    message = _binary_message_in(file) or _text_message_in(file.head_text)
    return None if message is None or refusal(file) else message


def _binary_message_in(file: InputFile) -> Message | None:
    if file.head.startswith(b"\x08\x01\x12"):
        return "saved model"
    if re.search(_CONTROL_BYTE, file.head[:1024]):
        if re.match(_BINARY_META_GRAPH, file.head):
            return "meta graph"
        if re.match(_BINARY_GRAPH, file.head):  # A MetaGraphDef may start in these ways too.
            return "meta graph" if file.name.endswith(".meta") else "binary graph"
    return None


def _text_message_in(text: str) -> Message | None:
    if field := re.match(_FIRST_FIELD, text):
        for message, fields in _TEXT_FIELDS.items():
            if field[1] in fields.split():
                return message
    return None


def require_within_limit(size: int, name: str) -> None:
    """For a file that holds one protobuf message."""
    if size > MOST_BYTES:
        error = error_at(FileLoc(name, 0, 0), f"the file has {size:,} bytes, which is past protobuf's limit of 2 GB")
        raise error.hint("keep the weights of so large a model in variables, and give its SavedModel or .meta file")


def is_binary(data: bytes) -> bool:
    """A binary message has control characters among its first tags. Text that has a stray one still starts as text."""
    head = data[:1024]
    if head.startswith((b"\xff\xfe", b"\xfe\xff")):  # UTF-16
        return False
    return bool(re.search(_CONTROL_BYTE, head)) and not re.match(_TEXT_START, head)
