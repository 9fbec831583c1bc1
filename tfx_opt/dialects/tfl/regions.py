"""The form that a region of `tfl.while` has in a file."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.tfl.ops.table import YIELD
from tfx_opt.ir import Block, Builder, Location, Region, SymbolRefAttr, Type


def region_calling(symbol: str, inputs: Sequence[Type], results: Sequence[Type], location: Location) -> Region:
    """It hands its arguments to a function, and yields the results."""
    block = Block(inputs, location)
    builder = Builder(block, location=location)
    call = builder.op("func.call", block.arguments, results, {"callee": SymbolRefAttr(symbol)})
    builder.op(YIELD, call.results)
    return Region(block)
