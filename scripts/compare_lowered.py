"""Lower each case of the `tf` kernels to StableHLO, as a program of one op, and run it in XLA and in TensorFlow.

    TF_VENV/bin/python scripts/compare_lowered.py [OP_REGEX] [--most N] [--show N] [--reasons]

Needs tensorflow-cpu==2.21.0 and jaxlib==0.10.2. Exits with 1 if a program fails to run, or gives other results than
TensorFlow. `--reasons` also lists why ops were not lowered.
"""

import sys

import numpy as np
from case_comparison import Comparison  # It also puts the tests on the path.
from compare_kernels import run_tensorflow, tf
from xla_checks.more_cases import more_cases
from xla_checks.running import XlaProgram

from tfx_opt.dialects.hlo.rules.legalizer import why_not_legal
from tfx_opt.text.printer import PrintOptions, print_op

SIZED_BY_OPERANDS = ("Range", "LinSpace")
KNOWN_DIFFERENCES = {
    r"Random|TruncatedNormal": "a stateful op draws from XLA's generator",
    r"DepthwiseConv2dNativeBackpropFilter\(\w+\[0,": "TensorFlow leaves the result uninitialized",
    r"Round\(int": "TensorFlow rounds every integer to zero",
    r"Xdivy\(float32\[14, 1\]": "XLA multiplies by a broadcast divisor's reciprocal, which is 0 if it is subnormal",
    r"Cast\(\w+\[14\]": "what is out of range has no defined integer",
}


class WithXla(Comparison):
    pipeline = "xla-legalize-tf{stablehlo=true},canonicalize"
    known_differences = KNOWN_DIFFERENCES
    most = 12

    def more_cases(self):
        return more_cases()

    def expected_results(self, case):
        if case.steps or not all(isinstance(x, np.ndarray) and x.dtype != object for x in case.operands):
            return None
        try:
            results = [np.asarray(x) for x in run_tensorflow(case)]
        except (tf.errors.OpError, ValueError, TypeError):
            return None
        is_plain = all(x.dtype != object and not x.dtype.names for x in results)
        return results if results and is_plain else None

    def why_left(self, ops):
        return why_not_legal(ops[-1])

    def write(self, module):
        return print_op(module, PrintOptions(hex_booleans=False))

    def run(self, model, arguments):
        return XlaProgram(model)(arguments)

    def verdict_on_fault(self, case, form, model, fault):
        are_sizes_fed = form == "static" or case.op in SIZED_BY_OPERANDS
        if are_sizes_fed and "?" in model and "can't be translated to XLA" in fault:
            return "sized by data"
        return super().verdict_on_fault(case, form, model, fault)


if __name__ == "__main__":
    sys.exit(WithXla().main(__doc__))
