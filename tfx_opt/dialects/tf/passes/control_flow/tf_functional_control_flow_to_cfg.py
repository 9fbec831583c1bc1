from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.analysis.calls import branches_of
from tfx_opt.dialects.cf import set_destinations
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.transforms.casts import cast_all
from tfx_opt.ir import I1, Block, Builder, Operation, SymbolRefAttr, SymbolTables, TensorType, Type, Value
from tfx_opt.pipeline import function_pass


@function_pass("tf-functional-control-flow-to-cfg")
def lower_to_branches(function: Func) -> None:
    """Turn `tf.If` and `tf.While` into blocks that call their functions, joined by `cf` branches.

    Only ops directly in the function's body are lowered, because other regions may have just one block.
    """
    symbols = SymbolTables()
    ops = [op for block in function.regions[0].blocks for op in block.ops if op.name in ("tf.If", "tf.While")]
    # Last first, so that splitting a block never moves an op twice.
    for op in reversed(ops):
        (_lower_if if op.name == "tf.If" else _lower_while)(op, *branches_of(op, symbols))


def _lower_if(op: Operation, then_function: Func, else_function: Func) -> None:
    head, tail = _split_at(op, op.result_types)
    branches = [_block_after(head.block, (), op) for _ in range(2)][::-1]
    for build, function in zip(branches, (then_function, else_function)):
        _jump(build, _call(build, function, op.operands[1:]), tail)
    _branch_on(head, _to_flag(head, op.operands[0]), [(build.block, []) for build in branches])
    op.replace_with(tail.arguments)


def _lower_while(op: Operation, cond_function: Func, body_function: Func) -> None:
    carried = body_function.type.inputs
    head, tail = _split_at(op, carried)
    body = _block_after(head.block, carried, op)
    test = _block_after(head.block, cond_function.type.inputs, op)
    _jump(head, op.operands, test.block)
    flag = _to_flag(test, _call(test, cond_function, test.block.arguments)[0])
    values = cast_all(test, test.block.arguments, carried)
    _branch_on(test, flag, [(body.block, values), (tail, values)])
    _jump(body, _call(body, body_function, body.block.arguments), test.block)
    op.replace_with(cast_all(Builder.before(op), tail.arguments, op.result_types))


def _split_at(op: Operation, types: Sequence[Type]) -> tuple[Builder, Block]:
    """A builder at the end of what precedes `op`, and the block that starts with it and takes `types`."""
    head = op.block
    assert head is not None
    tail = head.split_before(op)
    for type in types:
        tail.add_argument(type, op.location)
    return Builder(head, location=op.location), tail


def _block_after(previous: Block, types: Sequence[Type], op: Operation) -> Builder:
    assert previous.region is not None
    block = Block(types, op.location)
    previous.region.insert(block, after=previous)
    return Builder(block, location=op.location)


def _call(build: Builder, function: Func, arguments: Sequence[Value]) -> Sequence[Value]:
    operands = cast_all(build, arguments, function.type.inputs)
    return build.op("func.call", operands, function.type.results, {"callee": SymbolRefAttr(function.symbol)}).results


def _to_flag(build: Builder, condition: Value) -> Value:
    return build("tensor.extract", build("tf.ToBool", condition, type=TensorType((), I1)), type=I1)


def _jump(build: Builder, values: Sequence[Value], target: Block) -> None:
    build.op("cf.br", cast_all(build, values, target.argument_types), successors=[target])


def _branch_on(build: Builder, flag: Value, destinations: Sequence[tuple[Block, Sequence[Value]]]) -> None:
    set_destinations(build.op("cf.cond_br", [flag]), destinations)
