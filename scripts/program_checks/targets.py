"""For each target of `tfx-convert`: the name of its file, and how its runtime is called."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf
from check_tflite_files import BUILTIN
from lite_checks.judging import SIGNATURE, Tensors
from xla_checks.judging import first_values, variables_of
from xla_checks.running import XlaProgram, read_program

import tfx_opt
from tfx_opt.converter.summary import Converted
from tfx_opt.interpreter.entries import find_entry
from tfx_opt.interpreter.program import Program
from tfx_opt.interpreter.runner import Runner as EntryRunner
from tfx_opt.interpreter.running import DEFAULT_MAX_STEPS
from tfx_opt.interpreter.session import Session
from tfx_opt.kernels.state import RunState

v1 = tf.compat.v1

Runner = Callable[[Tensors], Tensors]
"""It keeps its state from call to call."""

_AS_WRITTEN = v1.ConfigProto(inter_op_parallelism_threads=-1, intra_op_parallelism_threads=1)
_AS_WRITTEN.graph_options.rewrite_options.disable_meta_optimizer = True  # Grappler has hazards of its own.
_AS_WRITTEN.graph_options.optimizer_options.opt_level = v1.OptimizerOptions.L0


class Written(NamedTuple):
    source: Path
    file: Path
    summary: Converted

    @property
    def outputs(self) -> list[str]:
        return list(self.summary.after.signatures[SIGNATURE].outputs)


def in_session(written: Written) -> Runner:
    session = v1.Session(graph=tf.Graph(), config=_AS_WRITTEN)
    with session.graph.as_default():
        signature = v1.saved_model.load(session, ["serve"], str(written.file)).signature_def[SIGNATURE]
    fetches = {key: tensor.name for key, tensor in signature.outputs.items()}
    return lambda inputs: session.run(fetches, {signature.inputs[key].name: array for key, array in inputs.items()})


def as_graph(written: Written) -> Runner:
    session = v1.Session(graph=tf.Graph(), config=_AS_WRITTEN)
    with session.graph.as_default():
        tf.import_graph_def(v1.GraphDef.FromString(written.file.read_bytes()), name="")
    fetches = {key: f"{key}:0" for key in written.outputs}
    return lambda inputs: session.run(fetches, {f"{key}:0": array for key, array in inputs.items()})


def in_our_interpreter(written: Written) -> Runner:
    program, session = Program(tfx_opt.load(written.file)), Session(RunState(0))
    entry = EntryRunner(find_entry(program, None), program)
    return lambda inputs: entry.run(inputs, session, DEFAULT_MAX_STEPS).outputs


def in_tflite(written: Written) -> Runner:
    interpreter = tf.lite.Interpreter(str(written.file), experimental_op_resolver_type=BUILTIN)
    runner = interpreter.get_signature_runner(SIGNATURE)

    def fetch(port: dict[str, Any]) -> np.ndarray:
        return interpreter.get_tensor(port["index"]) if port["shape"].all() else np.empty(port["shape"], port["dtype"])

    def call(inputs: Tensors) -> Tensors:
        try:
            return runner(**inputs)
        except ValueError as error:
            if str(error) != "Invalid tensor size.":  # Python's binding cannot fetch every empty result.
                raise
        return {key: fetch(port) for key, port in runner.get_output_details().items()}

    return call


def in_xla(written: Written) -> Runner:
    program = XlaProgram(read_program(written.file), is_quick=True)
    state = first_values(written.source, variables_of(written.summary))
    keys = written.outputs[: len(written.outputs) - len(state)]

    def call(inputs: Tensors) -> Tensors:
        results = program([*[inputs[key] for key in sorted(inputs)], *state])
        state[:] = results[len(keys) :]
        return dict(zip(sorted(keys), results))

    return call


class Target(NamedTuple):
    file: str
    load: Callable[[Written], Runner]
    has_fixed_shapes: bool = False


TARGETS = {
    "saved-model": Target("ours", in_session),
    "frozen-graph": Target("ours.pb", as_graph),
    "mlir": Target("ours.mlir", in_our_interpreter),
    "tflite": Target("ours.tflite", in_tflite),
    "stablehlo": Target("ours.stablehlo.mlir", in_xla),
    "hlo": Target("ours.hlo", in_xla, has_fixed_shapes=True),
}
