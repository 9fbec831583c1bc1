"""The table of formats. It imports none: ours load through the index, and a plugin's is alike."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

from tfx_opt.formats.input_file import InputFile
from tfx_opt.formats.options import FormatError, options_of
from tfx_opt.pipeline.plugins import load_installed_plugins
from tfx_opt.support.registry import Registry
from tfx_opt.support.suggestions import suggestion

Magic: TypeAlias = bytes | Callable[[InputFile], bool]
FolderContent: TypeAlias = dict[str, tuple[bytes, ...] | str]
"""By each file's name: its bytes in pieces, or the path of a file to copy. A name that ends in `/` is a folder."""
Declared = TypeVar("Declared", bound=type)

DEFAULT = "mlir"
"""The format of a file that nothing else claims."""

FORMATS = Registry["Format"]("format")


class Format:
    """Made from a class with `read(self, file, *, options)`, `write(self, module, *, options)` or both."""

    def __init__(
        self, name: str, declared: type, suffixes: str, magic: Magic | None, verifies: bool, files: tuple[str, ...]
    ) -> None:
        self.name = name
        self.description = (declared.__doc__ or f"the format {name}").strip().splitlines()[0].removesuffix(".")
        self.suffixes = tuple(suffixes.lower().split())
        self.magic = magic
        self.verifies = verifies
        self.files = files
        instance = declared()
        self.read: Callable[..., Any] | None = getattr(instance, "read", None)
        self.write: Callable[..., Any] | None = getattr(instance, "write", None)
        self.read_options = options_of(self.read, name) if self.read else {}
        self.write_options = options_of(self.write, name) if self.write else {}

    def recognises(self, file: InputFile) -> bool:
        if isinstance(self.magic, bytes):
            return file.head.startswith(self.magic)
        return self.magic is not None and bool(self.magic(file))


def file_format(
    name: str, *, suffixes: str = "", magic: Magic | None = None, verifies: bool = False, files: tuple[str, ...] = ()
) -> Callable[[Declared], Declared]:
    """See `Dialect.format`. Unless the reader `verifies` its module, that is done for it.

    A format with `files` is a folder, and its writer returns a `FolderContent`. They are the patterns of the names in
    such a folder, with the main file first.
    """
    if not isinstance(name, str) or not re.fullmatch(r"[a-z][a-z0-9_-]*", name):
        raise ValueError(f"a format needs a name in lower case, such as 'my-format', not {name!r}")
    if not isinstance(suffixes, str) or not all(suffix.startswith(".") for suffix in suffixes.split()):
        raise ValueError(f"the suffixes of the format '{name}' must be like '.a .b', not {suffixes!r}")
    if not (magic is None or callable(magic) or (isinstance(magic, bytes) and magic)):
        raise TypeError(f"the magic number of the format '{name}' must be bytes or a function, not {magic!r}")

    def register(declared: Declared) -> Declared:
        if not isinstance(declared, type) or not (hasattr(declared, "read") or hasattr(declared, "write")):
            raise TypeError(f"the format '{name}' must be a class with a method `read`, `write` or both")
        FORMATS.put(name, Format(name, declared, suffixes, magic, verifies, files))
        return declared

    return register


def known_formats() -> list[Format]:
    """Ours, and then those of the plugins that are loaded."""
    return [format for name in FORMATS.names() if (format := FORMATS.get(name))]


def all_formats() -> list[Format]:
    load_installed_plugins()
    return known_formats()


def formats_for(path: str) -> list[Format]:
    """Those that might claim a name. For MLIR text's own names, none of our other formats has to be loaded."""
    if path != "-" and not path.endswith(".mlir"):
        return all_formats()
    format_named(DEFAULT)
    return [format for name in FORMATS.names() if FORMATS.is_loaded(name) and (format := FORMATS.get(name))]


def format_named(name: str) -> Format:
    load_installed_plugins()
    if isinstance(name, str) and (format := FORMATS.get(name)):
        return format
    names = FORMATS.names()
    raise FormatError(f"unknown format {name!r}{suggestion(str(name), names)} There are: {', '.join(names)}")


def format_by_suffix(path: str) -> Format | None:
    """The longest suffix wins, and then a plugin's."""
    claims = [(suffix, format) for format in reversed(formats_for(path)) for suffix in format.suffixes]
    claims.sort(key=lambda claim: -len(claim[0]))
    return next((format for suffix, format in claims if path.lower().endswith(suffix)), None)
