"""Names for exported nodes."""

from __future__ import annotations

import re

from tfx_opt.ir import Location, Operation
from tfx_opt.ir.locations import CallSiteLoc, FusedLoc, NameLoc

_ILLEGAL = re.compile(r"^[^A-Za-z0-9._]|[^A-Za-z0-9._/>-]")


def legal_node_name(name: str) -> str:
    return _ILLEGAL.sub(".", name)


def preferred_name(op: Operation) -> str:
    """The name of the node that the op came from, or else the op's own."""
    return legal_node_name(_name_in(op.location) or op.name)


def _name_in(location: Location) -> str:
    pending = [location]
    while pending:
        match pending.pop():
            case NameLoc(name=name) if not name.endswith(":") and not name.startswith("@") and name:
                return name.partition("@")[0]
            case CallSiteLoc(callee=callee):
                pending.append(callee)
            case FusedLoc(parts=parts):
                pending += parts  # A node's own name follows those of the nodes that it was made from.
    return ""


def argument_name(name: str) -> str:
    """The form that a function's signature requires: a lower-case identifier."""
    return re.sub(r"^[^a-z]*", "", re.sub(r"[^a-z0-9]", "_", name.lower())) or "unknown"
