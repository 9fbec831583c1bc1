"""What a format's reader is given."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from typing import TYPE_CHECKING

from tfx_opt.formats.streams import MAX_INPUT_BYTES, display_name, read_bytes
from tfx_opt.ir.diagnostics import DiagnosticError, error_at
from tfx_opt.ir.locations import FileLoc
from tfx_opt.text.sources import decode

if TYPE_CHECKING:
    from mmap import mmap

_HEAD, _TAIL = 1 << 16, 64


class InputFile:
    """A file, a folder, stdin or some bytes. Only the two ends of a regular file are read until a reader asks.

    `name` is for messages, and is the path if there is one. `head` holds the first 64 kB, `tail` the last 64 bytes,
    and `size` the length. A reader may `tell` the user of a command what it chose for them.
    """

    def __init__(self, source: str | bytes, tell: Callable[[str], None] = lambda message: None) -> None:
        self.name = display_name(source) if isinstance(source, str) else "<bytes>"
        self.tell = tell
        self.path = source if isinstance(source, str) and source != "-" else None
        self.is_folder = self.path is not None and os.path.isdir(self.path)
        self._held: list[bytes] = []
        if self.path is not None and os.path.isfile(self.path) and (size := os.path.getsize(self.path)) > _HEAD:
            with open(self.path, "rb") as file:
                self.head = file.read(_HEAD)
                file.seek(-_TAIL, os.SEEK_END)
                self.tail, self.size = file.read(), size
        else:
            data = source if isinstance(source, bytes) else b"" if self.is_folder else read_bytes(source)
            self._held.append(data)
            self.head, self.tail, self.size = data[:_HEAD], data[-_TAIL:], len(data)

    def read(self) -> bytes:
        """All the bytes. Call it once: they are not kept here, so that a reader can free them early."""
        if self.is_folder:
            raise self.error("this is a folder, not a file")
        if self._held:
            return self._held.pop()
        if self.path is None or not os.path.isfile(self.path):
            raise RuntimeError(f"{self.name} has been read already")
        return read_bytes(self.path)

    def read_text(self) -> str:
        """The same as text: UTF-8, or UTF-16 with a byte order mark, with `\\n` for any line ending."""
        return decode(self.read(), self.name)

    @cached_property
    def head_text(self) -> str:
        """`head` as text, or nothing if it is none."""
        try:
            return decode(self.head, self.name, is_whole=False)
        except DiagnosticError:
            return ""

    def error(self, message: str, line: int = 0, column: int = 0) -> DiagnosticError:
        """An error to raise."""
        return error_at(FileLoc(self.name, line, column), message)


def mapped(file: InputFile) -> AbstractContextManager[bytes | mmap]:
    """In place of `read`, for a reader that copies out the parts that it keeps."""
    if file.path is None or not os.path.isfile(file.path) or not _HEAD < file.size <= MAX_INPUT_BYTES:
        return nullcontext(file.read())
    from mmap import ACCESS_COPY, mmap

    with open(file.path, "rb") as opened:
        return mmap(opened.fileno(), 0, access=ACCESS_COPY)
