"""What the check has found out about one function: how far it is checked, or how it has changed."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from tfx_opt.dialects.func import Func
from tfx_opt.interpreter.baseline import Baseline, RaceError
from tfx_opt.interpreter.behaviour import Departure
from tfx_opt.interpreter.conversion import Tensors
from tfx_opt.interpreter.errors import CannotRunError, InputError, RunError
from tfx_opt.ir import Diagnostic, DiagnosticError, Operation
from tfx_opt.ir.diagnostics import emit
from tfx_opt.ir.locations import Location

EXPORT = "export"
"""Stands for a pass's name where the fault is in the file that was written."""


class SemanticsError(DiagnosticError):
    """The pass `pass_name` changed what `function` computes from `inputs`."""

    def __init__(
        self, pass_name: str, function: Func, departure: Departure, place: Location | None = None, symbol: str = ""
    ) -> None:
        """`symbol` is that of a signature which has become a part of `function`."""
        symbol, place = symbol or function.symbol, place or function.origin or function.location
        message = f"{culprit(pass_name, 'the pass ')} changed what @{symbol} computes: {departure.what}"
        super().__init__(Diagnostic("error", place, message))
        for op, text in departure.notes:
            self.diagnostics[0].notes.append(Diagnostic("note", op.location, text, op))
        self.pass_name = pass_name
        self.function = symbol
        self.inputs: Mapping[str, Tensors] = departure.inputs


def culprit(pass_name: str, prefix: str = "") -> str:
    return "the export" if pass_name == EXPORT else f"{prefix}'{pass_name}'"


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
    first_unreached: str | None = None
    """The place of the op that one of them belongs to."""
    unfetched: str | None = None
    """The place of a node of the input that has effects, but that no fetch depends on."""
    is_endless: bool = False
    """True if it went past the step limit, which is too slow to try again after every pass."""
    baseline: Baseline | None = field(default=None, repr=False)
    unchecked_passes: list[str] = field(default_factory=list)
    """The passes since it last ran, which share the blame for the next difference."""
    is_export_checked: bool = False

    @property
    def is_complete(self) -> bool:
        return not self.gaps

    def add_gap(self, op: Operation, message: str, cause: RunError | None = None) -> None:
        """Record it and warn of it, once."""
        if message in self.gaps:
            return
        self.gaps.append(message)
        op = cause.op if cause else op
        warning = Diagnostic("warning", op.location, message, op)
        warning.is_advice = True
        if isinstance(cause, RaceError):
            warning.notes = cause.diagnostics[0].notes
        elif cause and (isinstance(cause, InputError) or not isinstance(cause, CannotRunError)):
            warning.hints.append("inputs that it runs on can be given with --check-inputs, as an .npz file")
        emit(warning)
