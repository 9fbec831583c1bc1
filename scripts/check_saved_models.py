"""Checks that SavedModels keep their results through import, freezing, optimisation and export.

Run it with a Python that has TensorFlow, and with `tfx-opt` and `tfx-run` on PATH:

    python scripts/check_saved_models.py [MODEL ...] [--keep FOLDER]

Each model is built and saved by TensorFlow. The GraphDef that `tfx-opt` makes of it is then run in a
session, and compared with what TensorFlow's own loader computes from the SavedModel. So is what
`tfx-run` computes from the folder.
"""

from __future__ import annotations

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import keras
import numpy as np
import tensorflow as tf
from snappy_index import compress_index

v1 = tf.compat.v1
RANDOM = np.random.default_rng(0)

FREEZE = ["-tf-saved-model-optimize-global-tensors", "-tf-saved-model-freeze-global-tensors"]
KEEP_VARIABLES = ["-tf-savedmodel-lift-variables=false"]
STANDARD = "-tf-standard-pipeline"
OPTIMIZE = [STANDARD, "-tf-dialect-to-executor-v2"]
WITH_INITIALIZERS = [
    "-quant-insert-main-function",
    *OPTIMIZE,
    "-quant-merge-initializer-function-ops-to-main",
    "-quant-merge-duplicate-resource-ops",
]

Inputs = dict[str, Any]


class Case(NamedTuple):
    save: Callable[[Path], Inputs]
    """Writes the model, and returns inputs for its `serving_default`."""
    flags: list[str]
    is_frozen: bool = True


def floats(*shape: int) -> Any:
    return RANDOM.normal(size=shape).astype(np.float32)


def export_keras(model: keras.Model, folder: Path) -> None:
    """With random weights everywhere, so that a mix-up of any two variables shows."""
    for weight in model.weights:
        if weight.dtype == "float32":
            weight.assign(np.abs(floats(*weight.shape)) if "variance" in weight.name else floats(*weight.shape) / 2)
    model.export(str(folder), verbose=False)


def keras_convolutions(folder: Path) -> Inputs:
    x = image = keras.Input((12, 12, 3), name="image")
    for layer in (keras.layers.Conv2D(4, 3), keras.layers.DepthwiseConv2D(3), keras.layers.Conv2D(4, 3)):
        x = keras.layers.ReLU()(keras.layers.BatchNormalization()(layer(x)))
    x = keras.layers.Dropout(0.5)(keras.layers.GlobalAveragePooling2D()(x))
    export_keras(keras.Model(image, keras.layers.Dense(5)(x)), folder)
    return {"image": floats(2, 12, 12, 3)}


def keras_sequences(folder: Path) -> Inputs:
    """An embedding, and loops that carry variables."""
    words = keras.Input((7,), dtype="int32", name="words")
    x = keras.layers.Embedding(20, 6)(words)
    x = keras.layers.Bidirectional(keras.layers.LSTM(4, return_sequences=True))(x)
    x = keras.layers.MultiHeadAttention(2, 4)(x, x)
    export_keras(keras.Model(words, keras.layers.GRU(3)(x)), folder)
    return {"words": RANDOM.integers(20, size=(3, 7), dtype=np.int32)}


def save_module(root: tf.Module, function: Callable[..., Any], inputs: Inputs, folder: Path, **options: Any) -> Inputs:
    specs = {name: tf.TensorSpec.from_tensor(tf.constant(value), name) for name, value in inputs.items()}
    signature = tf.function(function, autograph=False).get_concrete_function(**specs)
    tf.saved_model.save(root, str(folder), signature, tf.saved_model.SaveOptions(**options))
    return inputs


def tf2_control_flow(folder: Path) -> Inputs:
    """One function takes two variables in turn. The checkpoint is cut into many shards, through the tensors."""
    root = tf.Module()
    root.a, root.b = tf.Variable(floats(40, 3), name="w"), tf.Variable(floats(40, 3), name="w")
    root.words, root.half = tf.Variable(["", "ab", "c" * 200]), tf.Variable(floats(3).astype(np.float16))
    root.mask, root.any_shape = tf.Variable([True, False, True]), tf.Variable(floats(3), shape=tf.TensorShape(None))

    def serve(x: Any, rows: Any) -> Inputs:
        picked = tf.cond(x[0] > 0, lambda: tf.gather(root.a, rows), lambda: tf.gather_nd(root.b, rows[:, None]))
        _, total = tf.while_loop(lambda i, _: i < 3, lambda i, y: (i + 1, y * root.a[i] + root.b[i]), (0, x))
        masked = tf.where(root.mask, tf.cast(root.half, tf.float32), root.any_shape)
        size = tf.raw_ops.VariableShape(input=root.a.handle)
        return {"picked": picked, "total": total, "masked": masked, "words": root.words + "!", "size": size}

    policy = tf.train.experimental.MaxShardSizePolicy(max_shard_size=300)
    inputs = {"x": floats(3), "rows": np.array([3, 39])}
    return save_module(root, serve, inputs, folder, experimental_sharding_callback=policy)


def tf2_state(folder: Path) -> Inputs:
    """A vocabulary file, a table in the checkpoint and a counter."""
    vocabulary = folder.with_suffix(".txt")
    vocabulary.write_text("a\nb\nc\n")
    root = tf.Module()
    root.ids = tf.lookup.StaticHashTable(
        tf.lookup.TextFileInitializer(str(vocabulary), tf.string, -2, tf.int64, -1), -1
    )
    root.scores = tf.lookup.experimental.MutableHashTable(tf.string, tf.float32, 0.0)
    root.scores.insert(["b", "z"], [0.5, 2.0])
    root.calls = tf.Variable(41)

    def serve(words: Any) -> Inputs:
        return {"ids": root.ids.lookup(words), "scores": root.scores.lookup(words), "calls": root.calls.assign_add(1)}

    return save_module(root, serve, {"words": np.array([b"c", b"z", b"b"], object)}, folder)


def tf1(folder: Path, *, use_resource: bool, counts_calls: bool = False) -> Inputs:
    """A partitioned variable, Switch and Merge, and a checkpoint whose names are not the variables'."""
    v1.disable_control_flow_v2()
    with tf.Graph().as_default(), v1.Session() as session, v1.variable_scope("", use_resource=use_resource):
        x = v1.placeholder(tf.float32, [None, 3], name="x")
        weights, bias = v1.get_variable("weights", [3, 3]), v1.get_variable("bias", [3])
        table = v1.get_variable("table", [200, 3], partitioner=v1.fixed_size_partitioner(3))
        y = tf.matmul(x, weights) + bias + v1.nn.embedding_lookup(table, [1, 170])
        y = v1.cond(tf.reduce_sum(y) > 0, lambda: y * bias, lambda: y - bias)
        _, y = v1.while_loop(lambda i, _: i < 3, lambda i, z: (i + 1, tf.tanh(tf.matmul(z, weights))), (0, y))
        saved = {"first": weights, "second": bias, "table": table}
        if counts_calls:
            saved["calls"] = v1.get_variable("calls", initializer=41.0)
            y += v1.assign_add(saved["calls"], 1.0)
        session.run(v1.global_variables_initializer())
        builder = v1.saved_model.Builder(str(folder))
        signatures = {"serving_default": v1.saved_model.predict_signature_def({"x": x}, {"y": y})}
        builder.add_meta_graph_and_variables(session, ["serve"], signatures, saver=v1.train.Saver(saved, sharded=True))
        builder.save(as_text=use_resource)
    v1.enable_control_flow_v2()
    return {"x": floats(2, 3)}


def served_with_asset(folder: Path) -> Inputs:
    """Like TensorFlow Serving's half_plus_two: a Snappy index, and an asset whose name a variable is given.

    The asset also fills a table, so that an output shows whether it was read.
    """
    vocabulary = folder.with_suffix(".txt")
    vocabulary.write_text("a\nb\nc\n")
    with tf.Graph().as_default(), v1.Session() as session, v1.variable_scope("", use_resource=False):
        x, words = v1.placeholder(tf.float32, [None, 1], name="x"), v1.placeholder(tf.string, [None], name="words")
        y = v1.get_variable("a", initializer=0.5) * x + v1.get_variable("b", initializer=2.0)
        lines = tf.lookup.TextFileInitializer(str(vocabulary), tf.string, -2, tf.int64, -1)
        table = v1.lookup.StaticHashTable(lines, -1)
        assets = v1.get_collection(v1.GraphKeys.ASSET_FILEPATHS)
        file_name = v1.Variable("", name="file_name", trainable=False, collections=[])
        start = tf.group(file_name.assign(assets[0]), v1.tables_initializer())
        session.run(v1.global_variables_initializer())
        signature = v1.saved_model.predict_signature_def({"x": x, "words": words}, {"y": y, "ids": table.lookup(words)})
        builder = v1.saved_model.Builder(str(folder))
        builder.add_meta_graph_and_variables(session, ["serve"], {"serving_default": signature}, assets, main_op=start)
        builder.save()
    vocabulary.unlink()  # Only the model's own copy may be read.
    compress_index(folder / "variables/variables.index")
    return {"x": floats(3, 1), "words": np.array([b"c", b"z", b"b"], object)}


CASES = {
    "keras_convolutions": Case(keras_convolutions, FREEZE + OPTIMIZE),
    "keras_sequences": Case(keras_sequences, FREEZE + OPTIMIZE),
    "tf2_control_flow": Case(tf2_control_flow, FREEZE + OPTIMIZE),
    "tf2_state": Case(tf2_state, KEEP_VARIABLES + WITH_INITIALIZERS, is_frozen=False),
    "tf1_references": Case(lambda folder: tf1(folder, use_resource=False), FREEZE + OPTIMIZE),
    "tf1_resources": Case(lambda folder: tf1(folder, use_resource=True), FREEZE + OPTIMIZE),
    "tf1_state": Case(
        lambda folder: tf1(folder, use_resource=False, counts_calls=True), FREEZE + WITH_INITIALIZERS, is_frozen=False
    ),
    "served_with_asset": Case(served_with_asset, FREEZE + WITH_INITIALIZERS, is_frozen=False),
}


def check(case: Case, folder: Path) -> str:
    """A line about the result, or an exception."""
    inputs, target = case.save(folder), folder.with_suffix(".pb")
    with tf.Graph().as_default(), v1.Session() as session:
        meta_graph = v1.saved_model.load(session, ["serve"], str(folder))
        signature = meta_graph.signature_def["serving_default"]
        feeds = {signature.inputs[key].name: value for key, value in inputs.items()}
        fetches = {key: info.name for key, info in signature.outputs.items()}
        expected = [session.run(fetches, feeds) for _ in range(2)]
    assets = [str(path) for path in folder.glob("assets/*")]  # No model here has two, so their order is no matter.
    sizes = []
    for variant in (STANDARD, f"{STANDARD}=enable-inliner=true"):
        flags = [variant if flag == STANDARD else flag for flag in case.flags]
        subprocess.run(["tfx-opt", str(folder), *flags, "-o", str(target)], check=True)
        graph = v1.GraphDef.FromString(target.read_bytes())
        nodes = [*graph.node, *[node for function in graph.library.function for node in function.node_def]]
        if case.is_frozen and (left := [node.name for node in nodes if "Var" in node.op or "Resource" in node.op]):
            raise AssertionError(f"variables are left: {left}")
        with tf.Graph().as_default(), v1.Session() as session:
            load(graph, session, assets)
            for wanted in expected:
                compare(session.run(fetches, feeds), wanted)
        sizes.append(len(nodes))
    compare(run_in_numpy(folder, inputs, sorted(fetches), folder.parent), expected[0])
    return f"{len(fetches)} outputs agree, from {sizes[0]} nodes, and from {sizes[1]} after inlining"


def check_meta_file(folder: Path) -> str:
    """What a TF1 Saver writes has no signature, and keeps its weights beside it."""
    with tf.Graph().as_default(), v1.Session() as session:
        x = v1.placeholder(tf.float32, [2], name="x")
        tf.add(x * v1.Variable([3.0, 4.0], name="scale"), v1.Variable([0.5, 0.5], name="shift"), name="y")
        session.run(v1.global_variables_initializer())
        v1.train.Saver().save(session, str(folder / "model"), write_state=False)
    outputs = run_in_numpy(
        folder / "model.meta", {"x": np.float32([1, 2])}, ["y"], folder.parent, "-tf-output-arrays=y"
    )
    compare(outputs, {"y": np.float32([3.5, 8.5])})
    return f"tfx-run gives {outputs['y'].tolist()}"


CHECKS = {name: partial(check, case) for name, case in CASES.items()} | {"meta_file": check_meta_file}


def load(graph: Any, session: Any, assets: list[str]) -> None:
    """Import the graph, and run the initializers that were merged into it."""
    tf.import_graph_def(graph, name="")
    for kind, paths in (("restore_op_", []), ("init_op_", assets)):
        targets = [node.name for node in graph.node if node.name.startswith(kind) and node.op == "NoOp"]
        session.run(targets, {f"{kind}{index}:0": path for index, path in enumerate(paths)})


def run_in_numpy(folder: Path, inputs: Inputs, keys: list[str], scratch: Path, *flags: str) -> Inputs:
    given, results = scratch / f"{folder.name}.in.npz", scratch / f"{folder.name}.out.npz"
    np.savez(given, **{key: array.astype(bytes) if array.dtype == object else array for key, array in inputs.items()})
    subprocess.run(["tfx-run", str(folder), *flags, "--inputs", str(given), "-o", str(results)], check=True)
    with np.load(results) as archive:
        arrays = {key: archive[f"out{index}"] for index, key in enumerate(keys)}
    return {key: array.astype(object) if array.dtype.kind == "S" else array for key, array in arrays.items()}


def compare(outputs: Inputs, expected: Inputs) -> None:
    for key, wanted in expected.items():
        if wanted.dtype.kind == "f":
            np.testing.assert_allclose(outputs[key], wanted, rtol=1e-4, atol=1e-5, err_msg=key, strict=True)
        else:
            np.testing.assert_array_equal(outputs[key], wanted, err_msg=key, strict=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("models", nargs="*", metavar="MODEL", help=f"any of {', '.join(CHECKS)}; by default all")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the models and the graphs here")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.models if name not in CHECKS]:
        parser.error(f"there is no model '{unknown[0]}'")
    keras.utils.set_random_seed(0)
    failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        root = arguments.keep or Path(scratch)
        root.mkdir(parents=True, exist_ok=True)
        for name in arguments.models or CHECKS:
            try:
                print(f"{name}: {CHECKS[name](root / name)}", flush=True)
            except (AssertionError, ValueError, KeyError, subprocess.CalledProcessError, tf.errors.OpError) as error:
                print(f"{name}: FAILED: {error}", flush=True)
                failures += 1
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
