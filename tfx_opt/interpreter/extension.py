"""Where a dialect extends the interpreter, if kernels and interfaces are not enough. Each table loads on demand."""

from __future__ import annotations

from collections.abc import Callable, Collection, Container, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.ir import Operation
from tfx_opt.support.registry import Registry

if TYPE_CHECKING:
    from tfx_opt.interpreter.inputs import Inputs
    from tfx_opt.interpreter.machine import Machine
    from tfx_opt.interpreter.missing import MaybeValue
    from tfx_opt.interpreter.operands import Environment
    from tfx_opt.interpreter.program import Program
    from tfx_opt.interpreter.runner import Route

Values: TypeAlias = "list[MaybeValue]"
Handler: TypeAlias = "Callable[[Machine, Operation, Values, Environment], Values]"

HANDLERS: Registry[Handler] = Registry("handler")
"""By op: runs one that needs the machine itself, such as to schedule what is in it."""


class Selection(NamedTuple):
    """A part of a function to run. By default, all of it."""

    left_out: Container[Operation] = ()
    plans: Mapping[Operation, Any] = {}
    """What the handlers of some ops are to follow, in place of their usual `Program.plan`."""


class Convention:
    """How a dialect's models are called. It applies to a module that has one of the dialect's ops or attributes."""

    main_signature: str | None = None
    """The one to run when there are several and none is named."""

    def initializers(self, module: Operation) -> list[Func]:
        """The functions that run once, in this order, before any other."""
        return []

    def signature_names(self, function: Func) -> list[str]:
        """What callers know the function by, if not by its symbol."""
        return []

    def describe(self, inputs: Inputs) -> None:
        """Add to what the types alone say of a function's inputs: names, stored values, named variables."""

    def select(self, inputs: Inputs, results: Sequence[int] | None) -> tuple[list[Selection], Selection] | None:
        """The parts of the function that run once beforehand, and the part that gives these results, or all."""
        return None

    def needed_nodes(self, op: Operation, program: Program) -> Collection[Operation] | None:
        """If the op runs only some of the ops in it, those."""
        return None


CONVENTIONS = Registry[Convention]("convention")
"""By dialect."""


def conventions_of(module: Operation, ops: Iterable[Operation]) -> list[Convention]:
    names = list(module.attributes)
    for function in functions_in(module):
        for attributes in (function.attributes, *function.argument_attrs(), *function.result_attrs()):
            names += attributes
    dialects = {op.spec.dialect for op in ops} | {name.partition(".")[0] for name in names if "." in name}
    return list(dict.fromkeys(filter(None, map(CONVENTIONS.get, sorted(dialects)))))


class Follower:
    """Helps the check along after a pass that moves the functions that it checks, or breaks them for a while.

    One is made each time that its pass has changed the module, from those functions as they then are.
    """

    is_waiting = False
    """True while the module is not fit to be judged. The passes until then are judged together."""
    is_lenient = False
    """True if a difference counts only when it lasts to the end of the pipeline."""
    hint: str | None = None
    """For a difference at the end of a pipeline that left it waiting."""

    def __init__(self, functions: Mapping[str, Func]) -> None:
        pass

    def after(self, pass_name: str) -> None:
        """Told of each later pass."""

    def blame(self, passes: Sequence[str]) -> str | None:
        """Which of these passes answers for all, if not the first."""
        return None

    def find(self, symbol: str, functions: Mapping[str, Func]) -> tuple[Func | None, Route | None] | None:
        """If the function has become a part of another: that one, and the way through it. Either may be gone."""
        return None


FOLLOWERS = Registry[type[Follower]]("follower")
"""By pass."""
