"""The files of a SavedModel. A model is untrusted data, so nothing outside its folder is ever opened."""

from __future__ import annotations

import os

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

    def contains(self, name: str) -> bool:
        """Whether the name stays inside the folder, once `..` and links are resolved."""
        return "\0" not in name and os.path.realpath(self.path(name)).startswith(self._real_root)

    def read(self, name: str, offset: int = 0, size: int | None = None) -> bytes:
        """The whole file, or exactly `size` bytes of it."""
        path = self.path(name)
        if not self.contains(name):
            error = file_error(path, "this is a link to a file outside the SavedModel's folder, which is not followed")
            raise error.hint("if you trust it, copy the model with `cp -rL`")
        if not os.path.isfile(path):
            raise file_error(path, "this is not a regular file" if os.path.exists(path) else "the file is missing")
        try:
            with open(path, "rb") as file:
                length = os.fstat(file.fileno()).st_size
                if size is not None and offset + size > length:
                    raise file_error(path, f"the file is truncated: it has {length} bytes, but needs {offset + size}")
                file.seek(offset)
                return file.read(size)
        except OSError as error:
            raise file_error(path, f"cannot read the file: {error.strerror}") from None
