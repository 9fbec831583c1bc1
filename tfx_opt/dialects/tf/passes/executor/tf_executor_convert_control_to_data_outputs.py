from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

from tfx_opt.analysis.cache import analysis_of
from tfx_opt.analysis.calls import CallGraph, branches_of, call_arguments, invoked_functions
from tfx_opt.analysis.nodes import payload
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.aliases import UNKNOWN, Resource, ResourceAliases, handles
from tfx_opt.dialects.tf.analysis.side_effects import SideEffects
from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.dialects.tf.ops.tf_executor import Graph, Island, control_operands, data_operands, inputs_of
from tfx_opt.dialects.tf.transforms.islands import require_exportable, wrap_in_island
from tfx_opt.ir import I32, Builder, Operation, TensorType, Value
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.ir.interfaces import Loop
from tfx_opt.pipeline import module_pass
from tfx_opt.support.walks import reachable
from tfx_opt.support.walks import strongly_connected_components as components

_TOKEN = TensorType((), I32)
_OVERLAP = "the iterations of this loop may now overtake the unknown effects of a condition"


class _Chain(NamedTuple):
    """The islands of a loop body that share resources, and those of them that the next iteration waits for."""

    islands: list[Island]
    last: list[Island]


@module_pass("tf-executor-convert-control-to-data-outputs")
def convert_control_outputs(module: Module, *, composite_tpuexecute_side_effects: bool = False) -> None:
    """Let iterations of a `tf.While` overlap, by turning its body's control outputs into loop variables.

    Each group of resources that are used together gets a token, so an op waits only for the last iteration's
    use of its own resources. A body with unknown effects is left alone. With
    `composite-tpuexecute-side-effects`, a variable on a composite device has a token for each device that uses it.

    As in TensorFlow, unknown effects in a condition, the loop's own or an inner loop's, do not prevent this.
    That is a hazard: it warns, and `--safe` leaves such a loop alone.
    """
    graphs = {function: require_exportable(function) for function in module.walk(Func)}
    calls, effects = analysis_of(module, CallGraph), analysis_of(module, SideEffects)
    composite = _composite_resources(calls, effects.aliases) if composite_tpuexecute_side_effects else set()
    plans: dict[Func, list[_Chain]] = {}
    lax = SideEffects(module, as_tensorflow=True)
    for function in calls.functions:
        if not control_operands(graphs[function].fetch):
            continue
        opaque = [payload(island) for island in function.walk(Island) if _is_opaque(island, effects)]
        chosen = lax if opaque and all(op.interface(Loop) and not op.regions for op in opaque) else effects
        if conditions := _conditions_if_convertible(function, calls, chosen):
            is_risky = opaque or any(_accessed(condition, effects) for condition in conditions)
            if not is_risky or take_hazard(function, _OVERLAP):
                plans[function] = _find_chains(graphs[function], chosen, composite)
    for body, chains in plans.items():
        _remove_control_outputs(graphs[body])
        _thread_tokens(body, graphs[body], chains)
    for body, chains in plans.items():
        _extend_loops(calls.users(body), len(chains), calls)


def _is_opaque(op: Operation, effects: SideEffects) -> bool:
    return any(access.resource is UNKNOWN for access in effects.accesses(op))


def _accessed(function: Func, effects: SideEffects) -> list[Resource]:
    return [access.resource for island in function.walk(Island) for access in effects.accesses(island)]


def _conditions_if_convertible(body: Func, calls: CallGraph, effects: SideEffects) -> list[Func]:
    """The conditions of the loops that have this body, or nothing if they must stay as they are."""

    def is_loop_of_body(op: Operation) -> bool:
        return op.name == "tf.While" and op.get_symbol("body") == body.symbol != op.get_symbol("cond")

    loops = [user for user in calls.users(body) if is_loop_of_body(user)]
    if not loops or UNKNOWN in _accessed(body, effects):
        return []
    conditions = list(dict.fromkeys([branches_of(loop, calls.symbols)[0] for loop in loops]))
    if not all(is_loop_of_body(user) for function in [body, *conditions] for user in calls.users(function)):
        body.advise(f"@{body.symbol} keeps its control outputs, because it or its loop's condition has other uses")
        return []
    # No token orders a condition's accesses.
    known = [each for condition in conditions for each in _accessed(condition, effects) if each is not UNKNOWN]
    return [] if known else conditions


def _composite_resources(calls: CallGraph, aliases: ResourceAliases) -> set[Resource]:
    """The arguments that have one copy on each of several devices."""
    composite: set[Resource] = set()

    def passes_composite(user: Operation, callee: Func, index: int) -> bool:
        passed = call_arguments(user)[index : index + 1] if callee in invoked_functions(user, calls.symbols) else []
        return bool(passed) and composite.issuperset(aliases.resources_of(passed[0]))

    for function in reversed(calls.bottom_up()):
        users, attributes = calls.users(function), function.argument_attrs()
        for argument in handles(function.arguments):
            is_passed = users and all(passes_composite(user, function, argument.index) for user in users)
            if is_passed or "tf._composite_device" in attributes[argument.index]:
                composite.update(aliases.resources_of(argument))
    return composite


def _find_chains(graph: Graph, effects: SideEffects, composite: set[Resource]) -> list[_Chain]:
    islands = [node for node in graph.nodes if isinstance(node, Island)]
    links: dict[Hashable, list[Hashable]] = {}
    for island in islands:
        for key in _chained_resources(island, effects, composite):
            links.setdefault(island, []).append(key)
            links.setdefault(key, []).append(island)
    position = {island: index for index, island in enumerate(islands)}
    fetched = _fetched_through_barriers(graph)
    live = reachable(_producers(graph.fetch), _producers)
    chains = []
    for group in components(links, links.__getitem__):
        members = sorted([member for member in group if isinstance(member, Island)], key=position.__getitem__)
        writes = any(access.writes for member in members for access in effects.accesses(member))
        # A final access that only data ties to the fetch must also finish before the next iteration's first.
        final = {m for m in members if writes and m in live and live.keys().isdisjoint(effects.successors(m))}
        chains.append(_Chain(members, [member for member in members if member in fetched or member in final]))
    return chains


def _chained_resources(island: Island, effects: SideEffects, composite: set[Resource]) -> list[Hashable]:
    op = island.body.ops[0]
    resources = [access.resource for access in effects.accesses(op) if not access.resource.is_fresh]
    variables = [resource for handle in handles(op.operands) for resource in effects.aliases.resources_of(handle)]
    is_per_device = op.name == "tf.TPUExecuteAndUpdateVariables" and bool(composite) and composite.issuperset(variables)
    device = op.get_str("device") or ""
    return [(resource, device) if is_per_device or resource in composite else resource for resource in resources]


def _producers(node: Operation) -> list[Operation]:
    return [value.op for value in inputs_of(node) if value.op is not None]


def _is_barrier(node: Operation) -> bool:
    return isinstance(node, Island) and node.body.ops[0].name == "tf.NoOp"


def _fetched_through_barriers(graph: Graph) -> set[Operation]:
    fetched = {control.op for control in control_operands(graph.fetch) if control.op}
    for node in reversed(graph.nodes):
        if node in fetched and _is_barrier(node):
            fetched.update([control.op for control in node.operands if control.op])
    return fetched


def _remove_control_outputs(graph: Graph) -> None:
    fetched = _fetched_through_barriers(graph)
    graph.fetch.set_operands(data_operands(graph.fetch))
    for node in reversed(graph.nodes):
        if node in fetched and _is_barrier(node) and not node.is_used:
            node.erase()


def _thread_tokens(body: Func, graph: Graph, chains: list[_Chain]) -> None:
    first = graph.body.ops[0]

    def forward(token: Value, before: Operation, controls: list[Value]) -> Island:
        identity = Operation.create("tf.Identity", [token], [_TOKEN], location=body.location)
        return wrap_in_island(identity, before, controls)

    for chain in chains:
        token = body.body.add_argument(_TOKEN, body.location)
        start = forward(token, first, [])
        for island in chain.islands:
            island.add_operands([start.control])
        graph.fetch.add_operands(forward(token, graph.fetch, [island.control for island in chain.last]).outputs)
    if chains:
        graph.set_results([*graph.results, *[_TOKEN] * len(chains)])
        body.body.terminator.add_operands(graph.results[-len(chains) :])
        body.update_type()


def _extend_loops(loops: list[Operation], count: int, calls: CallGraph) -> None:
    for condition in dict.fromkeys([branches_of(loop, calls.symbols)[0] for loop in loops]):
        for _ in range(count):
            condition.body.add_argument(_TOKEN, condition.location)
        condition.update_type()
    for loop in loops:
        one = build_constant(Builder.before(loop), 1)
        island = loop.parent
        if isinstance(island, Island) and one.op is not None:
            one = wrap_in_island(one.op, island).outputs[0]
        loop.add_operands([one] * count)
        loop.set_results([*loop.results, *[_TOKEN] * count])
        if isinstance(island, Island):
            island.body.terminator.set_operands(loop.results)
            island.set_results([*island.outputs, *[_TOKEN] * count, island.control])
