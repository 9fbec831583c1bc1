"""The effects behind a call that is `ASSUMED_PURE`, whatever it calls."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tfx_opt.analysis.cache import lasting_facts
from tfx_opt.analysis.calls import invoked_functions
from tfx_opt.analysis.effects import is_dead_if_unused, may_have_side_effects
from tfx_opt.dialects.func import Func
from tfx_opt.ir import Operation, SymbolTables
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.ir.interfaces import ControlFlow
from tfx_opt.ir.spec import ASSUMED_PURE, ONLY_RUNS_OTHERS
from tfx_opt.support.walks import strongly_connected_components


class _Effects(NamedTuple):
    """One op for each kind of effect, to name in a message. A declaration stands for what its body may do."""

    change: Operation | None = None
    read: Operation | None = None


def hidden_effect(op: Operation) -> Operation | None:
    """If `op` is a call that counts as pure, an op that it runs which reads or changes state."""
    if ASSUMED_PURE not in op.spec.traits:
        return None
    effects = _effects_of([op])
    return effects.change or effects.read


def hidden_change(op: Operation) -> Operation | None:
    """Like `hidden_effect`, but a read does not count."""
    return _effects_of([op]).change if ASSUMED_PURE in op.spec.traits else None


def state_change_in(root: Operation) -> Operation | None:
    """An op in `root` that changes state, by itself or through a function."""
    return next((op for op in root.walk() if _effects_of([op]).change), None)


def warn_of_pure_call(call: Operation, effect: Operation | None, consequence: str) -> None:
    """Report what became of a call with that hidden effect. With hazards off such a call is not pure to begin with."""
    if effect is not None:
        cause = f"the declaration @{effect.symbol}" if isinstance(effect, Func) else effect.name
        take_hazard(call, f"this call runs {cause} but counts as pure, so {consequence}")


def warn_if_change_is_erased(op: Operation) -> None:
    """Call this before erasing an op that is dead if unused."""
    if ASSUMED_PURE in op.spec.traits:
        warn_of_pure_call(op, hidden_change(op), "it is erased")


def _effects_of(ops: list[Operation]) -> _Effects:
    # No pass gives effects to a function that had none, so what is found holds for the rest of the pipeline.
    known: dict[Func, _Effects] = lasting_facts(_effects_of)
    symbols = SymbolTables()

    def callees(users: Iterable[Operation]) -> list[Func]:
        return [function for op in users for function in invoked_functions(op, symbols)]

    def unknown(functions: list[Func]) -> list[Func]:
        return [function for function in functions if function not in known or _is_outdated(known[function])]

    def combined(users: list[Operation]) -> _Effects:
        parts = [*_own_effects(users), *[known.get(callee, _Effects()) for callee in callees(users)]]
        return _Effects(*[next(filter(None, kind), None) for kind in zip(*parts)])

    for group in strongly_connected_components(unknown(callees(ops)), lambda caller: unknown(callees(caller.walk()))):
        known.update(dict.fromkeys(group, _Effects()))
        known.update(dict.fromkeys(group, combined([op for function in group for op in function.walk()])))
    return combined(ops)


def _is_outdated(effects: _Effects) -> bool:
    return any(op is not None and op.block is None for op in effects)


def _own_effects(ops: Iterable[Operation]) -> Iterator[_Effects]:
    for op in ops:
        if isinstance(op, Func):
            yield _Effects(change=op if op.is_declaration else None)
        elif op.interface(ControlFlow) or ONLY_RUNS_OTHERS in op.spec.traits or op.spec.owner.only_looks_up(op):
            continue
        elif may_have_side_effects(op):
            yield _Effects(read=op) if is_dead_if_unused(op) else _Effects(change=op)
