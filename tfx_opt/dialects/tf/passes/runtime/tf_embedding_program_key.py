from __future__ import annotations

from collections.abc import Iterator, Set
from functools import cmp_to_key

from tfx_opt.analysis.effects import is_effect_free
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.tpu.programs import compile_of, is_available, launch_of
from tfx_opt.dialects.tf.ops.tf_device import Replicate
from tfx_opt.dialects.tf.ops.tpu_ops import COMPILE, EXECUTE, EXECUTE_AND_UPDATE
from tfx_opt.dialects.tf.transforms.wrapping import LAUNCH, wrap_ops
from tfx_opt.ir import Builder, Operation
from tfx_opt.ir.operation import block_of
from tfx_opt.ir.spec import TERMINATOR
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.regions import escaping_results, used_values
from tfx_opt.support.walks import reachable

_MARKS = ("mini_batch_splits", "mini_batch_in_csr")
_EXECUTES = (EXECUTE, EXECUTE_AND_UPDATE)


@function_pass("tf-embedding-program-key")
def give_program_keys(function: Func) -> None:
    """Give the key of the TPU program to the host ops that prepare its embedding lookups.

    Those have the attribute `mini_batch_splits` or `mini_batch_in_csr`, and the key becomes their first operand.
    It is of the program that uses their results, or else of the nearest. A compilation that comes later moves up.
    """
    compiles = {launch_of(compile) or compile for compile in function.walk(COMPILE) if len(compile.results) > 1}
    blocks = {compilation.block for compilation in compiles}
    for op in function.walk() if compiles else ():
        if not any(mark in op.attributes for mark in _MARKS):
            continue
        if not op.operands:
            raise op.error("needs an operand for the program's key")
        holder = next((each for each in (op, *op.ancestors()) if each.block in blocks), None)
        if holder is None:
            raise op.error("needs a program's key, but no TPU compilation is in a block around it")
        compilation = _of_consumer(op, compiles) or _nearest(holder, compiles)
        if not is_available(compilation.results[1], op):
            _move_in_front(compilation, op)
        op.set_operand(0, compilation.results[1])


def _of_consumer(op: Operation, compiles: Set[Operation]) -> Operation | None:
    """The compilation, in a block around `op`, of the first program that uses its results."""
    for user in reachable([op], _consumers) if len(compiles) > 1 else ():
        compile = compile_of(user.operands[-1]) if user.name in _EXECUTES else None
        if compile and (outer := launch_of(compile) or compile) in compiles and block_of(outer).ancestor_of(op):
            return outer
    return None


def _nearest(op: Operation, compiles: Set[Operation]) -> Operation:
    """The last compilation in front of an op of its block, or else the block's first."""
    earlier = op.previous
    while earlier and earlier not in compiles:
        earlier = earlier.previous
    return earlier or next(each for each in block_of(op) if each in compiles)


def _consumers(op: Operation) -> Iterator[Operation]:
    """The ops that get the op's results, into a replicate and out of any region. The search ends at a program."""
    if op.name in _EXECUTES:
        return
    for user in op.users:
        if isinstance(user, Replicate):
            for argument in user.body.arguments:
                if any(value.op is op for value in user.operands_for(argument)):
                    yield from argument.users
        elif TERMINATOR in user.spec.traits and user.parent is not None:
            yield user.parent
        else:
            yield user


def _move_in_front(compilation: Operation, op: Operation) -> None:
    """With the ops that give it shapes. If those need an earlier part of the launch around `op`, that is split off."""
    holder = block_of(compilation).ancestor_of(op)
    assert holder is not None

    def late_producers(user: Operation) -> list[Operation]:
        return [value.op for value in used_values(user) if value.op and not is_available(value, holder)]

    if holder.name == LAUNCH and op.parent is holder and holder in reachable([compilation], late_producers):
        _split_launch(holder, op)
    moving = reachable([compilation], late_producers)
    for producer in moving:
        if producer is holder or not (producer is compilation or is_effect_free(producer)):
            raise op.error(f"needs the key of a program that cannot be compiled before '{producer.name}' has run")
    for producer in sorted(moving, key=cmp_to_key(_compare_positions)):
        producer.move_before(holder)


def _compare_positions(one: Operation, other: Operation) -> int:
    return -1 if one.is_before(other) else 1


def _split_launch(launch: Operation, op: Operation) -> None:
    """Move the ops in front of `op` to a launch of their own."""
    ops, end = launch.body.ops, launch.body.terminator
    head = ops[: ops.index(op)]
    first = wrap_ops(Builder.before(launch), LAUNCH, head, launch.attributes, escaping_results(head))
    for returned, result in zip(end.operands, launch.results):
        if returned.op is first:
            result.replace_uses(returned)
