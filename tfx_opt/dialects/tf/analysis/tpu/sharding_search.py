"""Finds the sharding that a computation asks for on an argument or a result."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from heapq import heappop, heappush
from itertools import count

from tfx_opt.analysis.calls import callee_of
from tfx_opt.dialects.tf.ops.device_names import REPLICATED_CORE, parse_device
from tfx_opt.dialects.tf.ops.markers import DEVICE
from tfx_opt.dialects.tf.ops.sharding import SHARDING, on_core, sharding_of
from tfx_opt.dialects.tf.ops.tpu_topology import cores_per_replica
from tfx_opt.ir import DYNAMIC, Operation, Shape, StringAttr, SymbolTables, Value
from tfx_opt.ir.interfaces import Loop

_SHARDING_OP = "tf.XlaSharding"
_KEEP_SHAPE = frozenset(
    {"SameOperandsAndResultTypeResolveRef", "SameOperandsAndResultShape", "OperandsSameAsResultsTypeOrRef"}
)
_ELEMENTWISE = frozenset({"CwiseBinary", "SameOperandsAndResultElementTypeResolveRef"})


class ShardingSearch:
    """Follows values through the ops that keep a tensor's layout, to an op that states a sharding.

    Every value on the way remembers its answer, so a function is searched once however often it is called.
    """

    def __init__(self, symbols: SymbolTables) -> None:
        self._symbols = symbols
        self._nearest: dict[Value, tuple[int, Operation] | None] = {}
        """The user that `after` finds, and how many steps away it is."""
        self._first: dict[Value, Operation | None] = {}

    def after(self, argument: Value, call: Operation) -> StringAttr | None:
        """The sharding of the nearest user that has one. Errors are raised at `call`."""
        if argument not in self._nearest:
            self._find_nearest(self._explore(argument))
        if (nearest := self._nearest[argument]) is None:
            return None
        _, user = nearest
        return sharding_of(user, call) if user.name == _SHARDING_OP else _pinned(user, call)

    def before(self, result: Value, call: Operation) -> StringAttr | None:
        """The sharding of the first producer that has one, trying last operands first."""
        if (producer := self._find_first(result)) is None:
            return None
        found = sharding_of(producer, call)
        return found if found or producer.name == _SHARDING_OP else _pinned(producer, call)

    def _explore(self, start: Value) -> dict[Value, list[Value]]:
        """Where each value leads that has no answer yet, and no user to give it one."""
        onward: dict[Value, list[Value]] = {}
        pending = [start]
        while pending:
            value = pending.pop()
            if value in onward or value in self._nearest:
                continue
            if stating := [user for user in value.users if _states_sharding(user)]:
                self._nearest[value] = 0, stating[0]
            else:
                onward[value] = [each for user, index in value.uses for each in self._onward(user, index)]
                pending += onward[value]
        return onward

    def _find_nearest(self, onward: dict[Value, list[Value]]) -> None:
        """Spread the answers backwards, nearest first. Of two that are as near, the earlier use wins."""
        queue: list[tuple[int, int, int, Value, Operation]] = []
        tickets = count()
        sources: dict[Value, list[tuple[Value, int]]] = {}
        for value, targets in onward.items():
            for rank, target in enumerate(targets):
                sources.setdefault(target, []).append((value, rank))

        def offer(target: Value) -> None:
            if nearest := self._nearest.get(target):
                for source, rank in sources.get(target, ()):
                    heappush(queue, (nearest[0] + 1, rank, next(tickets), source, nearest[1]))

        for target in sources:
            offer(target)
        self._nearest |= dict.fromkeys(onward)
        while queue:
            distance, _, _, value, user = heappop(queue)
            if self._nearest[value] is None:
                self._nearest[value] = distance, user
                offer(value)

    def _find_first(self, start: Value) -> Operation | None:
        found, is_recursive = None, False
        path: dict[Value, list[Value]] = {}  # The values from `start` to here, each with its sources yet to try.
        fruitless: set[Value] = set()
        untried = [start]
        while found is None and (untried or path):
            if not untried:
                fruitless.add(path.popitem()[0])
                untried = next(reversed(path.values()), [])
            elif (value := untried.pop()) in self._first:
                found = self._first[value]
            elif value in path:
                is_recursive = True
            elif value.op is not None and value not in fruitless:
                if value.op.get_attr(SHARDING, StringAttr) or _states_sharding(value.op):
                    found = value.op
                else:
                    untried = path[value] = list(self._backward(value.op, value.index))
        # On a cycle, what comes first depends on where the search began.
        if found is None or not is_recursive:
            self._first |= dict.fromkeys(fruitless) | dict.fromkeys(path, found)
        return found

    def _onward(self, user: Operation, index: int) -> Sequence[Value]:
        if user.regions and (loop := user.interface(Loop)):
            return [region.entry.arguments[index] for region in loop.regions]
        if user.spec.traits & _KEEP_SHAPE or user.name in ("tf.ReadVariableOp", "tf.XlaAllReduce"):
            return user.results[:1]
        if user.spec.traits >= _ELEMENTWISE:
            return user.results if _is_not_broadcast(user.operands[index].type.shape, user.result.type.shape) else ()
        callee = callee_of(user, self._symbols)
        return callee.arguments[index : index + 1] if callee else ()

    def _backward(self, op: Operation, index: int) -> Sequence[Value]:
        if op.spec.traits & _KEEP_SHAPE or op.spec.traits >= _ELEMENTWISE:
            return op.operands
        if op.regions and (loop := op.interface(Loop)):
            return [loop.regions[1].entry.terminator.operands[index]]
        callee = callee_of(op, self._symbols)
        return [value for end in callee.returns for value in end.operands[index : index + 1]] if callee else ()


def _states_sharding(op: Operation) -> bool:
    return op.name == _SHARDING_OP or _core_of(op) is not None


def _core_of(op: Operation) -> int | None:
    device = parse_device(op.get_str(DEVICE) or "")
    return None if device is None or device.type != REPLICATED_CORE else device.id or 0


def _pinned(op: Operation, call: Operation) -> StringAttr | None:
    core, cores = _core_of(op), cores_per_replica(call)
    if core is not None and core >= cores:
        raise op.error(f"is placed on core {core}, but num_cores_per_replica is {cores}")
    return None if core is None else on_core(core)


def _is_not_broadcast(operand: Shape | None, result: Shape | None) -> bool:
    """As in TensorFlow, a dimension of unknown size may be missing from the other shape."""
    if operand is None or result is None:
        return False
    left, right = deque(operand), deque(result)
    while left and right:
        if left[0] == right[0]:
            left.popleft()
            right.popleft()
        elif DYNAMIC in (left[0], right[0]):
            (left if left[0] == DYNAMIC else right).popleft()
        else:
            return False
    return not left and not right
