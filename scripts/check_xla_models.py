"""Convert two large networks and some training steps, and require TensorFlow's results from XLA or IREE.

    TF_VENV/bin/python scripts/check_xla_models.py [NAME ...] [--iree IREE_VENV] [--keep FOLDER]

Needs tensorflow-cpu==2.21.0 and jaxlib==0.10.2. IREE_VENV has iree-base-compiler and iree-base-runtime from PyPI.
"""

from __future__ import annotations

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import keras
import numpy as np
from check_keras_layers import build
from lite_checks.judging import Miss, recorded_calls
from lite_checks.keras_cases import Case, Input
from xla_checks.judging import convert, judge_in_xla, replay
from xla_checks.training import (
    build_losses,
    build_optimizers,
    build_sparse_division,
    build_training_step,
    build_variable_ops,
)

FOR_THIS_CPU = ["--iree-hal-target-device=local", "--iree-hal-local-target-device-backends=llvm-cpu"]


def build_application(make: Callable[..., keras.Model], folder: Path) -> None:
    classifier = partial(make, weights=None, classifier_activation=None)
    build(Case(classifier, (Input((224, 224, 3)),), batch=None), folder)


MODELS: dict[str, Callable[[Path], None]] = {
    "ResNet50": partial(build_application, keras.applications.ResNet50),
    "MobileNetV2": partial(build_application, keras.applications.MobileNetV2),
    "transformer": build_training_step,
    "losses": build_losses,
    "optimizers": build_optimizers,
    "sparse-division": build_sparse_division,
    "variable-ops": build_variable_ops,
}


def run_tool(*command: object) -> None:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    if done.returncode:
        raise Miss(f"{command[0]} failed: {done.stderr[:1000]}")


def judge_in_iree(folder: Path, venv: Path) -> None:
    (first, expected), *_ = recorded_calls(folder)
    file, variables = convert(folder, "fixed.stablehlo.mlir", first)
    compiled = folder / "ours.vmfb"
    run_tool(venv / "bin/iree-compile", file, *FOR_THIS_CPU, "--iree-llvmcpu-target-cpu=host", "-o", compiled)

    def call(arguments: Sequence[np.ndarray]) -> list[np.ndarray]:
        inputs = [folder / f"in{index}.npy" for index in range(len(arguments))]
        outputs = [folder / f"out{index}.npy" for index in range(len(expected) + len(variables))]
        for path, argument in zip(inputs, arguments):
            np.save(path, argument)
        files = [*[f"--input=@{path}" for path in inputs], *[f"--output=@{path}" for path in outputs]]
        run_tool(venv / "bin/iree-run-module", f"--module={compiled}", "--function=main", *files)
        return list(map(np.load, outputs))

    replay(call, folder, variables, is_fixed=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", default=list(MODELS), metavar="NAME", help=", ".join(MODELS))
    parser.add_argument("--iree", type=Path, metavar="IREE_VENV", help="run them in IREE, instead of XLA")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the models here, and use those that are")
    args = parser.parse_args()
    if unknown := set(args.names) - set(MODELS):
        parser.error(f"no model is named {min(unknown)}")
    misses = 0
    with tempfile.TemporaryDirectory() as scratch:
        for name in args.names:
            folder = Path(args.keep or scratch, name)
            if not (folder / "calls.npz").exists():
                MODELS[name](folder)
            try:
                if args.iree:
                    judge_in_iree(folder, args.iree)
                elif not judge_in_xla(folder):
                    raise Miss("it does not convert")
                print(f"{name} gives TensorFlow's results in {'IREE' if args.iree else 'XLA'}", flush=True)
            except Miss as miss:
                misses += 1
                print(f"FAIL {name}: {miss}", flush=True)
    return int(misses > 0)


if __name__ == "__main__":
    sys.exit(main())
