"""`tfx-translate`: between TensorFlow's formats and MLIR text."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import click

from tfx_opt import __version__, save
from tfx_opt.cli.bef_translations import FROM_BEF, TO_BEF, bef_options, from_bef, to_bef
from tfx_opt.cli.flags import LLVMCommand
from tfx_opt.cli.format_flags import input_options, options_from, output_options
from tfx_opt.cli.interpreting import INTERPRET, interpret, interpreting_options
from tfx_opt.cli.loading import load_file, load_module, open_file, to_module
from tfx_opt.cli.options import Command, Flags, switch, with_options
from tfx_opt.cli.print_flags import print_options_from, printing_options
from tfx_opt.cli.process import reporting_trouble, run_command
from tfx_opt.cli.saving import GRAPH_FORMATS
from tfx_opt.cli.xla_translations import XLA_TRANSLATIONS, translate_for_xla, xla_options
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import functions_in
from tfx_opt.formats.access import encode, output_format, write_module
from tfx_opt.formats.mlir import source_of
from tfx_opt.formats.registry import DEFAULT, Format, format_by_suffix, format_named
from tfx_opt.formats.streams import write_pieces
from tfx_opt.ir.spelling import text_of
from tfx_opt.text.sources import SPLIT_MARKER, split


def _import_graph(path: str, flags: Flags) -> Module:
    file, format = open_file(path, flags)
    if format.name == "saved-model":
        what = "a folder" if file.is_folder else "part of a SavedModel"
        advice = "give it" if file.is_folder else "give the folder that holds it"
        raise file.error(f"this is {what}, not a GraphDef").hint(f"{advice} to -savedmodel-signaturedefs-to-mlir")
    if format.name == "meta-graph":
        raise file.error("this is a MetaGraphDef, not a GraphDef").hint(
            "give it to -savedmodel-signaturedefs-to-mlir, which also reads the checkpoint beside it"
        )
    # As in tf-mlir-translate, feeds are scalars and nothing is inferred unless their shapes are given.
    implied = {"input_shapes": "", "infer_shapes": False} if flags["tf_input_shapes"] is None else {}
    module = load_file(file, format_named("graphdef"), flags, complete=False, **implied)
    if flags["tf_graph_as_function"]:
        (main,) = [function for function in functions_in(module) if function.symbol == "main"]
        main.set_attr("allow_soft_placement", flags["tf_enable_soft_placement_on_import"])
        if flags["tf_xla_compile_device_type"]:
            main.set_attr("_xla_compile_device_type", flags["tf_xla_compile_device_type"])
    return module


def _import_splatted(file: str, flags: Flags) -> Module:
    from tfx_opt.formats.graphdef.splats import splat_weights

    module = _import_graph(file, flags)
    splat_weights(module)
    return module


def _import_lite(path: str, flags: Flags) -> Module:
    return load_file(*open_file(path, {"input_format": "tflite"}), flags, complex_as_proto=True)


def _import_signatures(path: str, flags: Flags) -> Module:
    file, format = open_file(path, flags)
    if not file.is_folder and format.name != "meta-graph":
        raise file.error("this is not a folder").hint(
            "give the folder that holds saved_model.pb, or a checkpoint's .meta file"
        )
    return load_file(file, format, flags, all_signatures=True)


def _import_objects(path: str, flags: Flags) -> Module:
    file, _ = open_file(path, flags)
    return load_file(file, format_named("saved-model"), flags, object_graph=True)


_IMPORTS: dict[str, tuple[Callable[[str, Flags], Module], str]] = {
    "tflite-flatbuffer-to-mlir": (_import_lite, "Import a TensorFlow Lite model."),
    "graphdef-to-mlir": (_import_graph, "Import a GraphDef, text or binary."),
    "graphdef-to-splatted-mlir": (_import_splatted, "The same, with one value for each tensor of weights."),
    "savedmodel-signaturedefs-to-mlir": (_import_signatures, "Import a SavedModel's folder, or a .meta file."),
    "savedmodel-objectgraph-to-mlir": (_import_objects, "Import the functions of a SavedModel's Python objects."),
}
_EXPORT = "mlir-to-graphdef"
_EXPORT_LITE = "mlir-to-tflite-flatbuffer"
_ALL = (*_IMPORTS, _EXPORT, _EXPORT_LITE, *XLA_TRANSLATIONS, TO_BEF, FROM_BEF, INTERPRET)


def _translations(command: Command) -> Command:
    imports = [switch(name, help) for name, (_, help) in _IMPORTS.items()]
    return with_options(command, *imports, switch(_EXPORT, "Export a GraphDef: text, or binary if -o ends in .pb."))


@click.command("tfx-translate", cls=LLVMCommand, bare_values={"split-input-file": SPLIT_MARKER})
@click.argument("file", default="-")
@click.option("-o", "output", default="-", metavar="FILE", help="Write here, and only if the run succeeds.")
@_translations
@switch(_EXPORT_LITE, "Export a TensorFlow Lite model.")
@xla_options
@bef_options
@interpreting_options
@input_options
@output_options
@click.option("--tf-xla-compile-device-type", metavar="TYPE", help="Recorded on a graph imported as a function.")
@switch("tf-enable-soft-placement-on-import", "Recorded on a graph imported as a function.")
@switch("tf-export-for-session", "Export Placeholders and fetchable nodes, not _Arg and _Retval.")
@switch("tf-export-entry-func-to-flib", "Export @main as a library function.")
@switch("tf-export-original-func-name", "Name exported functions by their tf._original_func_name.")
@click.option("--split-input-file", metavar="[=MARKER]", help="Export or run the chunks between '// -----' one by one.")
@printing_options
@click.option("--print-after-all", "--mlir-disable-threading", is_flag=True, hidden=True, expose_value=False)
@click.version_option(__version__, message="%(prog)s %(version)s")
def command(file: str, output: str, **flags: Any) -> int:
    """Translate FILE, or stdin, between TensorFlow's formats and MLIR. Flags take one dash or two.

    With no flag that names a translation, FILE is read as tfx-opt reads it, and written in the format that
    --output-format or the suffix of -o names.
    """
    asked = [name for name in _ALL if flags[name.replace("-", "_")]]
    if len(asked) > 1 or not (asked or flags["output_format"] or format_by_suffix(output)):
        names = ", ".join(f"-{name}" for name in _ALL)
        raise click.UsageError(f"give exactly one of {names}; or name a format with -o or --output-format")
    if asked == [TO_BEF]:
        return to_bef(file, output, flags)
    if flags["verify_diagnostics"]:
        raise click.UsageError(f"-verify-diagnostics goes only with -{TO_BEF}")
    if asked == [FROM_BEF]:
        return from_bef(file, output, flags)
    if asked == [INTERPRET]:
        return interpret(file, output, flags)
    if asked and asked[0] in XLA_TRANSLATIONS:
        translate_for_xla(asked[0], file, output, flags)
        return 0
    if asked == [_EXPORT]:
        return _export(file, output, flags)
    if asked == [_EXPORT_LITE]:
        asked, flags["output_format"] = [], "tflite"
    module = _IMPORTS[asked[0]][0](file, flags) if asked else load_module(file, flags)
    format = output_format(output, flags["output_format"])
    printing = print_options_from(flags)._asdict() if format.name == DEFAULT else {}
    options = options_from(flags, format.write_options, **printing)
    if asked:  # The import has verified it, and a large model takes a while.
        write_module(module, output, format, options)
    else:
        save(module, output, format=format.name, **options)
    return 0


def _export(path: str, output: str, flags: Flags) -> int:
    file, format = open_file(path, flags)
    if format.name != DEFAULT:
        raise file.error(f"-{_EXPORT} takes MLIR text, but this is {format.description}")
    source, format = source_of(file), _graph_format(output, flags)
    options = options_from(
        flags,
        format.write_options,
        lower=False,
        for_session=flags["tf_export_for_session"],
        entry_to_library=flags["tf_export_entry_func_to_flib"],
        original_function_names=flags["tf_export_original_func_name"],
    )
    chunks = split(source, flags["split_input_file"]) if flags["split_input_file"] else [source]
    if len(chunks) == 1:
        write_module(to_module(chunks[0], flags), output, format, options)
        return 0
    if format.name == "graphdef":
        raise click.UsageError("a .pb file holds one graph, so it cannot be used with -split-input-file")
    texts = []
    for chunk in chunks:
        with reporting_trouble():
            pieces = encode(to_module(chunk, flags), output, format, options)
            assert isinstance(pieces, list)
            texts.append("".join(map(text_of, pieces)))
    if output == "-" or len(texts) == len(chunks):
        write_pieces(output, ["# -----\n".join(texts)])
    return len(texts) != len(chunks)


def _graph_format(output: str, flags: Flags) -> Format:
    name = flags["output_format"] or ("graphdef" if output.lower().endswith(".pb") else "graphdef-text")
    if name not in GRAPH_FORMATS:
        raise click.UsageError(f"-{_EXPORT} writes {' or '.join(GRAPH_FORMATS)}, not {name}")
    return format_named(name)


def main() -> None:
    run_command(command)
