"""Convert models with custom ops that TFR defines, and run the files in TFLite's interpreter.

    TF_VENV/bin/python scripts/check_custom_ops.py

One is the guide's. The other is a SavedModel that TensorFlow wrote, with a loop and a branch, in which each `Maximum`
is then renamed. Needs tensorflow-cpu==2.21.0. Exits with 1 if a file gives other results than numpy.
"""

import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import tensorflow as tf
from tensorflow.python.saved_model.loader_impl import parse_saved_model

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

import tfx_opt  # noqa: E402

EXAMPLE = ROOT / "examples/custom_ops"


def example_in_numpy(x):
    norm = x * [1, 2, -3, 4] / np.sqrt(np.mean(x * x, axis=-1, keepdims=True) + 0.25)
    return np.maximum(norm, np.abs(x))


def flow_in_numpy(x):
    for _ in range(3):
        x = np.maximum(x - 1, x * -0.5)
    return np.maximum(x, 0.25) if x.sum() > 3 else -x


def save_flow(path, records_op_def):
    @tf.function(input_signature=[tf.TensorSpec((2, 4))], autograph=False)
    def flow(x):
        _, x = tf.while_loop(lambda i, x: i < 3, lambda i, x: (i + 1, tf.maximum(x - 1, x * -0.5)), (0, x))
        return tf.cond(tf.reduce_sum(x) > 3, lambda: tf.maximum(x, 0.25), lambda: -x)

    tf.saved_model.save(tf.Module(), str(path), signatures=flow)
    model = parse_saved_model(str(path))
    for function in model.meta_graphs[0].graph_def.library.function:
        for node in function.node_def:
            node.op = "MaxN" if node.op == "Maximum" else node.op
    for op_def in model.meta_graphs[0].meta_info_def.stripped_op_list.op if records_op_def else ():
        op_def.name = "MaxN" if op_def.name == "Maximum" else op_def.name
    (path / "saved_model.pb").write_bytes(model.SerializeToString())
    return path


def check(source, expected, destination):
    tfx_opt.convert(source, destination, op_definitions=EXAMPLE / "definitions.mlir", check=True)
    interpreter = tf.lite.Interpreter(str(destination))
    interpreter.allocate_tensors()
    for seed in range(8):
        x = np.random.default_rng(seed).normal(size=(2, 4), scale=1 + seed).astype(np.float32)
        interpreter.set_tensor(interpreter.get_input_details()[0]["index"], x)
        interpreter.invoke()
        actual = interpreter.get_tensor(interpreter.get_output_details()[0]["index"])
        np.testing.assert_allclose(actual, expected(x), rtol=1e-5, atol=1e-6)
    print(f"{source.name}: TFLite gives numpy's results")


if __name__ == "__main__":
    warnings.simplefilter("ignore", UserWarning)  # That TensorFlow's interpreter is deprecated.
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        check(EXAMPLE / "model.pbtxt", example_in_numpy, folder / "example.tflite")
        check(save_flow(folder / "with_op_def", True), flow_in_numpy, folder / "with.tflite")
        check(save_flow(folder / "without_op_def", False), flow_in_numpy, folder / "without.tflite")
