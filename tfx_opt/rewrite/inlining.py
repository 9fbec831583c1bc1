"""Replacing one call with its callee's body, where the dialects involved allow it."""

from __future__ import annotations

from collections.abc import Iterable

from tfx_opt.dialects.func import JUMP, Func
from tfx_opt.ir import UNKNOWN_LOC, Builder, Operation, Region, Type, Value
from tfx_opt.ir.dialect import Dialect
from tfx_opt.ir.interfaces import Call
from tfx_opt.ir.locations import CallSiteLoc
from tfx_opt.ir.spec import RETURN_LIKE, SYMBOL_TABLE
from tfx_opt.rewrite.pins import is_pinned
from tfx_opt.rewrite.regions import inline_block


def can_inline(call: Operation, callee: Func, *, copy: bool) -> bool:
    """Whether `inline_call` is allowed. With `copy`, the callee lives on, so its ops will exist twice."""
    as_call = call.interface(Call)
    return (
        as_call is not None
        and as_call.inlinable
        and not callee.is_declaration
        and not is_pinned(callee, at=call)
        and _types_fit(call, callee)
        and _has_room(call, callee)
        and _can_move(call, callee, copy)
        and call.spec.owner.can_inline_call(call, callee)  # Last, since it may warn of what inlining will change.
    )


def _types_fit(call: Operation, callee: Func) -> bool:
    signature = callee.type
    if (len(call.operands), len(call.results)) != (len(signature.inputs), len(signature.results)):
        return False
    pairs = zip([*call.operand_types, *call.result_types], [*signature.inputs, *signature.results])
    return all(a is b or call.spec.owner.can_cast(a, b) for a, b in pairs)


def _has_room(call: Operation, callee: Func) -> bool:
    host = call.parent
    if host is None or isinstance(host, Func):
        return host is not None
    is_one_block = len(callee.regions[0].blocks) == 1 and RETURN_LIKE in callee.body.terminator.spec.traits
    if not is_one_block or SYMBOL_TABLE in host.spec.traits:
        return False
    if not host.spec.owner.can_host(host):
        _warn_if_undeclared(host, call, callee)
        return False
    return True


def _can_move(call: Operation, callee: Func, copy: bool) -> bool:
    for op in callee.regions[0].walk():
        if SYMBOL_TABLE in op.spec.traits or not op.spec.owner.can_move(op, copy=copy):
            _warn_if_undeclared(op, call, callee)
            return False
    return True


def _warn_if_undeclared(obstacle: Operation, call: Operation, callee: Func) -> None:
    if obstacle.spec.owner.inlinable is None:
        call.advise(f"@{callee.symbol} is not inlined: no Dialect says whether '{obstacle.name}' is `inlinable`")


def inline_call(call: Operation, callee: Func, *, copy: bool) -> list[Operation]:
    """Replace `call` with the callee's ops, and return those. Without `copy`, the callee is left unusable.

    Casts make up for types that differ between the two.
    """
    body = callee.regions[0].clone() if copy else callee.regions[0]
    ops = list(body.walk())
    _inherit(call, ops)
    dialect = call.spec.owner
    build = Builder.before(call)
    arguments = _cast_all(dialect, build, call.operands, callee.type.inputs)
    if len(body.blocks) == 1 and RETURN_LIKE in body.entry.terminator.spec.traits:
        returned = inline_block(body.entry, call, arguments)
        body.entry.erase()
    else:
        for argument, value in zip(body.entry.arguments, arguments):
            argument.replace_uses(value)
        returned = _splice_blocks(body, call, callee)
    call.replace_with(_cast_all(dialect, Builder.before(call), returned, call.result_types))
    return [op for op in ops if op.block is not None]


def _splice_blocks(body: Region, call: Operation, callee: Func) -> list[Value]:
    """Split the call's block in two, and put the body between. Its returns branch to the second half."""
    head = call.block
    assert head is not None and head.region is not None
    tail = head.split_before(call)
    for block in body.blocks:
        if RETURN_LIKE in (end := block.terminator).spec.traits:
            Builder.before(end).op(JUMP, end.operands, successors=[tail])
            end.erase()
    entry, *others = body.blocks
    for op in entry.ops:
        head.append(op)
    for block in reversed(others):
        head.region.insert(block, after=head)
    return [tail.add_argument(type, call.location) for type in callee.type.results]


def _cast_all(dialect: Dialect, build: Builder, values: Iterable[Value], types: Iterable[Type]) -> list[Value]:
    pairs = zip(values, types, strict=True)
    return [value if value.type is type else dialect.cast(build, value, type) for value, type in pairs]


def _inherit(call: Operation, ops: list[Operation]) -> None:
    if call.location is not UNKNOWN_LOC:
        for op in ops:
            op.set_location(CallSiteLoc(op.location, call.location))
    call.spec.owner.hand_down(call, ops)
