"""Read each .tflite file under a folder, write it back, and require the same bits from TFLite's interpreter.

    TF_VENV/bin/python scripts/check_tflite_files.py FOLDER [-- FLAGS OF TFX-OPT]

It needs TensorFlow, and tfx-opt on PATH. Each signature is called several times, so that state counts. The inputs
are those of a calls.npz beside the file, whose keys are CALL/SIGNATURE/in/NAME, or else random.
"""

from __future__ import annotations

import argparse
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf

CALLS = 3
BUILTIN = tf.lite.experimental.OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES


def described(detail: Mapping[str, Any]) -> tuple[object, ...]:
    return (
        detail["name"],
        detail["dtype"],
        list(detail["shape"]),
        list(detail["shape_signature"]),
        detail["quantization"],
    )


def observations(path: Path, recorded: Mapping[str, np.ndarray]) -> Iterator[tuple[str, object]]:
    """All that a user of the model can see."""
    interpreter = tf.lite.Interpreter(str(path), experimental_op_resolver_type=BUILTIN)
    rng = np.random.default_rng(0)

    def feed(key: str, detail: Mapping[str, Any]) -> np.ndarray:
        return recorded[key] if key in recorded else (2 * rng.random(detail["shape"])).astype(detail["dtype"])

    yield "the signatures", interpreter.get_signature_list()
    yield "the inputs", list(map(described, interpreter.get_input_details()))
    yield "the outputs", list(map(described, interpreter.get_output_details()))
    runners = {key: interpreter.get_signature_runner(key) for key in sorted(interpreter.get_signature_list())}
    if not runners:
        interpreter.allocate_tensors()
    for call in range(CALLS):
        results = {}
        for key, runner in runners.items():
            inputs = {name: feed(f"{call}/{key}/in/{name}", each) for name, each in runner.get_input_details().items()}
            results |= {f"{key}/{name}": array for name, array in runner(**inputs).items()}
        if not runners:
            for detail in interpreter.get_input_details():
                interpreter.set_tensor(detail["index"], feed("", detail))
            interpreter.invoke()
            results = {each["name"]: interpreter.get_tensor(each["index"]) for each in interpreter.get_output_details()}
        for name, array in sorted(results.items()):
            yield f"{name} in call {call}", (array.shape, array.tolist() if array.dtype == object else array.tobytes())


def fault_of(path: Path, copy: Path, flags: list[str]) -> str | None:
    done = subprocess.run(["tfx-opt", path, "-o", copy, *flags], capture_output=True, text=True, check=False)
    if done.returncode:
        return done.stderr[:1000]
    calls = path.with_name("calls.npz")
    recorded = np.load(calls) if calls.exists() else {}
    try:
        for original, ours in zip(observations(path, recorded), observations(copy, recorded), strict=True):
            if original != ours:
                return f"{original[0]} changed"
    except (ValueError, RuntimeError) as error:
        return f"the interpreter failed: {error}"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("flags", nargs="*")
    args = parser.parse_args()
    warnings.filterwarnings("ignore", module="tensorflow")
    paths, failures = sorted(args.folder.rglob("*.tflite")), 0
    with tempfile.TemporaryDirectory() as scratch:
        for path in paths:
            if fault := fault_of(path, Path(scratch, "copy.tflite"), args.flags):
                failures += 1
                print(f"FAIL {path}: {fault}", flush=True)
    print(f"{len(paths) - failures} of {len(paths)} files give the same bits")
    return int(failures > 0 or not paths)


if __name__ == "__main__":
    sys.exit(main())
