"""Tells from a file's first bytes what it holds. This loads neither protobuf nor the importer."""

from __future__ import annotations

import re
from typing import Literal

from tfx_opt.ir.diagnostics import error_at
from tfx_opt.ir.locations import FileLoc
from tfx_opt.text.sources import decode

Format = Literal["mlir", "text graph", "binary graph", "saved model"]

_HEAD = 1 << 16
_LENGTH = rb"[\x80-\xff]{0,4}[\x00-\x7f]"
_BINARY_GRAPH = rb"[\n\x12*]%b[\n\x12\x1a]|\"%b[\x08\x10\x1a]|[\x12\"]\x00|\x18" % (_LENGTH, _LENGTH)
_CONTROL_BYTE = rb"[\x00-\x08\x0e-\x1f]"
_TEXT_START = rb"# |\x1b\[|[a-z_]+ ?[:{]"
_COMMENTS = r"(?:\s|#[^\n]*+)*+"
_TEXT_GRAPH = rf"{_COMMENTS}(?:(?:node|library|versions|debug_info){_COMMENTS}:?{_COMMENTS}[{{<\[]|version\s*:)"
_TEXT_SAVED_MODEL = rf"{_COMMENTS}(?:saved_model_schema_version|meta_graphs)\s*[:{{]"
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
    for pattern, description, advice in _FOREIGN:
        if re.match(pattern, head, re.DOTALL):
            raise error_at(FileLoc(name, 0, 0), f"this is {description}, which cannot be read").hint(advice)
    if head.startswith(b"\x08\x01\x12"):
        return "saved model"
    if re.match(_BINARY_GRAPH, head) and re.search(_CONTROL_BYTE, head[:1024]):
        return "binary graph"
    text = decode(head)
    if re.match(_TEXT_GRAPH, text):
        return "text graph"
    if re.match(_TEXT_SAVED_MODEL, text):
        return "saved model"
    if name.endswith((".pb", ".pbtxt")) and not re.match(_MLIR, text):
        return "binary graph" if is_binary(head) else "text graph"
    return "mlir"


def is_binary(data: bytes) -> bool:
    """A binary message has control characters among its first tags. Text that has a stray one still starts as text."""
    head = data[:1024]
    if head.startswith((b"\xff\xfe", b"\xfe\xff")):  # UTF-16
        return False
    return bool(re.search(_CONTROL_BYTE, head)) and not re.match(_TEXT_START, head)
