"""Follows resource handles through calls, control flow and identities, across a whole module.

Unlike the alias analysis, which answers for one function, this finds every value that a handle can become.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

from tfx_opt.analysis.calls import CallGraph, branches_of, call_arguments, callee_of, referenced_functions
from tfx_opt.analysis.forwarding import handover, passes_through
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.datasets import captured_operands
from tfx_opt.dialects.tf.ops.tf_saved_model import SESSION_INITIALIZER
from tfx_opt.dialects.tf.ops.tf_type import is_resource
from tfx_opt.ir import Operation, Value
from tfx_opt.ir.interfaces import Likeness, Loop
from tfx_opt.support.walks import reachable

READS = frozenset({"tf.ReadVariableOp", "tf.ResourceGather", "tf.ResourceGatherNd", "tf.VariableShape"})
"""The ops that only look at the value of the variable that is their first operand."""

Row = Sequence[Value]


class HandleFlow:
    """Where each handle of a module goes, and what is done with it there."""

    def __init__(self, module: Operation) -> None:
        self.calls = CallGraph(module)
        self._targets: dict[Value, list[Value]] = {}
        self._sources: dict[Value, list[Value]] = {}
        self._consumers: dict[Value, list[Operation]] = {}
        self._open: set[Value] = set()
        """The values that may also come from somewhere that is not followed."""
        for function in self.calls.functions:
            if self._callers(function) is None:
                self._open.update(function.arguments[: len(function.arguments) - self._captures(function)])
                self._open.update([result for user in self.calls.users(function) for result in user.results])
            for op in function.walk():
                if any(is_resource(value.type) for value in op.operands):
                    self._add(op)

    def reached_from(self, handle: Value) -> list[Value]:
        """The handle, and every value that it may be passed on to."""
        return list(reachable([handle], lambda value: self._targets.get(value, ())))

    def connected_to(self, handle: Value) -> list[Value]:
        """The values that must keep the handle's type, because they pass to it or from it in any number of steps."""
        return list(reachable([handle], lambda value: [*self._targets.get(value, ()), *self._sources.get(value, ())]))

    def has_outside_source(self, value: Value) -> bool:
        """Whether the value may be a handle that no other value passed on."""
        return value not in self._sources or value in self._open

    def consumers(self, value: Value) -> list[Operation]:
        """The users that do anything but pass the value on to a known place."""
        return self._consumers.get(value, [])

    def writers(self, values: Iterable[Value]) -> list[Operation]:
        """The consumers that may do more than read."""
        return [op for value in values for op in self.consumers(value) if op.name not in READS or _is_hidden(op)]

    def callee(self, call: Operation) -> Func | None:
        """The function that takes the op's leading operands as arguments, and gives its results."""
        if call.name == "tf.BatchFunction":
            batched = self.calls.symbols.resolve(call, call.attributes["f"])
            return batched if isinstance(batched, Func) else None
        return callee_of(call, self.calls.symbols)

    def users(self, function: Func) -> list[Operation]:
        """The ops that run the function. The list of initializers only names it."""
        return [user for user in self.calls.users(function) if user.name != SESSION_INITIALIZER]

    def _captures(self, function: Func) -> int:
        """How many of the function's last arguments come only from operands of `tf.data` ops."""
        users = [] if function.is_public else self.calls.users(function)
        return min([len(captured_operands(user)) if self._capturer(user) else 0 for user in users], default=0)

    def _capturer(self, op: Operation) -> Func | None:
        """The function that takes the op's captured operands."""
        count = len(captured_operands(op))
        functions = referenced_functions(op, self.calls.symbols) if count else []
        return functions[0] if len(functions) == 1 and len(functions[0].arguments) >= count else None

    def _add(self, op: Operation) -> None:
        passed, rows = self._forwarding(op)
        is_known = rows is not None and all(_lines_up(passed, row) for row in rows) and not _is_hidden(op)
        for index, value in enumerate(passed if is_known else ()):
            if is_resource(value.type):
                for row in rows or ():
                    self._targets.setdefault(value, []).append(row[index])
                    self._sources.setdefault(row[index], []).append(value)
        for value, count in (Counter(op.operands) - Counter(passed if is_known else ())).items():
            self._consumers.setdefault(value, []).extend([op] * count)
        if not is_known:
            # What the op was to pass on is not followed, so its targets can hold anything.
            self._open.update([value for row in rows or () for value in row])

    def _forwarding(self, op: Operation) -> tuple[Row, list[Row] | None]:
        """The operands that the op passes on, and each row of values that they become. None if it is not known."""
        parent = op.parent
        # A StopGradient is opaque for its gradient, but gives the same handle.
        if passes_through(op, Likeness.SAME_RESOURCE, opaque=op.spec.dialect == "tf"):
            return op.operands, [op.results]
        if given := handover(op):
            return given.passed, given.rows
        if op.name == "func.return" and isinstance(parent, Func):
            callers = self._callers(parent)
            if callers is not None:
                return op.operands, [row for caller in callers for row in self._rows_of(caller, returning=True)]
        if (capturer := self._capturer(op)) and not capturer.is_declaration:
            captured = captured_operands(op)
            return captured, [capturer.arguments[-len(captured) :]]
        functions = self._functions_of(op)
        if functions and not any(function.is_declaration for function in functions):
            return call_arguments(op), self._rows_of(op, returning=False)
        return (), None

    def _functions_of(self, op: Operation) -> list[Func]:
        callee = self.callee(op)
        return [callee] if callee else branches_of(op, self.calls.symbols)

    def _rows_of(self, caller: Operation, returning: bool) -> list[Row]:
        arguments: list[Row] = [function.arguments for function in self._functions_of(caller)]
        if caller.interface(Loop):
            return [*arguments, caller.results]
        return [caller.results] if returning else arguments

    def _callers(self, function: Func) -> list[Operation] | None:
        """None if the function may be run in a way that is not followed, or has no body to follow."""
        users = self.calls.users(function)
        is_followed = all(function in self._functions_of(user) for user in users)
        return users if is_followed and not function.is_public and not function.is_declaration else None


def _lines_up(passed: Row, row: Row) -> bool:
    return len(row) >= len(passed) and all(is_resource(a.type) == is_resource(b.type) for a, b in zip(passed, row))


def _is_hidden(op: Operation) -> bool:
    """Whether the op stands in a region of an op that we know nothing about."""
    return any(not outer.spec.registered for outer in op.ancestors())
