"""Infers shapes one function at a time, until no function has anything new to tell another."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from functools import cache
from itertools import chain

from tfx_opt.analysis.calls import CallGraph, is_branch_or_loop, is_call
from tfx_opt.analysis.constants import constant_tensor
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.shapes.known_values import KnownValues
from tfx_opt.dialects.tf.shapes.refinement import meet
from tfx_opt.dialects.tf.transforms.shape_inference.retyping import CASTS, Retyper, build_cast
from tfx_opt.dialects.tf.transforms.shape_inference.steps import Steps
from tfx_opt.ir import Builder, ElementsAttr, IntegerType, Operation, Type, Value

_DEEPEST_NESTING = 40
"""Callees are inferred as their calls are reached. Below this depth they wait their turn, to spare the stack."""
_MOST_RUNS_OF_A_FUNCTION = 100


class ModuleInference:
    """Refines the types in a module. A function is swept at most `max_iterations` times in one go."""

    def __init__(
        self, module: Operation, max_iterations: int, *, is_thorough: bool = False, rewrites_carried: bool = False
    ) -> None:
        self.rewrites_carried = rewrites_carried
        self.retyper = Retyper()
        self.values = KnownValues(is_thorough=is_thorough)
        self.calls = CallGraph(module)
        self.users_of = cache(self.calls.users)
        self.max_iterations = max_iterations
        self._module = module
        self._steps = Steps(self)
        self._recursive = set(self.calls.recursive_functions())
        self._queue: deque[Func] = deque()
        self._queued: set[Func] = set()
        self._settled: set[Func] = set()
        self._active: list[Func] = []
        self._runs: dict[Func, int] = {}
        self._passed_constants: dict[Func, list[ElementsAttr | None]] = {}
        self._dissenters: dict[Func, list[Operation]] = {}

    def run(self) -> None:
        """Infer every function, `@main` first."""
        for function in sorted(self.calls.functions, key=lambda function: function.symbol != "main"):
            self.revisit(function)
        while self._queue:
            function = self._queue.popleft()
            self._queued.remove(function)
            self.infer(function)

    def revisit(self, function: Func) -> None:
        """Note that something which the function depends on has changed."""
        self._settled.discard(function)
        if function not in self._queued:
            self._queued.add(function)
            self._queue.append(function)

    def set_arguments(self, function: Func, types: Sequence[Type]) -> None:
        if function.is_declaration or len(types) != len(function.arguments):
            return
        before = self.retyper.changes
        self.retyper.retype_arguments(function.body, list(types))
        if self.retyper.changes != before:
            function.set_type(function.body.argument_types, function.type.results)
            self.revisit(function)

    def pass_types(self, user: Operation, callee: Func, types: Sequence[Type]) -> None:
        """Specialise a function for these argument types, if all its callers agree, and infer it."""
        is_up_to_date = is_call(user) and tuple(types) == callee.type.inputs and callee not in self._recursive
        if is_up_to_date or self._has_one_signature(callee):
            self.set_arguments(callee, types)
            self.infer(callee)

    def pass_constants(self, call: Operation, callee: Func, operands: Sequence[Value]) -> None:
        """Let the only call of a function and its body know one another's constants."""
        if callee.is_declaration or callee in self._recursive or len(self.users_of(callee)) != 1:
            return
        for argument, operand in zip(callee.arguments, operands):
            self.values.link(argument, operand)
        if len(returns := callee.returns) == 1:
            for result, returned in zip(call.results, returns[0].operands):
                self.values.link(result, returned)
        # Other operands are not worth folding just to learn whether the callee needs another look.
        constants = [self.values.constant(x) if _may_describe_a_shape(x.type) else constant_tensor(x) for x in operands]
        if any(constants) and constants != self._passed_constants.get(callee):
            self._passed_constants[callee] = constants
            self.revisit(callee)

    def _has_one_signature(self, callee: Func) -> bool:
        users = self.users_of(callee)
        if callee in self._recursive:
            return False
        if len(users) == 1:
            return True
        # Asking first the user that disagreed last time keeps a function with many calls from costing their square.
        types = users[0].operand_types
        suspects = chain(self._dissenters.get(callee, ()), users)
        dissenter = next((user for user in suspects if not is_call(user) or user.operand_types != types), None)
        if dissenter is None:
            return True
        if callee not in self._dissenters and any(map(is_branch_or_loop, users)):
            callee.warn(f"expected control flow function @{callee.symbol} to have exactly 1 use, found {len(users)}.")
        self._dissenters[callee] = [dissenter]
        return False

    def infer(self, function: Func) -> None:
        if function in self._settled or function.is_declaration:
            return
        if function in self._active or len(self._active) >= _DEEPEST_NESTING:
            self.revisit(function)
            return
        self._runs[function] = self._runs.get(function, 0) + 1
        self._settled.add(function)
        self._active.append(function)
        outer_changes = self.retyper.changes
        is_stable = self._steps.sweep_until_stable(function)
        self.retyper.changes = outer_changes
        self._active.pop()
        if not is_stable or self._runs[function] > _MOST_RUNS_OF_A_FUNCTION + len(self.calls.functions):
            function.warn(f"shape inference did not reach stable state after {self.max_iterations} iterations")
            error = self._module.plain_error(
                f"shape inference pass did not reach convergence after {self.max_iterations}"
            )
            raise error.hint("raise the limit with the option max-iterations")
        self._update_signature(function)

    def _update_signature(self, function: Func) -> None:
        if len(returns := function.returns) != 1:
            return
        for index in range(len(returns[0].operands)):
            _see_through_cast(returns[0], index)
        if tuple(returns[0].operand_types) != function.type.results:
            function.update_type()
            for user in self.users_of(function):
                self.retyper.stale.add(user)
                caller = user.enclosing(Func)
                if caller is not None and caller not in self._active[-1:]:
                    self.revisit(caller)
            if self._active:
                self.retyper.changes += 1


def _may_describe_a_shape(type: Type) -> bool:
    return isinstance(type.element, IntegerType) and (type.rank or 0) <= 2


def _see_through_cast(end: Operation, index: int) -> None:
    """Return what a cast was given, if the cast only hides some of its shape."""
    cast = end.operands[index].defined_by(*CASTS)
    if cast is None:
        return
    source, result = cast.operands[0], cast.result
    type = meet(result.type, source.type)
    if type is result.type:
        return
    if exact := source if type is source.type else build_cast(Builder.before(end), source, type):
        end.set_operand(index, exact)
        if not result.is_used:
            cast.erase()
