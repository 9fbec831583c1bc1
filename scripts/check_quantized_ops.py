"""Quantize each one-op model of `tests/unit/lite_cases`, for inputs of several sizes, and run it in TFLite.

    python scripts/check_quantized_ops.py [--bits 16] [--unsigned] [OP...]

Needs tensorflow-cpu==2.21.0. Exits with 1 if a kernel refuses a model or aborts, or if its results are far from those
of the float op on the same rounded operands. It lists the ops that were never quantized.
"""

import argparse
import itertools
import multiprocessing
import sys
import tempfile
import warnings
from collections.abc import Iterator
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from functools import cache
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests/unit"))

import numpy as np
import tensorflow as tf
from lite_cases import CASES
from lite_cases.case import BOOL, arg, case, const, weights
from lite_cases.case import F32 as FLOAT

import tfx_opt
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.quant.marks import note_range
from tfx_opt.dialects.quant.parameters import NARROWEST_RANGE
from tfx_opt.dialects.quant.target import is_real, uniform_type_of, with_element
from tfx_opt.dialects.tfl.transforms.quantization.target import LITE, QUANTIZED_CONSTANT
from tfx_opt.ir import F32, Builder, Operation
from tfx_opt.numerics.arrays import Array
from tfx_opt.numerics.constants import to_array, to_constant
from tfx_opt.numerics.dtypes import dtype_of
from tfx_opt.numerics.quantization import dequantize

RANGES = [(-2, 2), (0.1, 3), (-3, -0.1), (-1e-3, 1e-3), (-900, 900), (0, 0)]
SKEWS = [(-2, 2, 1e-7), (-900, 900, 1e-9), (-1e-3, 1e-3, 1e9)]
"""The last factor makes the results' range far too small or large, as when large terms cancel. These need only run."""
SAMPLES = 8
MOST_STEPS = 3
MOST_ERROR = 0.05
"""Beyond `MOST_STEPS`, as a share of the largest result. Some kernels approximate."""

Calls = list[list[Array]]


def in_float(text: str) -> tuple[Module, Func, Operation]:
    module = tfx_opt.parse(text)
    (function,) = module.walk(Func)
    for constant in function.walk(QUANTIZED_CONSTANT):
        stored = to_array(constant.attributes["value"]).view(dtype_of(constant.result.type))
        value = to_constant(dequantize(stored, uniform_type_of(constant.result).stored_as).astype(np.float32))
        constant.replace_with(Builder.before(constant)("tfl.pseudo_const", type=value.type, value=value))
    for value in (*function.arguments, *[result for op in function.walk() for result in op.results]):
        if uniform_type_of(value):
            value.set_type(with_element(value.type, F32))
    function.update_type()
    return module, function, function.body.terminator.previous


def run_file(path: str, calls: Calls) -> Calls:
    kernels = tf.lite.experimental.OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
    lite = tf.lite.Interpreter(path, experimental_op_resolver_type=kernels)
    lite.allocate_tensors()
    results = []
    for call in calls:
        for detail, argument in zip(lite.get_input_details(), call):
            lite.set_tensor(detail["index"], argument)
        lite.invoke()
        results.append([lite.get_tensor(detail["index"]) for detail in lite.get_output_details()])
    return results


@cache
def worker() -> ProcessPoolExecutor:
    """A process of its own, since kernels abort."""
    return ProcessPoolExecutor(1, multiprocessing.get_context("fork"))


def run(module: Module, calls: Calls) -> Calls | str:
    """A string says why there are no results."""
    with tempfile.TemporaryDirectory() as folder:
        tfx_opt.save(module, path := f"{folder}/model.tflite")
        try:
            return worker().submit(run_file, path, calls).result()
        except BrokenProcessPool:
            worker.cache_clear()
            return "aborts"
        except (ValueError, RuntimeError) as error:
            return f"is refused: {error}"


def make_calls(function: Func, low: float, high: float) -> Calls:
    random = np.random.default_rng(0)

    def make(argument: tfx_opt.Value) -> Array:
        ends = (low, high) if is_real(argument) else (0, 2)
        return np.asarray(random.uniform(*ends, argument.type.shape)).astype(dtype_of(argument.type))

    return [list(map(make, function.arguments)) for _ in range(SAMPLES)]


def check(text: str, prepare: str, quantized: set[str], low: float, high: float, skew: float = 1) -> Iterator[str]:
    module, function, op = in_float(text)
    original, calls = module.clone(), make_calls(function, low, high)
    try:
        tfx_opt.run_pipeline(original, "tfl-runtime-verify")
    except tfx_opt.DiagnosticError:
        return
    measured = run(original, calls)
    if isinstance(measured, str) or not all(np.isfinite(each).all() for call in measured for each in call):
        return
    for value, seen in zip((*function.arguments, *op.results), (*zip(*calls), *zip(*measured))):
        if is_real(value):
            factor = skew if value.op else 1
            note_range(value, factor * np.min(seen, initial=0), factor * np.max(seen, initial=0))
    tfx_opt.run_pipeline(module, prepare, safe=True)
    simulated = module.clone()
    tfx_opt.run_pipeline(module, "tfl-quantize, tfl-post-quantize-remove-qdq, tfl-runtime-verify", safe=True)
    twins = [each for each in function.walk(op.name) if any(map(uniform_type_of, (*each.operands, *each.results)))]
    if not twins:
        return
    quantized.add(op.name)
    if isinstance(actual := run(module, calls), str):
        yield actual
        return
    if skew != 1:
        return
    try:
        expected = [tfx_opt.run(simulated, call).results for call in calls]
    except tfx_opt.DiagnosticError:  # A rounded input may be outside the function's domain.
        return
    for result, wanted, given in zip(twins[0].results, zip(*expected), zip(*actual)):
        errors, largest = np.abs(np.array(wanted, float) - given), np.abs(np.array(wanted, float)).max(initial=0)
        if type := uniform_type_of(result):
            is_far = (errors > MOST_STEPS * type.scales[0] + MOST_ERROR * largest + 2 * NARROWEST_RANGE).any()
        else:  # Two values may be too near to tell apart.
            is_far = np.count_nonzero(errors) > MOST_ERROR * errors.size
        if is_far:
            yield f"is off by {errors.max():.3g}, in results of up to {largest:.3g}"


def add_odd_cases() -> None:
    """Ranks and operands for which an integer kernel may have other limits than the float one."""
    for shape, other in (
        ((), ()),
        ((0, 3), (3,)),
        ((2, 1, 3, 2, 2), (2, 1, 2, 1)),
        ((2, 1, 2, 3, 2, 2), (2, 1, 1, 2, 1)),
    ):
        for op in ("add", "sub", "mul"):
            case(op, arg(*shape), arg(*other), act="NONE")
        case("div", arg(*shape), const(np.full(other, -0.7), FLOAT), act="NONE")
        for op in ("maximum", "squared_difference", "prelu"):
            case(op, arg(*shape), arg(*other))
        case("less", arg(*shape), arg(*other), to=BOOL)
        case("select_v2", arg(*other, of=BOOL), arg(*shape), arg(*other), to=FLOAT)
        for op in ("abs", "tanh", "logistic", "relu", "hard_swish", "gelu", "rsqrt", "log_softmax"):
            case(op, arg(*shape))
        case("softmax", arg(*shape), beta=-1.0)
        case("softmax", arg(*shape), beta=1.0)
        for op in ("mean", "sum", "reduce_prod", "reduce_max"):
            case(op, arg(*shape), const(np.arange(len(shape))[::2]), keep_dims=True)
        if shape:
            case("pad", arg(*shape), const([[1, 0]] * len(shape)))
            case("transpose", arg(*shape), const(np.arange(len(shape))[::-1]))
            case("concatenation", arg(*shape), arg(*shape), axis=-1, act="NONE")
            case("tile", arg(*shape), const([2] * len(shape)))
    case("div", arg(4), const([0.1, 0.5, 1.0, 128 / 255], FLOAT), act="NONE")
    for op in ("mean", "sum"):
        case(op, arg(1, 40, 40, 2), const([1, 2]), keep_dims=True)
        case(op, arg(2, 3000), const([1]), keep_dims=False)
    case("reduce_prod", arg(2, 9), const([1]), keep_dims=False)
    dense = {"act": "NONE", "keep_num_dims": False, "weights_format": "DEFAULT"}
    for rows in (1, 5):
        case("fully_connected", arg(rows, 64), arg(8, 64), None, **dense)
        case("fully_connected", arg(rows, 64), arg(8, 64), weights(8), **dense)
        case("fully_connected", arg(rows, 64), weights(8, 64), arg(8), **dense)
        case("fully_connected", arg(rows, 64), weights(1, 64), weights(1), **dense)
    window = {"padding": "SAME", "stride_h": 1, "stride_w": 1, "act": "NONE"}
    dilated = window | {"dilation_h_factor": 2, "dilation_w_factor": 1}
    case("conv_2d", arg(1, 5, 5, 4), arg(2, 3, 3, 4), weights(2), **dilated)
    case("conv_2d", arg(1, 5, 5, 4), weights(4, 3, 3, 2), weights(4), **dilated)
    case("conv_2d", arg(1, 5, 5, 4), weights(1, 3, 3, 4), weights(1), **dilated)
    case("conv_2d", arg(1, 5, 5, 4), weights(2, 3, 3, 4), None, **dilated)
    case("depthwise_conv_2d", arg(1, 5, 5, 4), weights(1, 3, 3, 8), None, depth_multiplier=2, **dilated)
    case("transpose_conv", const([1, 5, 5, 2]), weights(2, 3, 3, 4), arg(1, 5, 5, 4), None, **window)
    for adjoint_x, adjoint_y in itertools.product((False, True), repeat=2):
        case("batch_matmul", arg(2, 1, 6, 6), arg(3, 6, 6), adj_x=adjoint_x, adj_y=adjoint_y)
        case("batch_matmul", arg(2, 6, 6), weights(6, 6), adj_x=adjoint_x, adj_y=adjoint_y)
        case("batch_matmul", weights(6, 6), arg(2, 6, 6), adj_x=adjoint_x, adj_y=adjoint_y)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("ops", nargs="*")
    parser.add_argument("--bits", type=int, default=8)
    parser.add_argument("--unsigned", action="store_true")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    prepare = (
        "tfl-prepare-quantize{post-training-quantize legacy-float-scale "
        f"quantize-signed={str(not options.unsigned).lower()} activation-number-of-bits={options.bits}}}"
    )
    add_odd_cases()
    tried, quantized, failures = set(), set(), 0
    for name, text in CASES.items():
        if options.ops and name.rpartition("-")[0] not in options.ops:
            continue
        try:
            _, function, op = in_float(text)
        except tfx_opt.DiagnosticError:  # The op does not allow such a rank.
            continue
        if LITE.quantization_of(op) and any(map(is_real, function.arguments)):
            tried.add(op.name)
            for ranges in (*RANGES, *SKEWS):
                for problem in check(text, prepare, quantized, *ranges):
                    failures += 1
                    print(f"{name}, in the range {ranges}, {problem}", flush=True)
    print(f"{len(quantized)} ops were quantized, with {failures} failures; not {', '.join(sorted(tried - quantized))}")
    return int(bool(failures) or not quantized)


if __name__ == "__main__":
    sys.exit(main())
