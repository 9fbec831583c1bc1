"""From a file's bytes to the sources that the parser reads."""

from __future__ import annotations

import codecs
import re

from tfx_opt.ir.locations import Source
from tfx_opt.ir.spelling import from_bytes

SPLIT_MARKER = "// -----"


def decode(data: bytes) -> str:
    """UTF-8, or UTF-16 with its byte order mark, as PowerShell writes it; any kind of line ending."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return normalise(data.decode("utf-16", "replace"))
    return normalise(from_bytes(data))


def normalise(text: str) -> str:
    text = text.removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def split(source: Source, marker: str = SPLIT_MARKER) -> list[Source]:
    """The chunks between markers, which keep their line numbers. An `IR Dump` header is a marker too."""
    pattern = re.escape(marker) + (r"(?=[ \t]*$)|// -----// IR Dump .*" if marker == SPLIT_MARKER else "")
    chunks, line = [], source.first_line
    for text in re.split(pattern, source.text, flags=re.MULTILINE):
        chunks.append(Source(text, source.name, line))
        line += text.count("\n")
    opens_with_dump = not chunks[0].text.strip() and source.text.lstrip().startswith("// -----// IR Dump")
    return chunks[opens_with_dump:]
