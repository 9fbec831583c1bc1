"""What an edge of an executor graph stands for, besides the value that it carries.

A node runs only if all its inputs are live, in the loop frame that they are in, and after the effects that led to them.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

from tfx_opt.analysis.callee_effects import hidden_change, hidden_effect
from tfx_opt.analysis.effects import is_effect_free, only_reads
from tfx_opt.analysis.forwarding import origin_of
from tfx_opt.dialects.tf.ops.tf_executor import CONTROL, SOURCE, Graph, data_operands, inputs_of
from tfx_opt.ir import Operation, Value
from tfx_opt.ir.spec import TERMINATOR

_SWITCHES = ("tf_executor.Switch", "tf_executor._SwitchN")


class Guard(NamedTuple):
    """Output `side` of the switches on `cause`, which have `sides` outputs; or a frame's name; or an opaque merge."""

    loop_depth: int
    cause: Hashable
    side: int = 0
    sides: int = 0


class Prerequisites(NamedTuple):
    """`effects` and `ordered` have a bit for each node with effects that comes before."""

    guards: frozenset[Guard] = frozenset()
    """All must hold for the value to be live."""
    effects: int = 0
    ordered: int = 0
    """Those that a user may count on: writes, and whatever is behind a control edge."""

    def joined(self, other: Prerequisites) -> Prerequisites:
        if other is self or other is NOTHING:
            return self
        if self is NOTHING:
            return other
        guards = self.guards if other.guards <= self.guards else self.guards | other.guards
        return Prerequisites(guards, self.effects | other.effects, self.ordered | other.ordered)

    def are_met_by(self, other: Prerequisites) -> bool:
        return self.guards <= other.guards and not self.ordered & ~other.effects

    @property
    def loop_depth(self) -> int:
        return max([guard.loop_depth for guard in self.guards], default=0)


NOTHING = Prerequisites()


def prerequisites_in(
    graph: Graph, extra_inputs: Mapping[Operation, Sequence[Value]], *, with_effects: bool = True
) -> dict[Value, Prerequisites]:
    """The prerequisites of each node's results, as if the nodes had these inputs too. Effects are slow to find."""
    known: dict[Value, Prerequisites] = {}
    effects = {node: ops for node in graph.nodes if with_effects and (ops := _ops_with_effects(node))}
    bit = 1
    for node in graph.nodes:
        own = NOTHING
        for value in [*inputs_of(node), *extra_inputs.get(node, ())]:
            own = own.joined(known.get(value, NOTHING))
        if not node.regions:
            own = Prerequisites(_guards_after(node, own, known), own.effects, own.ordered)
        # A back edge stands for whatever the last iteration did.
        if node in effects or (effects and node.name == SOURCE):
            writes = node.name == SOURCE or any(hidden_change(op) or not only_reads(op) for op in effects[node])
            own = Prerequisites(own.guards, own.effects | bit, own.ordered | bit * writes)
            bit <<= 1
        for result in node.results:
            if result.type is CONTROL:
                known[result] = own if own.ordered == own.effects else own._replace(ordered=own.effects)
            elif node.name in _SWITCHES:
                cause = origin_of(node.operands[1], into_regions=True)  # The switches of one `cond` share it.
                guard = Guard(own.loop_depth, cause, result.index, len(node.results) - 1)
                known[result] = Prerequisites(own.guards | {guard}, own.effects, own.ordered)
            else:
                known[result] = own
    return known


def _ops_with_effects(node: Operation) -> list[Operation]:
    ops = node.body.ops if node.regions else []
    return [op for op in ops if TERMINATOR not in op.spec.traits and (not is_effect_free(op) or hidden_effect(op))]


def _guards_after(node: Operation, inputs: Prerequisites, known: Mapping[Value, Prerequisites]) -> frozenset[Guard]:
    match node.name:
        case "tf_executor.Enter":
            return inputs.guards | {Guard(inputs.loop_depth + 1, node.get_str("frame_name"))}
        case "tf_executor.Exit":
            return frozenset([guard for guard in inputs.guards if guard.loop_depth < inputs.loop_depth])
        case "tf_executor.ControlTrigger":  # It ignores deadness, but not frames.
            return frozenset([guard for guard in inputs.guards if isinstance(guard.cause, str)])
        case "tf_executor.Merge":
            ways = [known.get(value, NOTHING).guards for value in data_operands(node) if not value.defined_by(SOURCE)]
            return _merged(ways, Guard(inputs.loop_depth, node))
    return inputs.guards


def _merged(ways: list[frozenset[Guard]], opaque: Guard) -> frozenset[Guard]:
    """A merge is live if any input is. That needs no guard of its own if the inputs are all the sides of a switch."""
    common = frozenset.intersection(*ways) if ways else frozenset()
    extras = [guards - common for guards in ways]
    sides = {guard for extra in extras if len(extra) == 1 for guard in extra}
    is_whole = len({guard.cause for guard in sides}) == 1 and all(guard.sides == len(sides) for guard in sides)
    return common if is_whole or not all(extras) else common | {opaque}
