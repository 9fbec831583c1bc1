"""Reads ops whose syntax was declared with a format."""

from __future__ import annotations

from types import MappingProxyType
from typing import Any

from tfx_opt.ir import Operation
from tfx_opt.ir.forms import Form
from tfx_opt.text.assembly.elements import Parsed
from tfx_opt.text.reader import Reader


def segment(reader: Reader, head: str | Parsed, *children: Any) -> Any:
    """`head` is the op's name as written, or what the segments before this one held."""
    if isinstance(head, Parsed):
        return head.syntax.read(reader, head, children)
    syntax = reader.syntaxes[head]
    if not syntax.is_flat or MappingProxyType in map(type, children):
        return syntax.read(reader, Parsed(syntax), children)
    # An op that is written like an earlier one but for its operands has that one's attributes and types.
    names: list[str] = []
    likeness = [syntax, *children]
    for index in syntax.operand_children:
        written = [child] if isinstance(child := children[index], str) else child or ()
        names += written
        likeness[index + 1] = len(written)
    if (known := reader.memo.get(key := tuple(likeness))) is None:
        op = syntax.read(reader, Parsed(syntax), children)
        op.form = Form()
        reader.memo[key] = op.operand_types, op.result_types, op.attributes, op.form
        return op
    operand_types, result_types, attributes, form = known
    spec, here = syntax.spec, reader.here()
    op = (spec.op_class or Operation)(spec, reader.uses(names, operand_types), result_types, attributes, here, here)
    op.form = form
    return op
