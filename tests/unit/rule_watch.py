"""Finds every rule, pattern and fold of the package, and judges single rewrites as the drivers make them."""

import inspect
import math
import pkgutil
from collections import Counter, defaultdict
from contextlib import suppress
from importlib import import_module

import tfx_opt
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.interpreter.baseline import Baseline
from tfx_opt.interpreter.behaviour import Settings
from tfx_opt.interpreter.errors import CannotRunError, RunError
from tfx_opt.interpreter.program import Program
from tfx_opt.interpreter.runner import Runner
from tfx_opt.ir.diagnostics import handling_diagnostics
from tfx_opt.pipeline.errors import PipelineError
from tfx_opt.rewrite import driver, folding
from tfx_opt.rewrite.conversion import Conversion
from tfx_opt.rewrite.conversion_driver import ConversionDriver
from tfx_opt.rewrite.conversion_rules import Renaming
from tfx_opt.rewrite.large_conversion import LargeConversion
from tfx_opt.rewrite.registry import fold
from tfx_opt.rewrite.rule_set import RuleSet
from tfx_opt.rewrite.watching import is_ours

STEPS, ROUNDING = 500, 0.03
SETTINGS = Settings({}, seed=0, trials=2, tolerance=1e-4, max_steps=STEPS)
ONLY_XLA_RUNS = ("tf.XlaGather", "tf.XlaReduce", "tf.XlaVariadicReduce")
"""These have no kernel, so their lowering to StableHLO stands for them."""
MOST_ELEMENTS = 20_000
ENOUGH, MOST_TRIES = 3, 12
"""Of a rule's rewrites, how many are judged, and how many are tried for that."""


def name_of(rule, root):
    """Such as `tfl.clamps.merge_clamps`: the dialect's folder, the file and the function."""
    if isinstance(rule, Renaming):
        return f"rename {root} to {rule._new.name}"
    function = inspect.unwrap(getattr(rule, "func", rule))
    parts = str(function.__module__).replace(".dialects.", ".").split(".")
    return f"{parts[1]}.{parts[-1]}.{function.__code__.co_name}" if is_ours(function) else None


def declared_rules():
    """By name: each root op, what holds the rule for it, and the rule. One that a pass makes comes when it is tried."""
    names = [module.name for module in pkgutil.walk_packages(tfx_opt.__path__, "tfx_opt.")]
    modules = [import_module(name) for name in names if name.startswith(("tfx_opt.dialects.", "tfx_opt.passes."))]
    holders = [each for module in modules for each in vars(module).values() if isinstance(each, RuleSet | Conversion)]
    rules = defaultdict(list)
    for holder in dict.fromkeys([fold, *holders]):
        for root in list(holder.waiting) if isinstance(holder, LargeConversion) else ():
            holder.rules_for(root)
        for root, items in (holder._rules if isinstance(holder, Conversion) else holder._items).items():
            for rule in items:
                rules[name_of(rule, root)].append((root, holder, rule))
    return {name: places for name, places in rules.items() if name}


class Watch:
    """Runs a job once to see which rules fire, and again to run the function just before and after each rewrite."""

    def __init__(self, patch, *, rounding, unguarding):
        """Rules in `rounding` may change results a little, and those in `unguarding` may drop a check or a feed."""
        self._rounding, self._unguarding = rounding, unguarding
        self._is_paused = False
        self.rules = declared_rules()
        self.right = Counter()
        self.wrong = {}
        self.warning = set()
        self.obstacles = {}
        """Why the latest rewrite of a rule could not be judged."""
        self._tries = Counter()
        self._patch_drivers(patch)

    def wants(self, name):
        return self.right[name] < ENOUGH and self._tries[name] < MOST_TRIES

    def run(self, place, job):
        """`job` makes a module and rewrites it, in the same way each time."""
        self._place, self._fired, self._judged = place, {}, {}
        self._run_quietly(job)
        if any(map(self.wants, self._fired.values())):
            self._judged = dict(self._fired)
            self._run_quietly(job)

    def _run_quietly(self, job):
        self._steps, self._warnings = 0, []
        with suppress(tfx_opt.DiagnosticError, PipelineError), handling_diagnostics(self._warnings.append):
            job()

    def _patch_drivers(self, patch):
        try_rules, try_fold, convert = driver._try_rules, driver.Driver._try_fold, ConversionDriver._convert
        folded = []

        def on_rules(op, rules, rewriter):
            for rule in rules:
                if name := name_of(rule, op.name):
                    self.rules.setdefault(name, [(op.name, None, rule)])
            return self._step(op, lambda: try_rules(op, rules, rewriter), lambda rule: rule)

        def on_fold(owner, op, rewriter):
            def folder(changed):
                return changed and op.block is None and folded and folded[-1]

            folded.clear()
            return self._step(op, lambda: try_fold(owner, op, rewriter), folder)

        def on_conversion(owner, op):
            def converter(reasons):
                return op.block is None and owner.conversion.rules_for(op.name)[len(reasons)]

            return self._step(op, lambda: convert(owner, op), converter)

        class Folds:
            def of(self, name):
                for function in fold.of(name):
                    folded.append(function)
                    yield function
                folded.clear()  # Each has declined.

        patch.setattr(driver, "_try_rules", on_rules)
        patch.setattr(driver.Driver, "_try_fold", on_fold)
        patch.setattr(ConversionDriver, "_convert", on_conversion)
        patch.setattr(folding, "fold", Folds())

    def _step(self, op, rewrite, rule_in):
        if self._is_paused:
            return rewrite()
        self._steps += 1
        step, warnings, name = self._steps, len(self._warnings), self._judged.get(self._steps)
        before = self._record(op, name) if name and self.wants(name) else None
        outcome = rewrite()
        if (rule := rule_in(outcome)) and (fired := name_of(rule, op.name)):
            if len(self._warnings) > warnings:
                self.obstacles[fired] = f"it warns: {self._warnings[-1].message}"
                self.warning.add(fired)
            elif before and fired == name:
                self._judge(name, *before)
            else:
                self._fired[step] = fired
        return outcome

    def _record(self, op, name):
        function = op
        while function is not None and not isinstance(function, Func):
            function = function.parent
        if function is None or any(map(_is_large, function.walk())):
            self.obstacles.setdefault(name, "it is in no function, or in a large one")
            return None
        self._tries[name] += 1
        seen, settings = set(), SETTINGS._replace(tolerance=ROUNDING) if name in self._rounding else SETTINGS
        is_lowered = op.name in ONLY_XLA_RUNS and not name.startswith("hlo.")
        try:
            runner = _runner(self._lowered(function) if is_lowered else function)
            baseline = Baseline(runner, settings)
            for trial in baseline.trials:
                runner.run(trial.inputs, settings.new_session(), STEPS, observe=lambda value, _: seen.add(value.op))
        except (RunError, tfx_opt.DiagnosticError) as error:
            self.obstacles[name] = f"before, {error}"
            return None
        is_observable = op.results and op.spec.dialect != "tf_executor" and not is_lowered
        if not baseline.trials or (is_observable and op not in seen):
            self.obstacles[name] = "its op did not run"
            return None
        if name in self._unguarding:
            baseline.refusals, baseline.trials = [], baseline.trials[:1]
        return function, is_lowered, baseline, tfx_opt.to_text(function)

    def _lowered(self, function):
        module, self._is_paused = function.parent.clone(), True
        try:
            tfx_opt.run_pipeline(module, "xla-legalize-tf{stablehlo=true}", safe=True)
        finally:
            self._is_paused = False
        return next(each for each in functions_in(module) if each.symbol == function.symbol)

    def _judge(self, name, function, is_lowered, baseline, text):
        try:
            departure = baseline.departure(_runner(self._lowered(function) if is_lowered else function))
        except CannotRunError as error:
            self.obstacles[name] = f"after, {error}"
            return
        if departure and name in self._rounding:  # The test's scales may be coarse.
            self.obstacles[name] = departure.what
        elif departure:
            self.wrong[name] = f"{self._place}: {departure.what}\n{text}\n{tfx_opt.to_text(function)}"
        self.right[name] += not departure


def _runner(function):
    return Runner(function, Program(function.parent))


def _is_large(op):
    return any(abs(math.prod(value.type.shape or ())) > MOST_ELEMENTS for value in (*op.operands, *op.results))
