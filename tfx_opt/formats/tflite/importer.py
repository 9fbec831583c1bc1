"""A file as a module: a function for each subgraph, and the rest in attributes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.tf_saved_model import SEMANTICS, exported_names
from tfx_opt.formats.foreign import refusal
from tfx_opt.formats.input_file import InputFile, mapped
from tfx_opt.formats.tflite import metadata
from tfx_opt.formats.tflite.decoding import BadFile, Decoder, inside, item_at
from tfx_opt.formats.tflite.schema import IDENTIFIER, VERSION, Table
from tfx_opt.formats.tflite.signatures import ENTRY, add_signature, name_tensors
from tfx_opt.formats.tflite.subgraph_reader import Context, Cut, SubgraphReader
from tfx_opt.ir import I32, UNIT, Diagnostic, IntegerAttr
from tfx_opt.ir.diagnostics import emit
from tfx_opt.ir.locations import FileLoc
from tfx_opt.ir.spelling import from_bytes, printable
from tfx_opt.ir.symbols import set_visibility
from tfx_opt.support.naming import UniqueNames
from tfx_opt.support.walks import strongly_connected_components


class ImportOptions(NamedTuple):
    cut: Cut
    external_constants: bool
    complex_as_proto: bool


def import_model(file: InputFile, options: ImportOptions) -> Module:
    if file.head[4:8] != IDENTIFIER:
        cause = "bytes 4 to 8 are not 'TFL3'" if file.size else "the file is empty"
        raise refusal(file) or file.error(f"this is not a TensorFlow Lite model: {cause}")
    try:
        return _module(*_decode(file), FileLoc(file.name, 0, 0), options)
    except BadFile as error:
        raise file.error(printable(str(error))) from None


def _decode(file: InputFile) -> tuple[Table, bytes]:
    """The model with all its data inside, and what follows it."""
    with mapped(file) as data:
        decoder = Decoder(data)
        return _model(decoder), data[decoder.extent :]


def _model(decoder: Decoder) -> Table:
    model = decoder.root("Model")
    if model.version != VERSION:
        raise BadFile(f"the schema is version {model.version}, and only {VERSION} can be read", "version")
    for index, buffer in enumerate(model.buffers):
        if buffer.offset > 1:
            with inside(f"buffers[{index}]"):
                buffer.data = decoder.bytes_at(buffer.offset, buffer.size)
    for index, subgraph in enumerate(model.subgraphs):
        for position, operator in enumerate(subgraph.operators):
            if (start := operator.large_custom_options_offset) > 1:
                with inside(f"subgraphs[{index}].operators[{position}].large_custom_options_offset"):
                    operator.custom_options = decoder.bytes_at(start, operator.large_custom_options_size)
    return model


def _module(model: Table, appendix: bytes, location: FileLoc, options: ImportOptions) -> Module:
    if not model.subgraphs:
        raise BadFile("there are none", "subgraphs")
    module = Module.empty()
    module.set_location(location)
    entries = _metadata(model)
    with inside(metadata.CONTROL_EDGES):
        data = entries.get(metadata.CONTROL_EDGES)
        edges = metadata.edges_from(data, len(model.subgraphs)) if data else [[] for _ in model.subgraphs]
    context = Context(model, _symbols(model), location, options.external_constants, options.complex_as_proto)
    if options.cut.inputs or options.cut.outputs:  # The first subgraph is then no longer what they describe.
        model.signature_defs = [signature for signature in model.signature_defs if signature.subgraph_index]
    entry_points = {0, *[signature.subgraph_index for signature in model.signature_defs]}
    functions, callees = [], []
    for index, subgraph in enumerate(model.subgraphs):
        with inside(f"subgraphs[{index}]"):
            reader = SubgraphReader(context, subgraph, edges[index], Cut() if index else options.cut)
            function = reader.read(context.symbols[index])
        if index in entry_points:
            set_visibility(function, "public")
            name_tensors(function, reader.names(reader.inputs), reader.names(reader.outputs))
        module.body.append(function)
        functions.append(function)
        callees.append(reader.callees)
    _refuse_recursion(callees)
    _add_signatures(module, model, functions)
    _add_attributes(module, model, entries, appendix)
    return module


def _symbols(model: Table) -> list[str]:
    """The first subgraph is `@main`, unless it is one signature among several."""
    names = UniqueNames()
    first = names.claim(model.subgraphs[0].name or "main" if len(model.signature_defs) > 1 else "main")
    names.claim("main")
    others = enumerate(model.subgraphs[1:], 1)
    return [first, *[names.claim(subgraph.name or f"fn_{index}", "_") for index, subgraph in others]]


def _refuse_recursion(callees: Sequence[Sequence[int]]) -> None:
    for first, *others in map(sorted, strongly_connected_components(range(len(callees)), callees.__getitem__)):
        if others or first in callees[first]:
            through = f", through subgraph {others[0]}" if others else ""
            raise BadFile(f"it calls itself{through}", f"subgraphs[{first}]")


def _add_signatures(module: Module, model: Table, functions: Sequence[Func]) -> None:
    for index, signature in enumerate(model.signature_defs):
        with inside(f"signature_defs[{index}]"):
            function = item_at(functions, signature.subgraph_index, "subgraph")
            add_signature(function, signature, model.subgraphs[signature.subgraph_index])
    if model.signature_defs:
        module.set_attr(SEMANTICS, UNIT)
        if not exported_names(functions[0]):  # Only signatures may be public in such a module.
            set_visibility(functions[0], "private")
        if ENTRY not in functions[0].attributes and len(functions) > 1:  # This keeps it first when it is written.
            functions[0].set_attr(ENTRY, {})


def _metadata(model: Table) -> dict[str, bytes]:
    entries: dict[str, bytes] = {}
    for index, entry in enumerate(model.metadata):
        with inside(f"metadata[{index}]"):
            entries.setdefault(entry.name, item_at(model.buffers, entry.buffer, "buffer").data)
    return entries


def _add_attributes(module: Module, model: Table, entries: dict[str, bytes], appendix: bytes) -> None:
    lost = [
        f"the metadata '{name}', which numbers tensors or operators," for name in metadata.NUMBERED if name in entries
    ]
    if model.metadata_buffer or "" in entries:
        lost.append("metadata that has no name")
    module.set_attr("tfl.schema_version", IntegerAttr(VERSION, I32))
    if model.description:
        module.set_attr(metadata.DESCRIPTION, model.description)
    dropped = ("", *metadata.REWRITTEN, *metadata.NUMBERED)
    if kept := {name: from_bytes(data) for name, data in entries.items() if name not in dropped}:
        module.set_attr(metadata.METADATA, kept)
    if appendix.strip(b"\0"):
        files = metadata.files_in(appendix)
        if files is None or "" in files:
            lost.append(f"what follows the model, {len(appendix)} bytes that are no zip archive that can be read,")
        else:
            module.set_attr(metadata.ASSOCIATED_FILES, {name: from_bytes(data) for name, data in files.items()})
    for part in lost:
        emit(Diagnostic("warning", module.location, f"{part} is left out"))
