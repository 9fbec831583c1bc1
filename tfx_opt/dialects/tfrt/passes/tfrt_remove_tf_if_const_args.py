from __future__ import annotations

from itertools import count

from tfx_opt.analysis.calls import branches_of
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.tf.transforms.partitioned_calls import build_partitioned_call
from tfx_opt.ir import Builder, Operation, SymbolRefAttr, SymbolTables, Value
from tfx_opt.pipeline import module_pass
from tfx_opt.support.naming import UniqueNames


@module_pass("tfrt-remove-tf-if-const-args")
def remove_constant_arguments(module: Module) -> None:
    """Move the constants that a `tf.If` passes into its branches, where `inline` and folding can use them.

    Each branch is replaced by a new function that makes the constants and calls it, so its other users are unaffected.
    """
    symbols, names, numbers = SymbolTables(), UniqueNames(module.body.symbols), count()
    for function in functions_in(module):
        for op in function.walk("tf.If"):
            branches = branches_of(op, symbols)
            if len(branches) == 2 and any(map(_constant, op.operands[1:])):
                number = next(numbers)
                for key, branch in zip(("then_branch", "else_branch"), branches):
                    name = names.claim(f"{branch.symbol}_removed_const_args_{number}", "_")
                    Builder.before(function).insert(_with_constants(name, branch, op))
                    op.set_attr(key, SymbolRefAttr(name))
                op.set_operands([op.operands[0], *[each for each in op.operands[1:] if not _constant(each)]])
                op.remove_attr("_read_only_resource_inputs")  # It counts operands.


def _constant(value: Value) -> Operation | None:
    return value.defined_by("tf.Const")


def _with_constants(name: str, branch: Func, op: Operation) -> Func:
    passed = op.operands[1:]
    inputs = [type for type, value in zip(branch.type.inputs, passed) if not _constant(value)]
    function = Func.build(name, inputs, branch.type.results, location=op.location)
    build, remaining = Builder(function.body, location=op.location), iter(function.arguments)
    constants = map(_constant, passed)
    arguments = [build.insert(each.clone()).result if each else next(remaining) for each in constants]
    build.op(
        "func.return",
        build_partitioned_call(build, SymbolRefAttr(branch.symbol), branch.type, arguments, stateful=True),
    )
    return function
