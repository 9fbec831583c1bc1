"""The checks of the ops that reach outside the program: calls, channels and feeds. A fault is a `ShapeError`."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.hlo.ops.values import value_of
from tfx_opt.dialects.hlo.shapes.tensors import listed
from tfx_opt.ir import ArrayAttr, DenseElementsAttr, DictAttr, IntegerAttr, Operation, SymbolTables, Type
from tfx_opt.ir.types import TupleType
from tfx_opt.shapes.dims import require

_TYPED_FFI = 4


def check_custom_call(op: Operation) -> None:
    if "backend_config" in op.attributes:
        is_dictionary = isinstance(op.attributes["backend_config"], DictAttr)
        is_typed = op.get_int("api_version") == _TYPED_FFI
        require(is_dictionary == is_typed, f"backend_config is a dictionary just if api_version is {_TYPED_FFI}")
    _check_layouts(op)
    results = op.result_types[0] if len(op.results) == 1 else TupleType(tuple(op.result_types))
    for alias in value_of(op, "output_operand_aliases"):
        operand = _member(TupleType(tuple(op.operand_types)), (alias.operand_index, *alias.operand_tuple_indices))
        result = _member(results, alias.output_tuple_indices)
        require(operand is result, f"cannot alias '{operand}' with '{result}'")


def _member(type: Type, path: Sequence[int]) -> Type:
    for index in path:
        members = type.members if isinstance(type, TupleType) else ()
        require(0 <= index < len(members), "has an alias of an operand or result that it does not have")
        type = members[index]
    return type


def _check_layouts(op: Operation) -> None:
    of_operands, of_results = (op.get_list(f"{side}_layouts", DenseElementsAttr) for side in ("operand", "result"))
    require(
        (of_operands is None) == (of_results is None), "needs layouts for both operands and results, or for neither"
    )
    if of_operands is None or of_results is None:
        return
    results: Sequence[Type] = op.result_types
    if len(results) == 1 and isinstance(results[0], TupleType):
        results = results[0].members
    for types, layouts in ((op.operand_types, of_operands), (results, of_results)):
        require(len(types) == len(layouts), f"has {len(layouts)} layouts for {listed(types)}")
        for type, layout in zip(types, layouts):
            require(not isinstance(type, TupleType), "cannot give a layout to a tuple")
            require(sorted(layout.ints()) == list(range(type.rank or 0)), f"{layout.ints()} is no layout of '{type}'")


def check_composite_name(op: Operation) -> None:
    dialect, _, rest = (op.get_str("name") or "").partition(".")
    require(dialect and rest, "must have a name with a namespace and a dot, such as 'mine.gelu'")


def verify_decomposition(op: Operation, tables: SymbolTables) -> None:
    function = tables.resolve(op, op.attributes["decomposition"])
    if not isinstance(function, Func):
        raise op.error(f"'{op.get_symbol('decomposition')}' does not reference a valid function")
    if list(function.type.inputs) != op.operand_types or list(function.type.results) != op.result_types:
        raise op.error(f"does not have the type of its decomposition, '{function.type}'")


def check_channel(op: Operation) -> None:
    with_host = 2 if op.name.endswith(".send") else 3
    wanted = with_host if op.get_flag("is_host_transfer") else 1
    found = value_of(op, "channel_handle").type
    require(
        found == wanted, f"needs a channel of type {wanted}, given its is_host_transfer, but has one of type {found}"
    )


def check_device_ids(op: Operation) -> None:
    if op.get_flag("use_global_device_ids"):
        channel = value_of(op, "channel_handle")
        require(channel and channel.handle > 0, "use_global_device_ids needs a channel whose handle is positive")


def check_infeed_layout(op: Operation) -> None:
    require(op.results, "must give a token")
    if (layouts := op.get_attr("layout", ArrayAttr)) is not None:
        require(len(layouts.elements) == len(op.results) - 1, "needs a layout for each result but the token")
        is_numbers = [isinstance(each, ArrayAttr) and all(isinstance(x, IntegerAttr) for x in each) for each in layouts]
        require(all(is_numbers), "each layout must be an array of integers")
