"""Reads what MLIR and TensorFlow printed between 2019 and 2022, and turns it into today's IR."""

from __future__ import annotations

import re

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.tf_type import TensorProtoAttr
from tfx_opt.ir import (
    I32,
    Attribute,
    Builder,
    DenseArrayAttr,
    DenseElementsAttr,
    DenseResourceAttr,
    DictAttr,
    FunctionType,
    IntegerType,
    Operation,
    Region,
    SymbolRefAttr,
    Type,
    TypeAttr,
)
from tfx_opt.ir.attribute_access import Attributes
from tfx_opt.ir.elements import ELIDED
from tfx_opt.ir.spec import OPERAND_SEGMENTS, RESULT_SEGMENTS
from tfx_opt.ir.types import ShapedType
from tfx_opt.text.hooks import OLD_ATTRIBUTES, OLD_KEYWORDS, OLD_OPS, UPGRADES, hand_written
from tfx_opt.text.literals import string_value
from tfx_opt.text.reader import Reader
from tfx_opt.text.syntax.declared import segment
from tfx_opt.text.syntax.elements import hex_bytes

_MODULE_TERMINATOR = "module_terminator"
_MOVED_OPS = {
    "module": "builtin.module",
    "func": "func.func",
    "builtin.func": "func.func",
    _MODULE_TERMINATOR: _MODULE_TERMINATOR,
    "unrealized_conversion_cast": "builtin.unrealized_conversion_cast",
    "tf_executor.SwitchN": "tf_executor._SwitchN",
    "std.tensor_cast": "tensor.cast",
    "std.extract_element": "tensor.extract",
    **{f"std.{name}": f"func.{name}" for name in ("return", "call", "call_indirect")},
    **{f"std.{name}": f"cf.{name}" for name in ("br", "cond_br", "switch", "assert")},
    **{f"std.{name}": f"arith.{name}i" for name in ("and", "or", "xor")},
    **{f"std.{name}": f"arith.{name}" for name in ("constant", "select", "cmpi", "cmpf")},
    **{f"std.{name}": f"arith.{name}" for name in ("index_cast", "sitofp", "fptosi")},
    **{f"std.{name}": f"arith.{name}" for name in ("addf", "subf", "mulf", "divf", "negf", "addi", "subi", "muli")},
}
_SEGMENT_SIZES = {"operand_segment_sizes": OPERAND_SEGMENTS, "result_segment_sizes": RESULT_SEGMENTS}
_NOW_BUILTIN = {
    **{f"!tf.uint{width}": f"ui{width}" for width in (8, 16, 32, 64)},
    "!tf.complex64": "complex<f32>",
    "!tf.complex128": "complex<f64>",
}


def keyword(reader: Reader, name: str) -> str:
    reader.is_old = True
    return _MOVED_OPS[name]


def constant(reader: Reader, attributes: Attributes | None, value: Attribute) -> Operation:
    """It has a rule of its own, as the same keyword was also that of `func.constant`."""
    reader.op_terminal("arith.constant")  # This has the reader load the syntax.
    op: Operation = segment(reader, "arith.constant", attributes, value)
    return op


def module_terminator(reader: Reader, attributes: Attributes | None) -> Operation:
    return reader.build(_MODULE_TERMINATOR, (), (), attributes)


def named_type(reader: Reader, name: str, body: str | None) -> Type:
    """`!tf.*`, from before the `tf_type` dialect."""
    type: Type = reader.parse_fragment(_NOW_BUILTIN.get(name, f"!tf_type{name[3:]}") + (body or ""), "type")
    return type


def named_attribute(reader: Reader, name: str, body: str | None, type: Type | None) -> Attribute:
    suffix = "" if type is None else f" : {type}"
    attribute: Attribute = reader.parse_fragment(f"#tf_type{name[3:]}{body or ''}{suffix}", "attribute")
    return attribute


def opaque(reader: Reader, dialect: str, data: str, type: Type) -> Attribute:
    if not isinstance(type, ShapedType):
        raise reader.error("elements literal must be a shaped type")
    owner = string_value(reader, dialect)
    if owner in ("", "_", "elided_large_const"):
        return DenseResourceAttr(type, ELIDED)
    if owner not in ("tf", "tf_type"):
        raise reader.error(f"an opaque constant of the '{owner}' dialect has no form in today's MLIR")
    return TensorProtoAttr(type, hex_bytes(reader, data))


def upgrade(file: Region) -> None:
    """Mend what the old ops hold differently. They already have their new names."""
    for op in file.walk():
        if op.name == _MODULE_TERMINATOR:
            op.erase()
        elif isinstance(op, Func):
            _upgrade_function(op)
        elif op.name == "arith.constant" and op.get_attr("value", SymbolRefAttr):
            op.replace_with(Builder.before(op).op("func.constant", (), op.result_types, op.attributes).results)
        else:
            _upgrade_segment_sizes(op)


def _upgrade_function(function: Func) -> None:
    if "function_type" not in function.attributes and "type" in function.attributes:
        function.set_attr("function_type", function.attributes["type"])
        function.remove_attr("type")
    signature = function.get_attr("function_type", TypeAttr)
    if signature is None or not isinstance(signature.value, FunctionType) or len(function.regions) != 1:
        return  # The verifier says what is wrong.
    if function.is_declaration and function.is_public:
        function.set_attr("sym_visibility", "private")
    # Each argument and result had a dictionary of its own: `arg0`, `result0`, ...
    old = {name: value for name, value in function.attributes.items() if re.fullmatch(r"(arg|result)\d+", name)}
    dicts = {name: value.to_dict() for name, value in old.items() if isinstance(value, DictAttr)}
    if dicts:
        function.remove_attr(*dicts)
        function.set_argument_attrs([dicts.get(f"arg{i}", {}) for i in range(len(function.type.inputs))])
        function.set_result_attrs([dicts.get(f"result{i}", {}) for i in range(len(function.type.results))])


def _upgrade_segment_sizes(op: Operation) -> None:
    for old_name, name in _SEGMENT_SIZES.items():
        sizes = op.attributes.get(old_name)
        if sizes is None or (op.spec.registered and name not in op.spec.attributes):
            continue
        if isinstance(sizes, DenseElementsAttr) and isinstance(sizes.type.element, IntegerType) and sizes.size < 64:
            sizes = DenseArrayAttr(I32, tuple(sizes.ints()))
        op.remove_attr(old_name)
        op.set_attr(name, sizes)


hand_written("legacy", __name__)
UPGRADES.add("legacy", upgrade)
for _old, _new in _MOVED_OPS.items():
    OLD_OPS.add(_old, _new)
    if _old.startswith("std."):
        OLD_KEYWORDS.add(_old, _new)
        OLD_KEYWORDS.add(_old.removeprefix("std."), _new)
for _old, _new in {"type": "function_type", **_SEGMENT_SIZES}.items():
    OLD_ATTRIBUTES.add(_old, _new)
