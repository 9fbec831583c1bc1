"""`--check-semantics`: runs each public function before a pipeline and after every pass, and compares."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from tfx_opt.analysis.effects import is_dead_if_unused, may_have_side_effects
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.tf_executor import Graph
from tfx_opt.interpreter.baseline import Baseline, Departure, RaceError, Settings
from tfx_opt.interpreter.comparison import DEFAULT_TOLERANCE
from tfx_opt.interpreter.errors import CannotRunError, InputError, RunError, StepLimitError
from tfx_opt.interpreter.program import Program
from tfx_opt.interpreter.running import Runner
from tfx_opt.ir import Diagnostic, DiagnosticError, Operation
from tfx_opt.ir.diagnostics import emit
from tfx_opt.kernels.arrays import Array
from tfx_opt.pipeline.manager import Instrumentation, PassManager
from tfx_opt.pipeline.plan import Step, parse_pipeline

DEFAULT_TRIALS = 3
DEFAULT_CHECK_STEPS = 10_000

_RESTORERS = {"tf-executor-split-into-island-per-op": "tf-executor-update-control-dependencies"}
"""Passes that drop every control edge on purpose, each with the pass that is meant to add them again."""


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
    unfetched: str | None = None
    """The place of a node of the input that has effects, but that no fetch depends on."""
    is_endless: bool = False
    """True if it went past the step limit, which is too slow to try again after every pass."""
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
        inputs: Mapping[str, Array] = {},
        seed: int = 0,
        trials: int = DEFAULT_TRIALS,
        tolerance: float = DEFAULT_TOLERANCE,
        max_steps: int = DEFAULT_CHECK_STEPS,
    ) -> None:
        self.settings = Settings(inputs, seed, trials, tolerance, max_steps)
        self.verdicts: dict[str, Verdict] = {}
        self.passes = 0
        self._unordered: list[str] = []
        """The passes that have run since control edges were dropped."""

    def before_pipeline(self, module: Operation) -> None:
        self.verdicts, self.passes, self._unordered = {}, 0, []
        program = Program()
        for function in functions_in(module):
            if function.is_public and not function.is_declaration:
                verdict = self.verdicts[function.symbol] = Verdict()
                self._start(verdict, Runner(function, program))

    def after_sweep(self, step: Step, module: Operation, changed: bool) -> None:
        self.passes += 1
        if self._unordered or (changed and step.name in _RESTORERS):
            self._unordered.append(step.name)
            if step.name == _RESTORERS[self._unordered[0]]:
                names, self._unordered = self._unordered, []
                self._check(module, step.name, names)
        elif changed:
            self._check(module, step.name, [step.name])
        else:
            for verdict in self.verdicts.values():
                verdict.passes += verdict.baseline is not None and not verdict.unchecked_passes

    def after_pipeline(self, module: Operation) -> None:
        if self._unordered:
            first = self._unordered[0]
            try:
                self._check(module, first, self._unordered)
            except SemanticsError as error:
                raise error.hint(f"it drops the order of effects, which {_RESTORERS[first]} restores") from None

    def _check(self, module: Operation, blamed: str, passes: list[str]) -> None:
        """Check the work of `passes`, of which `blamed` answers for all."""
        program = Program()
        functions = {function.symbol: function for function in functions_in(module) if not function.is_declaration}
        for symbol, verdict in self.verdicts.items():
            if symbol in functions:
                self._follow(verdict, blamed, passes, functions[symbol], program)
            elif verdict.baseline is not None:
                verdict.baseline = None
                _note_gap(verdict, module, f"@{symbol} is not checked from '{blamed}' on, which removed it")

    def _start(self, verdict: Verdict, runner: Runner) -> None:
        """Take the function as it is now for the standard."""
        function = runner.function
        verdict.baseline = None
        verdict.unchecked_passes.clear()
        try:
            baseline = verdict.baseline = Baseline(runner, self.settings)
        except RunError as error:
            verdict.is_endless = isinstance(error, StepLimitError)
            if not verdict.gaps:
                _note_gap(verdict, function, f"@{function.symbol} is not checked: {error.message}", error)
            return
        verdict.trials = len(baseline.trials)
        verdict.unreached = _unreached(runner)
        verdict.unfetched = _unfetched_effect(runner)
        if obstacle := baseline.obstacle:
            _note_gap(
                verdict, function, f"@{function.symbol} is not checked on some inputs: {obstacle.message}", obstacle
            )
        if blind := baseline.blind_spots():
            others = f" and {len(blind) - 1} more" if len(blind) > 1 else ""
            _note_gap(verdict, function, f"{blind[0]}{others} of @{function.symbol} is not checked: it is always NaN")

    def _follow(self, verdict: Verdict, blamed: str, passes: list[str], function: Func, program: Program) -> None:
        if verdict.is_endless:
            return
        baseline, gap = verdict.baseline, f"@{function.symbol} is not checked across '{blamed}'"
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
            verdict.unchecked_passes += passes
            return
        if departure is not None:
            failure = SemanticsError(blamed, function, departure)
            if others := [name for name in verdict.unchecked_passes + passes if name != blamed]:
                failure.hint(f"the fault may also lie with passes that could not be checked alone: {', '.join(others)}")
            if verdict.unfetched:
                failure.hint(f"before, a node with effects did not run, as no fetch needed it: {verdict.unfetched}")
            raise failure
        verdict.passes += len(passes)
        verdict.unchecked_passes.clear()


def check_pipeline(
    module: Operation,
    pipeline: str,
    *,
    inputs: Mapping[str, Array] = {},
    seed: int = 0,
    trials: int = DEFAULT_TRIALS,
    tolerance: float = DEFAULT_TOLERANCE,
    max_steps: int = DEFAULT_CHECK_STEPS,
) -> dict[str, Verdict]:
    """Run a pipeline on `module` in place, and raise `SemanticsError` at the first pass that changes a result.

    `inputs` are used in place of made-up ones. Returns how far each public function could be checked.
    """
    check = SemanticsCheck(inputs=inputs, seed=seed, trials=trials, tolerance=tolerance, max_steps=max_steps)
    PassManager(parse_pipeline(pipeline), [check]).run(module)
    return check.verdicts


def _note_gap(verdict: Verdict, op: Operation, message: str, cause: RunError | None = None) -> None:
    verdict.gaps.append(message)
    op = cause.op if cause else op
    warning = Diagnostic("warning", op.location, message, op)
    warning.is_advice = True
    if isinstance(cause, RaceError):
        warning.notes = cause.diagnostics[0].notes
    elif cause and (isinstance(cause, InputError) or not isinstance(cause, CannotRunError)):
        warning.hints.append("inputs that it runs on can be given with --check-inputs, as an .npz file")
    emit(warning)


def _unfetched_effect(runner: Runner) -> str | None:
    """Passes that merge or lift islands make such a node run."""
    for graph in (graph for function in runner.inputs.functions for graph in function.walk(Graph)):
        needed = runner.program.wiring(graph).nodes
        for op in (op for node in graph.nodes if node.regions and node not in needed for op in node.body):
            if may_have_side_effects(op) and not is_dead_if_unused(op):
                return Diagnostic("note", op.location, "", op).place
    return None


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
