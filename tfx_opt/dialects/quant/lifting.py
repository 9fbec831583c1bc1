"""Moves a spot, a few ops that are quantized as one, into a function of its own, in any dialect."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence

from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.quant.marks import ANY_STATS, is_kept_float
from tfx_opt.ir import UNIT, Builder, Location, Operation, SymbolTable, Value
from tfx_opt.ir.locations import fuse
from tfx_opt.rewrite.outline import copy_into_function

COMPOSITE = "tf_quant.composite_function"
"""A unit attribute of each function that holds a spot."""
TRAIT = "_tfl_quant_trait"
FULLY_QUANTIZABLE = "fully_quantizable"
"""The `TRAIT` of a call that is to be quantized."""

BuildCall = Callable[[Builder, Func, Sequence[Value]], Operation]
"""Builds a call of the function on the values."""


def is_quantizable_call(op: Operation) -> bool:
    return op.get_str(TRAIT) == FULLY_QUANTIZABLE


def before_notes(value: Value) -> Value:
    """The value itself, where `value` is only a note of its range."""
    while note := value.defined_by(*ANY_STATS):
        value = note.operands[0]
    return value


def sole_producer(value: Value, *names: str) -> Operation | None:
    """The op of one of these names that computes `value`, behind any notes, if nothing else uses its result."""
    while value.use_count == 1 and value.users[0].block is value.block:  # Or it might move into a loop.
        note = value.defined_by(*ANY_STATS)
        if note is None:
            op = value.defined_by(*names)
            return op if op and not is_kept_float(op) else None
        value = note.operands[0]
    return None


def functions_to_lift_from(module: Operation) -> list[Func]:
    """By name, so that the numbers of the new functions do not depend on the order of the old."""
    functions = [each for each in functions_in(module) if COMPOSITE not in each.attributes]
    return sorted(functions, key=lambda function: function.symbol)


class Lifter:
    """Lifts the spots of one module. To number them as TensorFlow does, go through each function backwards."""

    def __init__(self, module: Operation, build_call: BuildCall) -> None:
        self._table = SymbolTable(module)
        self._build_call = build_call
        self._counts: Counter[str] = Counter()

    def lift(
        self, ops: Sequence[Operation], inputs: Sequence[Value], stem: str, location: Location | None = None
    ) -> tuple[Func, Operation]:
        """Replace the last of `ops` with a call of a new function, `<stem>_<number>`. Return that and the call.

        The function runs `ops` in the order given. `inputs` are its arguments: all that they take from outside.
        Notes of ranges between the ops are dropped. An op whose result is also used elsewhere stays there too.
        """
        last, members = ops[-1], set(ops)
        location = location or fuse(op.location for op in ops)
        function = copy_into_function(ops, self._fresh_name(stem), inputs, last.results, location)
        _wire(function, ops, inputs)
        function.set_attr(COMPOSITE, UNIT)
        source = last.enclosing(Func)
        self._table.insert(function, source.next if source else None)
        build = Builder.before(last)
        build.location = location
        call = self._build_call(build, function, inputs)
        for old, new in zip(last.results, call.results):
            old.replace_uses(new)
        _erase_unused(last, members)
        return function, call

    def _fresh_name(self, stem: str) -> str:
        while True:
            self._counts[stem] += 1
            if self._table.get(name := f"{stem}_{self._counts[stem]}") is None:
                return name


def _wire(function: Func, ops: Sequence[Operation], inputs: Sequence[Value]) -> None:
    """Connect the copies past the notes. A value that is given twice, as in x * x, has an argument for each use."""
    copies = function.body.without_terminator()
    results = {old: new for op, copy in zip(ops, copies) for old, new in zip(op.results, copy.results)}
    arguments: dict[Value, list[Value]] = {}
    for value, argument in zip(inputs, function.arguments):
        arguments.setdefault(value, []).append(argument)
    for op, copy in zip(ops, copies):
        for index, operand in enumerate(op.operands):
            if unused := arguments.get(operand):
                copy.set_operand(index, unused.pop(0) if len(unused) > 1 else unused[0])
            else:
                copy.set_operand(index, results[before_notes(operand)])


def _erase_unused(last: Operation, members: set[Operation]) -> None:
    pending = [last]
    while pending:
        op = pending.pop()
        if op.block is not None and not op.is_used:
            pending += [each.op for each in op.operands if each.op and before_notes(each).op in members]
            op.erase()
