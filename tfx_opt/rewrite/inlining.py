"""Replacing one call with its callee's body, and TensorFlow's rules on when that is allowed."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

from tfx_opt.analysis.effects import can_duplicate
from tfx_opt.dialects import PASSED_THROUGH
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.entry_points import PARTITIONED_CALLS
from tfx_opt.dialects.tf.analysis.gradients import needs_own_gradient
from tfx_opt.dialects.tf.ops.device_names import parse_device
from tfx_opt.dialects.tf.transforms.casts import cast_all
from tfx_opt.ir import UNKNOWN_LOC, Builder, Operation, Region, TensorType, Value
from tfx_opt.ir.locations import CallSiteLoc
from tfx_opt.rewrite.regions import inline_block

_INLINABLE_CALLS = ("func.call", "tf.LegacyCall", *PARTITIONED_CALLS)
_INLINABLE_DIALECTS = {"arith", "cf", "func", "tensor", "tf", "tf_device"} | (
    PASSED_THROUGH - {"tf_saved_model", "tfg"}
)
_TAKE_ONE_BLOCK = ("tf.CaseRegion", "tf.IfRegion", "tf.WhileRegion", "tf_executor.island")


def can_inline(call: Operation, callee: Func, *, copy: bool) -> bool:
    """Whether `inline_call` is allowed. With `copy`, the callee lives on, so its ops will exist twice."""
    return (
        call.name in _INLINABLE_CALLS
        and not callee.is_declaration
        and not _is_opted_out(call, callee)
        and not needs_own_gradient(call, callee)
        and _types_fit(call, callee)
        and _has_room(call, callee)
        and all(_can_move(op, copy) for op in callee.regions[0].walk())
    )


def _is_opted_out(call: Operation, callee: Func) -> bool:
    if call.name == "func.call":
        return "no_inline" in call.attributes or "no_inline" in callee.attributes
    return callee.get_flag("tf._noinline") and "tf._XlaMustCompile" not in callee.attributes


def _types_fit(call: Operation, callee: Func) -> bool:
    signature = callee.type
    if (len(call.operands), len(call.results)) != (len(signature.inputs), len(signature.results)):
        return False
    pairs = zip([*call.operand_types, *call.result_types], [*signature.inputs, *signature.results])
    return all(a is b or (isinstance(a, TensorType) and isinstance(b, TensorType)) for a, b in pairs)


def _has_room(call: Operation, callee: Func) -> bool:
    host = call.parent
    if host is None or isinstance(host, Func):
        return host is not None
    is_one_block = len(callee.regions[0].blocks) == 1 and callee.body.terminator.name == "func.return"
    return is_one_block and (host.name in _TAKE_ONE_BLOCK or host.spec.dialect in _INLINABLE_DIALECTS - {"tf"})


def _can_move(op: Operation, copy: bool) -> bool:
    dialect = op.spec.dialect
    if dialect == "builtin":
        return not op.regions
    return dialect in _INLINABLE_DIALECTS and (dialect != "tf" or not copy or can_duplicate(op))


def inline_call(call: Operation, callee: Func, *, copy: bool) -> list[Operation]:
    """Replace `call` with the callee's ops, and return those. Without `copy`, the callee is left unusable.

    Casts make up for types that differ between the two.
    """
    body = callee.regions[0].clone() if copy else callee.regions[0]
    ops = list(body.walk())
    _inherit(call, ops)
    build = Builder.before(call)
    arguments = cast_all(build, call.operands, callee.type.inputs)
    if len(body.blocks) == 1 and body.entry.terminator.name == "func.return":
        returned = inline_block(body.entry, call, arguments)
        body.entry.erase()
    else:
        for argument, value in zip(body.entry.arguments, arguments):
            argument.replace_uses(value)
        returned = _splice_blocks(body, call, callee)
    call.replace_with(cast_all(Builder.before(call), returned, call.result_types))
    return [op for op in ops if op.block is not None]


def _splice_blocks(body: Region, call: Operation, callee: Func) -> list[Value]:
    """Split the call's block in two, and put the body between. Its returns branch to the second half."""
    head = call.block
    assert head is not None and head.region is not None
    tail = head.split_before(call)
    for block in body.blocks:
        if (end := block.terminator).name == "func.return":
            Builder.before(end).op("cf.br", end.operands, successors=[tail])
            end.erase()
    entry, *others = body.blocks
    for op in entry.ops:
        head.append(op)
    for block in reversed(others):
        head.region.insert(block, after=head)
    return [tail.add_argument(type, call.location) for type in callee.type.results]


def _inherit(call: Operation, ops: Iterable[Operation]) -> None:
    """Record the call in the ops' locations, and let a partitioned call's device fill in what theirs leave open."""
    device = call.get_str("device") if call.name in PARTITIONED_CALLS else None
    for op in ops:
        if call.location is not UNKNOWN_LOC:
            op.set_location(CallSiteLoc(op.location, call.location))
        if device is not None and op.spec.dialect == "tf":
            merged = _merge_devices(op.get_str("device") or "", device)
            if merged is not None:
                op.set_attr("device", merged)


@cache
def _merge_devices(own: str, callers: str) -> str | None:
    specific, general = parse_device(own), parse_device(callers)
    if specific is None or general is None:
        return None
    if not own:
        return callers
    return str(general._replace(**{key: part for key, part in specific._asdict().items() if part is not None}))
