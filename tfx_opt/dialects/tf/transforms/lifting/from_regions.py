"""Lifts the variables that a cluster, or control flow with regions, captures."""

from __future__ import annotations

from collections.abc import Mapping

from tfx_opt.analysis.effects import only_reads
from tfx_opt.dialects.tf.analysis.aliases import handles
from tfx_opt.dialects.tf.ops.tf_type import common_refinement
from tfx_opt.dialects.tf.ops.variables import ASSIGN, READ, value_type_of
from tfx_opt.dialects.tf.transforms.lifting.local_edits import replace_loosely
from tfx_opt.ir import Attribute, Block, Builder, Operation, Type, Value, erase_all
from tfx_opt.ir.interfaces import Loop
from tfx_opt.rewrite.regions import captures_of


class _Variable:
    """What the regions of one op do with one captured variable. Each has at most one assignment, after its reads."""

    def __init__(self, handle: Value, users: list[Operation]) -> None:
        self.handle = handle
        self.reads = [user for user in users if user.name == READ]
        self.assignments = {user.block: user for user in users if user.name == ASSIGN}

    @property
    def type(self) -> Type:
        types = [read.result.type for read in self.reads[:1]]
        types += [assignment.operands[1].type for assignment in self.assignments.values()]
        refined = value_type_of(self.handle) or types[0]
        for type in types:
            refined = common_refinement(refined, type) or refined
        return refined

    def read_from(self, value: Value, block: Block) -> None:
        for read in self.reads:
            if read.block is block:
                replace_loosely(read.result, value)
                read.erase()


def lift_from_regions(op: Operation) -> None:
    """Read before `op` and assign after it. The ops inside it must have been lifted, and assignments forwarded."""
    variables = _liftable_variables(op)
    before, after = Builder.before(op), Builder.after(op)
    loop = op.interface(Loop)
    is_loop = loop is not None
    blocks = [region.entry for region in (loop or op).regions]
    initial: dict[_Variable, Value] = {}
    for variable in variables:
        if variable.reads or len(variable.assignments) < len(blocks):
            attributes = _without_device(variable.reads[0]) if variable.reads else {}
            initial[variable] = before.op(READ, [variable.handle], [variable.type], attributes).result
    assigned = [variable for variable in variables if variable.assignments]
    if is_loop:
        op.add_operands([initial[variable] for variable in assigned])
    for block in blocks:
        current = dict(initial)
        if is_loop:
            current |= {variable: block.add_argument(initial[variable].type, op.location) for variable in assigned}
        for variable, value in current.items():
            variable.read_from(value, block)
        if not (is_loop and block is blocks[0] and len(block.terminator.operands) == 1):
            final = [v.assignments[block].operands[1] if block in v.assignments else current[v] for v in assigned]
            block.terminator.add_operands(final)
    count, yielding = len(op.results), blocks[1] if is_loop else blocks[0]
    op.set_results([*op.results, *yielding.terminator.operand_types[count:]])
    for variable, result in zip(assigned, op.results[count:]):
        assignments = list(variable.assignments.values())
        after.op(ASSIGN, [variable.handle, result], (), {"validate_shape": False, **_without_device(assignments[-1])})
        erase_all(assignments)


def _liftable_variables(op: Operation) -> list[_Variable]:
    users: dict[Value, list[Operation]] = {handle: [] for handle in handles(captures_of(op.regions))}
    if not users:
        return []
    for user in reversed([inner for region in op.regions for inner in region.walk()]):
        for operand in user.operands:
            if operand in users:
                users[operand].append(user)
    variables = []
    for handle, found in users.items():
        direct = [user for user in found if user.parent is op]
        variable = _Variable(handle, direct)
        is_plain = all(user.name in (READ, ASSIGN) for user in direct)
        # An op further in keeps its handle, which is safe only if the variable does not change.
        if direct and is_plain and (len(direct) == len(found) or all(map(only_reads, found))):
            variables.append(variable)
    return variables


def _without_device(op: Operation) -> Mapping[str, Attribute]:
    return {name: value for name, value in op.attributes.items() if name != "device"}
