"""Checks that TensorFlow serves the SavedModels that tfx-opt writes as it serves their sources.

Run it with a Python that has TensorFlow, and with `tfx-opt` on PATH:

    python scripts/check_written_models.py [NAME ...]
    python scripts/check_written_models.py three_gigabytes   # Takes minutes, and several copies of 3 GB.

Each model is written as it is, then optimised from that, then with all its large constants in the checkpoint. Each
source is deleted first. A session and `tf.saved_model.load` must both give the original's results, call after call,
and the signatures must say what the original's did.
"""

from __future__ import annotations

import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf
from tensorflow.python.saved_model.loader_impl import parse_saved_model

v1 = tf.compat.v1
Calls = Sequence[tuple[str, dict[str, Any]]]

STEPS = {
    "plain": [],
    "optimised": ["--safe", "-tf-inference-pipeline"],
    "unfrozen": ["-tf-export-saved-model=most-constant-bytes=1"],
}
DEFAULT = "serving_default"


def save(path: Path, state: Any, function: Callable[..., Any], *specs: Any) -> None:
    module = tf.Module()
    module.state = state
    tf.saved_model.save(module, str(path), tf.function(function, autograph=False).get_concrete_function(*specs))


def save_session(path: Path, signatures: dict[str, Any], tags: Sequence[str] = ("serve",), **more: Any) -> None:
    with v1.Session() as session:
        session.run(v1.global_variables_initializer())
        builder = v1.saved_model.Builder(str(path))
        builder.add_meta_graph_and_variables(session, tags, signatures, **more)
        builder.save()


def every_type(path: Path) -> Calls:
    types = [tf.float16, tf.bfloat16, tf.float64, tf.int8, tf.uint16, tf.uint64, tf.bool, tf.complex64]
    values = [tf.cast(tf.range(5), type) for type in types] + [tf.zeros([0, 3]), tf.fill([700, 500], 2.5)]
    values += [tf.constant([["", "é"], ["x" * 300, "\0"]]), tf.constant("one"), tf.constant(["same"] * 3)]
    variables = [tf.Variable(value) for value in values] + [tf.Variable(float(n)) for n in range(1100)]

    def reverse() -> dict[str, Any]:
        flipped = {f"y{n}": v.assign(v[::-1] if v.shape.rank else v) for n, v in enumerate(variables[: len(values)])}
        return {**flipped, "sum": tf.add_n(variables[len(values) :])}

    save(path, variables, reverse)
    return [(DEFAULT, {})] * 2


def mutable_table(path: Path) -> Calls:
    table = tf.lookup.experimental.MutableHashTable(tf.string, tf.int64, -1)
    table.insert(["a", "b"], tf.constant([1, 2], tf.int64))

    def count(x: Any) -> Any:
        table.insert(x, table.lookup(x) + 1)
        return table.lookup(x)

    save(path, table, count, tf.TensorSpec([None], tf.string, "x"))
    return [(DEFAULT, {"x": ["a", "c"]})] * 2


def asset_in_signature(path: Path) -> Calls:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "text.txt").write_text("hello")
        asset = tf.saved_model.Asset(f"{folder}/text.txt")
        save(path, asset, lambda: tf.io.read_file(asset))
    return [(DEFAULT, {})]


def compiled(path: Path) -> Calls:
    weights = tf.Variable(tf.random.normal([200, 200]))
    inner = tf.function(lambda x: tf.tanh(x @ weights), jit_compile=True, autograph=False)
    save(path, weights, lambda x: inner(x) + 1, tf.TensorSpec([None, 200], name="x"))
    return [(DEFAULT, {"x": np.full([1, 200], 0.01, np.float32)})]


def weights_in_a_loop(path: Path) -> Calls:
    weights, steps = tf.Variable(tf.random.normal([200, 200]) / 20), tf.Variable(0)

    def body(i: Any, h: Any) -> Any:
        steps.assign_add(1)
        return i + 1, tf.tanh(h @ weights)

    def run(x: Any) -> Any:
        return tf.while_loop(lambda i, _: i < 3, body, (0, x))[1], steps + 0

    save(path, [weights, steps], run, tf.TensorSpec([1, 200], name="x"))
    return [(DEFAULT, {"x": np.ones([1, 200], np.float32)})] * 2


def session_signatures(path: Path) -> Calls:
    """Tags, method names, a shared feed, optional feeds, and a loop of Switch and Merge."""
    info, signature = v1.saved_model.build_tensor_info, v1.saved_model.build_signature_def
    v1.disable_control_flow_v2()
    with tf.Graph().as_default():
        x, rate = v1.placeholder(tf.float32, [None], "x"), v1.placeholder_with_default(2.0, [], "rate")
        scaled = x * rate * v1.get_variable("w", initializer=3.0, use_resource=False)
        looped = tf.while_loop(lambda h: tf.reduce_sum(h) < 100, lambda h: [h * 2], [scaled])[0]
        low, high = tf.split(scaled, 2)
        signatures = {
            "regress": signature({"x": info(x)}, {"y": info(looped), "same": info(x)}, "tensorflow/serving/regress"),
            "halves": signature({"x": info(x), "rate": info(rate)}, {"low": info(low), "high": info(high)}, "own"),
        }
        save_session(path, signatures, ["serve", "gpu"])
    v1.enable_control_flow_v2()
    return [("regress", {"x": [1.0, 2.0]}), ("halves", {"x": [1.0, 2.0], "rate": 5.0}), ("halves", {"x": [1.0, 2.0]})]


def sparse_and_ragged(path: Path) -> Calls:
    with tf.Graph().as_default():
        sparse, ragged = v1.sparse_placeholder(tf.float32, [None, 3]), v1.ragged.placeholder(tf.float32, 1, [])
        outputs = {"sparse": sparse * 2.0, "ragged": ragged + 1, "dense": tf.sparse.to_dense(sparse)}
        save_session(path, {DEFAULT: v1.saved_model.predict_signature_def({"s": sparse, "r": ragged}, outputs)})
    return [(DEFAULT, {"s": tf.SparseTensor([[0, 1]], [4.0], [2, 3]), "r": tf.ragged.constant([[1.0], [2.0, 3.0]])})]


def three_gigabytes(path: Path) -> Calls:
    layers = [tf.Variable(tf.random.uniform([8192, 8192], -0.02, 0.02)) for _ in range(12)]

    def forward(x: Any) -> Any:
        for layer in layers:
            x = tf.tanh(x @ layer)
        return x

    save(path, layers, forward, tf.TensorSpec([None, 8192], name="x"))
    return [(DEFAULT, {"x": np.ones([1, 8192], np.float32)})]


MODELS = [
    every_type, mutable_table, asset_in_signature, compiled, weights_in_a_loop, session_signatures, sparse_and_ragged,
]  # fmt: skip


def as_tensor(value: Any) -> Any:
    return value if isinstance(value, tf.SparseTensor | tf.RaggedTensor) else tf.constant(value)


def flat(value: Any) -> list[Any]:
    return [np.asarray(each) for each in tf.nest.flatten(value, expand_composites=True)]


def in_session(path: Path, calls: Calls) -> list[Any]:
    tags = parse_saved_model(str(path)).meta_graphs[0].meta_info_def.tags
    fed = [{key: flat(as_tensor(value)) for key, value in inputs.items()} for _, inputs in calls]
    results = []
    with v1.Session(graph=tf.Graph()) as session:
        signatures = v1.saved_model.load(session, tags, str(path)).signature_def

        def tensors(info: Any) -> list[Any]:
            return list(tf.nest.flatten(v1.saved_model.get_tensor_from_tensor_info(info), expand_composites=True))

        for (key, _), inputs in zip(calls, fed):
            feeds = {t: x for name in inputs for t, x in zip(tensors(signatures[key].inputs[name]), inputs[name])}
            results.append(flat(session.run({k: tensors(y) for k, y in signatures[key].outputs.items()}, feeds)))
    return results


def in_python(path: Path, calls: Calls) -> list[Any]:
    """None for a call that leaves out an input, which this loader never allows."""
    model = tf.saved_model.load(str(path))
    results = []
    for key, inputs in calls:
        given = {name: as_tensor(x) for name, x in inputs.items()}
        is_whole = len(given) == len(model.signatures[key].structured_input_signature[1])
        results.append(flat(model.signatures[key](**given)) if is_whole else None)
    return results


def require_same(got: list[Any], expected: list[Any]) -> None:
    for ours, theirs in zip(got, expected, strict=True):
        for a, b in zip(ours, theirs, strict=True) if ours is not None else ():
            assert a.shape == b.shape, f"{a.shape} is not {b.shape}"
            assert np.allclose(a, b, atol=1e-4) if a.dtype.kind == "f" else np.array_equal(a, b), f"{a} is not {b}"


def promises(path: Path) -> tuple[Any, ...]:
    """What the model tells its users, but for the names of tensors."""
    graph = parse_saved_model(str(path)).meta_graphs[0]
    signatures = {
        key: (
            each.method_name,
            {name: (x.WhichOneof("encoding"), x.dtype, str(x.tensor_shape)) for name, x in each.inputs.items()},
            {name: (y.WhichOneof("encoding"), y.dtype) for name, y in each.outputs.items()},
        )
        for key, each in graph.signature_def.items()
        if not key.startswith("__")
    }
    nodes = [*graph.graph_def.node, *[node for each in graph.graph_def.library.function for node in each.node_def]]
    is_compiled = any("_XlaMustCompile" in node.attr and node.attr["_XlaMustCompile"].b for node in nodes)
    return list(graph.meta_info_def.tags), signatures, is_compiled


def check(build: Callable[[Path], Calls], folder: Path) -> None:
    calls = build(source := folder / "source")
    expected, promised = in_session(source, calls), promises(source)
    for name, flags in STEPS.items():
        start = time.perf_counter()
        subprocess.run(["tfx-opt", source, *flags, "-o", f"{folder / name}/"], check=True)
        seconds = time.perf_counter() - start
        shutil.rmtree(source)
        source = folder / name
        assert promises(source) == promised, f"{promises(source)} is not {promised}"
        require_same(in_session(source, calls), expected)
        require_same(in_python(source, calls), expected)
        size = (source / "saved_model.pb").stat().st_size
        print(f"{build.__name__}, {name}: agrees; {size} bytes of graph, in {seconds:.1f} s", flush=True)


def main() -> int:
    tf.get_logger().setLevel("ERROR")
    known = {build.__name__: build for build in (*MODELS, three_gigabytes)}
    failures = 0
    for build in [known[name] for name in sys.argv[1:]] or MODELS:
        with tempfile.TemporaryDirectory() as folder:
            try:
                check(build, Path(folder))
            except Exception as error:  # TensorFlow's loaders raise many unrelated types.
                print(f"FAIL {build.__name__}: {type(error).__name__}: {str(error)[:1000]}", flush=True)
                failures += 1
    return failures > 0


if __name__ == "__main__":
    sys.exit(main())
