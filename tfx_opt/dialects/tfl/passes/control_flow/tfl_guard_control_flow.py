from __future__ import annotations

from tfx_opt.analysis.calls import CallGraph, branches_of
from tfx_opt.analysis.constants import constant_of
from tfx_opt.analysis.effects import is_effect_free
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.tf_type import HandleType
from tfx_opt.ir import DYNAMIC, I32, Builder, DenseElementsAttr, Operation, Region, SymbolRefAttr, TensorType, Value
from tfx_opt.ir.symbols import set_visibility
from tfx_opt.pipeline import module_pass


@module_pass("tfl-guard-control-flow")
def guard_control_flow(module: Module) -> None:
    """Work round faults of TFLite's `WHILE` and `IF`. Run it after the last `canonicalize`, which would undo it.

    `WHILE` assigns its variables one by one, so `a, b = b, a` loses a value: such a variable is copied.

    The other faults are in the paths for shapes that do not change, which one more variable or result avoids, at no
    cost in ops. `WHILE` takes that path, and fails, if a first dimension goes between 0 and 1. On it `IF` fills only
    one of the results for which a branch gives the same tensor, and crashes on one that is made of shapes alone.
    """
    graph = CallGraph(module)
    for op in [op for function in graph.bottom_up() for op in function.walk()]:  # So a copy is guarded already.
        if op.name == "tfl.while":
            body = op.regions[1].entry
            _copy_overwritten_variables(op)
            if any(map(_may_grow_unseen, op.operands, body.arguments, body.terminator.operands)):
                _add_growing_variable(op)
        elif op.name in ("tf.If", "tfl.if"):
            regions = op.regions or [function.regions[0] for function in branches_of(op, graph.symbols)]
            if all(len(region.blocks) == 1 for region in regions) and any(map(_cannot_share_results, regions)):
                _add_uneven_result(op, graph)


def _cannot_share_results(branch: Region) -> bool:
    """Whether the branch's ops cannot write straight into the results of the `IF`."""
    early: set[Operation | None] = set()  # TFLite may run these as it allocates tensors, into memory of their own.
    for op in branch.entry.without_terminator():
        is_fixed = is_effect_free(op) and all(x.op in early or constant_of(x) for x in op.operands)
        if is_fixed or op.name in ("tfl.shape", "tfl.rank"):
            early.add(op)
    given = branch.entry.terminator.operands
    computed = [value for value in given if value.op and value.op.operands and value.block is branch.entry]
    return len(set(computed)) < len(computed) or any(value.op in early for value in computed)


def _add_uneven_result(branch: Operation, graph: CallGraph) -> None:
    functions = [_unshared(function, graph) for function in branches_of(branch, graph.symbols)]
    blocks = [function.body for function in functions] or [region.entry for region in branch.regions]
    for length, block in enumerate(blocks, 1):
        block.terminator.add_operands([_vector(Builder.before(block.terminator), [0] * length)])
    branch.set_results([*branch.results, TensorType((DYNAMIC,), I32)])
    for function, role in zip(functions, ("then_branch", "else_branch")):
        function.update_type()
        branch.set_attr(role, SymbolRefAttr(function.symbol))


def _unshared(function: Func, graph: CallGraph) -> Func:
    if graph.use_count(function) == 1 and not function.is_public:
        return function
    copy = function.clone()
    set_visibility(copy, "private")
    assert function.parent is not None
    graph.symbols.of(function.parent).insert(copy)
    return copy


def _copy_overwritten_variables(loop: Operation) -> None:
    body = loop.regions[1].entry
    end = body.terminator
    for index, value in enumerate(end.operands):
        is_changing_variable = value.op is None and value.block is body and end.operands[value.index] is not value
        # The kernel resizes all the variables, and then assigns them in order.
        if is_changing_variable and (value.index < index or not value.type.has_static_shape):
            end.set_operand(index, _copy(Builder.before(end), value))


def _copy(build: Builder, value: Value) -> Value:
    if isinstance(value.type.element, HandleType):
        raise build.block.terminator.plain_error("TFLite cannot exchange handles between the variables of a loop")
    shape = value.type.shape
    if shape is not None and value.type.has_static_shape:
        return build("tfl.reshape", value, _vector(build, list(shape)))
    sizes = TensorType((DYNAMIC if shape is None else len(shape),), I32)
    return build("tfl.reshape", value, build("tfl.shape", value, type=sizes))


def _may_grow_unseen(first: Value, argument: Value, following: Value) -> bool:
    if following is argument or not argument.type.shape or argument.type.shape[0] != DYNAMIC:
        return False
    length = first.type.shape[0] if first.type.shape else DYNAMIC
    # A dynamic first dimension is mostly a batch size, and the guard would slow down a loop that keeps it.
    return length in (0, 1) or (length == DYNAMIC and following.defined_by("tfl.concatenation") is not None)


def _add_growing_variable(loop: Operation) -> None:
    type, end = TensorType((DYNAMIC,), I32), loop.regions[1].entry.terminator
    loop.add_operands([_vector(Builder.before(loop), [0])])
    end.add_operands([_vector(Builder.before(end), [0, 0])])
    loop.set_results([*loop.results, type])
    for region in loop.regions:
        region.entry.add_argument(type, loop.location)


def _vector(build: Builder, numbers: list[int]) -> Value:
    value = DenseElementsAttr.of(TensorType((len(numbers),), I32), numbers)
    return build("arith.constant", type=value.type, value=value)
