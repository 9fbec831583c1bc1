"""`--check-semantics`: runs each public function before a pipeline and after every pass, and compares."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.tf.ops.tf_saved_model import initializers
from tfx_opt.interpreter.baseline import Baseline
from tfx_opt.interpreter.behaviour import Departure, Settings
from tfx_opt.interpreter.comparison import DEFAULT_TOLERANCE
from tfx_opt.interpreter.coverage import passed_over_effect, place_of, unfetched_effect, unreached
from tfx_opt.interpreter.errors import CannotRunError, RunError, StepLimitError
from tfx_opt.interpreter.input_names import require_fitting, stray_arrays
from tfx_opt.interpreter.program import Program
from tfx_opt.interpreter.runner import Runner
from tfx_opt.interpreter.sequence import CallSequence, may_change_state, uses_state
from tfx_opt.interpreter.signatures import MERGER, MergedSignature
from tfx_opt.interpreter.verdict import EXPORT, Verdict, culprit
from tfx_opt.interpreter.verdict import SemanticsError as SemanticsError
from tfx_opt.ir import Diagnostic, DiagnosticError, Operation
from tfx_opt.pipeline.manager import Instrumentation, PassManager
from tfx_opt.pipeline.plan import Step, parse_pipeline

if TYPE_CHECKING:
    from tfx_opt.dialects.tf.protos import Proto

DEFAULT_TRIALS = 3
DEFAULT_CHECK_STEPS = 10_000

_DROPS_ORDER, _RESTORES_ORDER = "tf-executor-split-into-island-per-op", "tf-executor-update-control-dependencies"
_INCOMPLETE = "the check is strict, and could not check everything:"
_UNREADABLE = "the exported graph cannot be run under the names of its feeds and fetches"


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
        """Of the SavedModel that is checked, for its assets."""
        self._reset()

    def _reset(self) -> None:
        self.verdicts: dict[str, Verdict] = {}
        self.passes = 0
        self._omissions: list[str] = []
        """What is not checked, beside the verdicts' gaps."""
        self._functions: dict[str, Func] = {}
        """Where each checked function was last seen."""
        self._merged: dict[str, MergedSignature] = {}
        self._sequence: CallSequence | None = None
        self._deferred: list[str] = []
        """The passes that are yet to be judged, together."""
        self._is_unordered = False

    def before_pipeline(self, module: Operation) -> None:
        self._reset()
        program, setup = Program(), initializers(module)
        public = [function for function in functions_in(module) if function.is_public and not function.is_declaration]
        # Initializers run before each signature, and are judged by what it then computes.
        self._functions = {each.symbol: each for each in [each for each in public if each not in setup] or public}
        runners = {symbol: Runner(each, program, folder=self.folder) for symbol, each in self._functions.items()}
        if not runners:
            self._omit(module, "nothing is checked: the module has no public function")
        for nested in module.body.ops:
            if runners and isinstance(nested, Module) and functions_in(nested):
                self._omit(nested, "the functions of a nested module are not checked")
        if self.settings.given:
            inputs = [input for runner in runners.values() for input in runner.inputs.with_those_of_initializers()]
            if warning := stray_arrays(self.settings.given, inputs, module):
                self._omit(module, warning)
            require_fitting(self.settings.given, inputs)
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
        if step.name == MERGER:
            hidden = {symbol: each for symbol, each in self._functions.items() if each.parent and not each.is_public}
            self._merged |= {symbol: MergedSignature(each) for symbol, each in hidden.items()}
        is_restored = self._is_unordered and step.name == _RESTORES_ORDER
        self._is_unordered = (self._is_unordered or step.name == _DROPS_ORDER) and not is_restored
        if self._is_unordered or not (changed or is_restored):
            return
        try:
            self._judge_deferred(module)
        except SemanticsError:
            if not self._merged:  # On the way to a graph, merged signatures share an island for a while.
                raise

    def after_pipeline(self, module: Operation) -> None:
        try:
            if self._deferred:
                self._judge_deferred(module)
        except SemanticsError as error:
            if self._is_unordered:
                error.hint(f"{_DROPS_ORDER} drops the order of effects, which {_RESTORES_ORDER} restores")
            raise
        self._enforce_strictness(module)

    def check_export(self, module: Operation, data: bytes, name: str, op_defs: Sequence[Proto] = ()) -> None:
        """Compare the GraphDef `data`, the export of `module` after the pipeline, with what the pipeline was given."""
        from tfx_opt.interpreter.exported import ExportedGraph, exported_function, nameless_input

        function, runners = exported_function(module), {}
        for symbol, runner in self._runners_in(module, EXPORT).items():
            verdict, gap = self.verdicts[symbol], f"@{symbol} is not checked across the export"
            if runner.function is not function:
                verdict.add_gap(runner.function, f"{gap}: it becomes a library function, which no session calls")
            elif input := nameless_input(runner):
                verdict.add_gap(input.op, f"{gap}: this placeholder or variable has no name to be fed by")
            elif verdict.baseline is not None:
                runners[symbol] = runner
        if function is not None and runners:
            try:
                graph = ExportedGraph(data, name, function, op_defs)
            except DiagnosticError as error:
                raise DiagnosticError(*function.plain_error(_UNREADABLE).diagnostics, *error.diagnostics) from None
            runners = {symbol: graph.runner_like(runner) for symbol, runner in runners.items()}
            for symbol in self._compare(runners, EXPORT, []):
                self.verdicts[symbol].is_export_checked = True
        self._enforce_strictness(module)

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
            raise DiagnosticError(Diagnostic("error", module.origin or module.location, f"{_INCOMPLETE}{lines}"))

    def _judge_deferred(self, module: Operation) -> None:
        passes = self._deferred
        blamed = _RESTORES_ORDER if passes[0] == _DROPS_ORDER and _RESTORES_ORDER in passes else passes[0]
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
        program, runners = Program(), {}
        functions = {function.symbol: function for function in functions_in(module) if not function.is_declaration}
        for symbol, verdict in self.verdicts.items():
            merged = self._merged.get(symbol)
            function = functions.get("main" if merged else symbol)
            route = merged.route_through(function) if merged and function else None
            if function is None or (merged and route is None):
                if verdict.baseline is not None:
                    verdict.baseline = None
                    why = "left no way to fetch it" if function else "removed it"
                    verdict.add_gap(module, f"@{symbol} is not checked from {culprit(blamed)} on, which {why}")
            elif not verdict.is_endless:
                self._functions[symbol] = function
                names = verdict.baseline.placeholder_names if verdict.baseline else {}
                runners[symbol] = Runner(function, program, names, self.folder, route)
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
        failure = SemanticsError(blamed, symbol, self._functions[symbol], departure)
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
) -> dict[str, Verdict]:
    """Run a pipeline on `module` in place, and raise `SemanticsError` at the first pass that changes a result.

    `inputs` are used in place of made-up ones. Returns how far each public function could be checked.
    With `strict`, anything that could not be checked raises a `DiagnosticError` that lists it.
    """
    check = SemanticsCheck(
        inputs=inputs, seed=seed, trials=trials, tolerance=tolerance, max_steps=max_steps, strict=strict
    )
    PassManager(parse_pipeline(pipeline), [check]).run(module)
    return check.verdicts
