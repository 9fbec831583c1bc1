"""Convert seeded random tf programs to TFLite or for XLA, and require TensorFlow's results from that runtime.

    TF_VENV/bin/python scripts/check_random_programs.py [--target xla] [--count 100] [--seed 0] [--count-ops]

We may refuse a program only if TensorFlow's converter, or its `jit_compile`, makes nothing that works of it either. A
failure is printed with its program, and `--seed SEED --count 1` makes it again. `xla` tries StableHLO and HLO, and
needs jaxlib==0.10.2.
"""

from __future__ import annotations

import argparse
import os
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
os.environ["TF_ENABLE_ONEDNN_OPTS"] = "0"  # Those kernels corrupt the heap on some odd shapes.

from lite_checks.judging import Miss, judge
from lite_checks.programs import Program
from xla_checks.judging import judge_in_xla


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--target", choices=("tflite", "xla"), default="tflite")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0, help="of the first program")
    parser.add_argument("--count-ops", action="store_true", help="also fail if TensorFlow's file has fewer ops")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="copy the models that fail here")
    args = parser.parse_args()
    judge_case = judge_in_xla if args.target == "xla" else partial(judge, extra_ops=0 if args.count_ops else None)
    passes = misses = 0
    for seed in range(args.seed, args.seed + args.count):
        program = Program(seed)
        with tempfile.TemporaryDirectory() as scratch:
            try:
                program.save(Path(scratch))
            except (ValueError, TypeError):
                continue  # Tracing knows fewer shapes than running did, and some ops need them.
            try:
                passes += judge_case(Path(scratch))
            except Miss as miss:
                misses += 1
                print(f"FAIL seed {seed}: {miss}\n{program}\n", flush=True)
                if args.keep:
                    shutil.copytree(scratch, args.keep / str(seed), dirs_exist_ok=True)
    print(f"{passes} of {passes + misses} programs pass; TensorFlow cannot convert {args.count - passes - misses} more")
    return int(misses > 0 or not passes)


if __name__ == "__main__":
    sys.exit(main())
