from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.analysis.calls import branches_of
from tfx_opt.dialects.builtin import Module
from tfx_opt.ir import (
    DYNAMIC,
    I1,
    I32,
    Attribute,
    AttributeLike,
    Block,
    Builder,
    DenseElementsAttr,
    Operation,
    Region,
    SymbolTables,
    TensorType,
    Type,
    Value,
)
from tfx_opt.ir.elements import is_numeric
from tfx_opt.pipeline import module_pass

_FLAG, _INDEX = TensorType((), I1), TensorType((), I32)


@module_pass("tfl-lower-branches")
def lower_branches(module: Module) -> None:
    """Leave only the control flow that TFLite has: a choice of two, and a loop, on one boolean.

    A `tf.Case` becomes a binary search, of `tf.IfRegion`s around calls. A condition that is a number, or no scalar,
    becomes what TensorFlow takes it for.
    """
    symbols = SymbolTables()
    for op in module.walk():
        if op.name == "tf.Case":
            _lower_case(op)
        elif op.name == "tf.ToBool" and (flag := _truth(Builder.before(op), op.operands[0])):
            op.replace_with(flag)
        elif op.name == "tf.If":
            _make_boolean(op)
        elif op.name == "tf.While":
            condition = branches_of(op, symbols)[0]
            for end in condition.returns if not condition.is_public else ():
                _make_boolean(end)
                condition.update_type()


def _number(build: Builder, number: int, element: Type = I32) -> Value:
    value = DenseElementsAttr.of(TensorType((), element), [number])
    return build("tf.Const", type=value.type, value=value)


def _lower_case(case: Operation) -> None:
    """An index out of range chooses the last branch."""
    build, index = Builder.before(case), case.operands[0]
    branches = case.get_list("branches", Attribute) or []
    if index.type.shape != ():
        index = build("tf.Reshape", index, _sizes(build, []), type=_INDEX)
    is_negative = build("tf.Less", index, _number(build, 0), type=_FLAG)
    index = build("tf.SelectV2", is_negative, _number(build, len(branches)), index, type=_INDEX)

    def choose(build: Builder, start: int, stop: int) -> Sequence[Value]:
        if stop - start == 1:
            attributes: dict[str, AttributeLike] = {"config": "", "config_proto": "", "executor_type": ""}
            attributes["f"] = branches[start]
            return build.op("tf.StatefulPartitionedCall", case.operands[1:], case.result_types, attributes).results
        middle, regions = (start + stop) // 2, [Region(Block()), Region(Block())]
        for region, half in zip(regions, [(start, middle), (middle, stop)]):
            inside = Builder(region.entry, location=case.location)
            inside.op("tf.Yield", choose(inside, *half))
        is_lower = build("tf.Less", index, _number(build, middle), type=_FLAG)
        stateless = {"is_stateless": case.get_flag("is_stateless")}
        return build.op("tf.IfRegion", [is_lower], case.result_types, stateless, regions=regions).results

    case.replace_with(choose(build, 0, len(branches)))


def _sizes(build: Builder, sizes: Sequence[int]) -> Value:
    value = DenseElementsAttr.of(TensorType((len(sizes),), I32), sizes)
    return build("tf.Const", type=value.type, value=value)


def _make_boolean(user: Operation) -> None:
    if flag := _truth(Builder.before(user), user.operands[0]):
        user.set_operand(0, flag)


def _truth(build: Builder, value: Value) -> Value | None:
    """A scalar is true unless it is zero, and any other tensor unless it is empty."""
    rank, element = value.type.rank, value.type.element
    if rank:
        return build("tf.Greater", build("tf.Size", value, type=_INDEX), _number(build, 0), type=_FLAG)
    if not is_numeric(element):
        return None
    if element is not I1:
        value = build("tf.NotEqual", value, _number(build, 0, element), type=TensorType(value.type.shape, I1))
    if rank == 0:
        return value
    has_axes = build("tf.Greater", build("tf.Rank", value, type=_INDEX), _number(build, 0), type=_FLAG)
    counts = build("tf.LogicalOr", value, has_axes)
    flat = build("tf.Reshape", counts, _sizes(build, [-1]), type=TensorType((DYNAMIC,), I1))
    return build("tf.Any", flat, _number(build, 0), type=_FLAG, keep_dims=False)
