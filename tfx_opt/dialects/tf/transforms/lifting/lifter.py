"""Lifts variables through nested control flow and calls, from the inside out."""

from __future__ import annotations

from tfx_opt.analysis.calls import CallGraph, branches_of, call_arguments, callee_of, is_branch_or_loop
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.aliases import ResourceAliases, handles
from tfx_opt.dialects.tf.analysis.entry_points import PARTITIONED_CALLS
from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.dialects.tf.transforms.casts import cast_to
from tfx_opt.dialects.tf.transforms.lifting.cleanup import Cleaner
from tfx_opt.dialects.tf.transforms.lifting.from_functions import (
    LiftedCallee,
    call_lifted,
    lift_callee,
    lift_from_branches,
    lift_from_loop,
    usages_in,
)
from tfx_opt.dialects.tf.transforms.lifting.from_regions import lift_from_regions
from tfx_opt.dialects.tf.transforms.lifting.local_edits import (
    erase_unread_variables,
    forward_assignments,
    replace_loosely,
)
from tfx_opt.dialects.tf.transforms.lifting.ownership import Functions
from tfx_opt.dialects.tf.transforms.lifting.sharing import merge_arguments, repeated_arguments, unify_handles
from tfx_opt.ir import I1, Block, Builder, Operation
from tfx_opt.ir.interfaces import Loop


def lift_clusters(module: Operation, clusters: list[Operation]) -> None:
    """Move the reads and assignments in each cluster to before and after it."""
    aliases, calls = ResourceAliases(module), CallGraph(module)
    liftable = []
    for cluster in clusters:
        if shared := unify_handles(cluster, aliases, calls):
            cluster.advise(f"no variable is lifted from this cluster, because it has several handles to {shared}")
        else:
            liftable.append(cluster)
    lifter = _Lifter(module, assume_initialized=True)
    for cluster in liftable:
        lifter.cleaner.clean(cluster)
    for cluster in liftable:
        lifter.lift_block(cluster.body)
        lift_from_regions(cluster)
    lifter.finish()


def lift_to_top(module: Operation, function: Func) -> None:
    """Move the reads and assignments in a function's control flow and calls to its own body."""
    if shared := unify_handles(function, ResourceAliases(module), CallGraph(module)):
        raise function.error(f"has several handles to {shared}, so its reads and assignments cannot be moved").hint(
            "open the variable once, and pass its handle on; the pass inline may do that"
        )
    lifter = _Lifter(module, assume_initialized=False)
    lifter.cleaner.clean(function)
    lifter.lift_block(function.body)
    lifter.finish()


class _Lifter:
    def __init__(self, module: Operation, *, assume_initialized: bool) -> None:
        self._functions = Functions(module)
        self.cleaner = Cleaner(self._functions)
        self._assume_initialized = assume_initialized
        self._entered: dict[Func, bool] = {}
        """Whether each function that has been entered is finished. One that is not is being called recursively."""
        self._callees: dict[Func, LiftedCallee | None] = {}

    def lift_block(self, block: Block) -> None:
        if self._assume_initialized:
            _fold_initialization_checks(block)
        for op in block.ops:
            if op.name in PARTITIONED_CALLS:  # As in TensorFlow, any other call keeps its handles.
                self._lift_call(op)
            elif not is_branch_or_loop(op):
                continue
            elif not op.regions:
                self._lift_control_flow(op)
            elif op.interface(Loop) or not handles(call_arguments(op)):  # An argument might be a captured handle too.
                for region in op.regions:
                    self.lift_block(region.entry)
                lift_from_regions(op)
        forward_assignments(block)
        erase_unread_variables(block)

    def finish(self) -> None:
        """Cast what a function returns, where an erased op leaves it with another type than its signature has."""
        for function in self.cleaner.cleaned | self._entered:
            end = function.body.terminator
            for index, (value, type) in enumerate(zip(end.operands, function.type.results)):
                end.set_operand(index, cast_to(Builder.before(end), value, type))

    def _lift_inside(self, function: Func) -> bool:
        if function not in self._entered:
            self._entered[function] = False
            self.lift_block(function.body)
            self._entered[function] = True
        return self._entered[function]

    def _lift_control_flow(self, op: Operation) -> None:
        functions = branches_of(op, self._functions.symbols)
        if repeats := repeated_arguments(op, functions):
            functions = self._functions.own_branches(op)
            for function in functions:
                merge_arguments(function, repeats)
        is_loop = op.interface(Loop) is not None
        in_order = functions[::-1] if is_loop else functions
        finished = [self._lift_inside(function) for function in in_order]
        if not all(finished) or not (usages := usages_in(in_order)):
            return
        functions = self._functions.own_branches(op)
        if is_loop:
            lift_from_loop(op, functions[0], functions[1], usages)
        else:
            lift_from_branches(op, functions, usages)

    def _lift_call(self, call: Operation) -> None:
        callee = callee_of(call, self._functions.symbols)
        if callee is None or callee.parent is not call.enclosing("builtin.module"):
            raise call.error("resource lifting does not support call with nested references.")
        if self._entered.get(callee) is False:
            return
        if repeats := repeated_arguments(call, [callee]):
            callee = self._functions.copy(callee, "_merged")
            merge_arguments(callee, repeats)
        if callee not in self._callees:
            self._lift_inside(callee)
            self._callees[callee] = lift_callee(callee, self._functions)
        if lifted := self._callees[callee]:
            call_lifted(call, lifted)


def _fold_initialization_checks(block: Block) -> None:
    checks = [op for op in block.ops if op.name == "tf.VarIsInitializedOp"]
    if checks:
        true = build_constant(Builder.before(checks[0]), True, I1)
        for check in checks:
            replace_loosely(check.result, true)
            check.erase()
