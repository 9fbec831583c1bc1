"""From a file's bytes to the sources that the parser reads."""

from __future__ import annotations

import codecs
import re

from tfx_opt.ir.diagnostics import error_at
from tfx_opt.ir.locations import Source, SourceLoc
from tfx_opt.ir.spelling import from_bytes

SPLIT_MARKER = "// -----"


def decode(data: bytes, name: str = "-", *, is_whole: bool = True) -> str:
    """UTF-8, or UTF-16 with its byte order mark, as PowerShell writes it; any kind of line ending.

    Nothing is lost: bytes that are not UTF-8 stay as they are, since MLIR's strings may hold any, and damaged
    UTF-16 is an error. Unless the data `is_whole`, it may end within a character.
    """
    if not data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return normalise(from_bytes(data))
    try:
        return normalise(codecs.getincrementaldecoder("utf-16")().decode(data, final=is_whole))
    except UnicodeDecodeError as error:
        before = Source(decode(data[: error.start]), name)
        raise error_at(SourceLoc(before, len(before.text)), f"the file is damaged UTF-16: {error.reason}") from None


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
