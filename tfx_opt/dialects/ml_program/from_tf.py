"""What the lowerings from TensorFlow share: finding the handles of each variable, and rewriting its accesses."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from tfx_opt.dialects.ml_program import GLOBAL, LOAD, STORE, Global
from tfx_opt.dialects.tf.analysis.handle_flow import HandleFlow
from tfx_opt.dialects.tf.ops.variables import ASSIGN, READ
from tfx_opt.dialects.tf.transforms.casts import cast_to
from tfx_opt.ir import UNIT, Attribute, Block, Builder, Location, Operation, SymbolRefAttr, Type, Value
from tfx_opt.ir.interfaces import Jump
from tfx_opt.support.walks import reachable

DECOMPOSE_FIRST = "tf-device-decompose-resource-ops turns most such ops into reads and assignments"


class Handles:
    """A `HandleFlow` that also follows jumps between blocks."""

    def __init__(self, module: Operation) -> None:
        self.flow = HandleFlow(module)
        self._jumps: dict[Value, list[Value]] = {}
        self._entered_otherwise: set[Block] = set()
        for op in module.walk():
            if jump := op.interface(Jump):
                for block, passed in jump.destinations:
                    for value, argument in zip(passed, block.arguments):
                        self._jumps.setdefault(value, []).append(argument)
                        self._jumps.setdefault(argument, []).append(value)
            else:
                self._entered_otherwise.update(op.successors)

    def groups(self, starts: Iterable[Value]) -> Iterator[list[Value]]:
        """For these handles, each set of values that pass to one another."""
        seen: set[Value] = set()

        def neighbours(value: Value) -> list[Value]:
            connected = [] if value in seen else self.flow.connected_to(value)
            seen.update(connected)
            return [*connected, *self._jumps.get(value, ())]

        for start in starts:
            if start not in seen:
                yield list(reachable([start], neighbours))

    def sources(self, group: Iterable[Value]) -> list[Value]:
        """The values at which a handle comes into the group."""
        return [value for value in group if self.flow.has_outside_source(value) and not self._only_jumped_to(value)]

    def consumers(self, group: Iterable[Value]) -> list[Operation]:
        return [op for value in group for op in self.flow.consumers(value) if not op.interface(Jump)]

    def _only_jumped_to(self, value: Value) -> bool:
        block = value.block
        if value.op is not None or block is None or block.region is None:
            return False
        return block is not block.region.entry and block not in self._entered_otherwise


def is_access(op: Operation) -> bool:
    return op.name in (READ, ASSIGN)


def new_global(
    name: str, type: Type, value: Attribute | None, location: Location, *, is_mutable: bool, visibility: str
) -> Global:
    """A global that is in no module yet. One without a value must be mutable."""
    made = Global.create(GLOBAL, attributes={"sym_name": name, "type": type}, location=location)
    made.set_attr("sym_visibility", visibility)
    if value is not None:
        made.set_attr("value", value)
    if is_mutable or value is None:
        made.set_attr("is_mutable", UNIT)
    return made


def lower_access(access: Operation, target: Global) -> None:
    """Replace a read or an assignment of a variable with a load or a store."""
    assert target.type is not None
    build, named = Builder.before(access), {"global": SymbolRefAttr(target.symbol)}
    if access.name == READ:
        access.replace_with([cast_to(build, build.op(LOAD, (), [target.type], named).result, access.result.type)])
    else:
        build.op(STORE, [cast_to(build, access.operands[1], target.type)], (), named)
        access.erase()
