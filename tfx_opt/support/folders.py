"""Writing a folder so that nobody ever sees half of it."""

from __future__ import annotations

import ctypes
import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tfx_opt.support.files import drafting_name, is_read_only, require_writable_parent

_IN_CURRENT_FOLDER, _EXCHANGE = -100, 2  # Linux's AT_FDCWD and RENAME_EXCHANGE.


def holds(folder: str, path: str) -> bool:
    """Whether `path` is the folder or lies in it, by its own name or by where its links lead."""
    real = Path(os.path.realpath(path))
    named = Path(os.path.realpath(os.path.dirname(os.path.abspath(path))))
    places = [real, *real.parents, named, *named.parents]
    return os.path.isdir(folder) and any(place.exists() and place.samefile(folder) for place in places)


def require_replaceable_folder(path: str) -> None:
    target = os.path.realpath(path)
    if os.path.exists(target) and not os.path.isdir(target):
        raise OSError(errno.ENOTDIR, os.strerror(errno.ENOTDIR), path)
    if os.path.exists(target) and is_read_only(target):
        raise OSError(errno.EACCES, "Permission denied: the folder is read-only", path)
    if holds(target, os.curdir):
        raise OSError(errno.EBUSY, "the folder cannot be replaced, since it is or holds the current one", path)
    require_writable_parent(path)


@contextmanager
def replacing_folder(path: str) -> Iterator[str]:
    """Give an empty folder that takes the place of `path` if the block succeeds, and vanishes if it fails."""
    require_replaceable_folder(path)
    target = os.path.realpath(path)
    with drafting_name(target) as draft:
        try:
            os.mkdir(draft)
            yield draft
            if os.path.exists(target):
                shutil.copymode(target, draft)
                _exchange(draft, target)
            else:
                os.rename(draft, target)
        except OSError as error:
            if error.filename is None or os.fspath(error.filename).startswith(draft):
                error.filename, error.filename2 = path, None
            raise


def _exchange(draft: str, target: str) -> None:
    """In one step where the system can. Elsewhere the old folder has another name for a moment, but stays whole."""
    rename = getattr(ctypes.CDLL(None), "renameat2", None) if os.name == "posix" else None
    here = _IN_CURRENT_FOLDER
    if rename is not None and rename(here, os.fsencode(draft), here, os.fsencode(target), _EXCHANGE) == 0:
        return
    old = f"{draft}.old"
    os.rename(target, old)
    try:
        os.rename(draft, target)
    except OSError:
        os.rename(old, target)
        raise
    os.rename(old, draft)
