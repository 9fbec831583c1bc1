"""Branches whose way is known, or that lead only to other branches."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.cf import case_values, destinations_of, set_destinations
from tfx_opt.ir import FALSE, I1, TRUE, Block, DenseElementsAttr, IntegerAttr, Operation, Value
from tfx_opt.ir.interfaces import Destination
from tfx_opt.ir.types import VectorType
from tfx_opt.rewrite.registry import canonical
from tfx_opt.rewrite.worklist import Rewriter


def _jump(op: Operation, build: Rewriter, destination: Destination) -> bool:
    """Replace a branch with an unconditional one."""
    build.op("cf.br", destination[1], successors=[destination[0]])
    build.erase(op)
    return True


def _same(left: Destination, right: Destination) -> bool:
    return left[0] is right[0] and list(left[1]) == list(right[1])


def _forwarding_branch(block: Block) -> Operation | None:
    """The `cf.br` of a block that does nothing else, and whose arguments no other block uses."""
    branch = block.first
    if branch is None or branch.name != "cf.br":
        return None
    return branch if all(user is branch for argument in block.arguments for user in argument.users) else None


def _skip_forwarding(destination: Destination) -> Destination | None:
    """Where blocks that only branch lead, unless that is round in a circle."""
    block, values = destination
    seen = set()
    while branch := _forwarding_branch(block):
        if block in seen:
            return None
        seen.add(block)
        passed: dict[Value, Value] = dict(zip(block.arguments, values))
        block, values = branch.successors[0], [passed.get(value, value) for value in branch.operands]
    return (block, values) if seen else None


@canonical("cf.br")
def merge_with_only_successor(op: Operation, build: Rewriter) -> bool:
    target = op.successors[0]
    if target is op.block or len(build.branches_to(target)) != 1 or any(x.block is target for x in op.operands):
        return False
    build.inline(target, op, list(op.operands))
    build.insert(target.terminator)
    build.erase(op)
    target.erase()
    return True


@canonical("cf.cond_br")
def take_known_branch(op: Operation, build: Rewriter) -> bool:
    condition = constant_of(op.operands[0])
    return isinstance(condition, IntegerAttr) and _jump(op, build, destinations_of(op)[condition is FALSE])


@canonical("cf.switch")
def take_known_case(op: Operation, build: Rewriter) -> bool:
    flag, values = constant_of(op.operands[0]), case_values(op)
    if not values:
        return _jump(op, build, destinations_of(op)[0])
    if isinstance(flag, IntegerAttr):
        return _jump(op, build, destinations_of(op)[values.index(flag.value) + 1 if flag.value in values else 0])
    return False


@canonical("cf.switch")
def drop_cases_like_default(op: Operation, build: Rewriter) -> bool:
    default, *cases = destinations_of(op)
    kept = {value: case for value, case in zip(case_values(op), cases) if not _same(case, default)}
    if len(kept) == len(cases):
        return False
    if not kept:
        return _jump(op, build, default)
    op.set_attr("case_values", DenseElementsAttr.of(VectorType((len(kept),), op.operands[0].type), list(kept)))
    set_destinations(op, [default, *kept.values()])
    build.changed(op)
    return True


@canonical("cf.br", "cf.cond_br", "cf.switch")
def skip_forwarding_blocks(op: Operation, build: Rewriter) -> bool:
    destinations = destinations_of(op)
    skipped = [_skip_forwarding(destination) for destination in destinations]
    if not any(skipped):
        return False
    set_destinations(op, [new or old for new, old in zip(skipped, destinations)])
    build.changed(op)
    return True


@canonical("cf.cond_br")
def select_between_arguments(op: Operation, build: Rewriter) -> bool:
    """Both ways lead to one block, so only what is passed depends on the condition."""
    (target, if_true), (other, if_false) = destinations_of(op)
    if target is not other:
        return False
    if list(if_true) != list(if_false) and any(branch is not op for branch in build.branches_to(target)):
        return False
    condition = op.operands[0]
    values = [x if x is y else build("arith.select", condition, x, y, type=x.type) for x, y in zip(if_true, if_false)]
    return _jump(op, build, (target, values))


@canonical("cf.cond_br")
def repeat_earlier_decision(op: Operation, build: Rewriter) -> bool:
    assert op.block is not None
    earlier = build.branches_to(op.block)
    if len(earlier) != 1 or earlier[0] is op or earlier[0].name != op.name:
        return False
    if earlier[0].operands[0] is not op.operands[0]:
        return False
    return _jump(op, build, destinations_of(op)[earlier[0].successors.index(op.block)])


@canonical("cf.cond_br")
def propagate_condition(op: Operation, build: Rewriter) -> bool:
    """In a block that only one side leads to, the condition is known."""
    condition, changed = op.operands[0], False
    for target, truth in zip(op.successors, (TRUE, FALSE)):
        uses = [(user, index) for user, index in condition.uses if user.block is target and user is not op]
        if uses and len(build.branches_to(target)) == 1:
            known = build("arith.constant", type=I1, value=truth)
            for user, index in uses:
                user.set_operand(index, known)
                build.changed(user)
            changed = True
    return changed


@canonical("cf.assert")
def erase_true_assertion(op: Operation, build: Rewriter) -> Sequence[Value] | None:
    return [] if constant_of(op.operands[0]) is TRUE else None
