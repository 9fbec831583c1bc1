"""Quantize a model in every way, run each result, and require an error near that of TensorFlow's own quantizer.

    TF_VENV/bin/python scripts/check_quantized_models.py [SAVED_MODEL] [--quick] [--only WORD ...]

Needs tensorflow-cpu==2.21.0 and jaxlib==0.10.2. The model takes floats of fixed shapes; by default it is a small
convolutional network. An error is the root mean square difference from the float model, over that of its outputs, on
samples that calibration has not seen. Where TensorFlow lacks a choice, the nearest that it has stands in.
`--quick` leaves out the search that takes TensorFlow longest. A model with a table, an asset and state comes last.
"""

from __future__ import annotations

import argparse
import logging
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import keras
import numpy as np
import tensorflow as tf
from check_written_models import DEFAULT, flat, in_python, in_session, promises
from tensorflow.compiler.mlir.quantization.stablehlo import quantization_config_pb2
from xla_checks.running import XlaProgram, read_program

import tfx_opt

Samples = list[dict[str, np.ndarray]]

MOST_RATIO = 1.25
OP_SETS = ("TF", "XLA", "UNIFORM_QUANTIZED", "STABLEHLO")
PRESETS = {
    "int8": "METHOD_STATIC_RANGE_INT8",
    "dynamic": "METHOD_DYNAMIC_RANGE_INT8",
    "weight-only": "METHOD_STATIC_RANGE_WEIGHT_ONLY_INT8",
}
OTHER_METHODS = (
    "HISTOGRAM_PERCENTILE",
    "AVERAGE_MIN_MAX",
    "HISTOGRAM_MSE_MAX_FREQUENCY",
    "HISTOGRAM_MSE_SYMMETRIC",
    "HISTOGRAM_MSE_BRUTEFORCE",
)


class Choice(NamedTuple):
    quantize: str
    op_set: str | None
    per_tensor: bool = False
    calibration_method: str = "MIN_MAX"
    suffix: str = ""

    def __str__(self) -> str:
        method = self.calibration_method if self.quantize == "int8" else ""
        scales = "per-tensor" if self.per_tensor else "per-channel"
        return " ".join(filter(None, [self.quantize, self.op_set, scales, method, self.suffix]))

    def in_tensorflow(self) -> Choice:
        """The same, or the nearest that its quantizer takes."""
        op_set = self.op_set or "STABLEHLO"
        if self.quantize == "weight-only" and op_set in ("TF", "UNIFORM_QUANTIZED"):
            op_set = "XLA"
        # It refuses a scale for each channel with the others, or for int8 and UNIFORM_QUANTIZED it crashes.
        has_channels = op_set in (("UNIFORM_QUANTIZED",) if self.quantize == "dynamic" else ("XLA", "STABLEHLO"))
        return self._replace(op_set=op_set, per_tensor=self.per_tensor or not has_channels, suffix="")


def choices(methods: tuple[str, ...]) -> Iterator[Choice]:
    for mode in PRESETS:
        for per_tensor in (False, True):
            yield from [Choice(mode, each, per_tensor) for each in OP_SETS if (mode, each) != ("dynamic", "STABLEHLO")]
            if mode != "dynamic":
                yield Choice(mode, None, per_tensor, suffix=".stablehlo.mlir")
        yield Choice(mode, "TF", suffix=".pb")
    yield from [Choice("int8", each, suffix=".pb") for each in OP_SETS[1:]]
    yield Choice("int8", None, suffix=".hlo")
    yield from [Choice("int8", "XLA", calibration_method=method) for method in methods]


def run(path: Path, samples: Samples, outputs: list[str]) -> np.ndarray:
    """All outputs of all samples, in a row."""
    if path.is_dir():
        results = in_session(path, [(DEFAULT, sample) for sample in samples])
    elif path.suffix == ".pb":
        with tf.Graph().as_default(), tf.compat.v1.Session() as session:
            tf.import_graph_def(tf.compat.v1.GraphDef.FromString(path.read_bytes()), name="")
            fetches = [f"{key}:0" for key in outputs]
            results = [session.run(fetches, {f"{key}:0": x for key, x in sample.items()}) for sample in samples]
    else:
        program = XlaProgram(read_program(path))
        results = [program(flat(sample)) for sample in samples]
    return np.concatenate([output.ravel() for result in results for output in result])


def quantize_in_tensorflow(model: Path, path: Path, choice: Choice, samples: Samples) -> None:
    api = tf.quantization.experimental
    options = api.QuantizationOptions(
        quantization_method=api.QuantizationMethod(preset_method=PRESETS[choice.quantize]),
        op_set=choice.op_set,
        enable_per_channel_quantization=not choice.per_tensor,
        calibration_options=quantization_config_pb2.CalibrationOptions(
            calibration_method=f"CALIBRATION_METHOD_{choice.calibration_method}"
        ),
    )
    with silenced_stdout():
        api.quantize_saved_model(
            str(model), str(path), options, representative_dataset=samples if choice.quantize == "int8" else None
        )


@contextmanager
def silenced_stdout() -> Iterator[None]:
    """TensorFlow's quantizer prints its report from C++."""
    original = os.dup(1)
    with open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), 1)
    try:
        yield
    finally:
        os.dup2(original, 1)
        os.close(original)


class Comparison:
    def __init__(self, model: Path, scratch: Path) -> None:
        self._model, self._scratch = model, scratch
        signature, random = tf.saved_model.load(str(model)).signatures[DEFAULT], np.random.default_rng(0)
        specs, self._outputs = signature.structured_input_signature[1], sorted(signature.structured_outputs)
        samples = [{key: random.standard_normal(x.shape, np.float32) for key, x in specs.items()} for _ in range(96)]
        self._seen, self._unseen = samples[:32], samples[32:]
        self._expected = run(model, self._unseen, self._outputs)
        self._theirs: dict[Choice, float] = {}

    def error(self, path: Path) -> float:
        actual = run(path, self._unseen, self._outputs)
        return float(np.linalg.norm(actual - self._expected) / np.linalg.norm(self._expected))

    def ours(self, choice: Choice) -> float:
        path = self._scratch / f"ours {choice._replace(suffix='')}{choice.suffix}"
        options = {name: value for name, value in choice._asdict().items() if name != "suffix"}
        data = {key: [sample[key] for sample in self._seen] for key in self._seen[0]}
        converted = tfx_opt.convert(self._model, path, calibration=data, **options)
        assert converted.quantized and converted.quantized.quantized_layers, "nothing was quantized"
        if path.is_dir():
            assert promises(path) == promises(self._model), "the signatures have changed"
            in_python(path, [(DEFAULT, self._seen[0])])
        return self.error(path)

    def theirs(self, choice: Choice) -> float:
        if choice not in self._theirs:
            quantize_in_tensorflow(self._model, path := self._scratch / f"theirs {choice}", choice, self._seen)
            self._theirs[choice] = self.error(path)
        return self._theirs[choice]

    def check(self, choice: Choice) -> str:
        nearest = choice.in_tensorflow()
        ours, theirs = self.ours(choice), self.theirs(nearest)
        stand_in = f" with {nearest}" * (nearest != choice._replace(suffix=""))
        verdict = f"{ours:.4f}, TensorFlow {theirs:.4f}{stand_in}"
        assert 0 < ours <= MOST_RATIO * theirs, verdict
        return verdict


def save_convolutions(path: Path) -> None:
    keras.utils.set_random_seed(0)
    layers = [keras.layers.Conv2D(16, 3, activation="relu"), keras.layers.MaxPooling2D()]
    layers += [keras.layers.Conv2D(24, 3, 2, activation="relu"), keras.layers.Flatten(), keras.layers.Dense(10)]
    model = keras.Sequential([keras.Input([16, 16, 3]), *layers])
    model.export(str(path), input_signature=[tf.TensorSpec([2, 16, 16, 3], name="pixels")], verbose=False)


def save_stateful(path: Path) -> None:
    """Words are looked up in an asset's table, and a count of the calls scales a large product."""
    (vocabulary := path.with_suffix(".txt")).write_text("zero\none\ntwo\nthree\n")
    random, root = np.random.default_rng(0), tf.Module()
    lines = tf.lookup.TextFileInitializer(str(vocabulary), tf.string, -2, tf.int64, -1)
    root.table, root.count = tf.lookup.StaticHashTable(lines, 0), tf.Variable(0)
    root.rows, root.weights = [tf.Variable(random.standard_normal([size, 512], np.float32)) for size in (4, 512)]

    @tf.function(input_signature=[tf.TensorSpec([None], tf.string, "words")], autograph=False)
    def serve(words: tf.Tensor) -> dict[str, tf.Tensor]:
        count, ids = root.count.assign_add(1), root.table.lookup(words)
        return {"count": count, "ids": ids, "y": tf.gather(root.rows, ids) @ root.weights * tf.cast(count, tf.float32)}

    reset = tf.function(lambda: {"count": root.count.assign(0)}, input_signature=[], autograph=False)
    tf.saved_model.save(root, str(path), {DEFAULT: serve, "reset": reset})


def check_state(source: Path, choice: Choice) -> str:
    words = np.array([["zero", "one"], ["two", "three"], ["one", "other"]])
    serving = [(DEFAULT, {"words": each}) for each in (*words, words.ravel())]
    calls, path = [*serving, ("reset", {}), *serving], source.with_name(f"stateful {choice}")
    tfx_opt.convert(source, path, quantize=choice.quantize, op_set=choice.op_set, calibration={"words": words})
    assert promises(path) == promises(source), "the signatures have changed"
    assert [file.read_text() for file in (path / "assets").iterdir()] == [source.with_suffix(".txt").read_text()]
    expected = in_session(source, calls)
    for results in (in_session(path, calls), in_python(path, calls)):
        for ours, theirs in zip(tf.nest.flatten(results), tf.nest.flatten(expected), strict=True):
            slack = 0.03 * np.abs(theirs).max() if theirs.dtype.kind == "f" else 0
            np.testing.assert_allclose(ours, theirs, rtol=0, atol=slack)
    before, after = [sum(file.stat().st_size for file in each.rglob("*") if file.is_file()) for each in (source, path)]
    assert after < 0.3 * before, f"{after} bytes, from {before}"
    return f"agrees, in {after / before:.0%} of the bytes"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model", nargs="?", type=Path)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--only", nargs="+", default=[], metavar="WORD", help="the cases whose titles have them all")
    args = parser.parse_args()
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        if args.model is None:
            save_convolutions(scratch / "model")
        save_stateful(stateful := scratch / "stateful")
        comparison = Comparison(args.model or scratch / "model", scratch)
        every = list(choices(OTHER_METHODS[:-1] if args.quick else OTHER_METHODS))
        cases = {str(choice): partial(comparison.check, choice) for choice in every}
        for choice in every:
            if choice == Choice(choice.quantize, choice.op_set):
                cases[f"state: {choice}"] = partial(check_state, stateful, choice)
        chosen = {title: case for title, case in cases.items() if all(word in title for word in args.only)}
        passed = 0
        for title, case in chosen.items():
            try:
                print(f"{title}: {case()}", flush=True)
                passed += 1
            except Exception as error:  # TensorFlow's loaders raise many unrelated types.
                print(f"FAIL {title}: {' '.join(str(error).split())[:500]}", flush=True)
    print(f"{passed} of {len(chosen)} pass")
    return 0 if chosen and passed == len(chosen) else 1


if __name__ == "__main__":
    sys.exit(main())
