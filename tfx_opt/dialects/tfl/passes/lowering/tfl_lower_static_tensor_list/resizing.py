"""`tf.TensorListResize`, as a branch that either adds rows or drops them."""

from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tfl.passes.lowering.tfl_lower_static_tensor_list.rows import Rows, vector_type, with_length
from tfx_opt.dialects.tfl.quirks import leave_unused_axis
from tfx_opt.ir import I1, Builder, SymbolRefAttr, SymbolTable, TensorType, Value


def resize(rows: Rows, tensor: Value, length: Value, symbols: SymbolTable) -> Value:
    build, zero, type = rows.build, rows.number(0), with_length(tensor.type)
    added = build("tf.Sub", length, rows.length(tensor))
    grows = build("tf.Greater", added, zero, type=TensorType((), I1))
    arguments = [tensor, build("tf.Shape", tensor, type=vector_type()), added, length]
    branches = {}
    for role, name, fill in (("then_branch", "cond_true", _grow), ("else_branch", "cond_false", _shrink)):
        function = Func.build(name, [value.type for value in arguments], [type], location=build.location)
        inside = Builder(function.body, location=build.location)
        inside.op("func.return", [fill(Rows(inside), *function.arguments)])
        branches[role] = SymbolRefAttr(symbols.insert(function))
    return build.op("tf.If", [grows, *arguments], [type], {**branches, "is_stateless": True}).result


def _grow(rows: Rows, tensor: Value, shape: Value, added: Value, length: Value) -> Value:
    rest, zero, one, type = rows.vector([-1]), rows.number(0), rows.vector([1]), with_length(tensor.type)
    row_shape = rows.build("tf.Slice", shape, one, rest)
    zeros = rows.zeros(rows.as_vector(added), row_shape, type)
    leave_unused_axis(rows.build)
    return rows.concatenate([tensor, zeros], type, zero)


def _shrink(rows: Rows, tensor: Value, shape: Value, added: Value, length: Value) -> Value:
    return rows.first_rows(tensor, length)
