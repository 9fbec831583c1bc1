"""Export models with jax2tf and with Keras on JAX, and require JAX's results from tfx-run, XLA and TensorFlow.

    TF_VENV/bin/python scripts/check_jax_models.py [NAME ...] [--keep FOLDER]

Needs tensorflow-cpu==2.21.0, jax==0.10.2, and tfx-run on PATH. Each model is called with two sizes of batch.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
os.environ["KERAS_BACKEND"] = "jax"

import keras
import numpy as np
import tensorflow as tf
from jax.experimental import jax2tf
from lite_checks.judging import SIGNATURE, Miss, Tensors, difference, record_calls, recorded_calls
from xla_checks.jax_models import MODELS, JaxModel
from xla_checks.judging import convert, replay_in_xla

import tfx_opt


def export_with_jax2tf(model: JaxModel, folder: Path) -> None:
    random = np.random.default_rng(0)
    weights = {name: random.normal(0, 0.2, shape).astype(np.float32) for name, shape in model.weights.items()}
    converted = jax2tf.convert(
        model.function,
        polymorphic_shapes=[None, model.symbolic_shape],
        native_serialization_platforms=model.platforms,
        with_gradient=model.has_gradient,
    )
    module = tf.Module()
    module.weights = {name: tf.Variable(value, name=name) for name, value in weights.items()}
    sizes = [int(size) if size.strip().isdigit() else None for size in model.symbolic_shape.split(",")]
    serve = tf.function(lambda x: {"y": converted(dict(module.weights), x)}, autograph=False)
    signature = serve.get_concrete_function(tf.TensorSpec(sizes, model.dtype, "x"))
    tf.saved_model.save(module, str(folder / "saved_model"), {SIGNATURE: signature})
    inputs = [random.uniform(0, 50 if model.dtype is np.int32 else 1, shape) for shape in model.shapes]
    inputs = [x.astype(model.dtype) for x in inputs]
    weights = keras.tree.map_structure(keras.ops.convert_to_tensor, weights)
    record_calls(folder, [({"x": x}, {"y": np.asarray(model.function(weights, x))}) for x in inputs])


def export_with_keras(folder: Path) -> None:
    layers = keras.layers
    x = keras.Input((8, 8, 3), name="x")
    y = layers.Reshape((16, 4))(layers.BatchNormalization()(layers.Conv2D(4, 3, 2, "same", activation="gelu")(x)))
    model = keras.Model(x, layers.Dense(5, "softmax")(layers.LSTM(6)(layers.MultiHeadAttention(2, 4)(y, y))))
    model.export(str(folder / "saved_model"), verbose=False)
    inputs = [np.random.default_rng(size).random((size, 8, 8, 3), np.float32) for size in (2, 3)]
    record_calls(folder, [({"x": x}, {"output_0": np.asarray(model(x))}) for x in inputs])


EXPORTERS = {name: partial(export_with_jax2tf, model) for name, model in MODELS.items()} | {"keras": export_with_keras}


def require_results(where: str, expected: Tensors, found: Tensors) -> None:
    for key in expected:
        if wrong := difference(expected[key], np.asarray(found[key])):
            raise Miss(f"WRONG RESULT: in {where}, {key} {wrong}")


def judge(folder: Path) -> None:
    calls = recorded_calls(folder)
    for inputs, expected in calls:
        np.savez(folder / "in.npz", **inputs)
        command = ["tfx-run", folder / "saved_model", "--inputs", folder / "in.npz", "-o", folder / "out.npz"]
        if (done := subprocess.run(command, capture_output=True, text=True, check=False)).returncode:
            raise Miss(done.stderr[:1000])
        require_results("tfx-run", expected, np.load(folder / "out.npz"))
    for name in ("fixed.hlo", "fixed.stablehlo.mlir"):
        replay_in_xla(*convert(folder, name, calls[0][0]), is_fixed=True)
    replay_in_xla(*convert(folder, "open.stablehlo.mlir"), is_fixed=False)
    tfx_opt.convert(folder / "saved_model", f"{folder / 'served'}/")
    served = tf.saved_model.load(str(folder / "served"))
    for inputs, expected in calls:
        require_results("TensorFlow", expected, served.signatures[SIGNATURE](**inputs))


def main() -> int:
    known = list(EXPORTERS)
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", default=known, metavar="NAME", help=", ".join(known))
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the models here, and use those that are")
    args = parser.parse_args()
    if unknown := set(args.names) - set(known):
        parser.error(f"no model is named {min(unknown)}")
    misses = 0
    with tempfile.TemporaryDirectory() as scratch, tfx_opt.catch_warnings():
        for name in args.names:
            folder = Path(args.keep or scratch, name)
            if not (folder / "calls.npz").exists():
                EXPORTERS[name](folder)
            try:
                judge(folder)
                print(f"{name} gives JAX's results", flush=True)
            except (Miss, tfx_opt.DiagnosticError) as miss:
                misses += 1
                print(f"FAIL {name}: {miss}", flush=True)
    return int(misses > 0)


if __name__ == "__main__":
    sys.exit(main())
