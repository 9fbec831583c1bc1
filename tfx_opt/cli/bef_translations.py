"""`tfx-translate -mlir-to-bef` and `-bef-to-mlir`, as `tfrt_translate` has them."""

from __future__ import annotations

import click

from tfx_opt.cli.format_flags import options_from
from tfx_opt.cli.loading import open_input, to_module
from tfx_opt.cli.options import Command, Flags, switch, with_options
from tfx_opt.cli.print_flags import print_options_from
from tfx_opt.cli.reporting import report
from tfx_opt.formats.access import encode, output_format, write_module
from tfx_opt.formats.input_file import InputFile
from tfx_opt.formats.registry import DEFAULT, format_named
from tfx_opt.ir import Diagnostic, DiagnosticError
from tfx_opt.ir.diagnostics import handling_diagnostics
from tfx_opt.ir.locations import Source
from tfx_opt.ir.verifier import verify
from tfx_opt.text.sources import split

TO_BEF, FROM_BEF = "mlir-to-bef", "bef-to-mlir"


def bef_options(command: Command) -> Command:
    return with_options(
        command,
        switch(TO_BEF, "Write tfrt functions as a BEF program."),
        switch(FROM_BEF, "Import a BEF program."),
        switch("verify-diagnostics", f"With -{TO_BEF}: write nothing, and check the expected-error comments."),
    )


def to_bef(path: str, output: str, flags: Flags) -> int:
    flags = {**flags, "allow_unregistered_dialect": True}  # A kernel needs no op.
    opened, format = open_input(path, flags), format_named("bef")
    options, marker = options_from(flags, format.write_options), flags["split_input_file"]
    chunks = split(opened, marker) if marker and isinstance(opened, Source) else [opened]
    if not flags["verify_diagnostics"]:
        if len(chunks) > 1:
            raise click.UsageError("a BEF file holds one module, so -split-input-file needs -verify-diagnostics")
        write_module(to_module(opened, flags), output, format, options)
        return 0
    from tfx_opt.text.expectations import find_mismatches

    mismatches = []
    for chunk in chunks:
        if not isinstance(chunk, Source):
            raise click.UsageError("-verify-diagnostics takes MLIR text")
        seen: list[Diagnostic] = []
        try:
            with handling_diagnostics(seen.append):
                encode(to_module(chunk, flags), output, format, options)
        except DiagnosticError as error:
            seen += error.diagnostics
        mismatches += find_mismatches(chunk, seen, only_expected=False)
    for mismatch in mismatches:
        report(mismatch)
    return bool(mismatches)


def from_bef(path: str, output: str, flags: Flags) -> int:
    from tfx_opt.formats.bef.decoder import decode
    from tfx_opt.formats.bef.importer import import_program

    program = decode(InputFile(path))
    module, printing = import_program(program), print_options_from(flags)
    if program.is_stripped:
        warning = Diagnostic(
            "warning", program.location, "Missing AttributeTypes, AttributeNames or RegisterTypes sections."
        )
        warning.hints.append("placeholders stand for what they held, so the output is only for reading")
        report(warning)
        printing = printing._replace(generic=True)
    else:
        verify(module)
    format = output_format(output, flags["output_format"])
    if program.is_stripped and format.name != DEFAULT:
        raise click.UsageError(f"a BEF file without its optional sections cannot become {format.description}")
    implied = printing._asdict() if format.name == DEFAULT else {}
    write_module(module, output, format, options_from(flags, format.write_options, **implied))
    return 0
