"""Old ops become their successors, and general ops the special ones that do as well."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.dialects.tf.ops.tf_type import RESOURCE, drop_ref
from tfx_opt.dialects.tf.rules.building import absorb, accepts, successor, tf
from tfx_opt.ir import F32, I32, I64, Builder, ComplexType, DenseArrayAttr, Operation, TensorType, Value
from tfx_opt.ir.elements import is_numeric
from tfx_opt.ir.spec import OPERAND_SEGMENTS
from tfx_opt.rewrite.attribute_values import own_attributes
from tfx_opt.rewrite.expressions import Operands, Sides, Variable
from tfx_opt.rewrite.patterns import pattern
from tfx_opt.rewrite.registry import canonical
from tfx_opt.rewrite.worklist import Rewriter

Values = Sequence[Value] | None

_RENAMED: dict[str, tuple[str, dict[str, str | int]]] = {
    "tf.BiasAddV1": ("tf.BiasAdd", {"data_format": "NHWC"}),
    "tf.MatrixSetDiagV2": ("tf.MatrixSetDiagV3", {"align": "LEFT_LEFT"}),
    "tf.QuantizeAndDequantizeV2": ("tf.QuantizeAndDequantizeV4", {}),
    "tf.Variable": ("tf.VariableV2", {}),
    "tf.XlaConv": ("tf.XlaConvV2", {"batch_group_count": 1}),
}
"""Ops whose successor takes the same operands and attributes, and the values of those that it adds."""


@canonical(*_RENAMED)
def upgrade(op: Operation, build: Builder) -> Values:
    name, added = _RENAMED[op.name]
    return successor(build, op, name, op.operands, **own_attributes(op), **added)


@canonical("tf.BatchMatMul", "tf.BatchMatMulV2")
def multiply_single_matrices(op: Operation, build: Builder) -> Values:
    """MatMul transposes without conjugating, so it cannot take the adjoint of a complex matrix."""
    if not all(operand.type.rank == 2 and accepts("tf.MatMul", operand) for operand in op.operands):
        return None
    if op.name == "tf.BatchMatMul" and all(operand.type.has_static_shape for operand in op.operands):
        return None
    transpose_a, transpose_b = op.get_flag("adj_x"), op.get_flag("adj_y")
    if (transpose_a or transpose_b) and isinstance(drop_ref(op.result.type).element, ComplexType):
        return None
    gradients = {"grad_a": op.get_flag("grad_x"), "grad_b": op.get_flag("grad_y")}
    return successor(build, op, "tf.MatMul", op.operands, transpose_a=transpose_a, transpose_b=transpose_b, **gradients)


@canonical("tf.BatchMatMul")
def upgrade_batch_matmul(op: Operation, build: Builder) -> Values:
    """The successor broadcasts, which with unknown shapes might hide an error."""
    if all(operand.type.has_static_shape for operand in op.operands):
        return successor(build, op, "tf.BatchMatMulV2", op.operands, **own_attributes(op))
    return None


@canonical("tf.BatchToSpace")
def upgrade_batch_to_space(op: Operation, build: Builder) -> Values:
    x, crops = op.operands
    if x.type.rank != 4 or crops.type.rank != 2:
        return None
    block_shape = build_constant(build, [op.get_int("block_size") or 0] * 2, I64)
    return successor(build, op, "tf.BatchToSpaceND", [x, block_shape, crops])


@pattern(canonical)
def upgrade_concat(axis: Variable, parts: Operands) -> Sides:
    return tf.Concat(axis, *parts), tf.ConcatV2(*parts, axis)


@canonical("tf.Gather")
def upgrade_gather(op: Operation, build: Builder) -> Values:
    return successor(build, op, "tf.GatherV2", [*op.operands, build_constant(build, 0)], batch_dims=0)


@canonical("tf.TensorListFromTensor")
def gather_from_unchanged_list(op: Operation, build: Rewriter) -> bool:
    """A list that is made from a tensor, and only read, need not be made."""
    if any(user.name != "tf.TensorListGetItem" for user in op.users):
        return False
    for read in op.users:
        build.move_to(read)
        operands = [op.operands[0], read.operands[1], build_constant(build, 0)]
        build.replace(read, successor(build, read, "tf.GatherV2", operands, batch_dims=0))
    return True


@canonical("tf.MatrixDiag")
def upgrade_matrix_diag(op: Operation, build: Builder) -> Values:
    element = op.operands[0].type.element
    if not is_numeric(element):
        return None
    main_diagonal, rows, columns = (build_constant(build, number) for number in (0, -1, -1))
    operands = [op.operands[0], main_diagonal, rows, columns, build_constant(build, 0, element)]
    return successor(build, op, "tf.MatrixDiagV3", operands, align="RIGHT_LEFT")


@canonical("tf.MatrixSetDiag")
def upgrade_matrix_set_diag(op: Operation, build: Builder) -> Values:
    return successor(build, op, "tf.MatrixSetDiagV3", [*op.operands, build_constant(build, 0)], align="RIGHT_LEFT")


@canonical("tf.FusedBatchNorm")
def upgrade_batch_norm(op: Operation, build: Builder) -> Values:
    types = [*op.result_types, TensorType(None, F32)]
    return build.op("tf.FusedBatchNormV3", op.operands, types, op.attributes).results[:-1]


@canonical("tf.NonMaxSuppressionV3")
def upgrade_suppression(op: Operation, build: Builder) -> Values:
    types = [op.result.type, TensorType((), I32)]
    return successor(build, op, "tf.NonMaxSuppressionV4", op.operands, types, pad_to_max_output_size=False)[:1]


@canonical("tf.XlaReduce", "tf.XlaVariadicReduce")
def upgrade_xla_reduce(op: Operation, build: Builder) -> Values:
    segments = {OPERAND_SEGMENTS: DenseArrayAttr(I32, (len(op.operands) // 2,) * 2)}
    return successor(build, op, "tf.XlaVariadicReduceV2", op.operands, **own_attributes(op), **segments)


@canonical("tf.InitializeTableFromTextFile", "tf.LookupTableFind", "tf.LookupTableSize")
def upgrade_table_access(op: Operation, build: Builder) -> Values:
    """Each access gets a handle of its own, so the table must have a name by which they find the same one."""
    table = op.operands[0].defined_by("tf.HashTable")
    if table is None or not table.get_str("shared_name"):
        return None
    absorb(build, table)
    handle = successor(build, table, "tf.HashTableV2", [], [TensorType((), RESOURCE)], **own_attributes(table))
    return successor(build, op, f"{op.name}V2", [*handle, *op.operands[1:]], **own_attributes(op))
