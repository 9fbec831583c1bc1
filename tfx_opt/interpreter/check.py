"""`--check-semantics`: runs each public function before a pipeline and after every pass, and compares."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.tf_executor import Graph
from tfx_opt.interpreter.baseline import Baseline, Departure, RaceError, Settings
from tfx_opt.interpreter.comparison import DEFAULT_TOLERANCE
from tfx_opt.interpreter.errors import CannotRunError, RunError
from tfx_opt.interpreter.program import Program
from tfx_opt.interpreter.running import Runner
from tfx_opt.ir import Diagnostic, DiagnosticError, Operation
from tfx_opt.ir.diagnostics import emit
from tfx_opt.kernels.arrays import Array
from tfx_opt.pipeline.manager import Instrumentation, PassManager
from tfx_opt.pipeline.plan import Step, parse_pipeline

DEFAULT_TRIALS = 3
DEFAULT_CHECK_STEPS = 10_000


class SemanticsError(DiagnosticError):
    """The pass `pass_name` changed what `function` computes from `inputs`."""

    def __init__(self, pass_name: str, function: Func, departure: Departure) -> None:
        message = f"the pass '{pass_name}' changed what @{function.symbol} computes: {departure.what}"
        super().__init__(Diagnostic("error", function.origin or function.location, message))
        for op, text in departure.notes:
            self.note(op.origin or op.location, text)
        self.pass_name = pass_name
        self.function = function.symbol
        self.inputs: Mapping[str, Array] = departure.inputs


@dataclass
class Verdict:
    """How far one function has been checked."""

    passes: int = 0
    """The passes that it is known to have come through. One that changed nothing counts."""
    trials: int = 0
    gaps: list[str] = field(default_factory=list)
    """What could not be checked, and why."""
    unreached: int = 0
    """The branches and loop bodies of the input that no trial entered."""
    baseline: Baseline | None = field(default=None, repr=False)
    unchecked_passes: list[str] = field(default_factory=list)
    """The passes since it last ran, which share the blame for the next difference."""

    @property
    def is_complete(self) -> bool:
        return not self.gaps


class SemanticsCheck(Instrumentation):
    """A difference raises `SemanticsError`. What cannot be checked is a warning, and is listed in `verdicts`."""

    needs_sweeps = True

    def __init__(
        self,
        *,
        seed: int = 0,
        trials: int = DEFAULT_TRIALS,
        tolerance: float = DEFAULT_TOLERANCE,
        max_steps: int = DEFAULT_CHECK_STEPS,
    ) -> None:
        self.settings = Settings(seed, trials, tolerance, max_steps)
        self.verdicts: dict[str, Verdict] = {}
        self.passes = 0

    def before_pipeline(self, module: Operation) -> None:
        self.verdicts, self.passes = {}, 0
        program = Program()
        for function in functions_in(module):
            if function.is_public and not function.is_declaration:
                verdict = self.verdicts[function.symbol] = Verdict()
                self._start(verdict, Runner(function, program))

    def after_sweep(self, step: Step, module: Operation, changed: bool) -> None:
        self.passes += 1
        program = Program()
        functions = {function.symbol: function for function in functions_in(module) if not function.is_declaration}
        for symbol, verdict in self.verdicts.items():
            if not changed:
                verdict.passes += verdict.baseline is not None and not verdict.unchecked_passes
            elif symbol in functions:
                self._follow(verdict, step.name, functions[symbol], program)
            elif verdict.baseline is not None:
                verdict.baseline = None
                _note_gap(verdict, module, f"@{symbol} is not checked from '{step.name}' on, which removed it")

    def _start(self, verdict: Verdict, runner: Runner) -> None:
        """Take the function as it is now for the standard."""
        function = runner.function
        verdict.baseline = None
        verdict.unchecked_passes.clear()
        try:
            baseline = verdict.baseline = Baseline(runner, self.settings)
        except RunError as error:
            if not verdict.gaps:
                _note_gap(verdict, function, f"@{function.symbol} is not checked: {error.message}", error)
            return
        verdict.trials = len(baseline.trials)
        verdict.unreached = _unreached(runner)
        if blind := baseline.blind_spots():
            others = f" and {len(blind) - 1} more" if len(blind) > 1 else ""
            _note_gap(verdict, function, f"{blind[0]}{others} of @{function.symbol} is not checked: it is always NaN")

    def _follow(self, verdict: Verdict, pass_name: str, function: Func, program: Program) -> None:
        baseline, gap = verdict.baseline, f"@{function.symbol} is not checked across '{pass_name}'"
        runner = Runner(function, program, baseline.placeholder_names if baseline else {})
        if baseline is None or not baseline.fits(runner):
            if baseline is not None:
                _note_gap(verdict, function, f"{gap}: the pass changed its signature")
            self._start(verdict, runner)  # The pass may also have removed what could not run.
            return
        try:
            departure = baseline.departure(runner)
        except CannotRunError as error:
            if not verdict.unchecked_passes:
                _note_gap(verdict, function, f"{gap}: {error.message}", error)
            verdict.unchecked_passes.append(pass_name)
            return
        if departure is not None:
            failure = SemanticsError(pass_name, function, departure)
            if verdict.unchecked_passes:
                failure.hint(f"it could not run after {', '.join(verdict.unchecked_passes)}, which may be at fault")
            raise failure
        verdict.passes += 1
        verdict.unchecked_passes.clear()


def check_pipeline(
    module: Operation,
    pipeline: str,
    *,
    seed: int = 0,
    trials: int = DEFAULT_TRIALS,
    tolerance: float = DEFAULT_TOLERANCE,
    max_steps: int = DEFAULT_CHECK_STEPS,
) -> dict[str, Verdict]:
    """Run a pipeline on `module` in place, and raise `SemanticsError` at the first pass that changes a result.

    Returns how far each public function could be checked.
    """
    check = SemanticsCheck(seed=seed, trials=trials, tolerance=tolerance, max_steps=max_steps)
    PassManager(parse_pipeline(pipeline), [check]).run(module)
    return check.verdicts


def _note_gap(verdict: Verdict, op: Operation, message: str, cause: RunError | None = None) -> None:
    verdict.gaps.append(message)
    op = cause.op if cause else op
    warning = Diagnostic("warning", op.location, message, op)
    warning.is_advice = True
    if isinstance(cause, RaceError):
        warning.notes = cause.diagnostics[0].notes
    emit(warning)


def _unreached(runner: Runner) -> int:
    """The blocks that never ran, without those inside them, and without the nodes that no fetch needs."""
    program, count = runner.program, 0
    pending: list[Operation] = list(runner.inputs.functions)
    while pending:
        op = pending.pop()
        if isinstance(op, Graph):
            pending += [node for node in program.wiring(op).nodes if node.regions]
            continue
        for block in [block for region in op.regions for block in region.blocks]:
            if program.has_run(block):
                pending += [inner for inner in block.ops if inner.regions]
            else:
                count += 1
    return count
