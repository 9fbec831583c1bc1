"""Import, optimise and export graphs with tfx-opt, and check that TensorFlow still gets their results.

    TF_VENV/bin/python scripts/check_exported_graphs.py [FOLDER ...]

Run it with a Python that has tensorflow-cpu==2.21.0, and with tfx-opt on PATH. A model is NAME.pb with
NAME.npz, which holds its inputs (in0, ...) and results (out0, ...). Feeds and fetches are those of the
`tf.entry_function` in NAME.mlir. With no folder, the script builds models of its own.
"""

from __future__ import annotations

import argparse
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import tensorflow as tf
from google.protobuf import text_format

v1 = tf.compat.v1

ENTRY_NAMES = re.compile(r'\binputs = "(.*?)", outputs = "(.*?)"')
ROUTES = {
    "unchanged.pb": [],
    "unchanged.pbtxt": [],
    "unshaped.pb": ["-tf-enable-shape-inference-on-import=false"],
    "optimised.pb": ["-tf-standard-pipeline", "-tf-dialect-to-executor-v2"],
}
SAMPLES: dict[str, Callable[[tf.Tensor], list[tf.Tensor]]] = {}
RANDOM = np.random.default_rng(0)


def sample(build: Callable[[tf.Tensor], list[tf.Tensor]]) -> Callable[[tf.Tensor], list[tf.Tensor]]:
    """A model's outputs, from a 4x4 input."""
    SAMPLES[build.__name__] = build
    return build


def weights(*shape: int) -> tf.Tensor:
    return tf.constant(RANDOM.normal(size=shape), tf.float32)


@sample
def convolution(x):
    image = tf.nn.conv2d(tf.reshape(x, [1, 4, 4, 1]), weights(3, 3, 1, 8), 1, "SAME")
    image, _, _ = v1.nn.fused_batch_norm(image, weights(8), weights(8), weights(8), weights(8) ** 2, is_training=False)
    return [tf.nn.softmax(tf.reshape(tf.nn.max_pool2d(tf.nn.relu6(image), 2, 2, "VALID"), [-1, 32]) @ weights(32, 5))]


@sample
def several_outputs(x):
    values, indices = tf.math.top_k(x, 2)
    return [indices, values, x, tf.split(x, 2)[1], tf.constant([1.0, 2.0]) * 3]


@sample
def data_types(x):
    types = [tf.float16, tf.bfloat16, tf.float64, tf.int8, tf.uint8, tf.int16, tf.int64, tf.uint32, tf.uint64, tf.bool]
    constants = [tf.cast(tf.constant(values), type) for type in types for values in ([3, 0, 5, 100], [7] * 4)]
    quantized = tf.quantization.dequantize(tf.constant(np.array([1, 9, 200, 4], np.uint8), tf.quint8), 0.0, 6.0)
    return [
        *[x + tf.cast(constant, tf.float32) for constant in [*constants, quantized]],
        tf.abs(tf.cast(x, tf.complex64) * tf.constant([1 + 2j, 0, 3j, 4], tf.complex64)),
        1 / (tf.abs(x) * tf.constant([-0.0] * 4)),
        tf.strings.length(tf.strings.as_string(x) + tf.constant([b"", b"\xff\0", b'"', b"\n"])),
    ]


@sample
def colocated(x):
    frozen = weights(4, 4)
    with v1.colocate_with(frozen):
        return [tf.nn.relu(x @ tf.transpose(tf.identity(frozen)))]


@sample
def functions(x):
    @tf.function
    def halve(value):
        return tf.nn.top_k(value, 4).values / 2

    @tf.function
    def loop(value):
        steps = tf.TensorArray(tf.float32, 4)
        for i in tf.range(4):
            value = tf.tanh(value @ value) if i % 2 == 0 else halve(value)
            steps = steps.write(i, tf.switch_case(i % 2, [lambda v=value: v + 1, lambda v=value: -v]))
        return steps.stack()

    return [loop(x), halve(x)]


@sample
def variables(x):
    @tf.function
    def count(value):
        handle = tf.raw_ops.VarHandleOp(dtype=tf.float32, shape=[4, 4], shared_name="total")
        tf.raw_ops.AssignVariableOp(resource=handle, value=value)
        for _ in tf.range(3):
            tf.raw_ops.AssignAddVariableOp(resource=handle, value=value)
        return tf.raw_ops.ReadVariableOp(resource=handle, dtype=tf.float32)

    return [count(x)]


@sample
def tf1_control_flow(x):
    v1.disable_control_flow_v2()
    total = v1.while_loop(lambda i, _: i < 3, lambda i, y: (i + 1, v1.cond(i > 0, lambda: y @ x, lambda: -y)), [0, x])
    scanned = tf.scan(lambda carried, row: carried * 0.5 + row, x)
    v1.enable_control_flow_v2()
    return [total[1], scanned]


def run(graph_def: v1.GraphDef, feeds: dict[str, np.ndarray], fetches: list[str]) -> list[np.ndarray]:
    def tensor(name: str) -> str:
        return name if ":" in name else f"{name}:0"

    with v1.Session(graph=tf.Graph()) as session:
        tf.import_graph_def(graph_def, name="")
        return session.run(list(map(tensor, fetches)), {tensor(name): value for name, value in feeds.items()})


def write_samples(folder: Path) -> None:
    for name, build in SAMPLES.items():
        with tf.Graph().as_default() as graph:
            fetches = [output.name for output in build(v1.placeholder(tf.float32, [None, 4], name="x"))]
        x = RANDOM.normal(size=[4, 4]).astype(np.float32)
        results = run(graph.as_graph_def(), {"x": x}, fetches)
        (folder / f"{name}.pb").write_bytes(graph.as_graph_def().SerializeToString())
        (folder / f"{name}.mlir").write_text(f'// inputs = "x", outputs = "{",".join(fetches)}"\n')
        np.savez(folder / f"{name}.npz", in0=x, **{f"out{index}": result for index, result in enumerate(results)})


def check(model: Path, output: Path, flags: list[str]) -> str | None:
    """What went wrong, if anything."""
    feeds, fetches = ENTRY_NAMES.search(model.with_suffix(".mlir").read_text()).groups()
    command = ["tfx-opt", model, f"-tf-input-arrays={feeds}", f"-tf-output-arrays={fetches}", *flags, "-o", output]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        return done.stderr
    arrays = np.load(model.with_suffix(".npz"))
    try:
        if output.suffix == ".pb":
            graph_def = v1.GraphDef.FromString(output.read_bytes())
        else:
            graph_def = text_format.Parse(output.read_text(), v1.GraphDef())
        inputs = {name: arrays[f"in{index}"] for index, name in enumerate(feeds.split(","))}
        for index, result in enumerate(run(graph_def, inputs, fetches.split(","))):
            np.testing.assert_allclose(result, arrays[f"out{index}"], rtol=1e-4, atol=1e-6, strict=True)
    except (AssertionError, ValueError, KeyError, text_format.ParseError, tf.errors.OpError) as error:
        return str(error)
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="*", type=Path)
    folders, failures = parser.parse_args().folders, 0
    with tempfile.TemporaryDirectory() as scratch:
        if not folders:
            folders = [Path(tempfile.mkdtemp(dir=scratch))]
            write_samples(folders[0])
        models = [path for folder in folders for path in sorted(folder.glob("*.pb"))]
        for model in models:
            for route, flags in ROUTES.items():
                problem = check(model, Path(scratch, route), flags)
                failures += problem is not None
                print(f"{model.stem}, {route}: {'ok' if problem is None else f'FAILED: {problem[:1500]}'}", flush=True)
    print(f"{len(models)} models, {failures} failures")
    return 1 if failures or not models else 0


if __name__ == "__main__":
    sys.exit(main())
