"""The text files from which tables are filled."""

from __future__ import annotations

import errno
import stat
from pathlib import Path

LINE_NUMBER, WHOLE_LINE = -1, -2
"""What a `key_index` or a `value_index` may name, other than a column."""


def read_regular_file(path: str) -> bytes:
    """A pipe or a device might never end, so it too raises `OSError`."""
    if "\0" in path or not stat.S_ISREG(Path(path).stat().st_mode):
        raise OSError(errno.EINVAL, "it is not a regular file", path)
    return Path(path).read_bytes()


def read_lines(path: str) -> list[bytes]:
    """TensorFlow drops every carriage return."""
    text = read_regular_file(path).replace(b"\r", b"")
    return text.removesuffix(b"\n").split(b"\n") if text else []
