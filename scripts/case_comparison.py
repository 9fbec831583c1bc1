"""Judges a target by the cases of the `tf` kernels: each becomes a program of one op, and runs in the real runtime."""

import argparse
import multiprocessing
import random
import re
import warnings
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from compare_kernels import cases_by_op  # It also puts the tests on the path.
from legalize_cases import FORMS, difference, left_after, program

import tfx_opt
from tfx_opt.pipeline.manager import PassCrashError


class Runtime:
    """Calls `run(model, arguments)` in a process of its own, since a runtime aborts on some models."""

    def __init__(self, run):
        self._run = run
        self._pool = None

    def close(self):
        if self._pool:
            self._pool.shutdown()

    def fault(self, model, arguments, expected):
        self._pool = self._pool or ProcessPoolExecutor(1, multiprocessing.get_context("fork"))
        try:
            return self._pool.submit(_fault, self._run, model, arguments, expected).result()
        except BrokenProcessPool:
            self._pool = None
            return "the runtime crashes"


def _fault(run, model, arguments, expected):
    try:
        results = run(model, arguments)
    except Exception as error:  # Parsers, compilers and interpreters raise unrelated types.
        return " ".join(str(error).split())[:300]
    return next(filter(None, map(difference, results, expected)), None)


class Comparison(ABC):
    pipeline: str
    known_differences: dict[str, str]
    """A pattern for the cases that may differ, and why."""
    most: int | None = None
    """How many cases of each op are drawn by default. None is all."""

    @abstractmethod
    def more_cases(self):
        """Those that the kernels' own lack."""

    @abstractmethod
    def expected_results(self, case):
        """None for a case that is to be skipped."""

    @abstractmethod
    def why_left(self, ops):
        """Why the pipeline left these `tf` ops."""

    @abstractmethod
    def write(self, module):
        """The model, as the runtime takes it."""

    @abstractmethod
    def run(self, model, arguments):
        """The runtime's results."""

    def verdict_on_fault(self, case, form, model, fault):
        is_known = any(re.match(pattern, repr(case)) for pattern in self.known_differences)
        return "known to differ" if is_known else "wrong"

    def judge(self, case, form, expected, runtime):
        """A verdict, and its details."""
        module, arguments = program(case, expected, form)
        try:
            left = left_after(module, self.pipeline)
        except (tfx_opt.DiagnosticError, PassCrashError) as error:
            return "wrong", f"{case}, {form}: {error.__cause__ or error}"
        if left is None:
            return "invalid", ""
        if left:
            return "left", f"{form}: {self.why_left(left)}"
        model = self.write(module)
        if not (fault := runtime.fault(model, arguments, expected)):
            return "right", ""
        return self.verdict_on_fault(case, form, model, fault), f"{case}, {form}: {fault}"

    def main(self, description) -> int:
        parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
        parser.add_argument("ops", nargs="?", default=".*", help="a regex for the ops' names")
        parser.add_argument("--most", type=int, default=self.most, help="how many cases of each op to draw")
        parser.add_argument("--show", type=int, default=3, help="how many faults to print for each op")
        parser.add_argument("--reasons", action="store_true", help="also list why ops were left")
        options = parser.parse_args()
        warnings.simplefilter("ignore")
        totals, runtime = Counter(), Runtime(self.run)
        for name, cases in self._drawn_cases(options.ops, options.most):
            found = defaultdict(list)
            for case in cases:
                for form in FORMS if (expected := self.expected_results(case)) else ():
                    verdict, details = self.judge(case, form, expected, runtime)
                    found[verdict].append(details)
                    totals[verdict] += 1
            for fault in found["wrong"][: options.show]:
                print(f"{fault} ({len(found['wrong'])} of {len(found['wrong']) + len(found['right'])})", flush=True)
            for reason, count in Counter(found["left"] if options.reasons else ()).most_common(options.show):
                print(f"  {name} is left {count} times, and right {len(found['right'])} times: {reason}")
        runtime.close()
        print(", ".join(f"{count} {verdict}" for verdict, count in totals.items()))
        return 1 if totals["wrong"] or not totals["right"] else 0

    def _drawn_cases(self, ops, most):
        by_op = {name: list(cases) for name, cases in cases_by_op().items()}
        for case in self.more_cases():
            by_op.setdefault(case.op, []).append(case)
        for name, cases in by_op.items():
            if re.fullmatch(ops, name) and name == cases[0].op:
                yield name, cases if most is None else random.Random(0).sample(cases, min(most, len(cases)))
