"""Refuses, before any work, an output that cannot be written, is misnamed, or would destroy an input.

Every command goes through `check_outputs`. A new flag that names a file belongs in one of the tables here.
"""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import click

from tfx_opt.cli.options import Flags
from tfx_opt.formats.access import input_format, output_format
from tfx_opt.formats.foreign import SAVED_MODEL_FILES, promised_by
from tfx_opt.formats.input_file import InputFile
from tfx_opt.formats.options import FormatError
from tfx_opt.formats.registry import DEFAULT, Format, format_by_suffix
from tfx_opt.formats.streams import display_name
from tfx_opt.support.files import is_stream, require_replaceable


class Content(NamedTuple):
    """What a flag writes."""

    description: str
    suffixes: tuple[str, ...]


_MLIR = Content("MLIR text (.mlir)", (".mlir",))
_GRAPH = Content("a GraphDef (.pb or .pbtxt)", (".pb", ".pbtxt"))
_ARRAYS = Content("numpy arrays (.npz)", (".npz",))
_PAGE = Content("a web page (.html)", (".html",))

_OUTPUT_OF_COMMAND = {
    "tfx-opt": None,  # A module, in any format.
    "tfx-translate": None,
    "tfx-convert": None,
    "tfx-reduce": _MLIR,
    "tfx-run": _ARRAYS,
    "view": _PAGE,
}
_OUTPUTS_ON_FAILURE = {"mlir_pass_pipeline_crash_reproducer": _MLIR, "check_save_inputs": _ARRAYS}
_INPUTS = (
    "file",
    "files",
    "inputs",
    "check_inputs",
    "calibration",
    "load_pass_plugin",
    "tf_debug_info",
    "quant_stats",
    "tf_custom_opdefs",
    "op_definitions",
)

_SAVED_MODEL_FOLDERS = ("variables", "assets")

FileId = tuple[int, int]


def check_outputs(command: str, flags: Flags) -> None:
    """Check each file that the flags of `command` name as an output."""
    if command not in _OUTPUT_OF_COMMAND:
        return
    inputs = input_files(flags)
    for name, content in _OUTPUTS_ON_FAILURE.items():
        if path := flags.get(name):
            flag = f"--{name.replace('_', '-')}"
            _check_name(flag, path, content)
            _check_spares(flag, path, inputs)
    output = flags["output"]
    if output is None or flags.get("output_dir") is not None:
        return
    if command == "tfx-convert":
        _check_conversion(output, inputs, flags)
        return
    _check_name("-o", output, _translated(flags) or _OUTPUT_OF_COMMAND[command], flags.get("output_format"))
    if _OUTPUT_OF_COMMAND[command] is None and not _translated(flags):
        format = output_format(output, flags.get("output_format"))
        if format.files:
            check_folder(output, format, inputs)
            return
    if command == "tfx-opt":
        check_rewrite("-o", (flags["files"] or ["-"])[0], output, inputs, flags)
    else:
        _check_spares("-o", output, inputs)
    if output != "-":
        require_replaceable(output)


def _check_conversion(output: str, inputs: Mapping[FileId, str], flags: Flags) -> None:
    from tfx_opt.converter.targets import format_for, target_for

    format = output_format(output, format_for(target_for(output, flags["target"]), output))
    if format.files:
        check_folder(output, format, inputs)
    else:
        _check_spares("-o", output, inputs)
    if (report := flags["report"]) is not None:
        _check_name("--report", report, _PAGE)
        _check_spares("--report", report, inputs)
        if os.path.realpath(output) in (os.path.realpath(report), os.path.dirname(os.path.realpath(report))):
            raise click.UsageError(f"--report {report} would be written into the output {output}")
        if report != "-":
            require_replaceable(report)


def check_folder(output: str, format: Format, inputs: Mapping[FileId, str]) -> None:
    from tfx_opt.formats.output_folder import require_expendable

    require_expendable(output, format, [path for path in inputs.values() if path != "-"])


def _translated(flags: Flags) -> Content | None:
    """What a flag of `tfx-translate` says will be written."""
    if flags.get("mlir_to_graphdef"):
        return _GRAPH
    return _MLIR if any(value is True and name.endswith("_mlir") for name, value in flags.items()) else None


def check_rewrite(flag: str, file: str, output: str, inputs: Mapping[FileId, str], flags: Flags) -> None:
    """The result of `tfx-opt` may replace the file that it came from, if it is whole and in the same format."""
    identity = _identity(output, descriptor=1)
    if identity is None or identity != _identity(file, descriptor=0) or output == "-" or is_stream(output):
        _check_spares(flag, output, inputs)
        return
    format = input_format(InputFile(output), flags["input_format"])
    if format is not output_format(output, flags["output_format"]):
        raise click.UsageError(f"{flag} {output} would overwrite the input {display_name(file)} in another format")
    if format.name == DEFAULT and flags["mlir_elide_elementsattrs_if_larger"] is not None:
        raise click.UsageError(f"{flag} {output} would overwrite the input {display_name(file)} without its constants")


def input_files(flags: Flags) -> dict[FileId, str]:
    """Each file that the flags have the command read, by an identity that is the same through any link."""
    paths = ["-"] if flags.get("files") == () else []
    for given in filter(None, map(flags.get, _INPUTS)):
        paths += [given] if isinstance(given, str) else given
    files = [file for path in paths for file in _files_of(path)]
    return {identity: file for file in files if (identity := _identity(file, descriptor=0))}


def _files_of(model: str) -> Iterator[str]:
    yield model
    if os.path.isdir(model):
        yield from (os.path.join(model, name) for name in SAVED_MODEL_FILES)
        for part in _SAVED_MODEL_FOLDERS:
            for folder, _, names in os.walk(os.path.join(model, part)):
                yield from (os.path.join(folder, name) for name in names)
    elif model.endswith(".meta"):
        from glob import escape, glob

        prefix = model.removesuffix(".meta")
        yield from [f"{prefix}.index", *glob(f"{escape(prefix)}.data-*")]


def _identity(path: str, descriptor: int) -> FileId | None:
    """None unless there is a regular file, which could be lost. `descriptor` is what `-` means."""
    try:
        status = os.stat(descriptor if path == "-" else path)
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def _check_spares(flag: str, output: str, inputs: Mapping[FileId, str]) -> None:
    identity = _identity(output, descriptor=1)
    if identity is not None and identity in inputs:
        writer = "stdout" if output == "-" else f"{flag} {output}"
        raise click.UsageError(f"{writer} would overwrite the input {display_name(inputs[identity])}")


def _check_name(flag: str, path: str, content: Content | None, format: str | None = None) -> None:
    if not path:
        raise click.UsageError(f"{flag} needs the name of a file")
    if format is not None:
        output_format(path, format)
    elif content is None:
        try:
            output_format(path)
        except FormatError as error:
            raise click.UsageError(f"{flag} {error}") from None
    elif promised := _other_content(path, content):
        raise click.UsageError(f"{flag} {path} names {promised}, but only {content.description} can be written")


def _other_content(path: str, content: Content) -> str | None:
    """What a reader would expect under this name, if that is not `content`."""
    named = None if path.lower().endswith(content.suffixes) else format_by_suffix(path)
    return promised_by(path, content.suffixes) or (named.description if named else None)
