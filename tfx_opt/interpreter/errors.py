"""The ways in which a run stops early. Each is located at an op."""

from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.ir import UNKNOWN_LOC, Diagnostic, DiagnosticError, Location, Operation
from tfx_opt.ir.locations import FileLoc
from tfx_opt.numerics.errors import KernelError, UnsupportedError


class RunError(DiagnosticError):
    """The program fails on these inputs, as it would in its real runtime."""

    def __init__(self, op: Operation, message: str, *, names_op: bool = True) -> None:
        self.message = f"'{op.name}' op {message}" if names_op else message
        self.op = op
        super().__init__(Diagnostic("error", _location_of(op), self.message, op))


class CannotRunError(RunError):
    """The program may be right, but it needs something that the interpreter lacks."""


class StepLimitError(CannotRunError):
    """A loop or a recursion went on for too long."""


class InputError(CannotRunError):
    """An input is missing, does not fit, or cannot be made up."""

    def __init__(self, op: Operation, message: str) -> None:
        super().__init__(op, message, names_op=False)


class UnfedError(InputError):
    """Something needs the input `name`, which has no value."""

    def __init__(self, op: Operation, name: str, message: str) -> None:
        super().__init__(op, message)
        self.name = name


def kernel_failure(op: Operation, error: KernelError) -> RunError:
    if not isinstance(error, UnsupportedError):
        return RunError(op, str(error))
    failure = CannotRunError(op, str(error))
    if advice := op.spec.owner.advice_for(op):
        failure.hint(advice)
    return failure


def _location_of(op: Operation) -> Location:
    """An imported function has none, so its model's file is named."""
    module = op.parent
    if op.location is UNKNOWN_LOC and op.origin is None and isinstance(module, Module) and module.path:
        return FileLoc(module.path, 0, 0)
    return op.location
