from __future__ import annotations

from tfx_opt.analysis.constants import constant_ints, constant_tensor, small_ints
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.hlo.ops.attributes import ChannelHandle, in_dialect
from tfx_opt.dialects.hlo.ops.channels import BETWEEN_DEVICES, free_channels
from tfx_opt.ir import (
    I32,
    I64,
    Attribute,
    Block,
    Builder,
    DenseElementsAttr,
    IntegerAttr,
    Operation,
    Region,
    TensorType,
    Value,
)
from tfx_opt.pipeline import module_pass

_COMBINERS = {"Add": "add", "Mean": "add", "Mul": "multiply", "Min": "minimum", "Max": "maximum"}
_FIRST_CHANNEL = 10_000
_MOST_REPLICAS = 1 << 20


@module_pass("xla-legalize-tf-collective")
def legalize_collectives(module: Module, *, stablehlo: bool = False) -> None:
    """Lower `tf.XlaAllReduce` and `tf.CollectiveReduceV2` to `mhlo.all_reduce`, or with `stablehlo` to StableHLO's.

    Their groups must be constants, given directly or through a `tf.CollectiveAssignGroupV2`. A reduction that also
    crosses partitions gets a channel of its own. The module records the size and the key of the group, for TensorFlow's
    runtime, in `tf2xla.collective_info.group_size` and `group_key`, so all its collectives must agree on them.
    """
    lowering = _Lowering(module, "stablehlo" if stablehlo else "mhlo")
    for op in reversed(list(module.walk())):  # TensorFlow numbers the channels from the last op.
        if op.name == "tf.XlaAllReduce":
            lowering.lower_all_reduce(op)
        elif op.name == "tf.CollectiveReduceV2":
            lowering.lower_collective_reduce(op)
        elif op.name == "tf.CollectiveAssignGroupV2" and not op.is_used:
            op.erase()


class _Lowering:
    def __init__(self, module: Module, dialect: str) -> None:
        self._module = module
        self._dialect = dialect
        self._channels = free_channels(module, _FIRST_CHANNEL)

    def lower_all_reduce(self, op: Operation) -> None:
        groups, kind = _assigned_groups(op, op.operand("group_assignment")), op.get_str("reduce_op") or ""
        self._record(op, group_size=groups.size, group_key=0)
        self._replace(op, groups, kind, kind == "Mean", op.get_str("mode") == "CrossReplicaAndPartition")

    def lower_collective_reduce(self, op: Operation) -> None:
        if assignment := op.operand("group_size").defined_by("tf.CollectiveAssignGroupV2"):
            if op.operand("group_key").op is not assignment:
                raise op.error("needs its group_size and group_key from the same tf.CollectiveAssignGroupV2")
            groups = _assigned_groups(op, assignment.operand("group_assignment"))
            self._record(op, group_size=groups.size, group_key=0)
        else:
            size, key = _constant_scalar(op, "group_size"), _constant_scalar(op, "group_key")
            if not 0 < size <= _MOST_REPLICAS:
                raise op.error(f"has the group_size {size}, which is not in [1, {_MOST_REPLICAS}]")
            groups = DenseElementsAttr.of(TensorType((1, size), I64), range(size))
            self._record(op, group_size=size, group_key=key)
        self._replace(op, groups, op.get_str("merge_op") or "", op.get_str("final_op") == "Div", assignment is None)

    def _record(self, op: Operation, **facts: int) -> None:
        for fact, value in facts.items():
            name = f"tf2xla.collective_info.{fact}"
            if (known := self._module.get_int(name)) not in (None, value):
                # The spelling is TensorFlow's.
                change = f"overwritting to a new value {value} is not allowed."
                raise op.error(f"module already contains an attribute {name}={known}, {change}")
            self._module.set_attr(name, IntegerAttr(value, I32))

    def _replace(self, op: Operation, groups: DenseElementsAttr, kind: str, is_mean: bool, has_channel: bool) -> None:
        build, operand = Builder.before(op), op.operands[0]
        if operand.type.shape is None:
            raise op.error("needs the rank of its input").hint("run tf-shape-inference first")
        divisor = self._group_size(build, groups, operand) if is_mean else None
        attributes: dict[str, Attribute] = {"replica_groups": groups}
        if has_channel:
            channel = ChannelHandle(next(self._channels), BETWEEN_DEVICES)
            attributes["channel_handle"] = in_dialect(channel, self._dialect)
        body = self._combiner(op, kind)
        result = build.op(f"{self._dialect}.all_reduce", [operand], [operand.type], attributes, regions=[body]).result
        if divisor is not None:
            divide = f"{self._dialect}.divide" if divisor.type is result.type else "chlo.broadcast_divide"
            result = build(divide, result, divisor)
        if result.type is not op.result.type:
            result = build("tensor.cast", result, type=op.result.type)
        op.replace_with(result)

    def _group_size(self, build: Builder, groups: DenseElementsAttr, like: Value) -> Value:
        type = TensorType(like.type.shape if like.type.size else (), like.type.element)
        size = DenseElementsAttr.of(type, (groups.type.shape or ())[1:])
        return build(f"{self._dialect}.constant", type=type, value=size)

    def _combiner(self, op: Operation, kind: str) -> Region:
        block = Block([TensorType((), op.result.type.element)] * 2, op.location)
        build = Builder(block, location=op.location)
        build.op(f"{self._dialect}.return", [build(f"{self._dialect}.{_COMBINERS[kind]}", *block.arguments)])
        return Region(block)


def _assigned_groups(op: Operation, assignment: Value) -> DenseElementsAttr:
    constant = constant_tensor(assignment)
    if constant is None or (replicas := small_ints(constant, _MOST_REPLICAS)) is None:
        raise op.error("expects constant group_assignment")
    if constant.type.rank != 2:
        raise op.error(f"group_assignment should have rank 2, got {constant.type.rank}")
    if sorted(replicas) != list(range(len(replicas))) or not replicas:
        raise op.error("needs a group_assignment that has each replica once, counting from 0")
    return DenseElementsAttr.of(TensorType(constant.type.shape, I64), replicas)


def _constant_scalar(op: Operation, operand: str) -> int:
    values = constant_ints(op.operand(operand))
    if values is None or len(values) != 1:
        raise op.error(f"{operand} must be a compile time constant")
    return values[0]
