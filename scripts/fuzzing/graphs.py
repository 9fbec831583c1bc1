"""Damaged GraphDefs, and mutated IR that is exported as one."""

from __future__ import annotations

import argparse
import random
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import tfx_opt
from fuzzing.mutations import mutate, mutate_binary
from fuzzing.seeds import corpus, favouring_small
from fuzzing.trials import Case, goes_round, reading_back
from tfx_opt.dialects.tf import protos
from tfx_opt.formats.access import input_format
from tfx_opt.formats.graphdef.boundary import Boundary
from tfx_opt.formats.graphdef.exporter import ExportOptions, export_graph
from tfx_opt.formats.graphdef.files import read_message
from tfx_opt.formats.graphdef.importer import Importer, ImportOptions, import_graph
from tfx_opt.formats.input_file import InputFile


def import_export_and_import(data: bytes, options: ImportOptions) -> None:
    input_format(InputFile(data))
    graph, origin = read_message("GraphDef", data, "fuzz.pb")
    importer = Importer(graph, options, origin)
    importer.add_entry("main", importer.completed(Boundary()))
    module = importer.finish()
    if not goes_round(data):
        return
    text, exported = tfx_opt.to_text(module), export_graph(module, ExportOptions(for_session=True))
    with reading_back():
        tfx_opt.parse(text)
        import_graph(exported, options=ImportOptions(infer_shapes=False))


def graph_case(rng: random.Random, data: bytes) -> Case:
    options = ImportOptions(infer_shapes=rng.random() < 0.7, upgrade_legacy=rng.random() < 0.3)
    return "graph", data, partial(import_export_and_import, data, options)


def text_graph_cases(rng: random.Random, args: argparse.Namespace) -> Iterator[Case]:
    inputs = corpus(args.inputs, ".pbtxt")
    for data in favouring_small(rng, inputs):
        yield graph_case(rng, mutate(rng, data, rng.choice(inputs)))


def binary_graph_cases(rng: random.Random, args: argparse.Namespace) -> Iterator[Case]:
    """With a few bytes changed or cut off, or with a field changed."""
    files = []
    for text in corpus(args.inputs, ".pbtxt"):
        with suppress(protos.ProtoError):
            files.append(protos.encode(protos.parse_text("GraphDef", text)))
    for data in favouring_small(rng, files):
        yield graph_case(rng, mutate_binary(rng, "GraphDef", data))


def export_cases(rng: random.Random, args: argparse.Namespace) -> Iterator[Case]:
    """Mutated executor graphs, exported in either form."""
    inputs = [re.sub(rb"func @\w+", b"func @main", data, count=1) for data in corpus(args.inputs) if b"wraps" in data]
    while True:
        data = rng.choice([rng.choice(inputs), mutate(rng, rng.choice(inputs), rng.choice(inputs))])
        options = ExportOptions(for_session=rng.random() < 0.5, entry_to_library=rng.random() < 0.3)
        yield "export", data, lambda data=data, options=options: export_graph(tfx_opt.parse(data), options)
