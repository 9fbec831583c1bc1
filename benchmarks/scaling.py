"""Finds the passes, readers and writers whose cost grows faster than their input.

    python benchmarks/scaling.py [--time [--size 500]] [--safe] [JOB ...]

A job is a pass, read-FORMAT, write-FORMAT or run-bef; `*` matches any part of a name. Each runs alone, with
verification, on the generated shapes of its dialects, and a pass also on its own example, repeated.
The cost is the number of lines of Python that run, which a busy machine does not change.
"""

from __future__ import annotations

import argparse
import gc
import sys
import tempfile
from collections.abc import Callable, Iterable
from contextlib import chdir
from fnmatch import fnmatch
from functools import partial
from pathlib import Path

import growth
from jobs import Job, all_jobs
from repeating import EXAMPLES
from workloads import FALLBACK_SHAPES, SHAPES, Workload, workloads

import tfx_opt
from tfx_opt.formats.options import FormatError
from tfx_opt.ir.hazards import avoiding_hazards

EXPECTED = {
    ("tf-test-resource-alias-analysis", "*"): "each remark lists every alias",
    ("tf-executor-island-coarsening", "nested_*"): "each node has a guard for every level around it",
    ("*-functionalize-control-flow", "nested_deciders"): "each level orders all the nodes inside it",
    ("inline", "nested_calls"): "each level is simplified with all that was inlined into it",
}
"""The jobs and shapes that are known to have a square term, and why. docs/performance.md has their figures."""

Judge = Callable[[Job, growth.Inputs], growth.Verdict]


def sweep(chosen: Iterable[Workload], judge: Judge, is_verbose: bool) -> list[tuple[str, bool]]:
    """For each run that its job accepted: the job, and whether it grew too fast."""
    runs = []
    for workload in chosen:
        for job in workload.jobs:
            try:
                with growth.quietly():
                    is_steep, figures = judge(job, workload.inputs)
            except (tfx_opt.DiagnosticError, FormatError):
                continue
            except Exception as error:  # One fault should not cost the rest of the sweep.
                print(f"{job.name} crashed on {workload.title}: {error!r}", flush=True)
                runs.append((job.name, True))
                continue
            if is_steep and (excuse := _excuse(job, workload)):
                figures += f", as {excuse}"
            if is_steep or is_verbose:
                print(f"{job.name:<54} {workload.title:<32} {figures}", flush=True)
            runs.append((job.name, is_steep and not _excuse(job, workload)))
    return runs


def _without_runs(jobs: list[Job], runs: list[tuple[str, bool]]) -> list[Job]:
    measured = {name for name, _ in runs}
    return [job for job in jobs if job.name not in measured]


def _excuse(job: Job, workload: Workload) -> str | None:
    shape = workload.title.partition(",")[0]
    return next(
        (why for (jobs, shapes), why in EXPECTED.items() if fnmatch(job.name, jobs) and fnmatch(shape, shapes)), None
    )


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("jobs", nargs="*", metavar="JOB")
    parser.add_argument("--shape", action="append", choices=SHAPES)
    parser.add_argument("--time", action="store_true", help="take processor time and memory, on large inputs")
    parser.add_argument("--size", type=int, default=500, help="ops in the smaller input of --time")
    parser.add_argument("-v", "--verbose", action="store_true", help="also show the linear runs")
    parser.add_argument("--safe", action="store_true", help="run the passes with their hazards off")
    return parser.parse_args()


def main() -> int:
    args = _arguments()
    gc.set_threshold(100_000)
    sys.setrecursionlimit(20_000)  # As the commands do.
    judge: Judge = partial(growth.by_time, size=args.size) if args.time else growth.by_lines
    # Some examples name files beside them.
    with tempfile.TemporaryDirectory() as scratch, chdir(EXAMPLES), avoiding_hazards(args.safe):
        jobs = all_jobs(Path(scratch), args.jobs or ["*"])
        if unknown := [pattern for pattern in args.jobs if not any(fnmatch(job.name, pattern) for job in jobs)]:
            sys.exit(f"there is no job {unknown[0]}")
        runs = sweep(workloads(args.shape or SHAPES, jobs), judge, args.verbose)
        # The example of a pass that only checks is one that it refuses, and may be of the wrong dialect.
        left = [job._replace(dialects=None) for job in _without_runs(jobs, runs) if not args.shape]
        runs += sweep(workloads(FALLBACK_SHAPES, left), judge, args.verbose)
    measured, too_steep = {name for name, _ in runs}, sum(is_steep for _, is_steep in runs)
    print(f"{len(runs)} runs of {len(measured)} jobs: {too_steep} grew too fast or crashed")
    missed = [] if args.shape else [job.name for job in _without_runs(jobs, runs)]
    if missed:
        print(f"no input suits {', '.join(missed)}")
    return int(bool(too_steep or missed or not runs))


if __name__ == "__main__":
    sys.exit(main())
