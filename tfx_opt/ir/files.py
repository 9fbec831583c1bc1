"""Writing a file so that nobody ever sees half of it."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO


@contextmanager
def replacing(path: str) -> Iterator[BinaryIO]:
    """Open a file that takes the place of `path` if the block succeeds, and vanishes if it fails."""
    try:
        mode = os.stat(path).st_mode
    except FileNotFoundError:
        mode = None
    if mode is not None and not stat.S_ISREG(mode):  # A pipe or a device cannot be replaced.
        with open(path, "wb") as stream:
            yield stream
        return
    target = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(target), f".tfx-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            yield file
        if mode is not None:
            os.chmod(draft, stat.S_IMODE(mode))
        os.replace(draft, target)
    except OSError as error:
        error.filename = path if error.filename in (None, draft) else error.filename
        raise
    finally:
        with suppress(OSError):
            os.unlink(draft)
