"""Compare StableHLO's kernels with XLA's on the cases of tests/unit/hlo_cases.py, and run chlo's formulas there.

    python scripts/compare_hlo_kernels.py [FAMILY_REGEX] [--count N] [--record]

Needs jaxlib==0.10.2. Exits with 1 if a result differs. `--record` rewrites the digests of XLA's results against which
the unit tests check the kernels.
"""

import argparse
import json
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path[:0] = [str(ROOT), str(ROOT / "tests/unit")]

import numpy as np  # noqa: E402
from hlo_cases import CASES_PER_FAMILY, FAMILIES, RECORD, case, digest  # noqa: E402
from hlo_programs import program, run, tensor_type  # noqa: E402
from xla_checks.running import XlaProgram  # noqa: E402

import tfx_opt  # noqa: E402

FUNCTIONS = "asin acos atan asinh acosh atanh sinh cosh erf erfc erf_inv bessel_i1e lgamma digamma"
MOST_ULPS = 64  # XLA's own log1p is off by more than 40 in f64.


def compare_family(name, count):
    """The digests of XLA's results, and how many of ours differ."""
    digests, wrong = [], 0
    for seed in range(count):
        text, inputs, ours = case(name, seed)
        theirs = XlaProgram(text)(list(map(np.asarray, inputs)))
        digests.append(digest(theirs))
        if digests[-1] != digest(ours):
            wrong += 1
            if wrong == 1:
                print(f"{name}, seed {seed}:{text}\ninputs: {inputs}\nours: {ours}\nXLA's: {theirs}")
    print(f"{name}: {count - wrong} of {count} agree")
    return digests, wrong


def error_in_xla(name, dtype):
    """The worst error of the lowered function, in units of the last place. XLA flushes subnormal numbers."""
    random, limits = np.random.default_rng(0), np.finfo(dtype)
    spread = random.choice([-1, 1], 2000) * 10 ** random.uniform(-6, 4, 2000)
    x = np.array([0, 1, -1, np.inf, -np.inf, np.nan, 89.2, 710.3, *spread, *random.uniform(-10, 10, 2000)], dtype)
    text = program(f"chlo.{name}", [x], tensor_type(x.shape, dtype))
    tfx_opt.run_pipeline(module := tfx_opt.parse(text), "func.func(chlo-legalize-to-stablehlo)")
    [expected], [actual] = run(text, [x]), XlaProgram(tfx_opt.to_text(module))([x])
    differs = (actual != expected) & ~(np.isnan(actual) & np.isnan(expected))
    scale = np.maximum(np.abs(expected[differs]), 1 if name.endswith("gamma") else limits.tiny / limits.eps)
    return np.nan_to_num(np.abs(actual[differs] - expected[differs]) / scale / limits.eps, nan=np.inf).max(initial=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("families", nargs="?", default="")
    parser.add_argument("--count", type=int, default=CASES_PER_FAMILY)
    parser.add_argument("--record", action="store_true")
    options = parser.parse_args()
    record, failures = json.loads(RECORD.read_text()), 0
    for name in [name for name in FAMILIES if re.match(options.families, name)]:
        digests, wrong = compare_family(name, options.count)
        record[name], failures = digests[:CASES_PER_FAMILY], failures + wrong
    for name in [name for name in FUNCTIONS.split() if re.match(options.families, f"chlo.{name}")]:
        errors = [error_in_xla(name, dtype) for dtype in (np.float32, np.float64)]
        print(f"chlo.{name}: within {errors[0]:.1f} ULPs in f32, and {errors[1]:.1f} in f64")
        failures += max(errors) > MOST_ULPS
    if options.record:
        RECORD.write_text("{\n" + ",\n".join(f'"{name}": {own}' for name, own in record.items()) + "\n}\n")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
