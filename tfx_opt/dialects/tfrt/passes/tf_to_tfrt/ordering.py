"""Which ops take a chain, and whose chains each of them waits for."""

from __future__ import annotations

from tfx_opt.analysis.calls import CallGraph
from tfx_opt.analysis.effects import is_effect_free
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.tf.analysis.side_effects import SideEffects
from tfx_opt.dialects.tf.transforms.partitioned_calls import build_partitioned_call
from tfx_opt.ir import FALSE, Builder, FunctionType, Operation, SymbolRefAttr
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.ir.interfaces import Branch, Call, ControlFlow, Loop

_FLOWING = {f"tf.TensorArray{name}V3" for name in ("", "Read", "Write", "Gather", "Scatter", "Concat", "Split", "Size")}


class Ordering:
    """Making one rewrites the control flow that claims to be free of effects but is not, so that it is ordered."""

    def __init__(self, module: Operation) -> None:
        calls = CallGraph(module)
        self._symbols = calls.symbols
        self._trusts_flows = _trusts_flows(module)
        self._stateful: set[Operation | None] = set()
        for group in calls.components():
            if any(function.is_declaration or any(map(self._has_effects, function.body.ops)) for function in group):
                self._stateful.update(group)
        bodies = [function.body for function in functions_in(module) if not function.is_declaration]
        for op in [op for body in bodies for op in body.ops]:
            if (flow := op.interface(ControlFlow, opaque=True)) and self._has_effects(op):
                _admit_effects(op, flow)
        self._effects = SideEffects(module)
        self._waits: dict[Operation, list[Operation]] = {}
        self._chained: set[Operation] = set()
        for body in bodies:
            for op in body.without_terminator():
                self._order(op)

    def is_chained(self, op: Operation) -> bool:
        return op in self._chained

    def waits(self, op: Operation) -> list[Operation]:
        """The chained ops that must be done before a chained op runs."""
        return self._waits[op]

    def last_effects(self, function: Func) -> list[Operation]:
        """The chained ops that no other waits for."""
        chained = list(filter(self.is_chained, function.body.ops))
        awaited = {earlier for op in chained for earlier in self._waits[op]}
        return [op for op in chained if op not in awaited]

    def _has_effects(self, op: Operation) -> bool:
        if flow := op.interface(ControlFlow, opaque=True):
            return any(self._symbols.resolve(op, reference) in self._stateful for reference in flow.references)
        return op.spec.dialect == "tf" and not is_effect_free(op) and not (self._trusts_flows and op.name in _FLOWING)

    def _order(self, op: Operation) -> None:
        """An op without a chain hands on what it would have waited for."""
        earlier = self._effects.predecessors(op)
        waits = [each for other in earlier for each in ([other] if other in self._chained else self._waits[other])]
        self._waits[op] = list(dict.fromkeys(waits))
        if self._has_effects(op) or (op.interface(Branch) and op.attributes.get("is_stateless") is FALSE):
            self._chained.add(op)


def _trusts_flows(module: Operation) -> bool:
    """Closing an array has no flow, and the writes to a gradient add up whichever flow they have."""
    users = [op for op in module.walk() if op.name.startswith("tf.TensorArray")]
    if not users or any(op.name not in _FLOWING for op in users):
        return False
    return take_hazard(users[0], "the ops on tensor arrays get no chains, so only their flows order them")


def _admit_effects(op: Operation, flow: ControlFlow) -> None:
    build = Builder.before(op)
    if isinstance(flow, Call):
        assert isinstance(flow.reference, SymbolRefAttr)
        type = FunctionType((), tuple(op.result_types))
        op.replace_with(build_partitioned_call(build, flow.reference, type, flow.arguments, stateful=True))
        return
    assert isinstance(flow, Loop | Branch)
    name = "tf.While" if isinstance(flow, Loop) else "tf.Case" if flow.by_index else "tf.If"
    op.replace_with(build.op(name, op.operands, op.result_types, {**op.attributes, "is_stateless": FALSE}))
