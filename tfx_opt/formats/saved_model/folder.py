"""The files of a SavedModel or a checkpoint. They may be links, as in a download cache."""

from __future__ import annotations

import glob
import os

from tfx_opt.formats.graphdef.recognition import require_within_limit
from tfx_opt.ir import DiagnosticError
from tfx_opt.ir.diagnostics import error_at
from tfx_opt.ir.locations import FileLoc


def file_error(path: str, message: str) -> DiagnosticError:
    return error_at(FileLoc(path, 0, 0), message)


class Folder:
    def __init__(self, root: str) -> None:
        self.root = root
        self._real_root = os.path.join(os.path.realpath(root), "")

    def path(self, name: str) -> str:
        return os.path.join(self.root, name)

    def has(self, name: str) -> bool:
        return os.path.lexists(self.path(name))

    def matching(self, pattern: str) -> list[str]:
        """The names that fit a pattern of `glob`."""
        return sorted(glob.glob(pattern, root_dir=self.root or None))

    def resolved(self, name: str) -> str:
        return os.path.realpath(self.path(name))

    def contains(self, name: str) -> bool:
        """Whether the name stays inside the folder, once `..` and links are resolved."""
        return self.resolved(name).startswith(self._real_root)

    def ends_with(self, name: str, end: bytes) -> bool:
        size = os.path.getsize(self.path(name)) if os.path.isfile(self.path(name)) else 0
        return size >= len(end) and self.read(name, size - len(end), len(end)) == end

    def read(self, name: str, offset: int = 0, size: int | None = None) -> bytes:
        """The whole file, of at most 2 GB, or exactly `size` bytes of it."""
        path = self.path(name)
        if os.path.islink(path) and not os.path.exists(path):
            raise file_error(path, f"this is a link to '{os.readlink(path)}', which is missing")
        if not os.path.isfile(path):
            raise file_error(path, "this is not a regular file" if os.path.exists(path) else "the file is missing")
        try:
            with open(path, "rb") as file:
                length = os.fstat(file.fileno()).st_size
                if size is None:
                    require_within_limit(length, path)
                elif offset + size > length:
                    raise file_error(path, f"the file is truncated: it has {length} bytes, but needs {offset + size}")
                file.seek(offset)
                return file.read(size)
        except OSError as error:
            raise file_error(path, f"cannot read the file: {error.strerror}") from None
