"""Lookup tables. TFLite keeps its own apart from those of TensorFlow's kernels, so all or none are converted."""

from __future__ import annotations

from collections.abc import Hashable

from tfx_opt.analysis.nodes import name_of
from tfx_opt.dialects.tf.ops.tf_type import RESOURCE, STRING
from tfx_opt.dialects.tfl.quirks import table_id
from tfx_opt.ir import I32, I64, Builder, DenseElementsAttr, IntegerAttr, Operation, TensorType, Type, TypeAttr, Value
from tfx_opt.ir.hazards import take_hazard

_TABLE, _FIND, _SIZE = "tf.HashTableV2", "tf.LookupTableFindV2", "tf.LookupTableSizeV2"
_BUILTINS = {
    _FIND: "tfl.hashtable_find",
    "tf.InitializeTableV2": "tfl.hashtable_import",
    "tf.LookupTableImportV2": "tfl.hashtable_import",
    _SIZE: "tfl.hashtable_size",
}
_HANDLE_TYPE = TensorType((1,), RESOURCE)


def is_table_op(op: Operation) -> bool:
    return op.spec.dialect == "tf" and any(word in op.name for word in ("HashTable", "LookupTable", "InitializeTable"))


def obstacle(op: Operation) -> str | None:
    """Why an op on tables has no builtin."""
    if op.name == _TABLE:
        is_plain = set(_stored_types(op).values()) == {STRING, I64}
        return None if is_plain else "TFLite's tables map only strings to integers, or integers to strings"
    if op.name not in _BUILTINS:
        return "TFLite's tables are only filled once from tensors, and then read"
    if op.name == _FIND and op.operands[2].type.size != 1:
        return "TFLite needs its default to be one value"
    return None


def _stored_types(table: Operation) -> dict[str, Type]:
    given = {name: table.get_attr(name, TypeAttr) for name in ("key_dtype", "value_dtype")}
    return {name: I64 if type.value is I32 else type.value for name, type in given.items() if type}


def legalize_tables(ops: list[Operation]) -> None:
    ids: dict[Hashable, int] = {}
    for op in ops:
        build = Builder.before(op)
        if op.name == _TABLE:
            op.replace_with(_open(op, build, ids))
        elif op.name == _SIZE:
            op.replace_with(_measure(op, build))
        else:
            op.replace_with(_access(op, build))


def _open(op: Operation, build: Builder, ids: dict[Hashable, int]) -> Operation:
    """A table without a name belongs to its op alone."""
    name = op.get_str("shared_name") or (op.get_flag("use_node_name_sharing") and name_of(op)) or ""
    key = (op.get_str("container") or "", name) if name else op
    if key not in ids:
        number = table_id(name.encode(errors="surrogateescape"))
        while number in ids.values():
            number = I32.wrap(number + len(ids))
        ids[key] = number
    is_passed_on = any(user.name not in (*_BUILTINS, *_BUILTINS.values()) for user in op.users)
    handle = op.result.type if is_passed_on else _HANDLE_TYPE
    return build.op("tfl.hashtable", [], [handle], {"table_id": IntegerAttr(ids[key], I32), **_stored_types(op)})


def _access(op: Operation, build: Builder) -> list[Value]:
    """A table holds only `i64`, so `i32` is cast on the way in and out."""

    def cast(value: Value, type: Type) -> Value:
        return value if value.type is type else build("tfl.cast", value, type=type)

    operands = [cast(operand, _widened(operand.type)) for operand in op.operands]
    builtin = build.op(_BUILTINS[op.name], operands, [_widened(type) for type in op.result_types])
    return list(map(cast, builtin.results, op.result_types))


def _widened(type: Type) -> Type:
    return TensorType(type.shape, I64) if type.element is I32 else type


def _measure(op: Operation, build: Builder) -> Operation:
    if take_hazard(op, "this table's size is declared a scalar, but TFLite gives a vector of one"):
        return build.op(_BUILTINS[_SIZE], op.operands, op.result_types)
    size = build(_BUILTINS[_SIZE], *op.operands, type=TensorType((1,), I64))
    no_sizes = DenseElementsAttr.of(TensorType((0,), I32), [])
    shape = build("arith.constant", type=no_sizes.type, value=no_sizes)
    return build.op("tfl.reshape", [size, shape], op.result_types)
