"""The IR: operations, blocks, regions, values, types, attributes and locations. It knows no dialect."""

from tfx_opt.ir.attributes import (
    FALSE,
    TRUE,
    UNIT,
    ArrayAttr,
    Attribute,
    AttributeLike,
    DenseArrayAttr,
    DictAttr,
    FloatAttr,
    IntegerAttr,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
    to_attribute,
)  # fmt: skip
from tfx_opt.ir.block import Block, Region
from tfx_opt.ir.builder import Builder
from tfx_opt.ir.diagnostics import Diagnostic, DiagnosticError
from tfx_opt.ir.elements import DenseElementsAttr, DenseResourceAttr, DenseStringsAttr, ElementsAttr
from tfx_opt.ir.locations import UNKNOWN_LOC, Location
from tfx_opt.ir.operation import Operation, erase_all
from tfx_opt.ir.symbols import SymbolTable, SymbolTables
from tfx_opt.ir.types import (
    DYNAMIC,
    F32,
    F64,
    I1,
    I32,
    I64,
    ComplexType,
    FloatType,
    FunctionType,
    IntegerType,
    Shape,
    TensorType,
    Type,
)  # fmt: skip
from tfx_opt.ir.value import BlockArgument, Value

__all__ = [
    "DYNAMIC", "F32", "F64", "FALSE", "I1", "I32", "I64", "TRUE", "UNIT", "UNKNOWN_LOC", "ArrayAttr", "Attribute",
    "AttributeLike", "Block", "BlockArgument", "Builder", "ComplexType", "DenseArrayAttr", "DenseElementsAttr",
    "DenseResourceAttr", "DenseStringsAttr", "Diagnostic", "DiagnosticError", "DictAttr", "ElementsAttr",
    "FloatAttr", "FloatType", "FunctionType", "IntegerAttr", "IntegerType", "Location", "Operation", "Region",
    "Shape", "StringAttr", "SymbolRefAttr", "SymbolTable", "SymbolTables", "TensorType", "Type", "TypeAttr",
    "Value", "erase_all", "to_attribute",
]  # fmt: skip
