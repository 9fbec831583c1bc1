"""Finds the sharding that a computation asks for on an argument or a result."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence

from tfx_opt.analysis.calls import callee_of
from tfx_opt.dialects.tf.ops.device_names import REPLICATED_CORE, parse_device
from tfx_opt.dialects.tf.ops.markers import DEVICE
from tfx_opt.dialects.tf.ops.sharding import on_core, sharding_of
from tfx_opt.ir import DYNAMIC, Operation, Shape, StringAttr, SymbolTables, Value
from tfx_opt.ir.interfaces import Loop

_KEEP_SHAPE = frozenset(
    {"SameOperandsAndResultTypeResolveRef", "SameOperandsAndResultShape", "OperandsSameAsResultsTypeOrRef"}
)
_ELEMENTWISE = frozenset({"CwiseBinary", "SameOperandsAndResultElementTypeResolveRef"})


class ShardingSearch:
    """Follows values through the ops that keep a tensor's layout. Errors are raised at `call`.

    Values from which nothing was found are remembered, so all the searches together take linear time
    where most have no sharding.
    """

    def __init__(self, call: Operation, cores: int, symbols: SymbolTables) -> None:
        self._call = call
        self._cores = cores
        self._symbols = symbols
        self._nothing_after: set[Value] = set()
        self._nothing_before: set[Value] = set()

    def after(self, argument: Value) -> StringAttr | None:
        """The sharding of the nearest user that has one."""
        pending, seen = deque([argument]), {argument}
        while pending:
            for user, index in pending.popleft().uses:
                if user.name == "tf.XlaSharding":
                    return sharding_of(user, self._call)
                if found := self._pinned(user):
                    return found
                for value in self._onward(user, index):
                    if value not in seen and value not in self._nothing_after:
                        seen.add(value)
                        pending.append(value)
        self._nothing_after |= seen
        return None

    def before(self, result: Value) -> StringAttr | None:
        """The sharding of the first producer that has one, trying last operands first."""
        pending, seen = [result], set[Value]()
        while pending:
            value = pending.pop()
            if value.op is None or value in seen or value in self._nothing_before:
                continue
            seen.add(value)
            found = sharding_of(value.op, self._call)
            if found or value.op.name == "tf.XlaSharding" or (found := self._pinned(value.op)):
                return found
            pending += self._backward(value.op, value.index)
        self._nothing_before |= seen
        return None

    def _pinned(self, op: Operation) -> StringAttr | None:
        device = parse_device(op.get_str(DEVICE) or "")
        if device is None or device.type != REPLICATED_CORE:
            return None
        if (core := device.id or 0) >= self._cores:
            raise op.error(f"is placed on core {core}, but num_cores_per_replica is {self._cores}")
        return on_core(core)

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
