"""Lower each case of the `tf` kernels to StableHLO, as a program of one op, and run it in XLA and in TensorFlow.

    TF_VENV/bin/python scripts/compare_lowered.py [OP_REGEX] [--most N] [--show N] [--reasons]

Needs tensorflow-cpu==2.21.0 and jaxlib==0.10.2. Exits with 1 if a program fails to run, or gives other results than
TensorFlow. `--reasons` also lists why ops were not lowered.
"""

import argparse
import multiprocessing
import random
import re
import sys
import warnings
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

import numpy as np
from compare_kernels import cases_by_op, run_tensorflow, tf  # It also puts the tests on the path.
from legalize_cases import FORMS, difference, left_after, program
from xla_checks.more_cases import more_cases
from xla_checks.running import XlaProgram

import tfx_opt
from tfx_opt.dialects.hlo.rules.legalizer import why_not_legal
from tfx_opt.pipeline.manager import PassCrashError
from tfx_opt.text.printer import PrintOptions, print_op

PIPELINE = "xla-legalize-tf{stablehlo=true},canonicalize"
SIZED_BY_OPERANDS = ("Range", "LinSpace")
KNOWN_DIFFERENCES = {
    r"Random|TruncatedNormal": "a stateful op draws from XLA's generator",
    r"\w*Bincount\(.*float\d+\[0\]": "weights of unknown size are taken not to be empty",
    r"Cast\(\w+\[14\]": "what is out of range has no defined integer",
}
"""A pattern for the cases that may differ, and why."""


class Runtime:
    """XLA, in a process of its own, since it aborts on some programs."""

    def __init__(self):
        self._pool = None

    def close(self):
        if self._pool:
            self._pool.shutdown()

    def fault(self, text, arguments, expected):
        self._pool = self._pool or ProcessPoolExecutor(1, multiprocessing.get_context("fork"))
        try:
            return self._pool.submit(_fault, text, arguments, expected).result()
        except BrokenProcessPool:
            self._pool = None
            return "XLA crashes"


def _fault(text, arguments, expected):
    try:
        results = XlaProgram(text)(arguments)
    except Exception as error:  # The parser and the compiler raise unrelated types.
        return " ".join(str(error).split())[:300]
    return next(filter(None, map(difference, results, expected)), None)


def expected_results(case):
    """None for a case that fails, or that is not on tensors of numbers."""
    if case.steps or not all(isinstance(x, np.ndarray) and x.dtype != object for x in case.operands):
        return None
    try:
        results = [np.asarray(x) for x in run_tensorflow(case)]
    except (tf.errors.OpError, ValueError, TypeError):
        return None
    is_plain = all(x.dtype != object and not x.dtype.names for x in results)
    return results if results and is_plain else None


def judge(case, form, expected, runtime):
    """A verdict, and its details."""
    module, arguments = program(case, expected, form)
    try:
        left = left_after(module, PIPELINE)
    except (tfx_opt.DiagnosticError, PassCrashError) as error:
        return "wrong", f"{case}, {form}: {error.__cause__ or error}"
    if left is None:
        return "invalid", ""
    if left:
        return "left", f"{form}: {why_not_legal(left[-1])}"
    text = print_op(module, PrintOptions(hex_booleans=False))
    if not (fault := runtime.fault(text, arguments, expected)):
        return "right", ""
    if "?" in text and "can't be translated to XLA" in fault and (form == "static" or case.op in SIZED_BY_OPERANDS):
        return "sized by data", ""
    is_known = any(re.match(pattern, repr(case)) for pattern in KNOWN_DIFFERENCES)
    return "known to differ" if is_known else "wrong", f"{case}, {form}: {fault}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("ops", nargs="?", default=".*", help="a regex for the ops' names")
    parser.add_argument("--most", type=int, default=12, help="how many cases of each op to draw")
    parser.add_argument("--show", type=int, default=2, help="how many faults to print for each op")
    parser.add_argument("--reasons", action="store_true")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    totals, runtime = Counter(), Runtime()
    by_op = {name: list(cases) for name, cases in cases_by_op().items()}
    for case in more_cases():
        by_op.setdefault(case.op, []).append(case)
    for name, cases in by_op.items():
        if not re.fullmatch(options.ops, name) or name != cases[0].op:
            continue
        found = defaultdict(list)
        for case in random.Random(0).sample(cases, min(options.most, len(cases))):
            for form in FORMS if (expected := expected_results(case)) else ():
                verdict, details = judge(case, form, expected, runtime)
                found[verdict].append(details)
                totals[verdict] += 1
        for fault in found["wrong"][: options.show]:
            print(f"{fault} ({len(found['wrong'])} of {len(found['wrong']) + len(found['right'])})", flush=True)
        for reason, count in Counter(found["left"] if options.reasons else ()).most_common(options.show):
            print(f"  {name} is left {count} times, and right {len(found['right'])} times: {reason}")
    runtime.close()
    print(", ".join(f"{count} {verdict}" for verdict, count in totals.items()))
    return 1 if totals["wrong"] or not totals["right"] else 0


if __name__ == "__main__":
    sys.exit(main())
