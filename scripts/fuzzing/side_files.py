"""Damaged inputs that come beside a model: arrays, ranges and op definitions."""

from __future__ import annotations

import argparse
import io
import random
import tempfile
import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

import tfx_opt
from fuzzing.mutations import mutate, mutate_binary, mutate_bytes
from fuzzing.trials import Case, overwrite, transform
from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.protos import Proto
from tfx_opt.formats.graphdef.files import read_op_defs
from tfx_opt.formats.graphdef.importer import ImportOptions, import_graph
from tfx_opt.interpreter.archives import Archive
from tfx_opt.interpreter.conversion import value_of
from tfx_opt.interpreter.inputs import Input

NPY_HEADER_START = 10


RANGES = b"""entries { name: "add:0" params { min_max { min: -1 max: 1.5 } } }
entries { name_regex: "^a(d+)[a-z]{1,2}" meta { num_bits: 8 quantize_axis: 0 }
  params { min_max { min: 0 max: 1 } } params { min_max { min: -2 max: 2 } } }
"""
OP_DEFINITION = b"""name: "Scale"
input_arg { name: "x" type_attr: "T" number_attr: "N" }
output_arg { name: "y" type_attr: "T" }
output_arg { name: "rest" type_list_attr: "Rest" }
output_arg { name: "each" type: DT_INT32 number_attr: "N" }
attr { name: "T" type: "type" allowed_values { list { type: DT_FLOAT } } }
attr { name: "N" type: "int" has_minimum: true minimum: 1 default_value { i: 1 } }
attr { name: "Rest" type: "list(type)" default_value { list { type: DT_BOOL } } }
"""
CUSTOM_GRAPH = b"""node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "y" op: "Scale" input: "x" attr { key: "T" value { type: DT_FLOAT } } }
"""
ADDITION = """func.func @main(%x: tensor<2xf32>, %y: tensor<*xf32>) -> tensor<2xf32>
    attributes {tf.entry_function = {inputs = "x,y", outputs = "add"}} {
  %0 = "tf.AddV2"(%x, %y) : (tensor<2xf32>, tensor<*xf32>) -> tensor<2xf32> loc("add")
  return %0 : tensor<2xf32>
}"""


def archive_of(member: bytes, method: int) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo("x.npy"), member, method)
    return file.getvalue()


def npy_of(array: np.ndarray) -> bytes:
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def mutate_header(rng: random.Random, member: bytes, donor: bytes) -> bytes:
    """The header of an `.npy` file is a line of Python, after its length."""
    header, _, values = member[NPY_HEADER_START:].partition(b"\n")
    header = mutate(rng, header.strip(), donor[NPY_HEADER_START:].partition(b"\n")[0].strip()) + b"\n"
    return member[: NPY_HEADER_START - 2] + len(header).to_bytes(2, "little") + header + values


def read_arrays(data: bytes, input: Input) -> None:
    for array in Archive(data, "fuzz.npz").values():
        value_of(input, array)


def array_cases(rng: random.Random, args: argparse.Namespace) -> Iterator[Case]:
    """`.npz` files: the archive is damaged, or the array in a sound archive."""
    members = [npy_of(np.ones((1, 2), dtype)) for dtype in ("f4", ">i8", "?", "c8", "S2", "U1", "M8[s]", "i2,f4")]
    methods = [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA]
    files = [archive_of(member, method) for member in members for method in methods]
    module = tfx_opt.parse("func.func private @f(tensor<*xf32>, tensor<?x2xi8>, tensor<*x!tf_type.string>)")
    inputs = [Input(("x",), type, module) for type in module.body.first.type.inputs]
    while True:
        roll, (member, donor) = rng.random(), rng.choices(members, k=2)
        if roll < 0.4:
            data = mutate_bytes(rng, rng.choice(files))
        else:
            member = mutate_header(rng, member, donor) if roll < 0.7 else mutate_bytes(rng, member)
            data = archive_of(member, zipfile.ZIP_STORED)
        yield "npz", data, partial(read_arrays, data, rng.choice(inputs))


def mutate_text(rng: random.Random, text: bytes) -> bytes:
    return mutate_bytes(rng, text) if rng.random() < 0.3 else mutate(rng, text, text)


def range_cases(rng: random.Random, args: argparse.Namespace) -> Iterator[Case]:
    module = tfx_opt.parse(ADDITION)
    with tempfile.NamedTemporaryFile() as file:
        pipeline = f"quant-import-stats{{file={file.name}}}"
        while True:
            overwrite(Path(file.name), data := mutate_text(rng, RANGES))
            yield "ranges", data, partial(transform, module.clone(), pipeline)


def import_with(definition: bytes, graph: Proto) -> None:
    import_graph(graph, options=ImportOptions(op_defs=read_op_defs(definition, "fuzz.pbtxt")))


def op_definition_cases(rng: random.Random, args: argparse.Namespace) -> Iterator[Case]:
    """As text or binary, and then used on a graph."""
    graph = protos.parse_text("GraphDef", CUSTOM_GRAPH)
    binary = protos.encode(protos.parse_text("OpList", b"op { %b }" % OP_DEFINITION))
    while True:
        data = mutate_text(rng, OP_DEFINITION) if rng.random() < 0.5 else mutate_binary(rng, "OpList", binary)
        yield "op-defs", data, partial(import_with, data, graph)
