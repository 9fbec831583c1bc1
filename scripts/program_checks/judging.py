"""Converts a program for a target, and holds the file to TensorFlow's results in the target's runtime."""

from __future__ import annotations

import re
import traceback
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from lite_checks.judging import Miss, Refused, Tensors, difference, ops_in

import tfx_opt
from program_checks import leeway
from program_checks.programs import Program
from program_checks.targets import TARGETS, Runner, Written, in_our_interpreter

AGREES, EXCUSED, REFUSED, WRONG = "agree", "agree but for the runtime", "refused", "wrong"


class Verdict(NamedTuple):
    kind: str
    details: str = ""


class Judge:
    """`folder` has the program's saved_model/."""

    def __init__(self, program: Program, folder: Path) -> None:
        self._program = program
        self._folder = folder

    def verdict(self, target: str) -> Verdict:
        try:
            written = self._convert(target)
            excuses = list(self._excuses(target, written))
        except Refused as refusal:
            return Verdict(REFUSED, str(refusal))
        except Miss as miss:
            return Verdict(WRONG, str(miss))
        except Exception:  # Our own crashes, and those of the runtimes, which raise unrelated types.
            return Verdict(WRONG, traceback.format_exc(limit=-2)[-1500:])
        return Verdict(EXCUSED, excuses[0]) if excuses else Verdict(AGREES)

    @cached_property
    def _leeway(self) -> leeway.Leeway:
        return leeway.Leeway(self._program)

    @cached_property
    def _fixed_shapes(self) -> dict[str, tuple[int, ...]]:
        """Those of the last call, which may have NaNs or be empty, unless it needs the calls before it."""
        return _shapes(self._program.calls[0 if "state" in self._program.features else -1][0])

    def _convert(self, target: str) -> Written:
        source, file = self._folder / "saved_model", self._folder / TARGETS[target].file
        shapes = self._fixed_shapes if TARGETS[target].has_fixed_shapes else {}
        try:
            return Written(source, file, tfx_opt.convert(source, file, input_shapes=shapes))
        except tfx_opt.DiagnosticError as error:
            if re.search("the IR was valid before|the rule '", str(error)):
                raise Miss(str(error)) from None
            raise Refused(str(error)) from None

    def _excuses(self, target: str, written: Written) -> Iterator[str]:
        """Makes the calls, and raises `Miss` at a result that no difference between the runtimes explains."""
        run, numbers = TARGETS[target].load(written), list(self._calls_for(target))
        if target != "tflite":
            may_differ = leeway.differs_in_xla if target in ("stablehlo", "hlo") else leeway.is_undefined
            yield from self._compare(run, numbers, may_differ)
            return
        safe = [number for number in numbers if not self._stops_tflite(written.file, number)]
        if safe != numbers and "state" in self._program.features:
            safe = [number for index, number in enumerate(safe) if number == index]
        excuses = list(self._compare(run, safe, leeway.differs_in_tflite))
        excuses += ["a call would stop the interpreter"] * (safe != numbers)
        if excuses:  # The file must still be right with kernels that keep NaNs and infinities.
            try:
                list(self._compare(in_our_interpreter(written), numbers, leeway.differs_in_tfl))
            except Miss as miss:
                raise Miss(f"on our own kernels, {miss}") from None
        yield from excuses

    def _stops_tflite(self, file: Path, call: int) -> bool:
        """A tensor that is known to be empty is no excuse, since the converter folds its op."""
        is_fragile = "dynamic shapes" in self._program.features and leeway.CRASH_WHEN_EMPTY & ops_in(file).keys()
        return self._leeway.meets(lambda run: leeway.stops_tflite(run) or bool(is_fragile and run.is_empty), call)

    def _calls_for(self, target: str) -> Iterator[int]:
        calls = self._program.calls
        for number, (inputs, _) in enumerate(calls):
            if not TARGETS[target].has_fixed_shapes or _shapes(inputs) == self._fixed_shapes:
                yield number
            elif "state" in self._program.features:
                return

    def _compare(self, run: Runner, numbers: list[int], may_differ: Callable[[leeway.Run], bool]) -> Iterator[str]:
        for number in numbers:
            inputs, expected = self._program.calls[number]
            results = run(inputs)
            if results.keys() != expected.keys():
                raise Miss(f"the outputs are {sorted(results)}, not {sorted(expected)}")
            for name in expected:
                if wrong := difference(expected[name], results[name]):
                    if name not in self._leeway.after(may_differ, number):
                        raise Miss(f"in call {number}, {name} {wrong}")
                    yield f"in call {number}, {name} {wrong}"


def _shapes(inputs: Tensors) -> dict[str, tuple[int, ...]]:
    return {name: array.shape for name, array in inputs.items()}
