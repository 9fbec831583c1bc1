"""Reads messages from the contents of files, as text or binary."""

from __future__ import annotations

import os
import re

from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.protos import Proto
from tfx_opt.formats.graphdef.errors import Origin
from tfx_opt.formats.graphdef.format import OpDefs
from tfx_opt.formats.graphdef.recognition import is_binary, require_within_limit
from tfx_opt.formats.streams import read_bytes
from tfx_opt.ir.diagnostics import error_at
from tfx_opt.ir.locations import FileLoc, Location, Source, SourceLoc
from tfx_opt.ir.spelling import to_bytes
from tfx_opt.text.sources import decode


def read_message(message: str, data: bytes, name: str) -> tuple[Proto, Origin]:
    """A message such as "GraphDef", from the bytes of the file `name`."""
    require_within_limit(len(data), name)
    origin = Origin(name, None if is_binary(data) else decode(data, name))
    try:
        if origin.text is None:
            return protos.decode(message, data), origin
        return protos.parse_text(message, origin.text), origin
    except protos.ProtoError as error:
        location = _position(origin, error.line, error.column)
        if origin.text is not None and "\x1b[" in origin.text:
            raise error_at(location, "the input holds a terminal's colour codes").hint(
                "save the graph to a file, rather than from a coloured log"
            ) from None
        raise error_at(location, f"Error parsing Protobuf: {error}").hint(
            f"Could not parse input proto as a {'binary' if origin.text is None else 'text'} {message}"
        ) from None


def read_graph(data: bytes, name: str) -> tuple[Proto, Origin]:
    graph, origin = read_message("GraphDef", data, name)
    if not graph.ListFields():
        raise error_at(FileLoc(name, 0, 0), "the file is empty, or holds no part of a GraphDef")
    return graph, origin


def _position(origin: Origin, line: int, column: int) -> Location:
    if origin.text is None or not line:
        return FileLoc(origin.name, 0, 0)
    start = 0
    for _ in range(line - 1):
        start = origin.text.index("\n", start) + 1
    return SourceLoc(Source(origin.text, origin.name), min(start + max(column - 1, 0), len(origin.text)))


def read_op_defs(data: bytes, name: str) -> list[Proto]:
    """From an `OpList`, or from the text of one `OpDef`."""
    if is_binary(data) or re.match(r"(?:\s|#[^\n]*+)*+op\b", decode(data, name)):
        return list(read_message("OpList", data, name)[0].op)
    return [read_message("OpDef", data, name)[0]]


def op_defs_from(given: OpDefs) -> list[Proto]:
    """Each is a file's path, or the text itself."""
    op_defs = []
    for item in [given] if isinstance(given, str | os.PathLike) else given:
        each = os.fspath(item)
        is_file = os.path.exists(each) or ":" not in each
        op_defs += read_op_defs(*((read_bytes(each), each) if is_file else (to_bytes(each), "-tf-custom-opdefs")))
    return op_defs
