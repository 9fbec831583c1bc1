"""The canonical form of `tfrt.merge.chains`."""

from __future__ import annotations

from tfx_opt.dialects.tfrt import CHAIN
from tfx_opt.ir import Operation, Value
from tfx_opt.rewrite.registry import canonical
from tfx_opt.rewrite.worklist import Rewriter

_MERGE = "tfrt.merge.chains"


def _is_inner_merge(value: Value) -> bool:
    """Whether all that it does is to feed one other merge."""
    if value.op is None or value.op.name != _MERGE or value.op.attributes:
        return False
    return value.use_count == 1 and value.users[0].name == _MERGE


@canonical(_MERGE)
def flatten_merges(op: Operation, build: Rewriter) -> bool:
    """A merge waits for each value once, and takes over the merges that only it uses. A merge of one chain is that."""
    if _is_inner_merge(op.result):  # The outermost does the whole tree, which keeps a long run linear.
        return False
    inputs: dict[Value, None] = {}
    pending = list(reversed(op.operands))
    while pending:
        value = pending.pop()
        if value.op is not None and _is_inner_merge(value):
            pending += reversed(value.op.operands)
        else:
            inputs[value] = None
    if [value.type for value in inputs] == [CHAIN]:
        build.replace(op, list(inputs))
    elif list(inputs) != list(op.operands):
        build.replace(op, build.op(_MERGE, list(inputs), [CHAIN], op.attributes).results)
    else:
        return False
    return True
