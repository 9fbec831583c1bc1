"""Names for exported nodes."""

from __future__ import annotations

import re

from tfx_opt.ir import Operation
from tfx_opt.ir.locations import own_node_names

_ILLEGAL = re.compile(r"^[^A-Za-z0-9._]|[^A-Za-z0-9._/>-]")


def legal_node_name(name: str) -> str:
    return _ILLEGAL.sub(".", name)


def preferred_name(op: Operation) -> str:
    """The name of the node that the op came from, or else the op's own."""
    names = own_node_names(op.location)
    return legal_node_name(names[-1] if names else op.name)


def argument_name(name: str) -> str:
    """The form that a function's signature requires: a lower-case identifier."""
    return re.sub(r"^[^a-z]*", "", re.sub(r"[^a-z0-9]", "_", name.lower())) or "unknown"
