"""`--check`: runs the source and what was written. Only if they differ does it go through the passes one by one."""

from __future__ import annotations

import filecmp
import os
from collections.abc import Mapping
from typing import Any

from tfx_opt.analysis.nodes import name_of
from tfx_opt.converter.summary import Signature, main_of
from tfx_opt.converter.targets import Target
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.tf_saved_model import exported_names, signatures
from tfx_opt.dialects.tf.transforms.ports import input_keys, output_keys, signature_name
from tfx_opt.formats.access import read_module
from tfx_opt.formats.graphdef.files import op_defs_from
from tfx_opt.formats.input_file import InputFile
from tfx_opt.formats.registry import Format
from tfx_opt.interpreter.check import SemanticsCheck, SemanticsError
from tfx_opt.interpreter.comparison import difference
from tfx_opt.interpreter.conversion import Given
from tfx_opt.interpreter.errors import RunError
from tfx_opt.interpreter.files import folder_of
from tfx_opt.interpreter.parting import Parting, Recording, Tracker, in_one_precision
from tfx_opt.interpreter.program import Program
from tfx_opt.interpreter.runner import Route, Runner
from tfx_opt.ir import Diagnostic, DiagnosticError, Operation
from tfx_opt.ir.diagnostics import handling_diagnostics
from tfx_opt.pipeline.manager import Instrumentation, PassManager
from tfx_opt.pipeline.plan import Nest, Step


class Proof:
    """Make it when the user's options have been applied to `module`, and before `passes` run."""

    def __init__(
        self, check: SemanticsCheck, module: Module, passes: Nest, target: Target, *, has_keys: bool = True
    ) -> None:
        """Without `has_keys`, what is written has no signatures, and its one entry goes by position."""
        self._check = check
        self._source = module.clone()
        self._passes = passes
        self._target = target
        self._has_keys = has_keys
        self._folder = check.folder = folder_of(module)
        self._sources: dict[str, Runner] = {}
        self.trials: dict[str, int] = {}
        """For each signature that agrees, on how many sets of inputs."""

    def compare(self, written: InputFile, format: Format, promised: Mapping[str, Signature], op_defs: Any) -> None:
        """Raises `SemanticsError` for the first pass at fault, or else for the export."""
        check = self._check
        check.before_pipeline(self._source)
        sources = self._sources = check.runners_to_export(self._source)
        try:
            with handling_diagnostics(lambda warning: None):  # The source has had the same.
                program = Program(self._read(written, format, promised, op_defs))
        except DiagnosticError as error:
            problem = self._source.plain_error("what was written cannot be read again")
            raise DiagnosticError(*problem.diagnostics, *error.diagnostics) from None
        runners = {
            symbol: self._runner(source, program, written)
            for symbol, source in sources.items()
            if check.verdicts[symbol].baseline is not None
        }
        try:
            check.compare_export(self._source, runners)
        except SemanticsError as error:
            raise self._blame(error, runners[error.function]) from None
        for symbol, verdict in check.verdicts.items():
            if verdict.is_export_checked:
                self.trials |= dict.fromkeys(exported_names(sources[symbol].function), verdict.trials)

    def _read(self, written: InputFile, format: Format, promised: Mapping[str, Signature], op_defs: Any) -> Module:
        options: dict[str, Any] = {"all_signatures": True, "op_defs": op_defs, "prune": True}
        options = {name: value for name, value in options.items() if name in format.read_options}
        if not self._target.is_graph:
            return read_module(written, format, options)
        from tfx_opt.formats.graphdef.export_check import import_as_session

        (signature,), (function,) = promised.values(), signatures(self._source)
        feeds = list(signature.inputs)[: len(input_keys(function))]
        return import_as_session(
            written.read(), written.name, feeds, list(signature.outputs), op_defs=op_defs_from(op_defs)
        )

    def _runner(self, source: Runner, program: Program, written: InputFile) -> Runner:
        """Calls what was written as `source` is called: by the same keys."""
        function = source.function
        inputs, outputs = input_keys(function), output_keys(function)
        if self._target.is_compiled:
            return _compiled_runner(source, program, self._folder)
        if self._target.is_graph or not self._has_keys:
            route = Route(dict(enumerate(source.inputs.arguments[: len(inputs)])), range(len(outputs)), {})
            return Runner(next(program.module.walk(Func)), program, route=route)
        name = signature_name(function)
        other = next((each for each in signatures(program.module) if name in exported_names(each)), None)
        if other is None or (set(input_keys(other)), set(output_keys(other))) != (set(inputs), set(outputs)):
            raise function.plain_error(f"what was written lacks the signature '{name}', or has other keys in it")
        by_key = dict(zip(inputs, source.inputs.arguments))
        arguments = {index: by_key[key] for index, key in enumerate(input_keys(other))}
        places = {key: index for index, key in enumerate(output_keys(other))}
        route = Route(arguments, [places[key] for key in outputs], {})
        runner = Runner(other, program, folder=written.path, route=route)
        _share_assets(runner, source)
        return runner

    def _blame(self, found: SemanticsError, written: Runner) -> SemanticsError:
        """The first pass that changes a result. If none does, the fault lies between the last and the file."""
        settings = self._check.settings
        again = SemanticsCheck(
            inputs=settings.given,  # type: ignore[arg-type]
            seed=settings.seed,
            trials=settings.trials,
            tolerance=settings.tolerance,
            max_steps=settings.max_steps,
        )
        again.folder = self._folder
        module = self._source.clone()
        history = _LastModule(module)
        try:
            with handling_diagnostics(lambda warning: None):
                PassManager(self._passes, [again, history]).run(module)
        except SemanticsError as error:
            before, after = (self._runner_in(each, error.function) for each in (history.module, module))
            return self._explained(error, before, after)
        return self._explained(found, self._runner_in(module, found.function), written)

    def _runner_in(self, module: Operation, symbol: str) -> Runner | None:
        """It answers to the source's names, which a pass may have changed."""
        function = next((each for each in signatures(module) if each.symbol == symbol), None)
        if function is None:
            is_compiled = self._target.is_compiled
            return _compiled_runner(self._sources[symbol], Program(module), self._folder) if is_compiled else None
        source = self._sources[symbol]
        arguments = dict(enumerate(source.inputs.arguments[: len(input_keys(function))]))
        return Runner(function, Program(module), folder=self._folder, route=Route(arguments, source.results, {}))

    def _explained(self, error: SemanticsError, before: Runner | None, after: Runner | None) -> SemanticsError:
        """In the user's words, and with the node at fault."""
        first = error.diagnostics[0]
        source = self._sources[error.function].function
        first.message = first.message.replace(f"@{error.function} ", f"the signature '{signature_name(source)}' ", 1)
        for index, key in enumerate(output_keys(source)):
            first.message = first.message.replace(f"result #{index} ", f"the output '{key}' ", 1)
        if before and after and (parting := self._parting(before, after, error.inputs)):
            op, tolerance = parting.second.op, self._check.settings.tolerance
            how = difference(*in_one_precision(parting.first.array, parting.second.array), tolerance)
            text = f"the first node that differs is '{name_of(op)}' ({op.name}), which {how}"
            first.notes.insert(0, Diagnostic("note", op.origin or first.location, text))
        return error

    def _parting(self, before: Runner, after: Runner, inputs: Mapping[str, Given]) -> Parting | None:
        settings, recording = self._check.settings, Recording()
        tracker = Tracker(recording, settings.tolerance)
        try:
            before.run(inputs, settings.new_session(), settings.max_steps, observe=recording)
            outcome = after.run(inputs, settings.new_session(), settings.max_steps, observe=tracker)
        except RunError:
            return None
        return tracker.first_cause_of(outcome.results)


def _compiled_runner(source: Runner, program: Program, folder: str | None) -> Runner:
    """`@main` takes the inputs by position, and then variables by name."""
    whole, count = Runner(main_of(program.module), program, folder=folder), len(input_keys(source.function))
    variables = {each.name: each for each in source.inputs if each.is_variable}
    others = [variables.get(each.name, each) for each in whole.inputs.arguments[count:]]
    arguments = dict(enumerate([*source.inputs.arguments[:count], *others]))
    return whole.by_route(Route(arguments, whole.results, whole.updates))


def _share_assets(runner: Runner, source: Runner) -> None:
    """A model may keep an asset's path in a variable, so a true copy of one goes by the path of the original."""
    originals = [each.stored for each in source.inputs.with_those_of_initializers() if isinstance(each.stored, bytes)]
    for inputs in (runner.inputs.arguments, *runner.inputs.initializers.values()):
        for index, input in enumerate(inputs):
            if isinstance(path := input.stored, bytes):
                same = [each for each in originals if os.path.isfile(each) and filecmp.cmp(each, path, shallow=False)]
                same.sort(key=lambda each: os.path.basename(each) != os.path.basename(path))
                inputs[index] = input._replace(stored=same[0] if same else path)


class _LastModule(Instrumentation):
    """Keeps a copy of the module as it was after the last pass that the check accepted."""

    needs_sweeps = True

    def __init__(self, module: Operation) -> None:
        self.module = module.clone()

    def after_sweep(self, step: Step, module: Operation, changed: bool) -> None:
        if changed:
            self.module = module.clone()
