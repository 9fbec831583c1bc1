"""Feed the readers seeded mutations of our own tests, and run every pass on every test input.

    python scripts/fuzz.py text tflite --count 100000 --seed 1

The only outcomes allowed are IR that verifies and reads back, or a located error that a pass did not leave to the
verifier. Each other kind of outcome is shown once, with its input saved. With no target named, all of them run.
"""

from __future__ import annotations

import argparse
import gc
import random
import re
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests/unit"))

from fuzzing import bef, bytecode, checkpoints, graphs, models, passes, side_files, text, tflite
from fuzzing.seeds import ROOT
from fuzzing.trials import Case, attempt, set_caps

from tfx_opt.ir.diagnostics import handling_diagnostics
from tfx_opt.ir.interning import release_interned
from tfx_opt.ir.memory import pause_collector_for_good
from tfx_opt.pipeline.registry import pass_names

TARGETS = {
    "text": text.text_cases,
    "passes": passes.pass_cases,
    "pipeline": text.pipeline_cases,
    "graphs": graphs.binary_graph_cases,
    "text-graphs": graphs.text_graph_cases,
    "export": graphs.export_cases,
    "checkpoints": checkpoints.checkpoint_cases,
    "snappy": checkpoints.snappy_cases,
    "meta": models.meta_cases,
    "models": models.model_cases,
    "saved-models": models.written_model_cases,
    "tflite": tflite.tflite_cases,
    "bef": bef.bef_cases,
    "bytecode": bytecode.bytecode_cases,
    "artifacts": bytecode.artifact_cases,
    "arrays": side_files.array_cases,
    "ranges": side_files.range_cases,
    "op-defs": side_files.op_definition_cases,
}
CASES_PER_REPORT = 10_000
CASES_PER_COLLECTION = 2000


def distinct(cases: Iterator[Case]) -> Iterator[Case]:
    """A small input is often damaged in the same way twice, which would count for nothing."""
    seen: set[int] = set()
    for case in cases:
        if (key := hash(case[:2])) not in seen:
            seen.add(key)
            yield case


def kind_of(fault: str) -> str:
    """Without its numbers, and without what it quotes, unless that is an op's name."""
    return re.sub(r"('[\w.]+' op)|'[^']*'|\d+(?!\d*:)", r"\1", fault)


def fuzz(target: str, args: argparse.Namespace) -> bool:
    """Whether it found no fault."""
    tally: Counter[str] = Counter()
    kinds: set[str] = set()
    start = time.process_time()

    def report() -> None:
        counts = ", ".join(f"{count} {outcome}" for outcome, count in sorted(tally.items()))
        print(f"{target}: {tally.total()} cases in {time.process_time() - start:.0f} s: {counts}", flush=True)

    for what, data, trial in islice(distinct(TARGETS[target](random.Random(args.seed), args)), args.count):
        outcome = attempt(trial)
        is_fault = outcome not in ("accepted", "refused")
        tally["faulty" if is_fault else outcome] += 1
        if is_fault and (kind := kind_of(outcome)) not in kinds:
            kinds.add(kind)
            with tempfile.NamedTemporaryFile(prefix="fuzz-", delete=False) as file:
                file.write(data)
            print(f"{what} {file.name}: {outcome}", flush=True)
        if tally.total() % CASES_PER_COLLECTION == 0:
            release_interned()
            gc.collect()
        if tally.total() % CASES_PER_REPORT == 0 and tally.total() < args.count:
            report()
    report()
    return not kinds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(TARGETS))
    parser.add_argument("--count", type=int, default=1000, help="cases for each target")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--inputs", type=Path, nargs="+", default=[ROOT / "tests/lit", ROOT / "examples"])
    parser.add_argument("--passes", nargs="+", default=pass_names())
    args = parser.parse_args()
    if unknown := [target for target in args.targets if target not in TARGETS]:
        parser.error(f"there is no target '{unknown[0]}'")
    set_caps()
    sys.setrecursionlimit(20_000)
    pause_collector_for_good()
    with handling_diagnostics(lambda _: None):
        are_clean = [fuzz(target, args) for target in args.targets or TARGETS]
    return 0 if all(are_clean) else 1


if __name__ == "__main__":
    sys.exit(main())
