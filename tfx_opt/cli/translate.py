"""`tfx-translate`: between TensorFlow's formats and MLIR text."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any

import click

from tfx_opt import __version__
from tfx_opt.cli.flags import LLVMCommand
from tfx_opt.cli.graph_flags import boundary_from, graph_options, import_options_from, op_defs_from
from tfx_opt.cli.loading import read_input
from tfx_opt.cli.options import Command, Flags, switch, unregistered_option, with_options
from tfx_opt.cli.print_flags import print_options_from, printing_options
from tfx_opt.cli.process import reporting_trouble, run_command
from tfx_opt.cli.saved_model_flags import load_meta_file, load_saved_model, saved_model_options
from tfx_opt.cli.saving import write_graph
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.protos import Proto
from tfx_opt.formats.streams import write_pieces
from tfx_opt.ir.diagnostics import error_at
from tfx_opt.ir.locations import FileLoc, Source
from tfx_opt.text.printer import print_pieces
from tfx_opt.text.sources import SPLIT_MARKER, decode, split


def _import_graph(file: str, flags: Flags) -> Module:
    from tfx_opt.formats.graphdef.files import read_graph
    from tfx_opt.formats.graphdef.importer import Importer

    data, name, format = read_input(file)
    if format == "saved model":
        raise error_at(FileLoc(name, 0, 0), "this is part of a SavedModel, not a GraphDef").hint(
            "give the folder that holds it to -savedmodel-signaturedefs-to-mlir"
        )
    if format == "meta graph":
        raise error_at(FileLoc(name, 0, 0), "this is a MetaGraphDef, not a GraphDef").hint(
            "give it to -savedmodel-signaturedefs-to-mlir, which also reads the checkpoint beside it"
        )
    graph, origin = read_graph(data, name)
    del data  # The message has its own copy of the weights, and the IR is about to make another.
    boundary, has_shapes = boundary_from(flags), flags["tf_input_shapes"] is not None
    if not has_shapes:  # As in tf-mlir-translate.
        boundary = boundary._replace(feeds=[feed._replace(shape=()) for feed in boundary.feeds])
    importer = Importer(graph, import_options_from(flags, infer_shapes=has_shapes), origin)
    main = importer.add_entry("main", boundary)
    if boundary.as_function:
        main.set_attr("allow_soft_placement", flags["tf_enable_soft_placement_on_import"])
        if flags["tf_xla_compile_device_type"]:
            main.set_attr("_xla_compile_device_type", flags["tf_xla_compile_device_type"])
    return importer.finish()


def _import_splatted(file: str, flags: Flags) -> Module:
    from tfx_opt.formats.graphdef.splats import splat_weights

    module = _import_graph(file, flags)
    splat_weights(module)
    return module


def _import_signatures(file: str, flags: Flags) -> Module:
    if os.path.isdir(file):
        return load_saved_model(file, flags)
    data, name, format = read_input(file)
    if format != "meta graph":
        raise error_at(FileLoc(name, 0, 0), "this is not a folder").hint(
            "give the folder that holds saved_model.pb, or a checkpoint's .meta file"
        )
    return load_meta_file(data, name, flags)


_IMPORTS: dict[str, tuple[Callable[[str, Flags], Module], str]] = {
    "graphdef-to-mlir": (_import_graph, "Import a GraphDef, text or binary."),
    "graphdef-to-splatted-mlir": (_import_splatted, "The same, with one value for each tensor of weights."),
    "savedmodel-signaturedefs-to-mlir": (_import_signatures, "Import a SavedModel's folder, or a .meta file."),
}
_EXPORT = "mlir-to-graphdef"


def _translations(command: Command) -> Command:
    imports = [switch(name, help) for name, (_, help) in _IMPORTS.items()]
    return with_options(command, *imports, switch(_EXPORT, "Export a GraphDef: text, or binary if -o ends in .pb."))


@click.command("tfx-translate", cls=LLVMCommand, bare_values={"split-input-file": SPLIT_MARKER})
@click.argument("file", default="-")
@click.option("-o", "output", default="-", metavar="FILE", help="Write here, and only if the run succeeds.")
@_translations
@graph_options
@saved_model_options
@click.option("--tf-xla-compile-device-type", metavar="TYPE", help="Recorded on a graph imported as a function.")
@switch("tf-enable-soft-placement-on-import", "Recorded on a graph imported as a function.")
@switch("tf-export-for-session", "Export Placeholders and fetchable nodes, not _Arg and _Retval.")
@switch("tf-export-entry-func-to-flib", "Export @main as a library function.")
@switch("tf-export-original-func-name", "Name exported functions by their tf._original_func_name.")
@click.option("--split-input-file", metavar="[=MARKER]", help="Export the chunks between '// -----' one by one.")
@unregistered_option
@printing_options
@click.option("--print-after-all", "--mlir-disable-threading", is_flag=True, hidden=True, expose_value=False)
@click.version_option(__version__, message="%(prog)s %(version)s")
def command(file: str, output: str, **flags: Any) -> int:
    """Translate FILE, or stdin, between TensorFlow's formats and MLIR. Flags take one dash or two."""
    asked = [name for name in (*_IMPORTS, _EXPORT) if flags[name.replace("-", "_")]]
    if len(asked) != 1:
        raise click.UsageError(f"give exactly one of {', '.join(f'-{name}' for name in (*_IMPORTS, _EXPORT))}")
    if asked == [_EXPORT]:
        return _export(file, output, flags)
    module = _IMPORTS[asked[0]][0](file, flags)
    write_pieces(output, print_pieces(module, print_options_from(flags)))
    return 0


def _export(file: str, output: str, flags: Flags) -> int:
    data, name, format = read_input(file)
    if format != "mlir":
        raise error_at(FileLoc(name, 0, 0), f"-{_EXPORT} takes MLIR text, but this is one of TensorFlow's formats")
    source = Source(decode(data), name)
    del data
    chunks = split(source, flags["split_input_file"]) if flags["split_input_file"] else [source]
    if len(chunks) == 1:
        write_graph(_export_chunk(chunks[0], flags), output)
        return 0
    if output.endswith(".pb"):
        raise click.UsageError("a .pb file holds one graph, so it cannot be used with -split-input-file")
    texts = []
    for chunk in chunks:
        with reporting_trouble():
            texts.append(protos.to_text(_export_chunk(chunk, flags)))
    if output == "-" or len(texts) == len(chunks):
        write_pieces(output, ["# -----\n".join(texts)])
    return len(texts) != len(chunks)


def _export_chunk(source: Source, flags: Flags) -> Proto:
    from tfx_opt.formats.graphdef.exporter import ExportOptions, export_graph
    from tfx_opt.text.parser import parse_module

    options = ExportOptions(
        for_session=flags["tf_export_for_session"],
        entry_to_library=flags["tf_export_entry_func_to_flib"],
        original_function_names=flags["tf_export_original_func_name"],
        op_defs=op_defs_from(flags),
    )
    return export_graph(parse_module(source, allow_unregistered=flags["allow_unregistered_dialect"]), options)


def main() -> None:
    run_command(command)
