"""The argument types that ops other than calls and control flow give the functions that they name."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.analysis.forwarding import origin_of
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.tf_type import ShapeAttr
from tfx_opt.dialects.tf.shapes.refinement import meet
from tfx_opt.dialects.tf.transforms.shape_inference.retyping import Retyper
from tfx_opt.ir import Builder, Operation, TensorType, Type, TypeAttr, Value
from tfx_opt.shapes.dims import either

DATASET_FUNCTION = {"tf.MapDataset": "f", "tf.ReduceDataset": "f", "tf.TakeWhileDataset": "predicate"}
SCALAR_COMBINERS = ("tf.XlaReduceWindow", "tf.XlaSelectAndScatter", "tf.XlaVariadicReduceV2", "tf.XlaVariadicSort")
"""Their functions take single elements."""

_DESCRIBED_DATASETS = (
    "tf.BatchDatasetV2", "tf.MapDataset", "tf.ParallelMapDataset", "tf.ParallelMapDatasetV2", "tf.RepeatDataset",
    "tf.TakeDataset", "tf.TakeWhileDataset",
)  # fmt: skip


def dataset_argument_types(op: Operation, current: Sequence[Type]) -> list[Type] | None:
    """A dataset's function takes the state of a reduction, one element, and then the captured operands."""
    dataset, *operands = op.operands
    count = len(op.results) if op.name == "tf.ReduceDataset" else 0
    # The state starts as an operand and ends as a result, and may change its shape in between.
    states = [
        TensorType(either(a.type.shape, b.type.shape), a.type.element) for a, b in zip(operands, op.results[:count])
    ]
    element = _element_types(dataset)
    if element is None:
        if op.name != "tf.ReduceDataset":
            return None
        element = list(current[count : len(current) - len(operands) + count])
    offered = [*states, *element, *[operand.type for operand in operands[count:]]]
    return list(map(meet, current, offered)) if len(offered) == len(current) else None


def _element_types(dataset: Value) -> list[Type] | None:
    if (op := origin_of(dataset).defined_by(*_DESCRIBED_DATASETS)) is None:
        return None
    shapes, elements = op.get_list("output_shapes", ShapeAttr), op.get_list("output_types", TypeAttr)
    if shapes is None or elements is None:
        return None
    return [TensorType(shape.shape, element.value) for shape, element in zip(shapes, elements)]


def send_constants_to_host(op: Operation, host: Func, retyper: Retyper, sent: set[Value]) -> None:
    """Copy the constant operands of a `tf.XlaHostCompute` into the function that works out its shapes.

    Each is copied once, used or not. `sent` holds the received values that have had their copy.
    """
    receive = next(host.walk("tf._XlaRecvAtHost"), None)
    if receive is None or len(receive.results) != len(op.operands):
        return
    build = Builder(host.body, host.body.first)
    for operand, received in zip(op.operands, receive.results):
        constant = operand.defined_by("tf.Const")
        if constant and received not in sent:
            sent.add(received)
            retyper.replace(received, build.insert(constant.clone()).result)
