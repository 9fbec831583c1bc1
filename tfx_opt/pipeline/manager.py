"""Runs a pipeline on a module, verifying what each pass changed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tfx_opt.analysis.cache import Cache, caching_analyses
from tfx_opt.ir import Diagnostic, DiagnosticError, Operation
from tfx_opt.ir.spec import ISOLATED
from tfx_opt.ir.value import EDITS
from tfx_opt.ir.verifier import verify, verify_symbol_users
from tfx_opt.pipeline.errors import PipelineError
from tfx_opt.pipeline.plan import Nest, Step
from tfx_opt.pipeline.registry import ANY, FUNCTION, HALFWAY
from tfx_opt.rewrite.watching import WrappedProducers, is_ours, watching_producers


class PassCrashError(Exception):
    """A pass has a bug. The exception that it raised is the `__cause__`."""

    def __init__(self, step: Step, op: Operation) -> None:
        super().__init__(f"the pass '{step.name}' crashed")
        self.step = step
        self.op = op


class Instrumentation:
    """Watches a run. `op` is the module or the function that the pass runs on."""

    needs_sweeps = False
    """Set this to have each pass finish the whole module, and `after_sweep` called, before the next starts."""

    def before_pipeline(self, module: Operation) -> None:
        pass

    def before_pass(self, step: Step, op: Operation) -> None:
        pass

    def after_pass(self, step: Step, op: Operation, changed: bool) -> None:
        pass

    def after_failure(self, step: Step, op: Operation) -> None:
        pass

    def after_sweep(self, step: Step, module: Operation, changed: bool) -> None:
        pass

    def after_pipeline(self, module: Operation) -> None:
        pass


class PassManager:
    def __init__(
        self, pipeline: Nest, instrumentation: Sequence[Instrumentation] = (), *, verify_each: bool = True
    ) -> None:
        self.pipeline = pipeline
        self.instrumentation = instrumentation
        self.verify_each = verify_each
        self.is_result_valid = True
        self._analyses = Cache()
        self._producers = WrappedProducers()
        self._started: set[int] = set()

    def run(self, module: Operation) -> None:
        """Change the module in place. After a `DiagnosticError` it may be half changed."""
        edits = EDITS.count
        self._started.clear()
        self.is_result_valid = True
        for watcher in self.instrumentation:
            watcher.before_pipeline(module)
        with caching_analyses() as self._analyses, watching_producers(module) as self._producers:
            if any(watcher.needs_sweeps for watcher in self.instrumentation):
                for sweep in self.pipeline.sweeps():
                    self._run_sweep(sweep, module)
            else:
                self._run_nest(self.pipeline.merged(), module)
        if not self.verify_each and EDITS.count != edits:
            self._verify_result(module)
        self._warn_of_idle_passes(module)
        for watcher in self.instrumentation:
            watcher.after_pipeline(module)

    def _verify_result(self, module: Operation) -> None:
        try:
            verify(module)
        except DiagnosticError:
            if [step.name for step in self.pipeline.steps()][-1] not in HALFWAY:
                raise
            self.is_result_valid = False

    def _warn_of_idle_passes(self, module: Operation) -> None:
        idle = {step.name: None for step in self.pipeline.steps() if id(step) not in self._started}
        nests = [sweep for sweep in self.pipeline.sweeps() if id(next(sweep.steps())) not in self._started]
        if idle and module.body.first is not None:
            kinds = ", ".join(dict.fromkeys(f"'{op.name}'" for op in module.body.ops))
            module.advise(
                f"{', '.join(idle)} did not run: no op is nested as in {nests[0]}; the module directly holds {kinds}"
            )

    def _run_sweep(self, sweep: Nest, module: Operation) -> None:
        changed = self._run_nest(sweep, module)
        for watcher in self.instrumentation:
            watcher.after_sweep(next(sweep.steps()), module, changed)

    def _run_nest(self, nest: Nest, op: Operation) -> bool:
        changed = False
        for item in nest.items:
            changed |= self._run_on_children(item, op) if isinstance(item, Nest) else self._run_step(item, op)
        return changed

    def _run_on_children(self, nest: Nest, parent: Operation) -> bool:
        """A failure in one function does not hide those in the others."""
        errors: list[Diagnostic] = []
        changed = False
        for child in [op for region in parent.regions for block in region.blocks for op in block.ops]:
            if _is_anchor(nest, child):
                try:
                    changed |= self._run_nest(nest, child)
                except DiagnosticError as error:
                    errors += error.diagnostics
        if errors:
            raise DiagnosticError(*errors)
        if changed and self.verify_each:
            verify_symbol_users(parent.walk())
        return changed

    def _run_step(self, step: Step, op: Operation) -> bool:
        self._started.add(id(step))
        for watcher in self.instrumentation:
            watcher.before_pass(step, op)
        try:
            changed = self._apply(step, op)
        except (Exception, SystemExit) as error:
            for watcher in self.instrumentation:
                watcher.after_failure(step, op)
            if isinstance(error, DiagnosticError):
                from tfx_opt.pipeline.hints import drop_spent_hints

                drop_spent_hints(error, self._steps_through(step))
            if isinstance(error, DiagnosticError | PipelineError | MemoryError):
                raise
            raise PassCrashError(step, op) from error
        for watcher in reversed(self.instrumentation):
            watcher.after_pass(step, op, changed)
        return changed

    def _steps_through(self, last: Step) -> Iterator[Step]:
        for step in self.pipeline.steps():
            if id(step) in self._started:
                yield step
            if step is last:
                return

    def _apply(self, step: Step, op: Operation) -> bool:
        if step.definition.anchor not in (ANY, op.name):
            raise PipelineError(f"the pass '{step.name}' runs on '{step.definition.anchor}', not on '{op.name}'")
        edits = EDITS.count
        if step.definition.anchor != FUNCTION or op.regions[0].blocks:
            self._call(step, op)
        self._analyses.end_pass(changed=EDITS.count != edits)
        if EDITS.count == edits:
            return False
        if self.verify_each:
            try:
                verify(op)
            except DiagnosticError as error:
                if step.name in HALFWAY:
                    raise error.hint(f"'{step.name}' is only a step; --verify-each=false shows what it gives") from None
                raise error.hint(f"the IR was valid before the pass '{step.name}'") from None
        return True

    def _call(self, step: Step, op: Operation) -> None:
        function = step.definition.function
        if is_ours(function):
            function(op, **step.keywords)
            return
        author, edits = f"the pass '{step.name}'", EDITS.count
        with self._producers.watching(author, op):
            function(op, **step.keywords)
        if EDITS.count != edits:
            self._producers.matched(author)


def _is_anchor(nest: Nest, op: Operation) -> bool:
    if nest.anchor == ANY:
        steps = [item for item in nest.items if isinstance(item, Step)]
        return ISOLATED in op.spec.traits and all(step.definition.anchor in (ANY, op.name) for step in steps)
    if op.name == nest.anchor and ISOLATED not in op.spec.traits:
        raise op.error("trying to schedule a pass on an operation not marked as 'IsolatedFromAbove'")
    return op.name == nest.anchor
