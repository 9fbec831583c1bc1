"""Compare the tfl kernels with TFLite's reference kernels, on every .tflite file under some folders.

    python scripts/compare_lite.py FOLDER... [--record FILE.npz]

Needs tensorflow-cpu==2.21.0. Exits with 1 if a file differs. Each signature is called several times in one session,
on the inputs in a `calls.npz` beside the file, or else on made-up ones. Its results are compared, and so is each of
its ops, given the operands that it had in TFLite. `--record` saves the calls with TFLite's results.
"""

import argparse
import sys
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import numpy as np
import tensorflow as tf

import tfx_opt
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.tf.ops.tf_saved_model import exported_names
from tfx_opt.dialects.tfl.ops.table import stateful_operands
from tfx_opt.interpreter.comparison import DEFAULT_TOLERANCE, difference
from tfx_opt.interpreter.conversion import value_of
from tfx_opt.interpreter.program import Program
from tfx_opt.interpreter.runner import Runner
from tfx_opt.interpreter.running import DEFAULT_MAX_STEPS
from tfx_opt.interpreter.seeding import Recipe, make_up_inputs
from tfx_opt.interpreter.session import Session
from tfx_opt.ir import Operation, Type, Value
from tfx_opt.ir.locations import node_name
from tfx_opt.ir.storage import array_type, holds_nothing, quantization_of
from tfx_opt.kernels import KernelError, has_kernel
from tfx_opt.kernels.evaluation import evaluate
from tfx_opt.kernels.state import RunState
from tfx_opt.kernels.values import RunValue
from tfx_opt.numerics.arrays import Array

CALLS = 3
QUANTIZED_MODEL_TOLERANCE = 0.05
"""For a whole model, in which one value that rounds the other way moves all that follow."""

Recording = dict[str, list[Array]]
"""What each input and result was in each call."""


class Reference:
    """TFLite's interpreter, keeping every tensor."""

    def __init__(self, path: Path, module: Operation) -> None:
        kinds = tf.lite.experimental.OpResolverType
        is_sound = not any(map(has_wrong_reference, module.walk()))
        try:
            self._lite = interpreter(path, kinds.BUILTIN_REF if is_sound else kinds.BUILTIN_WITHOUT_DEFAULT_DELEGATES)
        except (ValueError, RuntimeError):
            print(f"{path}: the reference kernels refuse it, so the builtin ones run it")
            self._lite = interpreter(path, kinds.BUILTIN_WITHOUT_DEFAULT_DELEGATES)
        self._subgraph = 0
        self._indices: dict[str, int] = {}

    def call(self, function: Func, arguments: list[Array]) -> list[Array]:
        if keys := exported_names(function):
            runner = self._lite.get_signature_runner(keys[0])
            self._subgraph = runner._subgraph_index
            by_key = runner(**dict(zip(keys_of(function.argument_attrs()), arguments)))
            results = [by_key[key] for key in keys_of(function.result_attrs())]
        else:
            for detail, argument in zip(self._lite.get_input_details(), arguments):
                self._lite.set_tensor(detail["index"], argument)
            self._lite.invoke()
            results = [self._lite.get_tensor(detail["index"]) for detail in self._lite.get_output_details()]
        self._indices = {each["name"]: each["index"] for each in self._lite.get_tensor_details(self._subgraph)}
        return list(map(as_ours, results))

    def tensor(self, value: Value) -> Array:
        """As it was in the last call. A location has the names of an op's results."""
        names = tensor_names(value.op.location) if value.op else tensor_names(value.location)
        index = self._indices[names[value.index if value.op else 0]]
        return as_ours(self._lite.get_tensor(index, self._subgraph))


def has_wrong_reference(op: Operation) -> bool:
    """The first differs from TensorFlow's and from the builtin kernel. The second gives -1 whatever its input."""
    is_quantized_sum = op.name == "tfl.sum" and quantization_of(op.result.type) is not None
    return op.name == "tfl.local_response_normalization" or is_quantized_sum


def interpreter(path: Path, kernels: object) -> tf.lite.Interpreter:
    lite = tf.lite.Interpreter(str(path), experimental_op_resolver_type=kernels, experimental_preserve_all_tensors=True)
    lite.allocate_tensors()
    return lite


def keys_of(attributes: list[dict]) -> list[str]:
    return [key.value for each in attributes for key in each["tf_saved_model.index_path"]]


def tensor_names(location: object) -> list[str]:
    return [each.name for each in getattr(location, "parts", [location])]


def as_ours(array: Array) -> Array:
    return np.asarray(array, object if np.asarray(array).dtype.kind == "S" else None)


def calls_of(path: Path, function: Func, runner: Runner) -> Iterator[list[Array]]:
    stored, keys = path.with_name("calls.npz"), exported_names(function)
    for number in range(CALLS):
        if stored.exists() and keys:
            with np.load(stored) as arrays:
                yield [arrays[f"{number}/{keys[0]}/in/{key}"] for key in keys_of(function.argument_attrs())]
        else:
            made = make_up_inputs(runner.inputs, Recipe(number))
            yield [value_of(each, made[each.name]) for each in runner.inputs.arguments]


def mismatch(expected: Array, actual: Array, type: Type, tolerance: float) -> str | None:
    """What is quantized may differ by one step."""
    if quantization_of(type):
        return difference(expected.astype(float), actual.astype(float), tolerance - DEFAULT_TOLERANCE, step=1)
    return difference(expected, actual, tolerance)


def can_run_alone(op: Operation) -> bool:
    """Control flow and ops with state count only through the model's results."""
    types = [value.type for value in (*op.operands, *op.results)]
    is_on_arrays = all(array_type(type) or holds_nothing(type) for type in types)
    return is_on_arrays and has_kernel(op.name) and not stateful_operands(op.name) and "random" not in op.name


def compare_ops(function: Func, reference: Reference, tally: dict[str, Counter[str]]) -> Iterator[str]:
    known: dict[Value, RunValue] = {}
    for op in filter(can_run_alone, function.body.without_terminator()):
        results = evaluate(op, [known[each] if each in known else reference.tensor(each) for each in op.operands])
        if not op.operands or op.name == "tfl.densify":
            known.update(zip(op.results, results))
            continue
        for value, actual in zip(op.results, results):
            expected = reference.tensor(value)
            if found := mismatch(expected, actual, value.type, DEFAULT_TOLERANCE):
                yield f"{op.name} '{node_name(op.location)}' {found}"
            elif quantization_of(value.type):
                tally[op.name].update(all=expected.size, off=int((expected != actual).sum()))


def compare_file(path: Path, tally: dict[str, Counter[str]], recorded: Recording) -> Iterator[str]:
    module = tfx_opt.load(path)
    program, session, reference = Program(module), Session(RunState()), Reference(path, module)
    is_quantized = any(quantization_of(value.type) for op in module.walk() for value in op.results)
    tolerance = QUANTIZED_MODEL_TOLERANCE if is_quantized else DEFAULT_TOLERANCE
    worst = 0.0
    for function in [each for each in functions_in(module) if each.is_public]:
        runner = Runner(function, program)
        for number, arguments in enumerate(calls_of(path, function, runner)):
            given = {f"in{index}": each for index, each in enumerate(arguments)}
            results = reference.call(function, arguments)
            ours = runner.run(given, session, DEFAULT_MAX_STEPS).results
            for index, (expected, actual, type) in enumerate(zip(results, ours, function.type.results, strict=True)):
                recorded[f"{path.stem}/out{index}"].append(expected)
                if found := mismatch(expected, actual, type, tolerance):
                    yield f"result #{index} of call {number} of @{function.symbol} {found}"
                elif expected.dtype.kind == "f" and np.isfinite(expected).all() and expected.any():
                    worst = max(worst, np.abs(expected - actual).max() / np.abs(expected).max())
            for name, argument in given.items():
                recorded[f"{path.stem}/{name}"].append(argument)
            yield from compare_ops(function, reference, tally)
    print(f"{path}: float results within {worst:.1e}", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--record", type=Path)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    paths = sorted(path for folder in options.folders for path in folder.rglob("*.tflite"))
    tally: dict[str, Counter[str]] = defaultdict(Counter)
    recorded: Recording = defaultdict(list)
    failed = 0
    for path in paths:
        try:
            problems = list(compare_file(path, tally, recorded))
        except (tfx_opt.DiagnosticError, KernelError, RuntimeError, ValueError) as error:
            problems = [f"cannot be compared: {error}"]
        failed += bool(problems)
        for problem in problems[:3]:
            print(f"DIFFERENT {path}: {problem}", flush=True)
    for name, counts in sorted(tally.items()):
        print(f"{name}: {counts['off']} of {counts['all']} quantized elements are one step off")
    print(f"{len(paths) - failed} of {len(paths)} files agree")
    if options.record:
        stacked = {name: np.stack(calls) for name, calls in recorded.items()}
        plain = {name: each.astype(bytes) if each.dtype.hasobject else each for name, each in stacked.items()}
        np.savez_compressed(options.record, **plain)
    return int(bool(failed) or not paths)


if __name__ == "__main__":
    sys.exit(main())
