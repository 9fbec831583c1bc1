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
SECONDS_PER_TURN = 5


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


class Run:
    """The cases of one target. Targets take turns, so a long run that is cut short has tried them all."""

    def __init__(self, target: str, args: argparse.Namespace) -> None:
        self.target = target
        self.faults: set[str] = set()
        self._cases = islice(distinct(TARGETS[target](random.Random(args.seed), args)), args.count)
        self._tally: Counter[str] = Counter()
        self._seconds = 0.0

    def take_turn(self) -> bool:
        """Whether there may be more cases."""
        start, is_cut_short = time.process_time(), False
        for case in self._cases:
            self._try(case)
            if is_cut_short := time.process_time() - start > SECONDS_PER_TURN:
                break
        release_interned()
        gc.collect()
        self._seconds += time.process_time() - start
        counts = ", ".join(f"{count} {outcome}" for outcome, count in sorted(self._tally.items()))
        print(f"{self.target}: {self._tally.total()} cases in {self._seconds:.0f} s: {counts}", flush=True)
        return is_cut_short

    def _try(self, case: Case) -> None:
        what, data, trial = case
        outcome = attempt(trial)
        is_fault = outcome not in ("accepted", "refused")
        self._tally["faulty" if is_fault else outcome] += 1
        if is_fault and kind_of(outcome) not in self.faults:
            self.faults.add(kind_of(outcome))
            with tempfile.NamedTemporaryFile(prefix="fuzz-", delete=False) as file:
                file.write(data)
            print(f"{what} {file.name}: {outcome}", flush=True)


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
        runs = unfinished = [Run(target, args) for target in args.targets or TARGETS]
        while unfinished:
            unfinished = [run for run in unfinished if run.take_turn()]
    return 1 if any(run.faults for run in runs) else 0


if __name__ == "__main__":
    sys.exit(main())
