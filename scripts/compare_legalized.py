"""Convert each case of the `tf` kernels as a program of one op, and run the file in TFLite's interpreter.

    TF_VENV/bin/python scripts/compare_legalized.py [OP_REGEX] [--show N] [--reasons]

Needs tensorflow-cpu==2.21.0. Exits with 1 if a file fails to run, or gives other results than the `tf` op.
`--reasons` also lists why ops were not converted.
"""

import argparse
import multiprocessing
import re
import sys
import tempfile
import warnings
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path

import numpy as np
from compare_kernels import cases_by_op, result_dtypes, tf  # It also puts the tests on the path.
from legalize_cases import FORMS, difference, expected_results, left_after, more_cases, program

import tfx_opt
from tfx_opt.dialects.tfl.rules.legalize.reasons import why_not_legal
from tfx_opt.pipeline.manager import PassCrashError

PIPELINE = "canonicalize,tfl-prepare-tf{unfold_batchmatmul=false},tfl-legalize-tf,canonicalize,tfl-runtime-verify"
KNOWN_DIFFERENCES = {
    r"Random": "the second call gives other numbers",
    r"Cast\(float32\[14\], DstT=int32": "what is out of range has no defined integer",
    r"\w+\(int32\[10\], -1\)|Pow\(int32\[10, 1\]": "the result overflows",
    r"FloorDiv\(float\d+\[14": "TFLite refuses to divide by 0",
    r"(Div|Pow)\(\[\],": "TFLite checks the second operand even if the result is empty",
    r"(\w*Softmax|Atan|\w+sLike)\(\w+\[(2, 0|0, 2)\]|TopKV2\(.*, 0\)": "TFLite crashes on an empty tensor",
    r"Unique\(float32\[28": "TFLite takes a NaN to equal any number",
    r"NonMaxSuppressionV[345]\(float32\[40, 4\]": "scores tie, and TFLite repeats a box that has no area",
    r"RFFT2D\(.*\[3, 5\]\)": "TFLite refuses a length that is fed, and is no power of two",
    r"StridedSlice\(.*int64": "a bound that is fed wraps around in i32",
}
"""A pattern for the cases that may differ, and why."""


def run_in_tflite(model, arguments):
    builtin = tf.lite.experimental.OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
    interpreter = tf.lite.Interpreter(model_content=model, experimental_op_resolver_type=builtin)
    inputs = [details["index"] for details in interpreter.get_input_details()]
    for index, argument in zip(inputs, arguments):
        interpreter.resize_tensor_input(index, argument.shape)
    interpreter.allocate_tensors()
    for _ in range(2):
        for index, argument in zip(inputs, arguments):
            if argument.size:
                interpreter.set_tensor(index, argument)
        interpreter.invoke()
    return [read(interpreter, details) for details in interpreter.get_output_details()]


def read(interpreter, details):
    if 0 in details["shape"]:  # The interpreter refuses to give an empty tensor.
        return np.zeros(details["shape"], details["dtype"])
    return interpreter.get_tensor(details["index"])


class Runtime:
    """The interpreter, in a process of its own, since some of its kernels abort."""

    def __init__(self):
        self._pool = None

    def close(self):
        if self._pool:
            self._pool.shutdown()

    def fault(self, model, arguments, expected):
        self._pool = self._pool or ProcessPoolExecutor(1, multiprocessing.get_context("fork"))
        try:
            results = self._pool.submit(run_in_tflite, model, arguments).result()
        except BrokenProcessPool:
            self._pool = None
            return "the interpreter crashes"
        except (RuntimeError, ValueError) as error:
            return " ".join(str(error).split())[:200]
        return next(filter(None, map(difference, results, expected)), None)


def judge(case, form, expected, runtime, path):
    """A verdict, and its details."""
    module, arguments = program(case, expected, form)
    try:
        left = left_after(module, PIPELINE)
    except (tfx_opt.DiagnosticError, PassCrashError) as error:
        return "wrong", f"{case}, {form}: {error.__cause__ or error}"
    if left is None:
        return "invalid", ""
    if left:
        return "left", why_not_legal(left[0])
    tfx_opt.save(module, path)
    fault = runtime.fault(path.read_bytes(), arguments, expected)
    if not fault:
        return "right", ""
    is_known = any(re.match(pattern, repr(case)) for pattern in KNOWN_DIFFERENCES)
    return "known to differ" if is_known else "wrong", f"{case}, {form}: {fault}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("ops", nargs="?", default=".*", help="a regex for the ops' names")
    parser.add_argument("--show", type=int, default=3, help="how many faults to print for each op")
    parser.add_argument("--reasons", action="store_true")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    totals, runtime = Counter(), Runtime()
    by_op = {name: list(cases) for name, cases in cases_by_op().items()}
    for case in more_cases():
        by_op.setdefault(case.op, []).append(case)
    with tempfile.TemporaryDirectory() as folder:
        for name, cases in by_op.items():
            if not re.fullmatch(options.ops, name) or name != cases[0].op:
                continue
            found = defaultdict(list)
            for case in cases:
                # Python's side of the interpreter has no bfloat16.
                dtypes = result_dtypes(case)
                expected = None if "bfloat16" in f"{case}{dtypes}" else expected_results(case, dtypes)
                for form in FORMS if expected else ():
                    verdict, details = judge(case, form, expected, runtime, Path(folder, "case.tflite"))
                    found[verdict].append(details)
                    totals[verdict] += 1
            for fault in found["wrong"][: options.show]:
                print(f"{fault} ({len(found['wrong'])} of {len(found['wrong']) + len(found['right'])})")
            for reason, count in Counter(found["left"] if options.reasons else ()).most_common(options.show):
                print(f"  {name} is left {count} times, and right {len(found['right'])} times: {reason}")
    runtime.close()
    print(", ".join(f"{count} {verdict}" for verdict, count in totals.items()))
    return 1 if totals["wrong"] or not totals["right"] else 0


if __name__ == "__main__":
    sys.exit(main())
