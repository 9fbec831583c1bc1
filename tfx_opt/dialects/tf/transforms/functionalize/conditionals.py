"""Gathers conditional nodes into `tf.If` and `tf.Case` ops, nested as their paths are."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from heapq import heappop, heappush

from tfx_opt.dialects.tf.ops.tf_executor import CONTROL
from tfx_opt.dialects.tf.ops.tf_type import ShapeAttr
from tfx_opt.dialects.tf.transforms.functionalize.liveness import Choice, Liveness
from tfx_opt.dialects.tf.transforms.functionalize.nesting import Nesting, Place, Turn
from tfx_opt.dialects.tf.transforms.functionalize.nodes import GraphFunction, Library, add_island, data_only, placement
from tfx_opt.ir import AttributeLike, Builder, DenseElementsAttr, Operation, TensorType, Type, Value
from tfx_opt.ir.elements import is_numeric


class Structurer:
    def __init__(self, liveness: Liveness, library: Library) -> None:
        self._nesting = Nesting(liveness)
        self._library = library

    def needs(self, node: Operation, decided: Collection[Choice]) -> list[Value]:
        """What the node uses, and the selectors that decide whether it runs."""
        return self._nesting.needs([node], decided, set())

    def emit(
        self,
        nodes: Sequence[Operation],
        wanted: Sequence[Value],
        build: Builder,
        scope: dict[Value, Value],
        decided: frozenset[Choice] = frozenset(),
    ) -> None:
        """Build islands that do what `nodes` do, where the `decided` choices have gone their way.

        `scope` learns what stands for each of the `wanted` values. Controls from other nodes are left to the caller.
        """
        places, needs = self._nesting.level(nodes, decided)
        users: dict[Value, list[Operation | None]] = {value: [None] for value in wanted}
        for node in nodes:
            for value in needs[node]:
                users.setdefault(value, []).append(node)
        groups = list(_schedule(places, needs, users))
        for group, escaping in zip(groups, self._escaping(groups, wanted, decided)):
            if choice := places[group[0]].choice:
                self._emit_branches(choice, {node: places[node] for node in group}, escaping, build, scope, decided)
            else:
                controls = dict.fromkeys(scope[value] for value in group[0].operands if value in scope)
                build.insert(group[0].clone(scope)).set_operands(controls)

    def _escaping(
        self, groups: Sequence[Sequence[Operation]], wanted: Sequence[Value], decided: Collection[Choice]
    ) -> list[list[Value]]:
        """For each group, the results that a later group or the caller needs."""
        needed, seen, escaping = set(wanted), set[Turn](), []
        for group in reversed(groups):
            escaping.append([value for node in group for value in data_only(node.results) if value in needed])
            needed.update(self._nesting.needs(group, decided, seen))
        return escaping[::-1]

    def _emit_branches(
        self,
        choice: Choice,
        group: Mapping[Operation, Place],
        escaping: Sequence[Value],
        build: Builder,
        scope: dict[Value, Value],
        decided: frozenset[Choice],
    ) -> None:
        decided |= {choice}
        merges = [node for node, place in group.items() if place.side is None]
        # A gradient uses values of the forward branch directly, in a later branch on the same choice.
        exports = {value: side for value in escaping if value.op and (side := group[value.op].side) is not None}
        outside = {value: None for value in self._nesting.needs(group, decided, set()) if value.op not in group}
        inputs = data_only(outside)
        like = merges[0] if merges else next(iter(group))
        references, is_stateless = [], True
        for side in range(choice.sides):
            function = GraphFunction(inputs, like.location)
            merged = [merge.operands[side] for merge in merges]
            wanted = merged + [value for value in exports if exports[value] == side]
            members = [node for node, place in group.items() if place.side == side]
            self.emit(members, wanted, function.build, function.scope, decided)
            results = [function.scope[value] for value in merged] + [
                function.scope[value] if exports[value] == side else _stand_in(function.build, value.type)
                for value in exports
            ]
            is_stateless &= function.is_stateless
            role = "case_branch" if choice.is_index else ("if_else_branch", "if_then_branch")[side]
            references.append(self._library.add(role, function, results))
        attributes: dict[str, AttributeLike] = {**(placement(like) if merges else {}), "is_stateless": is_stateless}
        attributes |= (
            {"branches": references} if choice.is_index else dict(zip(("else_branch", "then_branch"), references))
        )
        outputs = [*[merge.results[0] for merge in merges], *exports]
        island = add_island(
            Builder(build.block, location=like.location),
            "tf.Case" if choice.is_index else "tf.If",
            [scope.get(value, value) for value in (choice.selector, *inputs)],
            [value.type for value in outputs],
            attributes,
            [scope[value] for value in outside if value.type is CONTROL and value in scope],
        )
        scope.update(zip(outputs, island.outputs))
        scope.update({node.results[-1]: island.control for node in group})


def _stand_in(build: Builder, type: Type) -> Value:
    """A result that only the other branch computes, and that nothing reads when this one is taken."""
    shape = tuple([max(size, 0) for size in type.shape or ()])
    if is_numeric(type.element):
        zeros = DenseElementsAttr.of(TensorType(shape, type.element), [] if 0 in shape else [0])
        return add_island(build, "tf.Const", (), [zeros.type], {"value": zeros}).results[0]
    return add_island(build, "tf.FakeParam", (), [type], {"shape": ShapeAttr(shape)}).results[0]


def _schedule(
    places: Mapping[Operation, Place],
    needs: Mapping[Operation, list[Value]],
    users: Mapping[Value, list[Operation | None]],
) -> Iterator[list[Operation]]:
    """Each node that stays, alone, and the others in groups, one for each If. Every group follows what it uses.

    A branch is put off for as long as anything else can run, so that it is seldom split.
    """
    positions = {node: position for position, node in enumerate(places)}
    producers = {node: {value.op: None for value in needs[node] if value.op and value.op in places} for node in places}
    consumers: dict[Operation, list[Operation]] = {node: [] for node in places}
    for node in places:
        for producer in producers[node]:
            consumers[producer].append(node)

    def can_share(producer: Operation, user: Operation | None) -> bool:
        choice, side = places[producer]
        return side is not None and user is not None and places[user] in ((choice, side), (choice, None))

    missing = {node: len(producers[node]) for node in places}
    queue: list[tuple[bool, int, Operation]] = []
    ends: dict[Choice, list[Operation]] = {}  # The ready nodes that something beyond their If is waiting for.
    done: set[Operation] = set()

    def release(producer: Operation, within_group: bool) -> list[Operation]:
        followers = [user for user in consumers[producer] if can_share(producer, user) == within_group]
        for user in followers:
            missing[user] -= 1
        return [user for user in followers if not missing[user]]

    def admit(ready: list[Operation]) -> None:
        for node in ready:
            choice, own_users = places[node].choice, [user for value in node.results for user in users.get(value, ())]
            if not own_users or not all(can_share(node, user) for user in own_users):
                heappush(queue, (choice is not None, positions[node], node))
                if choice is not None:
                    ends.setdefault(choice, []).append(node)
            ready += release(node, within_group=True)

    admit([node for node in places if not missing[node]])
    while queue:
        if (first := heappop(queue)[-1]) in done:
            continue
        choice = places[first].choice
        group = [first] if choice is None else ends.pop(choice)
        done.update(group)
        for node in group:
            earlier = [producer for producer in producers[node] if producer not in done]
            done.update(earlier)
            group += earlier
        yield sorted(group, key=positions.__getitem__)
        admit([user for node in group for user in release(node, within_group=False)])
