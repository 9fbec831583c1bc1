"""Quantization units: locations that say which node of which function an op was, whatever is inlined or fused."""

from __future__ import annotations

from tfx_opt.ir.locations import CallSiteLoc, Location, NameLoc

_PREFIX = "QuantizationUnit("


def unit_location(op_type: str, node: str, function: str) -> Location:
    caller = NameLoc(f"{_PREFIX}{op_type}, {node}, {function})")
    return CallSiteLoc(NameLoc(f"{node}@{function}", NameLoc(op_type)), caller)


def is_unit(location: Location) -> bool:
    return any(isinstance(part, NameLoc) and part.name.startswith(_PREFIX) for part in location.walk())
