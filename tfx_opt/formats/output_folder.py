"""Writes a format that is a folder. Replacing a folder deletes all that it held, so few may be replaced."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

from tfx_opt.formats.options import FormatError
from tfx_opt.formats.registry import FolderContent, Format
from tfx_opt.support.folders import holds, replacing_folder, require_replaceable_folder


def require_expendable(path: str, format: Format, inputs: Iterable[str]) -> None:
    """Raise unless the folder is missing, empty, or just a model of this format that is none of the `inputs`."""
    if path == "-":
        raise FormatError(f"{format.description} is a folder, so it cannot be written to stdout")
    for input in inputs:
        if holds(path, input):
            raise FormatError(f"{path} is not replaced, since it is or holds the input {input}")
    require_replaceable_folder(path)
    names = list(_files_in(path))
    stems = {name.partition(".")[0] for name in names}
    is_model = format.files[0].partition(".")[0] in stems
    for name in names:
        if not (is_model and any(fnmatchcase(name, pattern) for pattern in format.files)):
            raise FormatError(f"{path} is not replaced, since it is not just {format.description}: it holds {name}")


def _files_in(folder: str, prefix: str = "") -> Iterator[str]:
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name) if os.path.isdir(folder) else ():
        if entry.is_dir(follow_symlinks=False):
            yield from _files_in(entry.path, f"{prefix}{entry.name}/")
        else:
            yield prefix + entry.name


def write_folder(path: str, format: Format, content: FolderContent) -> None:
    with replacing_folder(path) as draft:
        for name, source in content.items():
            target = os.path.join(draft, name)
            os.makedirs(os.path.dirname(target), exist_ok=True)
            if isinstance(source, str):
                shutil.copyfile(source, target)
            elif not name.endswith("/"):
                with open(target, "xb") as file:
                    file.writelines(source)
        # Writing takes a while, in which the old folder may have changed.
        require_expendable(path, format, [source for source in content.values() if isinstance(source, str)])
