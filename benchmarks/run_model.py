"""Run one .tflite with our interpreter and with TFLite's builtin kernels, each on one thread.

    python benchmarks/run_model.py --tensorflow-python TF_VENV/bin/python [SAVED_MODEL | FILE.tflite]

With no model, it is Keras's ResNet-50, for one image of 224 by 224. A SavedModel is converted first. The first line
is for whole processes that make one call. The others time the steps inside a process, without its imports.
"""

from __future__ import annotations

import os
import subprocess
import sys

from compare import compare
from workbench import workbench

OURS = """
import tfx_opt
from tfx_opt.interpreter.entries import find_entry
from tfx_opt.interpreter.program import Program
from tfx_opt.interpreter.runner import Runner
from tfx_opt.interpreter.running import DEFAULT_MAX_STEPS
from tfx_opt.interpreter.seeding import Recipe, make_up_inputs
from tfx_opt.interpreter.session import Session
from tfx_opt.kernels.state import RunState

def load(path):
    program = Program(tfx_opt.load(path))
    runner, session = Runner(find_entry(program, None), program), Session(RunState())
    inputs = make_up_inputs(runner.inputs, Recipe(0))
    return lambda: runner.run(inputs, session, DEFAULT_MAX_STEPS)
"""

THEIRS = """
import numpy as np, tensorflow as tf

def load(path):
    no_xnnpack = tf.lite.experimental.OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
    interpreter = tf.lite.Interpreter(path, num_threads=1, experimental_op_resolver_type=no_xnnpack)
    interpreter.allocate_tensors()
    for tensor in interpreter.get_input_details():
        values = np.random.default_rng(0).standard_normal(tensor["shape"])
        interpreter.set_tensor(tensor["index"], values.astype(tensor["dtype"]))
    return interpreter.invoke
"""

ONE_CALL = "import sys; load(sys.argv[1])()"

STEPS = """
import statistics, sys, time

def timed(function, *arguments):
    started = time.process_time()
    return function(*arguments), 1000 * (time.process_time() - started)

call, loading = timed(load, sys.argv[1])
first, *later = [timed(call)[1] for _ in range(21)]
print(f"loading {loading:.0f} ms, the first call {first:.0f} ms, a later one {statistics.median(later):.1f} ms")
"""


def main() -> None:
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", TF_CPP_MIN_LOG_LEVEL="3")
    with workbench(__doc__, "ResNet50") as (model, scratch, tensorflow, runs):
        file = model if model.endswith(".tflite") else f"{scratch}/model.tflite"
        if file != model:
            subprocess.run(["tfx-convert", "-q", model, "-o", file], check=True)
        commands = {"tfx-opt": ["tfx-run", file], "TFLite in TensorFlow": [*tensorflow, THEIRS + ONE_CALL, file]}
        compare("one call, as a whole process", commands, runs)
        steps = {"tfx-opt": [sys.executable, "-c", OURS + STEPS], "TFLite": [*tensorflow, THEIRS + STEPS]}
        for tool, command in steps.items():
            print(f"{tool}, in processor time:", subprocess.check_output([*command, file], text=True).strip())


if __name__ == "__main__":
    main()
