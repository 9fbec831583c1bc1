"""Damaged MetaGraphs and SavedModels, and mutated IR that is written as one."""

from __future__ import annotations

import argparse
import random
import re
import shutil
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import saved_models

import tfx_opt
from fuzzing.mutations import mutate, mutate_binary
from fuzzing.seeds import ROOT, corpus
from fuzzing.trials import Case, goes_round, overwrite, read_back
from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.ops.tf_saved_model import signatures
from tfx_opt.formats.graphdef.boundary import Boundary
from tfx_opt.formats.graphdef.importer import ImportOptions
from tfx_opt.formats.saved_model.importer import Selection, import_model
from tfx_opt.formats.saved_model.meta_file import read_meta_file

PASSED_THROUGH = re.compile("Op type not registered|is not a device name|cannot be functionalized")
"""What the writer leaves as the IR has it, and the reader of SavedModels refuses."""


def sample_meta_graph(is_resource: bool) -> bytes:
    """The text of what a TF1 Saver writes for y = x * w."""
    node, strings = saved_models.node, saved_models.strings
    number, pair = "type: DT_FLOAT", "shape { dim { size: 2 } }"
    variable, read, assign, type_name = (
        ("VarHandleOp", "ReadVariableOp", "AssignVariableOp", "dtype")
        if is_resource
        else ("VariableV2", "Identity", "Assign", "T")
    )
    nodes = [
        node("x", "Placeholder", dtype=number, shape=pair),
        node("w", variable, dtype=number, shape=pair, shared_name='s: "w"'),
        node("w/read", read, "w", **{type_name: number}),
        node("y", "Mul", "x", "w/read", T=number),
        node("table", "HashTableV2", key_dtype="type: DT_STRING", value_dtype="type: DT_STRING"),
        node("fill", "LookupTableImportV2", "table", "names", "slices", Tin="type: DT_STRING", Tout="type: DT_STRING"),
        node("prefix", "Placeholder", dtype="type: DT_STRING"),
        strings("names", ["w"]),
        strings("slices", [""]),
        node("saved", "RestoreV2", "prefix", "names", "slices", dtypes=f"list {{ {number} }}"),
        node("set", assign, "w", "saved", **{type_name: number}),
        node("restore", "NoOp", "^set"),
    ]
    return f"""graph_def {{\n{"".join(nodes)} versions {{ producer: 1000 }} }}
        saver_def {{ filename_tensor_name: "prefix:0" restore_op_name: "restore" }}
        collection_def {{ key: "table_initializer" value {{ node_list {{ value: "fill" }} }} }}
        {saved_models.signature("serving_default", {"x": "x:0"}, {"y": "y:0"})}""".encode()


def import_meta_file(data: bytes, path: Path, selection: Selection) -> None:
    module = import_model(read_meta_file(data, str(path)), selection, ImportOptions())
    if goes_round(data):
        read_back(tfx_opt.to_text(module))


def meta_cases(rng: random.Random, args: argparse.Namespace) -> Iterator[Case]:
    """`.meta` files, as mutated text or bytes, with or without a sound checkpoint beside them."""
    texts = [sample_meta_graph(is_resource) for is_resource in (False, True)]
    binaries = [protos.encode(protos.parse_text("MetaGraphDef", text)) for text in texts]
    with tempfile.TemporaryDirectory() as folder:
        saved_models.CheckpointWriter().add(b"w", np.ones(2, np.float32)).write(Path(folder))
        while True:
            is_text = rng.random() < 0.1
            data = (
                mutate(rng, *rng.choices(texts, k=2))
                if is_text
                else mutate_binary(rng, "MetaGraphDef", rng.choice(binaries))
            )
            path = Path(folder, "variables", "variables.meta" if rng.random() < 0.9 else "alone.meta")
            boundary = rng.choice([None, Boundary(fetches=["y"])])
            selection = Selection(boundary=boundary, lift_variables=rng.random() < 0.7)
            yield "meta", data, partial(import_meta_file, data, path, selection)


def load_model(data: bytes, folder: Path, **options: bool) -> None:
    module = tfx_opt.load(folder, **options)
    if goes_round(data):
        read_back(tfx_opt.to_text(module))


def model_cases(rng: random.Random, args: argparse.Namespace) -> Iterator[Case]:
    """A damaged `saved_model.pb` beside a sound checkpoint: TF1's, and now and then TF2's, which is slow to read."""
    with tempfile.TemporaryDirectory() as root:
        old, new = Path(root, "old"), shutil.copytree(ROOT / "examples/tiny_cnn", Path(root, "new"))
        saved_models.CheckpointWriter().add(b"w", np.ones(2, np.float32)).write(old)
        texts = [
            b'meta_graphs { meta_info_def { tags: "serve" } %b }' % sample_meta_graph(kind) for kind in (False, True)
        ]
        olds = [protos.encode(protos.parse_text("SavedModel", text)) for text in texts]
        sound = (new / "saved_model.pb").read_bytes()
        while True:
            folder = new if rng.random() < 0.02 else old
            data = mutate_binary(rng, "SavedModel", sound if folder is new else rng.choice(olds))
            overwrite(folder / "saved_model.pb", data)
            option = rng.choice(["all_signatures", "object_graph" if folder is new else "lift_variables"])
            yield option, data, partial(load_model, data, folder, **{option: True})


def typed_arguments(function: tfx_opt.Func) -> set[tuple[object, ...]]:
    """By key or by variable, since the order of a signature's variables means nothing.

    Nor does the number that tells apart two variables of one name.
    """
    names = [[re.sub(r"(_\d+)+$", "", str(value)) for value in each.values()] for each in function.argument_attrs()]
    return {(type, *own) for type, own in zip(function.type.inputs, names)}


def write_and_read(data: bytes, path: str) -> None:
    """What is written must be read back, and be written again with the same signatures."""
    module = tfx_opt.parse(data)
    tfx_opt.save(module, f"{path}/first/")
    try:
        first = tfx_opt.load(f"{path}/first", all_signatures=True)
        tfx_opt.save(first, f"{path}/second/")
        second = tfx_opt.load(f"{path}/second", all_signatures=True)
    except tfx_opt.DiagnosticError as error:
        if PASSED_THROUGH.search(error.diagnostics[0].message):
            raise
        raise AssertionError(f"unreadable output: {error.diagnostics[0].message}") from None
    keys = [[(each.symbol, typed_arguments(each)) for each in signatures(model)] for model in (first, second)]
    assert keys[0] == keys[1], "the signatures have changed"


def written_model_cases(rng: random.Random, args: argparse.Namespace) -> Iterator[Case]:
    """IR, whole or mutated, written as a SavedModel. Half of it has variables or initializers."""
    inputs = [data for data in corpus(args.inputs) if b'"tf.' in data]
    with_state = [data for data in inputs if b"tf_saved_model" in data] or inputs
    with tempfile.TemporaryDirectory() as folder:
        while True:
            data, donor = rng.choices(rng.choice([inputs, with_state]), k=2)
            data = rng.choice([data, mutate(rng, data, donor)])
            yield "saved-model", data, partial(write_and_read, data, folder)
