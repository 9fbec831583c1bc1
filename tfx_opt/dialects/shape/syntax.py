"""The custom syntax of `shape`."""

from __future__ import annotations

from tfx_opt.dialects.shape import SHAPE, WITNESS, ConstShape, extents
from tfx_opt.ir import ArrayAttr, DenseElementsAttr, IntegerAttr, Operation, Type
from tfx_opt.text.hooks import hand_written
from tfx_opt.text.printer import Printer
from tfx_opt.text.reader import Reader


def const_shape(reader: Reader, array: ArrayAttr, type: Type) -> Operation:
    sizes = [size.value for size in array.elements if isinstance(size, IntegerAttr)]
    if len(sizes) != len(array.elements):
        raise reader.custom_error("shape.const_shape", "expected a list of integers")
    op = reader.build("shape.const_shape", (), [type], None, {"shape": extents(sizes)})
    assert isinstance(op, ConstShape)
    op.is_short = True
    return op


def _print_const_shape(printer: Printer, op: ConstShape) -> None:
    shape = op.get_attr("shape", DenseElementsAttr)
    if op.is_short and shape and len(op.attributes) == 1:
        printer.write(f"{op.name} {list(shape.ints())} : {printer.show(op.result.type)}")
    else:
        printer.generic(op)


hand_written("shape", __name__, {"shape.const_shape": _print_const_shape})
SHAPE.syntax("shape_of to_extent_tensor num_elements", "$input attr-dict `:` type($input) `->` type($result)")
SHAPE.syntax("broadcast", "$shapes attr-dict `:` type($shapes) `->` type($result)")
SHAPE.syntax("concat", "$lhs `,` $rhs attr-dict `:` type($lhs) `,` type($rhs) `->` type($result)")
SHAPE.syntax("cstr_eq cstr_broadcastable", "$shapes attr-dict `:` type($shapes)", types={"result": WITNESS})
SHAPE.syntax("const_witness", "$passing attr-dict", types={"result": WITNESS})
SHAPE.syntax("assuming_all", "$inputs attr-dict", types={"inputs": WITNESS, "result": WITNESS})
SHAPE.syntax("assuming", "$witness (`->` `(` type($outputs)^ `)`)? $body attr-dict", types={"witness": WITNESS})
SHAPE.syntax("assuming_yield", "attr-dict ($values^ `:` type($values))?")
