"""The result types of `tfl` ops. Most ops lay out their operands as a `tf` op does, and share its shape function."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce

from tfx_opt.analysis.constants import constant_tensor
from tfx_opt.dialects.quant.types import QuantizedType
from tfx_opt.dialects.tf.shapes.inference import returned_types
from tfx_opt.dialects.tf.shapes.known_values import KnownValues
from tfx_opt.dialects.tf.shapes.ops.slicing import strided_slice
from tfx_opt.dialects.tf.shapes.query import Query
from tfx_opt.dialects.tf.shapes.refinement import meet
from tfx_opt.dialects.tf.shapes.registry import SHAPE_FUNCTIONS, ShapeFunction
from tfx_opt.dialects.tf.verifiers.common import inference_failure, result_mismatch
from tfx_opt.dialects.tfl.ops.constraints import ELEMENT_SETS, NONE
from tfx_opt.dialects.tfl.ops.table import SAME_SCALE, facts_of
from tfx_opt.ir import DYNAMIC, ElementsAttr, Operation, Shape, TensorType, Type, TypeAttr, Value
from tfx_opt.ir.spec import SAME_TYPE
from tfx_opt.ir.types import UNINFERRED, shapes_are_compatible
from tfx_opt.shapes import dims
from tfx_opt.shapes.dims import SCALAR, VECTOR, Dims, ShapeError
from tfx_opt.support.registry import Registry

_OPS_LIKE = {
    "AddN": "add_n",
    "ArgMax": "arg_max arg_min",
    "BatchMatMulV2": "batch_matmul",
    "BatchToSpaceND": "batch_to_space_nd",
    "Bitcast": "bitcast",
    "BroadcastArgs": "broadcast_args",
    "BroadcastTo": "broadcast_to",
    "ExpandDims": "expand_dims",
    "Fill": "fill",
    "GatherNd": "gather_nd",
    "MatrixDiag": "matrix_diag",
    "Multinomial": "multinomial",
    "OneHot": "one_hot",
    "Pack": "pack",
    "Pad": "pad padv2 mirror_pad",
    "RFFT2D": "rfft2d",
    "RandomUniform": "random_uniform random_standard_normal",
    "Range": "range",
    "Reshape": "reshape",
    "ResizeBilinear": "resize_bilinear resize_nearest_neighbor",
    "ScatterNd": "scatter_nd",
    "SegmentSum": "segment_sum",
    "Select": "select",
    "Shape": "shape",
    "Slice": "slice",
    "SpaceToBatchND": "space_to_batch_nd",
    "Split": "split",
    "SplitV": "split_v",
    "Squeeze": "squeeze",
    "Sum": "sum mean reduce_all reduce_any reduce_max reduce_min reduce_prod",
    "Tile": "tile",
    "TopKV2": "topk_v2",
    "Transpose": "transpose",
    "Unique": "unique",
    "Unpack": "unpack",
    "UnsortedSegmentSum": "unsorted_segment_sum unsorted_segment_max unsorted_segment_min unsorted_segment_prod",
    "Where": "where",
    "SpaceToDepth": "space_to_depth",
    "DepthToSpace": "depth_to_space",
}
_TWINS = {f"tfl.{name}": twin for twin, names in _OPS_LIKE.items() for name in names.split()}
_SAME_SHAPE_TRAITS = {SAME_TYPE, "SameOperandsAndResultShape", "SameOperandsAndResultTypeResolveRef"}
_CHOOSE_THEIR_ELEMENT = ("tfl.cast", "tfl.bitcast", "tfl.shape", "tfl.arg_max", "tfl.arg_min", "tfl.unique")

_OWN = Registry[ShapeFunction]()


def _shape_of(names: str) -> Callable[[ShapeFunction], ShapeFunction]:
    return _OWN(*[f"tfl.{name}" for name in names.split()])


class _Constants(KnownValues):
    """Only what constant ops hold, so that one op's shape costs the same in any graph."""

    def constant(self, value: Value) -> ElementsAttr | None:
        return constant_tensor(value)


class _LiteQuery(Query):
    """Shows an op to a shape function as its twin in `tf`."""

    __slots__ = ()

    @property
    def name(self) -> str:
        return _TWINS.get(self.op.name, self.op.name)

    def str_attr(self, name: str, default: str | None = None) -> str:
        return "NHWC" if name == "data_format" else super().str_attr(name, default)


def shape_function(op_name: str) -> ShapeFunction | None:
    if op_name in _TWINS:
        return SHAPE_FUNCTIONS.get(f"tf.{_TWINS[op_name]}")
    traits = facts_of(op_name).get("traits", ())
    if not _SAME_SHAPE_TRAITS.isdisjoint(traits):
        return _like_first
    return _broadcast if "ResultsBroadcastableShape" in traits else _OWN.get(op_name)


def infer_types(op: Operation) -> list[Type]:
    """An op that has no shape function, or makes no sense, keeps its types."""
    types = [_new_type(op, result.index) if result.type is UNINFERRED else result.type for result in op.results]
    if UNINFERRED in types:
        return types
    try:
        return list(map(meet, types, _inferred(op, types)))
    except ShapeError:
        return types


def require_inferred_shapes(op: Operation) -> None:
    """For a verifier: the op makes sense, and its results may have the shapes that follow from its operands."""
    try:
        inferred = _inferred(op, op.result_types)
    except ShapeError as error:
        raise inference_failure(op, op.error(str(error))) from None
    if not all(shapes_are_compatible(ours.shape, theirs.shape) for ours, theirs in zip(inferred, op.result_types)):
        raise result_mismatch(op, inferred)


def _wrapped_types(wrapper: Operation, types: list[Type]) -> list[Type]:
    """What the op inside a `tfl.custom_tf` would give for the wrapper's own operands."""
    block = wrapper.regions[0].blocks[0] if wrapper.regions and wrapper.regions[0].blocks else None
    inner = block.first if block else None
    if block is None or inner is None or inner.regions or len(wrapper.operands) != len(block.arguments):
        return types
    if inner.operands != list(block.arguments) or list(inner.results) != block.terminator.operands:
        return types
    probe = Operation(inner.spec, list(wrapper.operands), types, inner.attributes, inner.location)
    try:
        return inner.spec.owner.infer_types(probe) if len(types) == len(inner.results) else types
    finally:
        probe.erase()


def _inferred(op: Operation, types: list[Type]) -> list[Type]:
    if op.name == "tfl.custom_tf":
        return _wrapped_types(op, types)
    function = shape_function(op.name)
    return types if function is None else returned_types(function, _LiteQuery(op, _Constants()), types)


def _new_type(op: Operation, index: int) -> Type:
    """The type of a result that a pattern has not given, if the op leaves no choice of its element."""
    if declared := op.get_attr("qtype", TypeAttr):
        return declared.value
    if op.name == "tfl.no_value":
        return NONE
    facts = facts_of(op.name)
    if "runtime_out" not in facts:
        return UNINFERRED
    allowed = facts["runtime_out"][min(index, len(facts["runtime_out"]) - 1)]
    if allowed in ELEMENT_SETS and (only := ELEMENT_SETS[allowed].only):
        return TensorType(None, only)
    # Ports of one type allow the same, and a scale carries over only where the op cannot change it.
    groups = [group for types, group in zip(facts.get("runtime_in", ()), op.operand_groups()) if types == allowed]
    elements = {value.type.element for group in groups for value in group}
    if len(elements) != 1 or op.name in _CHOOSE_THEIR_ELEMENT:
        return UNINFERRED
    element = elements.pop()
    if isinstance(element, QuantizedType) and (
        SAME_SCALE not in op.spec.traits or getattr(element, "axis", None) is not None
    ):
        return UNINFERRED
    return TensorType(None, element)


@_shape_of("""
    cumsum densify dequantize dynamic_update_slice exp fake_quant l2_normalization log
    matrix_set_diag reverse_sequence reverse_v2 NumericVerify
""")
def _like_first(op: Query) -> Dims:
    return op.shape(0)


@_shape_of("right_shift")
def _broadcast(op: Query) -> Dims:
    return reduce(dims.broadcast, op.shapes)


@_shape_of("rank")
def _scalar(op: Query) -> Dims:
    return SCALAR


@_shape_of("hashtable hashtable_size")
def _one_element(op: Query) -> Dims:
    return (1,)


@_shape_of("pseudo_const pseudo_qconst pseudo_sparse_const pseudo_sparse_qconst")
def _constant(op: Query) -> Dims:
    declared = op.type_attr("qtype")
    return (declared or op.attribute("value", ElementsAttr).type).shape


@_shape_of("hashtable_find")
def _like_keys(op: Query) -> Dims:
    return op.shape(1)


@_shape_of("strided_slice")
def _strided_slice(op: Query) -> Dims:
    """With `offset`, the ends count from the beginnings, which `tf` cannot say."""
    return None if op.flag("offset") else strided_slice(op)


@_shape_of("concatenation")
def _concatenation(op: Query) -> Dims:
    return dims.concatenated(op.shapes, op.int_attr("axis"))


@_shape_of("gather")
def _gather(op: Query) -> Dims:
    return dims.gathered(op.shape(0), op.shape(1), op.int_attr("axis"), op.int_attr("batch_dims"))


@_shape_of("embedding_lookup")
def _embedding_lookup(op: Query) -> Dims:
    return dims.gathered(op.shape(1), op.shape(0), 0, 0)


@_shape_of("dilate")
def _dilate(op: Query) -> Dims:
    shape, dilations = op.shape(0), op.ints(1)
    if shape is None or dilations is None:
        return dims.unknown(op.operand_type(0).rank)
    dims.require(len(dilations) == len(shape) and min(dilations, default=1) > 0, "needs a positive dilation per axis")
    return tuple([(size - 1) * dilation + 1 if size > 0 else size for size, dilation in zip(shape, dilations)])


@_shape_of("sparse_to_dense")
def _sparse_to_dense(op: Query) -> Dims:
    return op.shape_in(1)


@_shape_of("transpose_conv conv_3d_transpose")
def _transposed_convolution(op: Query) -> Dims:
    return op.shape_in(0)


def _slid(op: Query, axes: str, window: Shape, depth: int) -> Shape:
    """The shape after a window slides over the first operand. `axes` names its spatial axes, as attributes do."""
    batch, *sizes, _ = op.ranked(0, len(axes) + 2)
    padding = None if op.str_attr("padding") == "SAME" else 0
    counts = [
        dims.window_count(
            size, extent, op.int_attr(f"stride_{axis}"), padding, op.int_attr(f"dilation_{axis}_factor", 1)
        )
        for axis, size, extent in zip(axes, sizes, window)
    ]
    return (batch, *counts, depth)


@_shape_of("conv_2d")
def _convolution(op: Query) -> Dims:
    if op.shape(0) is None and op.shape(1) is None:
        return None
    depth, height, width, _ = op.ranked(1, 4)
    return _slid(op, "hw", (height, width), depth)


@_shape_of("depthwise_conv_2d")
def _depthwise_convolution(op: Query) -> Dims:
    _, height, width, depth = op.ranked(1, 4)
    return _slid(op, "hw", (height, width), depth)


@_shape_of("conv_3d")
def _volume_convolution(op: Query) -> Dims:
    filter = op.ranked(1, 5)
    return _slid(op, "dhw", filter[:3], filter[4])


@_shape_of("average_pool_2d max_pool_2d")
def _pool(op: Query) -> Dims:
    return _slid(op, "hw", (op.int_attr("filter_height"), op.int_attr("filter_width")), op.ranked(0, 4)[3])


@_shape_of("fully_connected")
def _fully_connected(op: Query) -> list[Dims]:
    """A second result is the workspace of shuffled weights."""
    shape, (units, depth) = op.shape(0), op.ranked(1, 2)
    if op.flag("keep_num_dims"):
        output = dims.joined(dims.part(dims.at_least(shape, 1), 0, -1), (units,))
    else:
        output = dims.divided(dims.product(shape), depth), units
    return [output, *[None] * (op.result_count - 1)]


@_shape_of("lstm unidirectional_sequence_lstm unidirectional_sequence_rnn")
def _recurrent(op: Query) -> Dims:
    """Each step gives a row as long as those of the hidden state."""
    state, weights = (4, 2) if op.op.name.endswith("rnn") else (18, 8)
    size = dims.dim(op.shape(weights), -1)
    if size == DYNAMIC and len(op.shape(state) or ()) == 2:
        size = dims.dim(op.shape(state), -1)
    return dims.joined(dims.part(op.shape(0), 0, -1), (size,))


@_shape_of("bidirectional_sequence_lstm")
def _bidirectional(op: Query) -> list[Dims]:
    """Merged, the rows of both directions are side by side in the first result, and the second is not used."""
    steps, sizes = dims.part(op.shape(0), 0, -1), [dims.dim(op.shape(weights), -1) for weights in (8, 25)]
    if op.flag("merge_outputs"):
        return [dims.joined(steps, (dims.total(sizes),)), None]
    return [dims.joined(steps, (size,)) for size in sizes]


@_shape_of("basic_lstm")
def _basic_lstm(op: Query) -> list[Dims]:
    """The output and the state, then the joined inputs and the gates."""
    batch, (gates, width) = op.ranked(0, 2)[0], op.ranked(2, 2)
    units = dims.divided(gates, 4)
    return [(batch, size) for size in (units, units, width, gates)]


@_shape_of("svdf")
def _svdf(op: Query) -> Dims:
    return op.ranked(0, 2)[0], dims.divided(op.ranked(1, 2)[0], op.int_attr("rank"))


@_shape_of("non_max_suppression_v4 non_max_suppression_v5")
def _non_max_suppression(op: Query) -> list[Dims]:
    selected = VECTOR if op.ints(2) is None else (op.size_in(2),)
    return [*[selected] * (op.result_count - 1), SCALAR]
