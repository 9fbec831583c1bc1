"""What the outlining of loops and of branches share."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tfl.ops.table import YIELD
from tfx_opt.ir import Block, Builder, Operation, Region, SymbolRefAttr, SymbolTables, Value
from tfx_opt.ir.locations import own_node_names
from tfx_opt.rewrite.outline import outline_region
from tfx_opt.support.naming import UniqueNames


def only_call(region: Region) -> Operation | None:
    """The call whose results the region yields, if it does nothing else."""
    first, last = region.entry.first, region.entry.terminator
    is_call = first is not None and first.name == "func.call" and first.next is last
    return first if first and is_call and list(first.results) == list(last.operands) else None


class Outliner:
    """Moves regions into functions at the end of their module, which are named after the op that held them."""

    def __init__(self) -> None:
        self._symbols = SymbolTables()
        self._names = UniqueNames()

    def outline(self, op: Operation, roles: Sequence[str], captures: Sequence[Value] = ()) -> None:
        """Leave in each region one call, on the region's arguments and then `captures`."""
        module = op.enclosing(Module)
        assert module is not None
        stem = self._names.claim(";".join(own_node_names(op.location)) or op.name)
        for region, role in zip(op.regions, roles, strict=True):
            block = Block(region.entry.argument_types, op.location)
            function = outline_region(region, f"{stem}_{role}", captures, op.location)
            callee = SymbolRefAttr(self._symbols.of(module).insert(function))
            region.insert(block)
            build = Builder(block, location=op.location)
            call = build.op("func.call", [*block.arguments, *captures], function.type.results, {"callee": callee})
            build.op(YIELD, call.results)
