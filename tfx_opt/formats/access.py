"""Chooses the format of a file, and reads or writes a module in it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeAlias

from tfx_opt.dialects.builtin import Module
from tfx_opt.formats.foreign import promised_by, refusal
from tfx_opt.formats.input_file import InputFile
from tfx_opt.formats.options import FormatError, require_options
from tfx_opt.formats.registry import DEFAULT, Format, all_formats, format_by_suffix, format_named, formats_for
from tfx_opt.formats.streams import write_pieces, writing
from tfx_opt.ir.spelling import text_of, to_bytes
from tfx_opt.ir.verifier import verify

_Pieces: TypeAlias = tuple[bytes, ...] | Iterator[bytes] | list[str | bytes]


def input_format(file: InputFile, chosen: str | None = None) -> Format:
    """The one that the caller chose, or else the one that the content shows, or else the one that the name does."""
    if chosen is not None:
        return format_named(chosen)
    default, named = format_named(DEFAULT), format_by_suffix(file.name)
    rivals = formats_for(file.name) if default.recognises(file) else all_formats()
    matching = [format for format in rivals if format is not default and format.recognises(file)]
    if matching:
        return named if named in matching else matching[-1]
    if named is not None and named.magic is None:
        return named
    if named is not None and default.recognises(file):
        return default
    if error := refusal(file):
        raise error
    return named or default


def output_format(path: str, chosen: str | None = None) -> Format:
    """The one that the caller chose, or else the one that the name asks for. A misleading name is an error."""
    if chosen is not None:
        format = format_named(chosen)
        if format.write is None:
            raise FormatError(f"{format.description} can be read, but not written")
        return format
    writable = [format for format in (all_formats() if os.path.isdir(path) else formats_for(path)) if format.write]
    named = format_by_suffix(path)
    promised = promised_by(path, tuple([suffix for format in writable for suffix in format.suffixes]))
    if promised == "a folder" and (folders := [format for format in writable if format.files]):
        return folders[-1]
    if promised is None and named is not None and named.write is None:
        promised = named.description
    if promised is not None:
        raise FormatError(f"{path} names {promised}, but only {described(writable)} can be written")
    return named or format_named(DEFAULT)


def described(formats: list[Format]) -> str:
    """Such as `MLIR text (.mlir) or a GraphDef (.pb or .pbtxt)`."""
    suffixes: dict[str, list[str]] = {}
    for format in sorted(formats, key=lambda format: format.name != DEFAULT):
        suffixes.setdefault(format.description, []).extend(["a folder"] if format.files else format.suffixes)
    return " or ".join([f"{kind} ({' or '.join(own)})" if own else kind for kind, own in suffixes.items()])


def read_module(file: InputFile, format: Format, options: Mapping[str, object]) -> Module:
    if format.read is None:
        raise file.error(f"{format.description} can be written, but not read")
    require_options(options, format.read_options, f"reading {format.description}")
    module = format.read(file, **options)
    if not isinstance(module, Module):
        raise FormatError(f"the reader of the format '{format.name}' must return a Module, not {type(module).__name__}")
    if not format.verifies:
        verify(module)
    module.path = file.path
    return module


def write_module(
    module: Module,
    path: str,
    format: Format,
    options: Mapping[str, object],
    check: Callable[[bytes], None] | None = None,
) -> None:
    """The file appears whole or not at all. `check` sees its bytes first, and may raise."""
    if format.files:
        from tfx_opt.formats.output_folder import require_expendable, write_folder

        require_expendable(path, format, [module.path] if module.path else [])
        write_folder(path, format, _written(module, path, format, options))
        return
    content = _pieces(module, path, format, options)
    if check is not None:
        content = _whole(content)
        check(bytes_of(content))
    if isinstance(content, list):
        write_pieces(path, content)
    else:
        with writing(path) as output:
            output.writelines(content)


def bytes_of(content: tuple[bytes, ...] | list[str | bytes]) -> bytes:
    """The whole of a file that `encode` gave in pieces."""
    return b"".join(content) if isinstance(content, tuple) else to_bytes("".join(map(text_of, content)))


def _written(module: Module, path: str, format: Format, options: Mapping[str, object]) -> Any:
    assert format.write is not None
    require_options(options, format.write_options, f"writing {format.description}")
    try:
        return format.write(module, **options)
    except FormatError as error:
        raise FormatError(f"{path}: {error}") from None


def encode(
    module: Module, path: str, format: Format, options: Mapping[str, object]
) -> tuple[bytes, ...] | list[str | bytes]:
    """The file in pieces: a tuple of its bytes, or a list of its text."""
    return _whole(_pieces(module, path, format, options))


def _whole(content: _Pieces) -> tuple[bytes, ...] | list[str | bytes]:
    return tuple(content) if isinstance(content, Iterator) else content


def _pieces(module: Module, path: str, format: Format, options: Mapping[str, object]) -> _Pieces:
    content = _written(module, path, format, options)
    if not isinstance(content, bytes | str | list | tuple | Iterator):
        kind = type(content).__name__
        raise FormatError(f"the writer of the format '{format.name}' must return bytes or a str, not {kind}")
    return [content] if isinstance(content, str) else (content,) if isinstance(content, bytes) else content
