"""Convert each case of the `tf` kernels as a program of one op, and run the file in TFLite's interpreter.

    TF_VENV/bin/python scripts/compare_legalized.py [OP_REGEX] [--most N] [--show N] [--reasons]

Needs tensorflow-cpu==2.21.0. Exits with 1 if a file fails to run, or gives other results than the `tf` op.
`--reasons` also lists why ops were not converted.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from case_comparison import Comparison  # It also puts the tests on the path.
from compare_kernels import result_dtypes, tf
from legalize_cases import expected_results, more_cases

import tfx_opt
from tfx_opt.dialects.tfl.rules.legalize.reasons import why_not_legal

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


class WithTflite(Comparison):
    pipeline = PIPELINE
    known_differences = KNOWN_DIFFERENCES

    def more_cases(self):
        return more_cases()

    def expected_results(self, case):
        # Python's side of the interpreter has no bfloat16.
        dtypes = result_dtypes(case)
        return None if "bfloat16" in f"{case}{dtypes}" else expected_results(case, dtypes)

    def why_left(self, ops):
        return why_not_legal(ops[0])

    def write(self, module):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "case.tflite")
            tfx_opt.save(module, path)
            return path.read_bytes()

    def run(self, model, arguments):
        return run_in_tflite(model, arguments)


if __name__ == "__main__":
    sys.exit(WithTflite().main(__doc__))
