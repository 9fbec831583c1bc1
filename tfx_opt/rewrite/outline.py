"""Turning a region into a function."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.func import Func
from tfx_opt.ir import Block, Builder, Location, Operation, Region, Value
from tfx_opt.rewrite.regions import substitute


def outline_region(region: Region, symbol: str, captures: Sequence[Value], location: Location) -> Func:
    """Move the one block of `region` into a new private function, which is in no module yet.

    The function takes the block's arguments and then `captures`, which is `region.captures()` or
    more. It returns what the block's terminator did. The op that held the region must be erased.
    """
    body = region.entry
    arguments = {value: body.add_argument(value.type, location) for value in captures}
    substitute(body.walk(), arguments)
    end = body.terminator
    results = end.operand_types
    Builder.before(end).op("func.return", end.operands)
    end.erase()
    moved = Region()
    moved.insert(body)
    return Func.build(symbol, body.argument_types, results, body=moved, location=location)


def copy_into_function(
    ops: Sequence[Operation], symbol: str, inputs: Sequence[Value], outputs: Sequence[Value], location: Location
) -> Func:
    """A private function from `inputs` to `outputs` that runs copies of `ops`. It is in no module yet."""
    body = Block([value.type for value in inputs], location)
    mapping: dict[Value, Value] = dict(zip(inputs, body.arguments))
    for op in ops:
        body.append(op.clone(mapping))
    end = Builder(body, location=location).op("func.return", [mapping[value] for value in outputs])
    return Func.build(symbol, body.argument_types, end.operand_types, body=Region(body), location=location)
