"""What the benchmarks of `tfx-convert` share: their flags, a model, and a folder for what they write."""

from __future__ import annotations

import argparse
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

MAKE_MODEL = """
import sys, keras, numpy as np, tensorflow as tf
model, random = getattr(keras.applications, sys.argv[1])(weights=None), np.random.default_rng(0)
for weight in model.weights:
    if len(weight.shape) == 1:
        weight.assign(random.uniform(0.2, 0.6, weight.shape))
model.export(sys.argv[2], input_signature=[tf.TensorSpec([1, 224, 224, 3], name="pixels")], verbose=False)
"""


class Workbench(NamedTuple):
    model: str
    scratch: str
    tensorflow: list[str]
    """The command that runs the program after it, with TensorFlow."""
    runs: int


@contextmanager
def workbench(description: str, application: str) -> Iterator[Workbench]:
    """If the command names no SavedModel, it is this one of Keras's applications, with random weights."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model", nargs="?")
    parser.add_argument("--tensorflow-python", required=True, metavar="PYTHON")
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    tensorflow = [args.tensorflow_python, "-c"]
    with tempfile.TemporaryDirectory() as scratch:
        model = args.model or f"{scratch}/model"
        if args.model is None:
            subprocess.run([*tensorflow, MAKE_MODEL, application, model], check=True)
        yield Workbench(model, scratch, tensorflow, args.runs)
