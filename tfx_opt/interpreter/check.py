"""`--check-semantics`: runs each public function before a pipeline and after every pass, and compares."""

from __future__ import annotations

from collections.abc import Mapping

from numpy.typing import ArrayLike

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.interpreter.baseline import Baseline
from tfx_opt.interpreter.behaviour import Departure, Settings
from tfx_opt.interpreter.comparison import DEFAULT_TOLERANCE
from tfx_opt.interpreter.conversion import with_tuples
from tfx_opt.interpreter.coverage import passed_over_effect, place_of, unfetched_effect, unreached
from tfx_opt.interpreter.errors import CannotRunError, RunError, StepLimitError
from tfx_opt.interpreter.extension import FOLLOWERS, Follower
from tfx_opt.interpreter.files import ReadableFiles, folder_of
from tfx_opt.interpreter.input_names import require_fitting, stray_arrays
from tfx_opt.interpreter.program import Program
from tfx_opt.interpreter.runner import Runner
from tfx_opt.interpreter.sequence import CallSequence, may_change_state, uses_state
from tfx_opt.interpreter.verdict import EXPORT, Verdict, culprit
from tfx_opt.interpreter.verdict import SemanticsError as SemanticsError
from tfx_opt.ir import Diagnostic, DiagnosticError, Operation
from tfx_opt.ir.hazards import avoiding_hazards
from tfx_opt.ir.locations import FileLoc, Location
from tfx_opt.pipeline.manager import Instrumentation, PassManager
from tfx_opt.pipeline.plan import Step, parse_pipeline

DEFAULT_TRIALS = 3
DEFAULT_CHECK_STEPS = 10_000

_INCOMPLETE = "the check is strict, and could not check everything:"


class SemanticsCheck(Instrumentation):
    """A difference raises `SemanticsError`. What cannot be checked is a warning, and is listed in `verdicts`.

    With `strict`, that is an error too when the pipeline ends.
    """

    needs_sweeps = True

    def __init__(
        self,
        *,
        inputs: Mapping[str, ArrayLike] = {},
        seed: int = 0,
        trials: int = DEFAULT_TRIALS,
        tolerance: float = DEFAULT_TOLERANCE,
        max_steps: int = DEFAULT_CHECK_STEPS,
        strict: bool = False,
    ) -> None:
        self.settings = Settings(inputs, seed, trials, tolerance, max_steps)
        self.strict = strict
        self.folder: str | None = None
        """Of the model that is checked, if not that of the file that it was read from."""
        self._given = inputs
        self._reset()

    def _reset(self) -> None:
        self.verdicts: dict[str, Verdict] = {}
        self.passes = 0
        self._omissions: list[str] = []
        """What is not checked, beside the verdicts' gaps."""
        self._functions: dict[str, Func] = {}
        """Where each checked function was last seen."""
        self._followers: list[Follower] = []
        self._sequence: CallSequence | None = None
        self._deferred: list[str] = []
        """The passes that are yet to be judged, together."""
        self._origin: Location | None = None
        self._folder: str | None = None

    def before_pipeline(self, module: Operation) -> None:
        self._reset()
        self._origin, self._folder = module.origin, self.folder or folder_of(module)
        program = Program(module)
        setup = program.initializers
        public = [function for function in functions_in(module) if function.is_public and not function.is_declaration]
        # Initializers run before each signature, and are judged by what it then computes.
        self._functions = {each.symbol: each for each in [each for each in public if each not in setup] or public}
        runners = {symbol: Runner(each, program, folder=self._folder) for symbol, each in self._functions.items()}
        if not runners:
            self._omit(module, "nothing is checked: the module has no public function")
        for nested in module.body.ops:
            if runners and isinstance(nested, Module) and functions_in(nested):
                self._omit(nested, "the functions of a nested module are not checked")
        inputs = [input for runner in runners.values() for input in runner.inputs.with_those_of_initializers()]
        given = with_tuples(self._given, inputs)
        self.settings = self.settings._replace(given=given, may_read=ReadableFiles(self._folder, inputs, given))
        if given:
            if warning := stray_arrays(given, inputs, module):
                self._omit(module, warning)
            require_fitting(given, inputs)
        for symbol, runner in runners.items():
            self.verdicts[symbol] = Verdict()
            self._start(symbol, runner)
        self._record_sequence(runners)

    def after_sweep(self, step: Step, module: Operation, changed: bool) -> None:
        self.passes += 1
        if not changed and not self._deferred:
            for verdict in self.verdicts.values():
                verdict.passes += verdict.baseline is not None and not verdict.unchecked_passes
            return
        self._deferred.append(step.name)
        was_waiting = self._is_waiting()
        for follower in self._followers:
            follower.after(step.name)
        self._followers += [make(self._functions) for make in FOLLOWERS.of(step.name)]
        if self._is_waiting() or not (changed or was_waiting):
            return
        try:
            self._judge_deferred(module)
        except SemanticsError:
            if not any(follower.is_lenient for follower in self._followers):
                raise

    def after_pipeline(self, module: Operation) -> None:
        try:
            if self._deferred:
                self._judge_deferred(module)
        except SemanticsError as error:
            for hint in dict.fromkeys(each.hint for each in self._followers if each.is_waiting and each.hint):
                error.hint(hint)
            raise
        self._enforce_strictness(module)

    def runners_to_export(self, module: Operation) -> dict[str, Runner]:
        """How each function is called now that the pipeline has ended, for a format to find it in what it wrote."""
        return self._runners_in(module, EXPORT)

    def compare_export(self, module: Operation, runners: Mapping[str, Runner]) -> None:
        """Compare the functions as they were read back from an export with what the pipeline was given."""
        for symbol in self._compare(runners, EXPORT, []) if runners else ():
            self.verdicts[symbol].is_export_checked = True
        self._enforce_strictness(module)

    def place_of(self, op: Operation) -> Location:
        """An imported op has no place in a file, so the model is named."""
        model = self._origin or (FileLoc(self.folder, 0, 0) if self.folder else None)
        has_file = any(isinstance(part, FileLoc) for part in op.location.walk())
        return op.origin or (op.location if has_file or model is None else model)

    def _is_waiting(self) -> bool:
        return any(follower.is_waiting for follower in self._followers)

    def _omit(self, op: Operation, message: str) -> None:
        self._omissions.append(message)
        op.advise(message)

    def _enforce_strictness(self, module: Operation) -> None:
        omissions = [*self._omissions, *[gap for verdict in self.verdicts.values() for gap in verdict.gaps]]
        for symbol, verdict in self.verdicts.items():
            if verdict.first_unreached:
                omissions.append(f"@{symbol} has a branch or a loop body that never ran: {verdict.first_unreached}")
        if self.strict and omissions:
            lines = "".join(f"\n  {omission}" for omission in omissions)
            raise DiagnosticError(Diagnostic("error", self.place_of(module), f"{_INCOMPLETE}{lines}"))

    def _judge_deferred(self, module: Operation) -> None:
        passes = self._deferred
        blamed = next(filter(None, [follower.blame(passes) for follower in self._followers]), passes[0])
        runners = self._runners_in(module, blamed)
        restarted = [symbol for symbol, runner in runners.items() if self._restart_if_needed(symbol, runner, blamed)]
        followed = {symbol: runner for symbol, runner in runners.items() if symbol not in restarted}
        for symbol in self._compare(followed, blamed, passes):
            self.verdicts[symbol].passes += len(passes)
            self.verdicts[symbol].unchecked_passes.clear()
        has_new_baseline = any(self.verdicts[symbol].baseline for symbol in restarted)
        if has_new_baseline or (self._sequence and not followed.keys() >= set(self._sequence.symbols)):
            self._record_sequence(runners)
        self._deferred = []

    def _runners_in(self, module: Operation, blamed: str) -> dict[str, Runner]:
        """How each function is called now. Those that are gone are given up."""
        program, runners = Program(module), {}
        routed: dict[Func, Runner] = {}
        functions = {function.symbol: function for function in functions_in(module) if not function.is_declaration}
        for symbol, verdict in self.verdicts.items():
            merged = next(filter(None, (each.find(symbol, functions) for each in reversed(self._followers))), None)
            function, route = merged or (functions.get(symbol), None)
            if function is None or (merged and route is None):
                if verdict.baseline is not None:
                    verdict.baseline = None
                    why = "left no way to fetch it" if function else "removed it"
                    verdict.add_gap(module, f"@{symbol} is not checked from {culprit(blamed)} on, which {why}")
            elif not verdict.is_endless:
                self._functions[symbol] = function
                names = verdict.baseline.placeholder_names if verdict.baseline else {}
                if route is not None and function in routed and not routed[function].inputs.placeholders:
                    runners[symbol] = routed[function].by_route(route)
                else:
                    runners[symbol] = routed[function] = Runner(function, program, names, self._folder, route)
        return runners

    def _restart_if_needed(self, symbol: str, runner: Runner, blamed: str) -> bool:
        verdict = self.verdicts[symbol]
        if verdict.baseline is not None:
            if verdict.baseline.fits(runner):
                return False
            verdict.add_gap(
                runner.function, f"@{symbol} is not checked across '{blamed}': the pass changed its signature"
            )
        self._start(symbol, runner)  # The pass may also have removed what could not run.
        return True

    def _start(self, symbol: str, runner: Runner) -> None:
        """Take the function as it is now for the standard."""
        verdict, function = self.verdicts[symbol], runner.function
        verdict.baseline = None
        verdict.unchecked_passes.clear()
        try:
            baseline = verdict.baseline = Baseline(runner, self.settings)
        except RunError as error:
            verdict.is_endless = isinstance(error, StepLimitError)
            if not verdict.gaps:
                verdict.add_gap(function, f"@{symbol} is not checked: {error.message}", error)
            return
        missed = unreached(runner) if baseline.trials else []
        verdict.trials = len(baseline.trials)
        verdict.unreached, verdict.first_unreached = len(missed), place_of(missed[0]) if missed else None
        verdict.unfetched = unfetched_effect(runner)
        causes = {"on some inputs" if baseline.trials else "but for its errors": baseline.obstacle, **baseline.untried}
        for how, cause in (causes | {"in full": passed_over_effect(runner)}).items():
            if cause is not None:
                verdict.add_gap(function, f"@{symbol} is not checked {how}: {cause.message}", cause)
        if blind := baseline.blind_spots():
            others = f" and {len(blind) - 1} more" if len(blind) > 1 else ""
            verdict.add_gap(function, f"{blind[0]}{others} of @{symbol} is not checked: it is always NaN")

    def _record_sequence(self, runners: Mapping[str, Runner]) -> None:
        baselines = {symbol: self.verdicts[symbol].baseline for symbol, each in runners.items() if uses_state(each)}
        trials = {symbol: baseline.trials for symbol, baseline in baselines.items() if baseline and baseline.trials}
        is_worth_it = any(may_change_state(runners[symbol], own) for symbol, own in trials.items())
        self._sequence = CallSequence(runners, trials if is_worth_it else {}, self.settings)
        for symbol, error in self._sequence.left_out.items():
            message = f"@{symbol} is not checked over several calls: {error.message}"
            self.verdicts[symbol].add_gap(error.op, message, error)

    def _compare(self, runners: Mapping[str, Runner], blamed: str, passes: list[str]) -> list[str]:
        """Check the work of `passes`, of which `blamed` answers for all. Returns the functions that could be run."""
        checked = []
        for symbol, runner in runners.items():
            verdict = self.verdicts[symbol]
            assert verdict.baseline is not None
            try:
                departure = verdict.baseline.departure(runner)
            except CannotRunError as error:
                self._pass_over(symbol, blamed, passes, error)
                continue
            if departure is not None:
                raise self._failure(symbol, departure, blamed, passes)
            checked.append(symbol)
        if (sequence := self._sequence) is None or not set(checked) >= set(sequence.symbols):
            return checked
        try:
            found = sequence.departure(runners)
        except CannotRunError as error:
            for symbol in sequence.symbols:
                self._pass_over(symbol, blamed, passes, error)
            return [symbol for symbol in checked if symbol not in sequence.symbols]
        if found is not None:
            raise self._failure(*found, blamed, passes)
        return checked

    def _pass_over(self, symbol: str, blamed: str, passes: list[str], error: CannotRunError) -> None:
        verdict = self.verdicts[symbol]
        if not verdict.unchecked_passes:
            verdict.add_gap(error.op, f"@{symbol} is not checked across {culprit(blamed)}: {error.message}", error)
        verdict.unchecked_passes += passes

    def _failure(self, symbol: str, departure: Departure, blamed: str, passes: list[str]) -> SemanticsError:
        verdict = self.verdicts[symbol]
        function = self._functions[symbol]
        failure = SemanticsError(blamed, function, departure, self.place_of(function), symbol)
        if others := [name for name in dict.fromkeys(verdict.unchecked_passes + passes) if name != blamed]:
            failure.hint(f"the fault may also lie with passes that could not be checked alone: {', '.join(others)}")
        if verdict.unfetched:
            failure.hint(f"before, a node with effects did not run, as no fetch needed it: {verdict.unfetched}")
        return failure


def check_pipeline(
    module: Operation,
    pipeline: str,
    *,
    inputs: Mapping[str, ArrayLike] = {},
    seed: int = 0,
    trials: int = DEFAULT_TRIALS,
    tolerance: float = DEFAULT_TOLERANCE,
    max_steps: int = DEFAULT_CHECK_STEPS,
    strict: bool = False,
    safe: bool = False,
) -> dict[str, Verdict]:
    """Run a pipeline on `module` in place, and raise `SemanticsError` at the first pass that changes a result.

    `inputs` are used in place of made-up ones. Returns how far each public function could be checked.
    With `strict`, anything that could not be checked raises a `DiagnosticError` that lists it.
    With `safe`, the passes leave out the rewrites that are known to be able to change a result.
    """
    check = SemanticsCheck(
        inputs=inputs, seed=seed, trials=trials, tolerance=tolerance, max_steps=max_steps, strict=strict
    )
    with avoiding_hazards(safe):
        PassManager(parse_pipeline(pipeline), [check]).run(module)
    return check.verdicts
