"""Convert Keras's layers and applications to TFLite, and hold the files to those of TensorFlow's converter.

    TF_VENV/bin/python scripts/check_keras_layers.py [NAME ...] [--target xla] [--gradients] [--keep FOLDER]

Whatever TensorFlow converts to builtins that work, we must too, in no more ops but for `EXTRA_OPS`. Every file that we
write must give TensorFlow's results in TFLite's interpreter, call after call. A name may have wildcards: 'Conv2D*'.

With `--target xla`, whatever `jit_compile` compiles we must convert to StableHLO and HLO, which jaxlib==0.10.2 runs.
`--gradients` calls each model as in training, and also returns the gradients of its inputs and weights.
"""

from __future__ import annotations

import argparse
import sys
import tempfile
from fnmatch import fnmatchcase
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import keras
import numpy as np
import tensorflow as tf
from lite_checks.judging import SIGNATURE, Miss, judge, record_calls
from lite_checks.keras_cases import CASES, EXTRA_OPS, Case, Input
from xla_checks.judging import judge_in_xla

BATCHES = (2, 1, 3)
"""Of the calls, where the model takes any."""


def sample(input: Input, batch: int, numbers: np.random.Generator) -> np.ndarray:
    shape = (batch, *input.shape)
    if input.dtype == "float32":
        return numbers.standard_normal(shape, np.float32)
    return numbers.integers(0, 10, shape).astype("S1" if input.dtype == "string" else input.dtype)


def imitate_training(model: keras.Model, inputs: list[np.ndarray], numbers: np.random.Generator) -> None:
    """New biases are zeros and new scales are ones, which would hide a wrong fusion."""
    for variable in model.trainable_weights:
        if np.ptp(variable.numpy()) == 0:
            # With means above zero, few activations are cut off, and a deep network is not chaotic.
            variable.assign(variable + numbers.normal(variable.name == "beta", 0.2, variable.shape))
    if norms := [layer for layer in model._flatten_layers() if isinstance(layer, keras.layers.BatchNormalization)]:
        for layer in norms:
            layer.momentum = 0.0
        model(inputs, training=True)


def save_gradients(model: keras.Model, specs: list[tf.TensorSpec], path: str) -> None:
    @tf.function
    def slopes(*inputs: tf.Tensor) -> dict[str, tf.Tensor]:
        sources = [*[x for x in inputs if x.dtype.is_floating], *[weight.value for weight in model.trainable_weights]]
        with tf.GradientTape() as tape:
            tape.watch(sources)
            outputs = tf.nest.flatten(model(list(inputs), training=True))
            loss = sum(tf.reduce_sum(tf.sin(y)) for y in outputs if y.dtype.is_floating) + tf.zeros(())
            # A normalization cancels the bias before it, whose gradient would then be rounding errors alone.
            loss += sum(tf.reduce_sum(weight) for weight in model.trainable_weights if weight.name == "bias")
        gradients = [tf.convert_to_tensor(each) for each in tape.gradient(loss, sources) if each is not None]
        return {f"y{index}": y for index, y in enumerate([*outputs, *gradients])}

    root, function = tf.Module(), slopes.get_concrete_function(*specs)
    tables = [layer.lookup_table for layer in model._flatten_layers() if hasattr(layer, "lookup_table")]
    root.kept = [*function.variables, *tables]
    tf.saved_model.save(root, path, function)


def build(case: Case, folder: Path, *, gradients: bool = False) -> None:
    keras.utils.set_random_seed(0)
    numbers = np.random.default_rng(0)
    inputs = {f"x{index}": input for index, input in enumerate(case.inputs)}
    symbols = [keras.Input(input.shape, case.batch, input.dtype, name=name) for name, input in inputs.items()]
    model = keras.Model(symbols, case.make()(*symbols))
    imitate_training(model, [sample(input, 16, numbers) for input in case.inputs], numbers)
    specs = [tf.TensorSpec(symbol.shape, symbol.dtype, symbol.name) for symbol in symbols]
    if gradients:
        save_gradients(model, specs, str(folder / "saved_model"))
    else:
        model.export(str(folder / "saved_model"), input_signature=[specs], verbose=False)
    loaded, calls = tf.saved_model.load(str(folder / "saved_model")), []
    for batch in BATCHES:
        feeds = {name: sample(input, case.batch or batch, numbers) for name, input in inputs.items()}
        results = loaded.signatures[SIGNATURE](**{name: tf.constant(array) for name, array in feeds.items()})
        calls.append((feeds, {name: result.numpy() for name, result in results.items()}))
    record_calls(folder, calls)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", default=["*"], metavar="NAME")
    parser.add_argument("--target", choices=("tflite", "xla"), default="tflite")
    parser.add_argument("--gradients", action="store_true")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the models here, and use those that are")
    args = parser.parse_args()
    for pattern in args.names:
        if not any(fnmatchcase(name, pattern) for name in CASES):
            parser.error(f"no case is named {pattern}; there are {', '.join(CASES)}")
    names = [name for name in CASES if any(fnmatchcase(name, pattern) for pattern in args.names)]
    misses, unconvertible = 0, []
    with tempfile.TemporaryDirectory() as scratch:
        for name in names:
            folder = Path(args.keep or scratch, name)
            if not (folder / "calls.npz").exists():
                try:
                    build(CASES[name], folder, gradients=args.gradients)
                except LookupError:  # An op has no gradient.
                    unconvertible.append(name)
                    continue
            try:
                if not (
                    judge_in_xla(folder) if args.target == "xla" else judge(folder, extra_ops=EXTRA_OPS.get(name, 0))
                ):
                    unconvertible.append(name)
            except Miss as miss:
                misses += 1
                print(f"FAIL {name}: {miss}", flush=True)
    if unconvertible:
        print(f"Neither we nor TensorFlow make anything that works of {', '.join(unconvertible)}")
    judged = len(names) - len(unconvertible)
    print(
        f"{judged - misses} of {judged} models give TensorFlow's results{' in no more ops' * (args.target == 'tflite')}"
    )
    return int(misses > 0 or not judged)


if __name__ == "__main__":
    sys.exit(main())
