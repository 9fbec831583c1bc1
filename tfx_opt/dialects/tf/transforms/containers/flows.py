"""The values that one tensor list, or one handle, becomes as it passes through branches, loops and calls."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tfx_opt.analysis.calls import CallGraph, invoked_functions
from tfx_opt.analysis.forwarding import forwards, handover
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.tf_type import HandleType
from tfx_opt.dialects.tf.transforms.casts import cast_to
from tfx_opt.dialects.tf.transforms.containers.signatures import forget_signature, update_signature
from tfx_opt.ir import UNIT, Builder, Operation, TensorType, Type, Value
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.ir.interfaces import ControlFlow, Likeness, Loop
from tfx_opt.ir.value import Use
from tfx_opt.support.walks import reachable

IDENTICAL_SHAPES = "_identical_element_shapes"
"""Marks a new list whose items are promised to be of one shape, as those of a tensor array can be."""


class Flow(NamedTuple):
    """Values that pass into one another."""

    sources: list[Value]
    """Those that an ordinary op gives, or a caller from outside the module."""
    uses: list[Use]
    """By ordinary ops, or by the return of a function that is called from outside."""
    received: list[Value]
    """The others: arguments, and results of control flow and of identities."""
    passed: list[Use]
    """The uses that lead to those."""

    @property
    def functions(self) -> list[Func]:
        """Those whose signatures it crosses."""
        holders = [value.block.parent for value in self.received if value.op is None and value.block]
        holders += [user.parent for user, _ in self.passed if user.name == "func.return"]
        return list({holder: None for holder in holders if isinstance(holder, Func)})

    @property
    def public_functions(self) -> list[Func]:
        """To change the flow's type is a hazard if there are any."""
        return [function for function in self.functions if function.is_public]


class Flows:
    """Finds the flows of one module. It does not notice later edits."""

    def __init__(self, module: Operation) -> None:
        self._neighbours: dict[Value, list[Value]] = {}
        self._received: set[Value] = set()
        self._passed: set[Use] = set()
        self._graph = CallGraph(module)
        self._is_inner = {function: self._is_only_invoked(function) for function in self._graph.functions}
        for op in module.walk():
            for use, target in self._steps(op):
                self.join(use[0].operands[use[1]], target)
                self._passed.add(use)
                self._received.add(target)

    def join(self, first: Value, second: Value) -> None:
        """Count two values as one flow, such as a list before and after a write."""
        self._neighbours.setdefault(first, []).append(second)
        self._neighbours.setdefault(second, []).append(first)

    def through(self, seeds: Iterable[Value]) -> list[Flow]:
        """The flows that these values are in, each once."""
        flows, seen = [], set[Value]()
        for seed in seeds:
            if seed not in seen:
                values = reachable([seed], lambda value: self._neighbours.get(value, ()))
                seen.update(values)
                uses = [use for value in values for use in reversed(value.uses)]
                flow = Flow(
                    sources=[value for value in values if value not in self._received],
                    uses=[use for use in uses if use not in self._passed],
                    received=[value for value in values if value in self._received],
                    passed=[use for use in uses if use in self._passed],
                )
                flows.append(flow)
        return flows

    def _steps(self, op: Operation) -> Iterator[tuple[Use, Value]]:
        if given := handover(op):
            for row in given.rows:
                yield from _pairs(op, given.start, row[: len(given.passed)])
        elif forwarder := forwards(op, Likeness.SAME_RESOURCE, opaque=True):
            for index, operand in enumerate(op.operands):
                alike = [result for result in forwarder.targets(index) if _same_kind(result.type, operand.type)]
                yield from [((op, index), result) for result in alike]
        elif control := op.interface(ControlFlow):
            yield from self._steps_through_functions(control)

    def _steps_through_functions(self, control: ControlFlow) -> Iterator[tuple[Use, Value]]:
        op = control.op
        functions = invoked_functions(op, self._graph.symbols)
        if not functions or not all(self._is_inner.get(function) for function in functions):
            return
        for function in functions:
            yield from _pairs(op, control.first_argument, function.arguments)
        if isinstance(control, Loop):
            yield from _pairs(op, 0, op.results)
            functions = functions[1:]
        for function in functions:
            for end in function.returns:
                yield from _pairs(end, 0, op.results)

    def _is_only_invoked(self, function: Func) -> bool:
        """Whether all its users can be seen through, unlike a dataset's op, say."""
        users = self._graph.users(function)
        return not function.is_declaration and all(user.interface(ControlFlow) for user in users)


def _pairs(op: Operation, start: int, targets: Sequence[Value]) -> Iterator[tuple[Use, Value]]:
    return (((op, index), target) for index, target in zip(range(start, len(op.operands)), targets))


def _same_kind(first: Type, second: Type) -> bool:
    """Handles count as one kind, whatever they say that they hold."""
    return first.element is second.element or (
        isinstance(first.element, HandleType) and type(first.element) is type(second.element)
    )


def retype(flow: Flow, type: TensorType) -> None:
    """Give a type to the values that the flow receives. Replace its sources next, and then call `settle`.

    At the edges of regions the shape is left to tf-shape-inference, as in TensorFlow.
    """
    for function in flow.public_functions:
        take_hazard(function, "the signature of this public function changes")
    for value in flow.received:
        holder = value.op or (value.block.parent if value.block else None)
        is_at_region = holder is not None and bool(holder.regions) and not isinstance(holder, Func)
        value.set_type(type.with_shape(None) if is_at_region else type)


def settle(flow: Flow, type: TensorType) -> None:
    """Bring signatures, and the ops that pass the flow on, into line with its type."""
    for user, index in flow.passed:
        if user.name in ("func.call", "func.return"):
            user.set_operand(index, cast_to(Builder.before(user), user.operands[index], type))
    for op in {value.op: None for value in flow.received if value.op}:
        forget_signature(op)
        if op.name in ("tf.While", "tf.WhileRegion") and not type.has_static_shape:
            op.set_attr("shape_invariant", UNIT)
    for function in flow.functions:
        arguments = [value.index for value in flow.received if value.op is None and value.block is function.body]
        update_signature(function, arguments)
