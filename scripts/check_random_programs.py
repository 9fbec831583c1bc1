"""Convert seeded random tf programs for every target, and require TensorFlow's results from each target's runtime.

    TF_VENV/bin/python scripts/check_random_programs.py [--count 100] [--seed 0] [--target tflite ...] [--log FILE]

It needs tensorflow-cpu==2.21.0 and jaxlib==0.10.2. We may refuse a program only for a reason that the manual gives, or
if TensorFlow's converter or its `jit_compile` makes nothing that works of it either. A failure is printed with its
program, and `--seed SEED --count 1` makes it again.
"""

from __future__ import annotations

import argparse
import gc
import json
import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
os.environ["TF_ENABLE_ONEDNN_OPTS"] = "0"  # Those kernels corrupt the heap on some odd shapes.
os.environ["TF_NUM_INTRAOP_THREADS"] = os.environ["TF_NUM_INTEROP_THREADS"] = "1"

from lite_checks.judging import record_calls
from program_checks.judging import AGREES, EXCUSED, REFUSED, WRONG, Judge, Verdict
from program_checks.programs import REFUSALS, Program
from program_checks.refusals import is_fair
from program_checks.saving import save
from program_checks.targets import TARGETS

PATIENCE_SECONDS = 300
BUILDING, BUILT, UNBUILT = "program", "built", "TensorFlow cannot build it"


class Job(NamedTuple):
    seed: int
    stage: str
    """`BUILDING`, or a target."""


def work(jobs: list[Job], scratch: Path, pipe: Connection) -> None:
    """Sends a verdict for each job in turn."""
    gc.freeze()  # Or each full collection walks all of TensorFlow's objects.
    built = None
    for seed, stage in jobs:
        signal.alarm(PATIENCE_SECONDS)
        if seed != built:
            built, program, folder = seed, Program(seed), scratch / str(seed)
            judge = Judge(program, folder)
        if stage != BUILDING:
            pipe.send(judge.verdict(stage) if folder.exists() else Verdict(UNBUILT))
            continue
        try:
            save(program, folder / "saved_model", as_object=seed % 8 == 0)
        except REFUSALS:  # Tracing knows fewer shapes than running did, and some ops need them.
            pipe.send(Verdict(UNBUILT))
        else:
            record_calls(folder, program.calls)
            (folder / "program.txt").write_text(str(program))
            pipe.send(Verdict(BUILT, ", ".join(program.features)))


def verdicts(jobs: list[Job], scratch: Path) -> Iterator[tuple[Job, Verdict]]:
    """One child does all the jobs, unless a runtime aborts it. This process runs no op, so that it can fork."""
    while jobs:
        ours, theirs = multiprocessing.Pipe(duplex=False)
        child = multiprocessing.get_context("fork").Process(target=work, args=(jobs, scratch, theirs), daemon=True)
        child.start()
        theirs.close()
        left, jobs = jobs, []
        for index, job in enumerate(left):
            try:
                yield job, ours.recv()
            except EOFError:
                child.join()
                ending = f"the process ended with {child.exitcode}"
                is_tensorflows = job.stage == BUILDING and child.exitcode < 0
                yield job, Verdict(UNBUILT if is_tensorflows else WRONG, ending)
                jobs = [each for each in left[index + 1 :] if job.stage != BUILDING or each.seed != job.seed]
                break
        child.join()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--target", choices=TARGETS, action="append", help="by default, all")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0, help="of the first program")
    parser.add_argument("--seeds", type=int, nargs="+", help="instead of a range")
    parser.add_argument("--trust-refusals", action="store_true", help="do not ask whether TensorFlow refuses too")
    parser.add_argument("--log", type=argparse.FileType("a"), help="add a line of JSON for each verdict")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="copy the models that fail here")
    args = parser.parse_args()
    stages = [BUILDING, *(args.target or TARGETS)]
    jobs = [Job(seed, stage) for seed in args.seeds or range(args.seed, args.seed + args.count) for stage in stages]
    counts = {stage: Counter[str]() for stage in stages}
    with tempfile.TemporaryDirectory() as scratch:
        for (seed, stage), (kind, details) in verdicts(jobs, Path(scratch)):
            folder = Path(scratch, str(seed))
            if kind == REFUSED and not args.trust_refusals and not is_fair(details, stage, folder):
                kind = WRONG
            counts[stage].update([kind, *filter(None, details.split(", ") if kind == BUILT else ())])
            if args.log:
                print(json.dumps([seed, stage, kind, details]), file=args.log, flush=True)
            if kind == WRONG:
                text = (folder / "program.txt").read_text() if stage != BUILDING else ""
                print(f"FAIL seed {seed}, {stage}: {details}\n{text}\n", flush=True)
                if args.keep and text:
                    shutil.copytree(folder, args.keep / str(seed), dirs_exist_ok=True)
            if stage == stages[-1]:
                shutil.rmtree(folder, ignore_errors=True)
    for stage, count in counts.items():
        print(f"{stage}: {', '.join(f'{number} {kind}' for kind, number in count.most_common())}")
    is_judged = all(counts[stage][AGREES] + counts[stage][EXCUSED] for stage in stages[1:])
    return int(not is_judged or any(count[WRONG] for count in counts.values()))


if __name__ == "__main__":
    sys.exit(main())
