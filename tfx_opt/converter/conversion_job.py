"""One conversion, from the source's file to the target's."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from tfx_opt.converter import pipeline
from tfx_opt.converter.placing import placed, placing_errors
from tfx_opt.converter.quantization.settings import Settings
from tfx_opt.converter.reading import read_source
from tfx_opt.converter.sizes import minding_sizes
from tfx_opt.converter.summary import Contents, Converted, Signature, count_ops, entry_of, signatures_of, size_on_disk
from tfx_opt.converter.targets import format_for, target_for
from tfx_opt.dialects.builtin import Module
from tfx_opt.formats.access import bytes_of, encode, output_format, write_module
from tfx_opt.formats.graphdef.files import op_defs_from
from tfx_opt.formats.input_file import InputFile
from tfx_opt.formats.options import FormatError
from tfx_opt.formats.output_folder import require_expendable
from tfx_opt.formats.registry import DEFAULT, Format, format_named
from tfx_opt.ir import Diagnostic, Operation
from tfx_opt.ir.diagnostics import handling_diagnostics
from tfx_opt.ir.hazards import avoiding_hazards
from tfx_opt.pipeline.manager import Instrumentation, PassManager
from tfx_opt.pipeline.plan import Nest, Step, parse_pipeline
from tfx_opt.pipeline.registry import MODULE
from tfx_opt.pipeline.timing import Timer
from tfx_opt.support.files import require_replaceable
from tfx_opt.support.folders import replacing_folder

if TYPE_CHECKING:
    from tfx_opt.converter.proof import Proof
    from tfx_opt.interpreter.check import SemanticsCheck


class Chronicle(Instrumentation):
    """Sees each state of the model that is written, and so none of the trials of quantization."""

    def record(self, name: str, module: Operation) -> None:
        """For a state that no pass made."""


class Converter:
    """`options` are those of the pipeline `convert-model`, and `read_options` those of the source's format.

    `target_options` are those of the target's pipelines and of its format's writer.
    """

    def __init__(
        self,
        destination: str,
        options: Mapping[str, Any],
        read_options: Mapping[str, Any],
        target: str | None = None,
        target_options: Mapping[str, Any] = {},
        quantization: Settings = Settings(),  # noqa: B008
    ) -> None:
        self.destination = destination
        self.target = target_for(destination, target)
        self._quantization = quantization = quantization.settled(self.target)
        self.timer = Timer()
        self._format = output_format(destination, format_for(self.target, destination))
        self._checked_format = format_named(DEFAULT) if self.target.is_compiled else self._format
        """HLO cannot be read again, so the StableHLO from which it is written stands for it."""
        self._signatures = options.get("signatures", ())
        self._read_options = read_options
        self._op_defs = read_options.get("op_defs") or ()
        custom_ops = tuple([op_def.name for op_def in op_defs_from(self._op_defs)])
        parse_pipeline(options.get("extra_passes") or "")  # On its own, so that an error speaks of what was given.
        for_fetches = self.target.options_for_fetches if read_options.get("outputs") else {}
        self._target_options = own = self.target.options | for_fetches | dict(target_options)
        self._write_options = {name: value for name, value in own.items() if name in self._format.write_options}
        for_passes = pipeline.target_options(self.target, quantization, own, self._format.write_options)
        if quantization.quantize:
            for_passes += pipeline.assigned(quantization.pipeline_options)
        spelled = pipeline.spelled(**options, target=self.target.name, custom_ops=custom_ops, target_options=for_passes)
        self.pipeline = Nest(MODULE, [])
        self.pipeline.add(pipeline.NAME, spelled)

    def run(
        self,
        file: InputFile,
        format: Format,
        *,
        watchers: Sequence[Instrumentation] = (),
        chronicle: Chronicle | None = None,
        check: SemanticsCheck | None = None,
        warn: Callable[[Diagnostic], None] = lambda warning: None,
    ) -> Converted:
        """If it raises, nothing has been written."""
        self._require_writable(file)
        warnings: list[Diagnostic] = []

        def on_warning(warning: Diagnostic) -> None:
            warnings.append(placed(warning, file))
            warn(warning)

        has_traces = bool(self._read_options.get("debug_info"))
        with avoiding_hazards(), handling_diagnostics(on_warning), placing_errors(file, in_python=has_traces):
            conversion = self._convert(file, format, watchers, chronicle or Chronicle(), check)
        conversion.warnings = warnings
        return conversion

    def _convert(
        self,
        file: InputFile,
        format: Format,
        watchers: Sequence[Instrumentation],
        chronicle: Chronicle,
        check: SemanticsCheck | None,
    ) -> Converted:
        notes = _Notes()
        watchers = [*watchers, notes, self.timer]
        stages = pipeline.stages_of(self.pipeline, self.target, self._quantization)
        quantizer = None
        if self._quantization.quantize:
            from tfx_opt.converter.quantization.quantizer import Quantizer

            quantizer = Quantizer(
                self._quantization, self.target, PassManager(stages.quantization, watchers), self.timer
            )
        with self.timer.timing("Reading"):
            module = read_source(file, format, self._read_options, self.target, self._signatures)
        chronicle.record("input", module)
        watchers = [*watchers, chronicle]
        before = Contents(file.name, {}, count_ops(module), size_on_disk(file.path or "") or file.size)
        PassManager(stages.options, watchers).run(module)
        if quantizer:
            quantizer.read_samples(module, self._target_options)
        proof = self._proof(check, module, stages.unquantized)
        with minding_sizes(module, self.target):
            PassManager(stages.optimisation, watchers).run(module)
        before.signatures = notes.first
        converted = Converted(self.target.name, before, Contents(self.destination, {}, notes.ops))
        converted.checked = proof.trials if proof else {}
        if quantizer:
            if proof:  # Quantization is meant to change results, so the source is compared with the file in floats.
                self._check_unquantized(proof, module, stages.export, notes.last)
            module, converted.quantized = quantizer.quantize(module)
            chronicle.record("quantize", module)
            if not self.target.is_compiled:
                notes.last = signatures_of(module)  # Inputs and outputs may now be integers.
            proof = self._proof(check, module, stages.export)
            PassManager(stages.export, watchers).run(module)
        after = converted.after
        after.signatures = self._promised(module, notes.last)
        if self.target.lowering or quantizer:
            after.ops = count_ops(module)
        with self.timer.timing("Writing"):
            self._write(module, partial(self._check, proof, promised=after.signatures) if proof else None)
        after.bytes = size_on_disk(self.destination)
        return converted

    def _promised(self, exported: Module, signatures: dict[str, Signature]) -> dict[str, Signature]:
        """What the target has made of the signatures."""
        if self.target.is_compiled:
            return {name: entry_of(exported, signature) for name, signature in signatures.items()}
        return signatures_of(exported, by_node=True) if self.target.is_graph else signatures

    def _proof(self, check: SemanticsCheck | None, module: Module, passes: Nest) -> Proof | None:
        if check is None:
            return None
        from tfx_opt.converter.proof import Proof

        has_keys = self._target_options.get(self.target.keys_option or "", True)
        return Proof(check, module, passes, self.target, has_keys=has_keys)

    def _check(self, proof: Proof, written: InputFile, promised: Mapping[str, Signature]) -> None:
        with self.timer.timing("Checking"):
            proof.compare(written, self._checked_format, promised, self._op_defs)

    def _check_unquantized(self, proof: Proof, module: Module, export: Nest, signatures: dict[str, Signature]) -> None:
        copy = module.clone()
        with handling_diagnostics(lambda warning: None):  # The export that counts will have the same.
            PassManager(export).run(copy)
        promised = self._promised(copy, signatures)
        if self.target.is_folder:
            with TemporaryDirectory() as scratch:
                write_module(copy, draft := os.path.join(scratch, "model"), self._format, self._write_options)
                self._check(proof, InputFile(draft), promised)
        else:
            options = self._write_options if self._checked_format is self._format else {}
            data = bytes_of(encode(copy, self.destination, self._checked_format, options))
            self._check(proof, self._draft(data), promised)

    def _draft(self, data: bytes) -> InputFile:
        """What is about to be written, under the name that it will have."""
        file = InputFile(data)
        file.name = self.destination
        return file

    def _write(self, module: Module, check: Callable[[InputFile], None] | None) -> None:
        options = dict(self._write_options)
        if "op_defs" in self._format.write_options:
            options["op_defs"] = self._op_defs
        if check is not None and self._checked_format is not self._format:
            check(self._draft(bytes_of(encode(module, self.destination, self._checked_format, {}))))
            write_module(module, self.destination, self._format, options)
        elif check is not None and self.target.is_folder:
            with replacing_folder(self.destination) as draft:
                write_module(module, draft, self._format, options)
                check(InputFile(draft))
                require_expendable(self.destination, self._format, ())  # The check takes a while.
        else:
            on_bytes = None if check is None else lambda data: check(self._draft(data))
            write_module(module, self.destination, self._format, options, on_bytes)

    def _require_writable(self, file: InputFile) -> None:
        if self.target.is_folder:
            require_expendable(self.destination, self._format, [file.path] if file.path else [])
        elif self.destination != "-":
            require_replaceable(self.destination)
            if file.path and os.path.isfile(self.destination) and os.path.samefile(file.path, self.destination):
                raise FormatError(f"{self.destination} would overwrite the input {file.name}")


class _Notes(Instrumentation):
    """The signatures as they are read, and as they are before the target's passes rearrange them."""

    def __init__(self) -> None:
        self.first: dict[str, Signature] = {}
        self.last: dict[str, Signature] = {}
        self.ops = 0

    def after_pass(self, step: Step, op: Operation, changed: bool) -> None:
        if step.name == "tf-saved-model-declare-signatures":
            self.first = self.first or signatures_of(op)
        elif step.name == "tf-verify-convertible":
            self.last, self.ops = signatures_of(op), count_ops(op)
