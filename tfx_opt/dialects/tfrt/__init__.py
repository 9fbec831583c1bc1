"""TFRT's basic ops. Each is a kernel that runs once its operands are ready, so a chain is what orders side effects.

The dialect is open, as TFRT's is: a kernel needs no op, and is then written in generic form.
"""

from __future__ import annotations

from tfx_opt.dialects.tfrt import verifiers
from tfx_opt.ir import F32, F64, I1, I32, I64, FloatAttr, FloatType, IntegerType, Type
from tfx_opt.ir.constraints import FLAT_SYMBOL_ATTR, I64_ATTR, STRING_ATTR, array_of, exactly, integer_of
from tfx_opt.ir.dialect import Dialect
from tfx_opt.ir.interfaces import Branch, Call
from tfx_opt.ir.spec import ISOLATED, PURE, RETURN_LIKE, TERMINATOR, AttrConstraint, AttrSpec, Port
from tfx_opt.ir.types import BF16, COMPLEX64, COMPLEX128, F16, UI32, UI64, OpaqueType, TokenType

CHAIN = TokenType("!tfrt.chain")
STRING = OpaqueType("!tfrt.string")
DEVICE = OpaqueType("!tfrt.device")

RETURN = "tfrt.return"
NATIVE, SYNC, COMPILED = "tfrt.native", "tfrt.sync", "tfrt.compiled"
"""Unit attributes: of a function that the runtime provides, of one that never waits, and of a module kept as data."""
COST = "_tfrt_cost"
"""An attribute for the compiler only, which a BEF file leaves out."""

CONSTANT_TYPES: tuple[IntegerType | FloatType, ...] = (I1, I32, I64, UI32, UI64, BF16, F16, F32, F64)
PRINTED_TYPES = (I1, I32, I64, F32, F64)

TFRT = Dialect("tfrt", inlinable=True, closed=False, evaluates=False)


def ports(names: str, type: Type) -> list[Port]:
    """Operands or results, with spaces between their names, that all have one type."""
    description = f"{type} type"
    if isinstance(type, IntegerType):
        description = f"{type.width}-bit {'unsigned' if type.is_unsigned else 'signless'} integer"
    elif isinstance(type, FloatType) and type is not BF16:
        description = f"{type.width}-bit float"
    return [Port(name, exactly(type, description)) for name in names.split()]


def numbered(op: object) -> None:
    """For `result_name`: several results print as one group, `%0:2`."""


def _number(name: str, type: IntegerType | FloatType) -> AttrSpec:
    description = f"{ports(name, type)[0].constraint.description} attribute"
    if isinstance(type, IntegerType):
        return AttrSpec(name, integer_of(type, description))
    return AttrSpec(
        name, AttrConstraint(description, lambda it: isinstance(it, FloatAttr) and it.type is type, FloatAttr, type)
    )


def _functions(names: str) -> list[AttrSpec]:
    return [AttrSpec(name, FLAT_SYMBOL_ATTR) for name in names.split()]


def _binary(name: str, type: Type, results: list[Port]) -> None:
    TFRT.op(f"{name}.{type}", operands=ports("lhs rhs", type), results=results, traits=[PURE], result_name=numbered)


# Numbers

for _type in CONSTANT_TYPES:
    TFRT.op(f"constant.{_type}", results=ports("result", _type), attributes=[_number("value", _type)], traits=[PURE])
for _name, _complex in (("complex64", COMPLEX64), ("complex128", COMPLEX128)):
    _parts = [_number("real", _complex.part), _number("imaginary", _complex.part)]
    TFRT.op(f"constant.{_name}", results=ports("result", _complex), attributes=_parts, traits=[PURE])
for _type in (I32, I64, F32, F64):
    _binary("add", _type, ports("result", _type))
for _type in (I32, I64):
    _binary("mul", _type, ports("result", _type))
    _binary("div", _type, ports("quotient remainder", _type))
    _binary("equal", _type, ports("result", I1))
_binary("and", I1, ports("result", I1))

# Chains and effects

_CHAIN_IN, _CHAIN_OUT = ports("chain", CHAIN), ports("done", CHAIN)
TFRT.op("new.chain", results=_CHAIN_OUT, traits=[PURE])
TFRT.op("merge.chains", operands="inputs...", results=_CHAIN_OUT, traits=[PURE])
for _type in PRINTED_TYPES:
    TFRT.op(f"print.{_type}", operands=[*ports("value", _type), *_CHAIN_IN], results=_CHAIN_OUT)
TFRT.op(
    "get_device", operands=_CHAIN_IN, results=ports("device", DEVICE), attributes=[AttrSpec("device_name", STRING_ATTR)]
)

# Control flow by functions

_ARGUMENTS, _FLAG = Port("arguments", variadic=True), ports("cond", I1)
_RANGE = ports("start end block_size", I32)
TFRT.op("return", operands="values...", traits=[PURE, TERMINATOR, RETURN_LIKE], verify=verifiers.verify_return)
for _name, _attribute in (("call", "callee"), ("once", "function")):
    TFRT.op(
        _name,
        operands=[_ARGUMENTS],
        results="results...",
        attributes=_functions(_attribute),
        verify_symbols=verifiers.verify_callees,
    )
TFRT.op(
    "cond",
    operands=[*_FLAG, _ARGUMENTS],
    results="results...",
    attributes=_functions("a_true_fn b_false_fn"),
    verify_symbols=verifiers.verify_callees,
)
TFRT.op(
    "case",
    operands=[*ports("branch_index", I32), _ARGUMENTS],
    results="results...",
    attributes=[AttrSpec("branches", array_of(FLAT_SYMBOL_ATTR, "flat symbol ref array attribute"))],
    verify=verifiers.verify_case,
    verify_symbols=verifiers.verify_callees,
)
TFRT.op(
    "while",
    operands=[*_FLAG, _ARGUMENTS],
    results="results...",
    attributes=[*_functions("body_fn"), AttrSpec("parallel_iterations", I64_ATTR)],
    verify_symbols=verifiers.verify_while,
)
TFRT.op(
    "parallel_call.i32",
    operands=[*_RANGE, _ARGUMENTS],
    results=_CHAIN_OUT,
    attributes=_functions("callee"),
    verify_symbols=verifiers.verify_parallel_call,
)
TFRT.implement("call", Call("callee"))
TFRT.implement("cond", Branch("a_true_fn", "b_false_fn"))
TFRT.implement("case", Branch("branches", by_index=True))

# Control flow by regions, which see only what they are passed

TFRT.op(
    "if",
    operands=[*_FLAG, _ARGUMENTS],
    results="results...",
    regions="then_region else_region",
    terminator=RETURN,
    traits=[ISOLATED],
    verify=verifiers.verify_regions,
)
TFRT.op(
    "repeat.i32",
    operands=[*ports("trip_count", I32), _ARGUMENTS],
    results="results...",
    regions="region",
    terminator=RETURN,
    traits=[ISOLATED],
    verify=verifiers.verify_repeat,
)
TFRT.op(
    "parallel_for.i32",
    operands=[*_RANGE, _ARGUMENTS],
    results=_CHAIN_OUT,
    regions="region",
    terminator=RETURN,
    traits=[ISOLATED],
    verify=verifiers.verify_regions,
)
TFRT.implement("if", Branch(opaque=True))  # No value may be moved into its regions.
