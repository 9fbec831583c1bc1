"""Tells from a file's first bytes what it holds. This loads neither protobuf nor the importer."""

from __future__ import annotations

import os
import re
from typing import Literal

from tfx_opt.dialects.tf.protos import MOST_BYTES
from tfx_opt.ir.diagnostics import error_at
from tfx_opt.ir.locations import FileLoc
from tfx_opt.text.sources import decode

Format = Literal["mlir", "text graph", "binary graph", "saved model", "meta graph"]

TABLE_MAGIC = (0xDB4775248B80FB57).to_bytes(8, "little")
"""Ends a checkpoint's index, and a whole checkpoint of the V1 format."""
V1_CHECKPOINT = "a checkpoint in the V1 format of TensorFlow before 0.12"
V1_ADVICE = "restore it with a tf.compat.v1.train.Saver and save it again, which writes today's format"

_HEAD = 1 << 16
_LENGTH = rb"[\x80-\xff]{0,4}[\x00-\x7f]"
_BINARY_GRAPH = rb"[\n\x12*]%b[\n\x12\x1a]|\"%b[\x08\x10\x1a]|[\x12\"]\x00|\x18" % (_LENGTH, _LENGTH)
# A graph starts with the name of a node; a MetaGraphDef with a list of ops, a tag or TensorFlow's version.
_BINARY_META_GRAPH = rb"\n%b(?:\x12%b\n|\x12\x00|[\"*28])|\n\x00\x12" % (_LENGTH, _LENGTH)
_BINARY_INDEX = rb"\x00\x00[\x00-\x7f]\x08"
_CONTROL_BYTE = rb"[\x00-\x08\x0e-\x1f]"
_TEXT_START = rb"# |\x1b\[|[a-z_]+ ?[:{]"
_COMMENTS = r"(?:\s|#[^\n]*+)*+"
_TEXT_GRAPH = rf"{_COMMENTS}(?:(?:node|library|versions|debug_info){_COMMENTS}:?{_COMMENTS}[{{<\[]|version\s*:)"
_TEXT_SAVED_MODEL = rf"{_COMMENTS}(?:saved_model_schema_version|meta_graphs)\s*[:{{]"
_TEXT_META_GRAPH = rf"{_COMMENTS}(?:meta_info|graph|saver|collection|signature)_def{_COMMENTS}:?{_COMMENTS}[{{<\[]"
_MLIR = rf"""{_COMMENTS}(?://|module\b|func\b|["%!])"""

_FROM_KERAS = "load it in Keras, call model.export(FOLDER), and give that folder"
_FOREIGN = [
    (rb"PK\x03\x04", "a zip archive, such as a .keras model", _FROM_KERAS),
    (rb"\x89HDF\r\n", "an HDF5 file, such as a Keras .h5 model", _FROM_KERAS),
    (rb"....TFL3", "a TensorFlow Lite model", "give the SavedModel or the frozen graph that it was converted from"),
    (rb"ML\xefR", "MLIR bytecode", "turn it into text with `tf-opt FILE` or `mlir-opt FILE`"),
    (rb"\x08[\x02-\x1f][\x12\x1a\x22\x28\x3a]", "an ONNX model", "convert it to a SavedModel first"),
    (rb"\x1f\x8b|\xfd7zXZ|\x28\xb5\x2f\xfd", "a compressed file", "unpack it first"),
    (rb"version https://git-lfs", "a Git LFS pointer", "fetch the real file with `git lfs pull`"),
]


def recognise(data: bytes, name: str) -> Format:
    """The content decides, and the name only where the content is none that we know. A foreign format is an error."""
    head = data[:_HEAD]
    _refuse_checkpoint(data, name)
    for pattern, description, advice in _FOREIGN:
        if re.match(pattern, head, re.DOTALL):
            raise error_at(FileLoc(name, 0, 0), f"this is {description}, which cannot be read").hint(advice)
    if head.startswith(b"\x08\x01\x12"):
        return "saved model"
    if re.search(_CONTROL_BYTE, head[:1024]):
        if re.match(_BINARY_META_GRAPH, head):
            return "meta graph"
        if re.match(_BINARY_GRAPH, head):  # A MetaGraphDef may start in these ways too.
            return "meta graph" if name.endswith(".meta") else "binary graph"
    text = decode(head)
    if re.match(_TEXT_GRAPH, text):
        return "text graph"
    if re.match(_TEXT_SAVED_MODEL, text):
        return "saved model"
    if re.match(_TEXT_META_GRAPH, text) or (name.endswith(".meta") and not re.match(_MLIR, text)):
        return "meta graph"
    if name.endswith((".pb", ".pbtxt")) and not re.match(_MLIR, text):
        return "binary graph" if is_binary(head) else "text graph"
    return "mlir"


def _refuse_checkpoint(data: bytes, name: str) -> None:
    is_table = data.endswith(TABLE_MAGIC)
    is_index = is_table and (name.endswith(".index") or re.match(_BINARY_INDEX, data))
    if is_index or re.search(r"\.data-\d{5}-of-\d{5}$", name):
        error = error_at(FileLoc(name, 0, 0), "this is part of a checkpoint, which holds weights but no graph")
        raise error.hint("give the .meta file beside it, or the folder of its SavedModel")
    if is_table:
        raise error_at(FileLoc(name, 0, 0), f"this is {V1_CHECKPOINT}, which cannot be read").hint(V1_ADVICE)


def screen(path: str) -> None:
    """Refuse a large file before it is read, if its size or its two ends show that it would be refused."""
    if not os.path.isfile(path) or (size := os.path.getsize(path)) < 2 * _HEAD:
        return
    with open(path, "rb") as file:
        head = file.read(_HEAD)
        file.seek(-len(TABLE_MAGIC), os.SEEK_END)
        ends = head + file.read()
    if recognise(ends, path) != "mlir":
        require_within_limit(size, path)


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
