"""A module as a file."""

from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.formats.tflite import metadata
from tfx_opt.formats.tflite.encoding import encode
from tfx_opt.formats.tflite.model_parts import Body, ExportOptions, ModelParts
from tfx_opt.formats.tflite.schema import VERSION, Table
from tfx_opt.formats.tflite.signatures import ENTRY, signatures_of
from tfx_opt.formats.tflite.subgraph_writer import SubgraphWriter
from tfx_opt.formats.tflite.versions import min_runtime
from tfx_opt.ir import DictAttr, StringAttr

_MOST_INSIDE = (1 << 31) - (64 << 20)  # A flatbuffer ends at 2 GB, and its tables need some of that.
_RUNTIME_BYTES = 16


def export_model(module: Module, options: ExportOptions) -> list[bytes]:
    """The file in pieces, which share the module's weights."""
    parts = ModelParts(_bodies(module), options)
    subgraphs, signatures, edges = [], [], []
    for index, body in enumerate(parts.bodies):  # It grows, as regions are met.
        writer = SubgraphWriter(parts, body, is_first=index == 0)
        subgraphs.append(writer.write())
        edges.append(writer.edges)
        if body.function is not None:
            signatures += signatures_of(body.function, subgraphs[-1], index)
    parts.require_all_written()
    entries = {
        name: data for name, data in _strings(module, metadata.METADATA).items() if name not in metadata.REWRITTEN
    }
    if options.buffer_offsets or parts.size + sum(map(len, entries.values())) > _MOST_INSIDE:
        _move_data_outside(parts.buffers, subgraphs)
        entries[metadata.BUFFER_LOCATION] = b"outside flatbuffers"
    release = min_runtime([(code.builtin_code, code.version) for code in parts.operator_codes])
    entries[metadata.MIN_RUNTIME] = release.encode().ljust(_RUNTIME_BYTES, b"\0")
    if any(edges):
        entries[metadata.CONTROL_EDGES] = metadata.bytes_of_edges(edges)
    model = Table(
        "Model",
        version=VERSION,
        operator_codes=parts.operator_codes,
        subgraphs=subgraphs,
        description=module.get_str(metadata.DESCRIPTION) or "MLIR Converted.",
        metadata=[Table("Metadata", name=name, buffer=parts.add_buffer(data)) for name, data in entries.items()],
        buffers=parts.buffers,
        signature_defs=signatures,
    )
    pieces = encode(model)
    if files := _strings(module, metadata.ASSOCIATED_FILES):
        pieces.append(metadata.archive_of(files, start=sum(map(len, pieces))))
    return pieces


def _bodies(module: Module) -> list[Body]:
    """The entry functions come first, and `@main` first among its kind."""
    functions = []
    for op in module.body.ops:
        if not isinstance(op, Func):
            raise op.error("cannot be written: a TensorFlow Lite model holds only functions")
        if not op.is_declaration:
            functions.append(op)
    entries = [function for function in functions if ENTRY in function.attributes]
    main = [function for function in functions if function.symbol == "main"]
    public = [function for function in functions if function.is_public]
    if not (entries or main or len(public) == 1):
        error = module.plain_error("cannot tell which function is the entry of the TensorFlow Lite model")
        raise error.hint(f"call it @main, or give it the attribute {ENTRY}")
    first = set(entries or main or public)
    functions.sort(key=lambda function: (function not in first, function.symbol != "main"))
    bodies = [Body.of(function) for function in functions]
    if len(first) == 1 and not main:
        bodies[0] = bodies[0]._replace(name="main")
    return bodies


def _strings(module: Module, attribute: str) -> dict[str, bytes]:
    entries = module.attributes.get(attribute, DictAttr())
    if not isinstance(entries, DictAttr) or not all(isinstance(value, StringAttr) for _, value in entries.entries):
        raise module.error(f"needs a dictionary of strings in {attribute}")
    return {name: value.data for name, value in entries.entries if isinstance(value, StringAttr)}


def _move_data_outside(buffers: list[Table], subgraphs: list[Table]) -> None:
    for buffer in buffers:
        if data := buffer.data:
            buffer.data, buffer.offset, buffer.size = None, data, len(data)
    for operator in [operator for subgraph in subgraphs for operator in subgraph.operators]:
        if data := operator.custom_options:
            operator.custom_options = None
            operator.large_custom_options_offset, operator.large_custom_options_size = data, len(data)
