"""What one op does to state, judged from that op alone.

No op takes its effects from its regions or callees, so a call or a branch has unknown effects here.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from tfx_opt.ir import Operation
from tfx_opt.ir.hazards import is_safe
from tfx_opt.ir.interfaces import Effects, MemoryEffect
from tfx_opt.ir.spec import (
    ASSUMED_PURE,
    CANNOT_DUPLICATE,
    DECLARES_EFFECTS,
    PURE,
    STATELESS,
    SYMBOL,
    TERMINATOR,
    OpSpec,
)


def memory_effects(op: Operation) -> Sequence[MemoryEffect] | None:
    """All the op's effects, or None if it may do anything."""
    spec = op.spec
    if ASSUMED_PURE in spec.traits and _is_distrusted_call(op):
        return None
    if _never_has_effects(spec):
        return spec.owner.effects_through_operands(op)
    if Effects in spec.kinds and (computed := op.interface(Effects)):
        return computed.effects
    if not _lists_effects(spec):
        return None
    effects = [MemoryEffect(*effect) for effect in spec.effects]
    sides = ((spec.operands, op.operand_groups), (spec.results, op.result_groups))
    for (ports, groups), has_effects in zip(sides, _sides_with_effects(spec)):
        if has_effects:
            for port, values in zip(ports, groups()):
                effects += [MemoryEffect(*effect, value) for effect in port.effects for value in values]
    return effects


def is_effect_free(op: Operation) -> bool:
    """Whether the op neither reads nor changes state. What it says of itself does not count."""
    spec = op.spec
    if ASSUMED_PURE in spec.traits and _is_distrusted_call(op):
        return False
    is_free = _never_has_effects(spec) or (Effects in spec.kinds and _computes_no_effects(op))
    return is_free and spec.owner.effects_through_operands(op) == ()


def only_reads(op: Operation) -> bool:
    """Whether the op is known to change no state. Ops that are free of effects count."""
    effects = memory_effects(op)
    return effects is not None and all(effect.access == "Read" for effect in effects)


def may_write(op: Operation) -> bool:
    """Whether a read before the op may differ from the same read after it."""
    effects = memory_effects(op)
    return effects is None or any(effect.access == "Write" for effect in effects)


def is_dead_if_unused(op: Operation) -> bool:
    """Whether the op only reads, or allocates its own results. An unregistered op might be a terminator, so stays."""
    spec = op.spec
    if not spec.registered or TERMINATOR in spec.traits or SYMBOL in spec.traits:
        return False
    effects = memory_effects(op)
    if not effects:
        return effects is not None
    allocated = [value for access, _, value in effects if access == "Allocate" and value and value.op is op]
    return all(effect.access == "Read" or effect.value in allocated for effect in effects)


def is_trivially_dead(op: Operation) -> bool:
    return not op.is_used and is_dead_if_unused(op)


def is_speculatable(op: Operation) -> bool:
    """Whether the op may run where it would not have, such as ahead of a loop with no iterations."""
    return PURE in op.spec.traits and not _is_distrusted_call(op) and op.spec.owner.effects_through_operands(op) == ()


def may_have_side_effects(op: Operation) -> bool:
    """A laxer test: an op that is not free of effects is taken at its word if it says that it is stateless."""
    if is_effect_free(op):
        return False
    stateless = op.spec.owner.is_stateless(op)
    return TERMINATOR not in op.spec.traits if stateless is None else not stateless


def can_duplicate(op: Operation) -> bool:
    """Whether two copies of the op, as inlining makes, behave as one does. A random op's would not."""
    if CANNOT_DUPLICATE in op.spec.traits:
        return False
    if _never_has_effects(op.spec) or _computes_no_effects(op):
        return True
    stateless = op.spec.owner.is_stateless(op)
    return op.spec.registered if stateless is None else stateless


def _is_distrusted_call(op: Operation) -> bool:
    """With hazards off, a call is only as pure as its callee."""
    if ASSUMED_PURE not in op.spec.traits or not is_safe():
        return False
    from tfx_opt.analysis.callee_effects import hidden_effect  # That module judges the callee's ops by this one.

    return hidden_effect(op) is not None


def _computes_no_effects(op: Operation) -> bool:
    computed = op.interface(Effects)
    effects = computed.effects if computed else None
    return effects is not None and not effects


@cache
def _sides_with_effects(spec: OpSpec) -> tuple[bool, bool]:
    """Whether any operand lists an effect, and whether any result does."""
    return any(port.effects for port in spec.operands), any(port.effects for port in spec.results)


@cache
def _lists_effects(spec: OpSpec) -> bool:
    return DECLARES_EFFECTS in spec.traits or bool(spec.effects) or any(_sides_with_effects(spec))


@cache
def _never_has_effects(spec: OpSpec) -> bool:
    # `STATELESS` speaks only for the ops that their dialect does not model.
    return PURE in spec.traits if spec.registered else STATELESS in spec.traits
