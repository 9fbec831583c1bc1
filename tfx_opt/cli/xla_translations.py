"""The translations of `tfx-translate` that lead to XLA: HLO, and a module as the string that a compile op holds."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

import click

from tfx_opt.cli.format_flags import options_from
from tfx_opt.cli.loading import open_file, to_module
from tfx_opt.cli.options import Command, Flags, switch, with_options
from tfx_opt.cli.print_flags import print_options_from
from tfx_opt.dialects.builtin import Module
from tfx_opt.formats.access import output_format, write_module
from tfx_opt.formats.mlir import source_of
from tfx_opt.formats.registry import DEFAULT, format_by_suffix, format_named
from tfx_opt.formats.streams import write_pieces, writing
from tfx_opt.ir import DiagnosticError, StringAttr
from tfx_opt.ir.diagnostics import error_at
from tfx_opt.ir.locations import Source, SourceLoc
from tfx_opt.ir.spelling import quote
from tfx_opt.text.parser import parse_module
from tfx_opt.text.printer import print_op
from tfx_opt.text.reader import Reader

if TYPE_CHECKING:
    from tfx_opt.converter.xla_compilation import Argument

Item = TypeVar("Item")

_TO_STRING, _FROM_STRING = "mlir-tf-mlir-to-str-attr", "mlir-tf-str-attr-to-mlir"
XLA_TRANSLATIONS = {
    "mlir-tf-to-hlo-text": "Compile @main to HLO, with the sizes that --tf-input-shapes gives.",
    "mlir-tf-to-hlo-text-via-builder": "The same.",
    "mlir-tf-graph-to-hlo-text": "The same.",
    "mlir-tf-graph-to-hlo-text-via-builder": "The same.",
    _TO_STRING: "Write a module as one quoted string, as a TPU's compile op holds it.",
    _FROM_STRING: "Read such a string.",
}


def xla_options(command: Command) -> Command:
    return with_options(
        command,
        *[switch(name, help) for name, help in XLA_TRANSLATIONS.items()],
        click.option("--tf-xla-input-types", metavar="KINDS", help="For each argument, 'parameter' or 'resource'."),
    )


def translate_for_xla(name: str, path: str, output: str, flags: Flags) -> None:
    file, format = open_file(path, flags)
    if format.name != DEFAULT:
        error = file.error(f"-{name} takes MLIR text, but this is {format.description}")
        raise error.hint("import it with tfx-translate first, or give it to tfx-convert")
    source = source_of(file)
    if name == _FROM_STRING:
        options = options_from(flags, format.write_options, **print_options_from(flags)._asdict())
        write_module(_module_in_string(source, flags), output, format, options)
    elif name == _TO_STRING:
        text = print_op(to_module(source, flags), print_options_from(flags)._replace(debug_info=True))
        write_pieces(output, [quote(text.strip()), "\n"])
    else:
        _compile(to_module(source, flags), output, flags)


def _module_in_string(source: Source, flags: Flags) -> Module:
    string, start = Reader(source).parse("attribute"), SourceLoc(source, max(source.text.find('"'), 0))
    if not isinstance(string, StringAttr):
        raise error_at(start, "expected a module as one quoted string")
    try:
        return parse_module(Source(string.value), allow_unregistered=flags["allow_unregistered_dialect"])
    except DiagnosticError as error:
        raise error_at(start, f"could not parse MLIR module{error}") from None


def _compile(module: Module, output: str, flags: Flags) -> None:
    from tfx_opt.converter.xla_compilation import compile_for_xla, describe_call, main_of
    from tfx_opt.formats.hlo.exporter import export_program
    from tfx_opt.formats.hlo.text_writer import text_pieces

    format = output_format(output, flags["output_format"])
    if not format.name.startswith("hlo") and (flags["output_format"] or format_by_suffix(output)):
        raise click.UsageError(f"this translation writes hlo or hlo-proto, not {format.name}")
    options = options_from(flags, format_named("hlo").write_options)
    compile_for_xla(module, _arguments(len(main_of(module).arguments), flags))
    if format.name == "hlo-proto":
        write_module(module, output, format, options)
        return
    program = export_program(module, **options)
    with writing(output) as file:
        file.writelines(text_pieces(program, operand_shapes=True))
        file.write(describe_call(main_of(module), program).encode())


def _arguments(count: int, flags: Flags) -> list[Argument]:
    from tfx_opt.converter.xla_compilation import Argument
    from tfx_opt.formats.graphdef.feed_syntax import parse_element, parse_names, parse_shape

    def each(flag: str, texts: list[str], parse: Callable[[str], Item]) -> list[Item | None]:
        if texts and len(texts) != count:
            raise click.UsageError(f"--{flag} has {len(texts)} entries, but @main has {count} arguments")
        try:
            return [*map(parse, texts)] or [None] * count
        except ValueError as error:
            raise click.UsageError(f"--{flag}: {error}") from None

    given = flags["tf_input_shapes"]
    shapes = [] if given is None else given.split(":") if given.strip(":") else [""] * count  # All are scalars.
    columns = (
        each("tf-input-shapes", shapes, parse_shape),
        each("tf-input-data-types", parse_names(flags["tf_input_data_types"]), parse_element),
        each("tf-xla-input-types", parse_names(flags["tf_xla_input_types"]), _is_resource),
    )
    return list(map(Argument, *columns))


def _is_resource(kind: str) -> bool:
    if kind not in ("parameter", "resource"):
        raise ValueError(f"'{kind}' is neither 'parameter' nor 'resource'")
    return kind == "resource"
