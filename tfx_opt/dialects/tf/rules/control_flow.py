"""Branches whose choice is known, and values that pass through branches and loops unchanged."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.analysis.constants import constant_of
from tfx_opt.analysis.effects import is_effect_free
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.gradients import overrides_gradient
from tfx_opt.dialects.tf.rules.building import index_values, successor
from tfx_opt.dialects.tf.transforms.casts import cast_all, cast_to
from tfx_opt.ir import Attribute, Block, Builder, DenseElementsAttr, Operation, SymbolTables, Value
from tfx_opt.ir.value import Use
from tfx_opt.rewrite.registry import canonical
from tfx_opt.rewrite.worklist import Rewriter, can_replace


def _truth(condition: Value) -> bool | None:
    """A condition that is not a scalar is true whatever it holds, unless it is empty."""
    constant = constant_of(condition)
    values = index_values(constant, most=1)
    if not values or not isinstance(constant, DenseElementsAttr):
        return None
    return values[0] != 0 or constant.type.shape != ()


def _call(build: Builder, op: Operation, function: Attribute, *, stateless: bool) -> Sequence[Value]:
    name = "tf.PartitionedCall" if stateless else "tf.StatefulPartitionedCall"
    return successor(build, op, name, op.operands[1:], f=function, config="", config_proto="", executor_type="")


@canonical("tf.Assert")
def erase_true_assertion(op: Operation, build: Rewriter) -> Sequence[Value] | None:
    return [] if index_values(constant_of(op.operands[0]), most=1) == [1] else None


@canonical("tf.If")
def call_chosen_branch(op: Operation, build: Builder) -> Sequence[Value] | None:
    truth = _truth(op.operands[0])
    if truth is None:
        return None
    branch = op.attributes["then_branch" if truth else "else_branch"]
    return _call(build, op, branch, stateless=op.get_flag("is_stateless"))


@canonical("tf.Case")
def call_chosen_case(op: Operation, build: Builder) -> Sequence[Value] | None:
    """An index out of range chooses the last branch. One that has effects gets a call that cannot be erased."""
    chosen, branches = index_values(constant_of(op.operands[0]), most=1), op.get_list("branches", Attribute)
    if not chosen or not branches:
        return None
    branch = branches[chosen[0] if 0 <= chosen[0] < len(branches) else -1]
    stateless = op.get_flag("is_stateless") or _has_no_effects(SymbolTables().resolve(op, branch))
    return _call(build, op, branch, stateless=stateless)


def _has_no_effects(function: Operation | None) -> bool:
    if not isinstance(function, Func) or function.is_declaration:
        return False
    return all(op.spec.dialect == "tf_executor" or is_effect_free(op) for op in function.regions[0].walk())


@canonical("tf.If", "tf.Case")
def drop_output_shapes(op: Operation, build: Rewriter) -> bool:
    """The result types say the same."""
    found = "output_shapes" in op.attributes
    op.remove_attr("output_shapes")
    return found


@canonical("tf.IfRegion")
def inline_chosen_branch(op: Operation, build: Rewriter) -> Sequence[Value] | None:
    truth = _truth(op.operands[0])
    if truth is None:
        return None
    branch = op.regions[0 if truth else 1].entry
    build.move_to(branch.terminator)
    build.location = op.location
    values = cast_all(build, branch.terminator.operands, op.result_types)
    build.inline(branch, op)
    return values


@canonical("tf.IfRegion", "tf.CaseRegion")
def drop_results_from_outside(op: Operation, build: Rewriter) -> bool:
    """A result for which every branch yields the same outside value is that value."""
    ends = [region.entry.terminator for region in op.regions]
    outside = {result: value for result, value in zip(op.results, ends[0].operands) if value.block is not ends[0].block}
    if any(end.operands[result.index] is not value for result, value in outside.items() for end in ends):
        return False
    outside = {result: value for result, value in outside.items() if can_replace(result, value.type)}
    if not outside:
        return False
    for end in ends:
        end.set_operands([value for result, value in zip(op.results, end.operands) if result not in outside])
    for result, value in outside.items():
        result.replace_uses(value)
    build.released(op, outside.values())
    op.set_results([result for result in op.results if result not in outside])
    build.changed(op)
    return True


def _loop_blocks(loop: Operation) -> tuple[Block, Block]:
    return loop.regions[0].entry, loop.regions[1].entry


@canonical("tf.WhileRegion")
def cast_loop_operands(op: Operation, build: Rewriter) -> bool:
    """Make the cast from an initial value to its loop variable's type explicit."""
    condition, body = _loop_blocks(op)
    changed = False
    for index, (operand, tested, argument) in enumerate(zip(op.operands, condition.arguments, body.arguments)):
        if argument.type is tested.type and argument.type is not operand.type:
            op.set_operand(index, cast_to(build, operand, argument.type))
            changed = True
    return changed


def _through_identities(value: Value) -> Value:
    while (identity := value.defined_by("tf.Identity", "tf.IdentityN")) and not overrides_gradient(identity):
        value = identity.operands[value.index]
    return value


@canonical("tf.WhileRegion")
def drop_idle_loop_variables(op: Operation, build: Rewriter) -> bool:
    """A variable that never changes is its initial value, and one that nothing uses can go."""
    condition, body = _loop_blocks(op)
    test, end = condition.terminator, body.terminator
    forwards = len(test.operands) > 1
    if forwards and list(test.operands[1:]) != list(condition.arguments):
        return False

    def is_real_use(use: Use) -> bool:
        """What the condition merely forwards does not count."""
        return use[0] is not test or use[1] == 0

    changed, idle = False, set()
    for index, initial in enumerate(op.operands):
        copies = body.arguments[index], condition.arguments[index], op.results[index]
        if _through_identities(end.operands[index]) in (copies[0], initial):
            for copy in copies:
                for user, position in filter(is_real_use, copy.uses if copy.type is initial.type else ()):
                    user.set_operand(position, initial)
                    changed = True
        elif forwards:  # As in TensorFlow, forwarding keeps a variable that changes.
            continue
        if not any(is_real_use(use) for copy in copies for use in copy.uses):
            idle.add(index)
    if idle:
        dropped = [holder.operands[index] for holder in (op, end) for index in sorted(idle)]
        for holder in (op, end):
            holder.set_operands([value for index, value in enumerate(holder.operands) if index not in idle])
        op.set_results([result for result in op.results if result.index not in idle])
        condition.erase_arguments(idle)
        body.erase_arguments(idle)
        if forwards:
            test.set_operands([test.operands[0], *condition.arguments])
        build.released(op, dropped)
        build.changed(op)
    return changed or bool(idle)
