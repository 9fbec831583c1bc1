"""Writing a file so that nobody ever sees half of it."""

from __future__ import annotations

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

_MOST_LINKS = 40
_WRITE_BITS = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
_drafts: set[str] = set()


def descriptor_named(path: str) -> int | None:
    """The open file that a path such as `/dev/stdout` or `/dev/fd/3` stands for."""
    for _ in range(_MOST_LINKS):
        folder, name = os.path.split(path)
        if name.isdecimal() and os.path.realpath(folder) == os.path.realpath("/dev/fd"):
            return int(name)
        if not os.path.islink(path):
            break
        path = os.path.join(folder, os.readlink(path))
    return None


def is_stream(path: str) -> bool:
    """Whether `path` is a pipe, a device or a file that the shell opened. These are written to, not replaced."""
    return descriptor_named(path) is not None or (os.path.exists(path) and not os.path.isfile(path))


def require_replaceable(path: str) -> None:
    """Renaming over a file would get round its permissions, so they are checked here, for root too."""
    if os.path.isdir(path) or not os.path.basename(path):
        raise OSError(errno.EISDIR, os.strerror(errno.EISDIR), path)
    if is_stream(path):
        return
    if os.path.exists(path) and is_read_only(path):
        raise OSError(errno.EACCES, "Permission denied: the file is read-only", path)
    require_writable_parent(path)


def is_read_only(path: str) -> bool:
    return not (os.stat(path).st_mode & _WRITE_BITS and os.access(path, os.W_OK))


def require_writable_parent(path: str) -> None:
    folder = os.path.dirname(os.path.realpath(path))
    if not os.access(folder, os.W_OK):
        code = errno.EACCES if os.path.exists(folder) else errno.ENOENT
        raise OSError(code, os.strerror(code), path)


@contextmanager
def replacing(path: str) -> Iterator[BinaryIO]:
    """Open a file that takes the place of `path` if the block succeeds, and vanishes if it fails."""
    require_replaceable(path)
    try:
        with _open_stream(path) if is_stream(path) else _drafting(os.path.realpath(path)) as file:
            yield file
    except OSError as error:
        error.filename = path
        raise


def discard_drafts() -> None:
    """Remove the files that are half written, for a process that is about to be stopped."""
    for draft in list(_drafts):
        _remove(draft)


def _remove(draft: str) -> None:
    if os.path.isdir(draft):
        from shutil import rmtree

        rmtree(draft, ignore_errors=True)
    else:
        with suppress(OSError):
            os.unlink(draft)


def _open_stream(path: str) -> BinaryIO:
    descriptor = descriptor_named(path)  # Opening its file again would empty a log that it appends to.
    return open(path if descriptor is None else os.dup(descriptor), "wb")


@contextmanager
def drafting_name(target: str) -> Iterator[str]:
    """A free name beside `target`. Whatever has that name when the block ends is removed."""
    draft = os.path.join(os.path.dirname(target), f".tfx-{os.urandom(6).hex()}.tmp")
    _drafts.add(draft)
    try:
        yield draft
    finally:
        _remove(draft)
        _drafts.discard(draft)


@contextmanager
def _drafting(target: str) -> Iterator[BinaryIO]:
    with drafting_name(target) as draft:
        with open(draft, "xb") as file:
            yield file
        with suppress(FileNotFoundError):
            os.chmod(draft, stat.S_IMODE(os.stat(target).st_mode))
        os.replace(draft, target)
