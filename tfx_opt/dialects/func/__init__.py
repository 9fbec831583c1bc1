"""Functions, calls and returns."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from tfx_opt.ir import (
    UNKNOWN_LOC,
    Attribute,
    AttributeLike,
    Block,
    BlockArgument,
    DictAttr,
    FunctionType,
    Location,
    Operation,
    Region,
    SymbolTables,
    Type,
    TypeAttr,
)
from tfx_opt.ir.attribute_access import NO_ATTRIBUTES
from tfx_opt.ir.constraints import DICT_ARRAY_ATTR, FLAT_SYMBOL_ATTR, STRING_ATTR, UNIT_ATTR
from tfx_opt.ir.dialect import Dialect
from tfx_opt.ir.interfaces import Call
from tfx_opt.ir.spec import (
    CONSTANT,
    ISOLATED,
    PURE,
    RETURN_LIKE,
    SYMBOL,
    TERMINATOR,
    AttrConstraint,
    AttrSpec,
    Port,
    RegionSpec,
    TypeConstraint,
)
from tfx_opt.ir.symbols import visibility


class FunctionLike(Operation):
    """A named region with a signature. Its arguments' and results' attributes are read and set all at once."""

    __slots__ = ()

    @property
    def symbol(self) -> str:
        """The name, without its `@`."""
        return self.get_str("sym_name") or ""

    @property
    def is_public(self) -> bool:
        """Whether it may be called from outside the module."""
        return visibility(self) == "public"

    @property
    def is_declaration(self) -> bool:
        """Whether it has no body."""
        return not self.regions[0].blocks

    @property
    def arguments(self) -> Sequence[BlockArgument]:
        """The arguments of the entry block."""
        return () if self.is_declaration else self.body.arguments

    @property
    def returns(self) -> list[Operation]:
        """The ops that return from it."""
        ends = [block.last for block in self.regions[0].blocks]
        return [end for end in ends if end is not None and RETURN_LIKE in end.spec.traits]

    @property
    def type(self) -> FunctionType:
        """The signature."""
        attribute = self.attributes["function_type"]
        assert isinstance(attribute, TypeAttr) and isinstance(attribute.value, FunctionType)
        return attribute.value

    def set_type(self, inputs: Iterable[Type], results: Iterable[Type]) -> None:
        """Set the signature. Attributes of arguments and results that it adds are empty."""
        arguments, outputs = self.argument_attrs(), self.result_attrs()
        self.set_attr("function_type", FunctionType(tuple(inputs), tuple(results)))
        self.set_argument_attrs(arguments)
        self.set_result_attrs(outputs)

    def update_type(self) -> None:
        """Take the signature from the entry block's arguments and the first return."""
        returns = self.returns
        self.set_type(self.body.argument_types, returns[0].operand_types if returns else self.type.results)

    def argument_attrs(self) -> list[dict[str, Attribute]]:
        """A copy of each argument's attributes."""
        return self._get_dicts("arg_attrs", len(self.type.inputs))

    def result_attrs(self) -> list[dict[str, Attribute]]:
        """A copy of each result's attributes."""
        return self._get_dicts("res_attrs", len(self.type.results))

    def set_argument_attrs(self, dicts: Sequence[Mapping[str, AttributeLike]]) -> None:
        """Replace the attributes of all the arguments."""
        self._set_dicts("arg_attrs", dicts, len(self.type.inputs))

    def set_result_attrs(self, dicts: Sequence[Mapping[str, AttributeLike]]) -> None:
        """Replace the attributes of all the results."""
        self._set_dicts("res_attrs", dicts, len(self.type.results))

    def erase_arguments(self, indices: Collection[int]) -> None:
        """Drop unused arguments. Callers are not updated."""
        dropped = set(indices)
        kept = [pair for i, pair in enumerate(zip(self.type.inputs, self.argument_attrs())) if i not in dropped]
        if not self.is_declaration:
            self.body.erase_arguments(dropped)
        self.set_type([type for type, _ in kept], self.type.results)
        self.set_argument_attrs([attributes for _, attributes in kept])

    def erase_results(self, indices: Collection[int]) -> None:
        """Drop results from the signature and from every return. Callers are not updated."""
        dropped = set(indices)
        kept = [pair for i, pair in enumerate(zip(self.type.results, self.result_attrs())) if i not in dropped]
        for end in self.returns:
            end.set_operands([value for i, value in enumerate(end.operands) if i not in dropped])
        self.set_type(self.type.inputs, [type for type, _ in kept])
        self.set_result_attrs([attributes for _, attributes in kept])

    def _get_dicts(self, name: str, count: int) -> list[dict[str, Attribute]]:
        return [entry.to_dict() for entry in self.get_list(name, DictAttr) or [DictAttr()] * count]

    def _set_dicts(self, name: str, dicts: Sequence[Mapping[str, AttributeLike]], count: int) -> None:
        if any(dicts[:count]):
            self.set_attr(name, [*dicts[:count], *[NO_ATTRIBUTES] * (count - len(dicts))])
        else:
            self.remove_attr(name)


class Func(FunctionLike):
    """A `func.func`."""

    __slots__ = ()

    @staticmethod
    def build(
        symbol: str,
        inputs: Sequence[Type],
        results: Sequence[Type],
        *,
        private: bool = True,
        body: Region | None = None,
        location: Location = UNKNOWN_LOC,
    ) -> Func:
        """A function that is in no module yet. Without `body`, it gets an empty entry block."""
        attributes: dict[str, AttributeLike] = {"sym_name": symbol}
        attributes["function_type"] = FunctionType(tuple(inputs), tuple(results))
        if private:
            attributes["sym_visibility"] = "private"
        body = body or Region(Block(inputs, location))
        return Func.create("func.func", attributes=attributes, regions=[body], location=location)


def functions_in(module: Operation) -> list[Func]:
    """The functions directly in a module, declarations too."""
    return [op for op in module.body.ops if isinstance(op, Func)]


def _verify_function(function: FunctionLike) -> None:
    if function.is_declaration and function.is_public:
        raise function.error("symbol declaration cannot have public visibility")
    verify_signature(function)


def verify_signature(function: FunctionLike) -> None:
    """That the entry block, and the attributes of arguments and results, fit the function's type."""
    signature = function.type
    for name, noun, types in (("arg_attrs", "argument", signature.inputs), ("res_attrs", "result", signature.results)):
        dicts = function.get_list(name, DictAttr)
        if dicts is not None and len(dicts) != len(types):
            raise function.error(
                f"expects {noun} attribute array to have the same number of elements as the number of "
                f"function {noun}s, got {len(dicts)}, but expected {len(types)}"
            )
        if any("." not in key for entry in dicts or () for key, _ in entry.entries):
            raise function.error(f"{noun}s may only have dialect attributes")
    if function.is_declaration:
        return
    if len(function.arguments) != len(signature.inputs):
        raise function.error(f"entry block must have {len(signature.inputs)} arguments to match function signature")
    for argument, expected in zip(function.arguments, signature.inputs):
        if argument.type is not expected:
            raise function.error(
                f"type of entry block argument #{argument.index}('{argument.type}') must match the type of the "
                f"corresponding argument in function signature('{expected}')"
            )


def _verify_return(op: Operation) -> None:
    function = op.parent
    assert isinstance(function, FunctionLike)
    expected = function.type.results
    if len(op.operands) != len(expected):
        raise op.error(
            f"has {len(op.operands)} operands, but enclosing function (@{function.symbol}) returns {len(expected)}"
        )
    for index, (actual, wanted) in enumerate(zip(op.operand_types, expected)):
        if actual is not wanted:
            raise op.plain_error(
                f"type of return operand {index} ('{actual}') doesn't match function result type ('{wanted}') "
                f"in function @{function.symbol}"
            )


def _verify_call(call: Operation, symbols: SymbolTables) -> None:
    callee = symbols.resolve(call, call.attributes["callee"])
    if not isinstance(callee, Func):
        raise call.error(f"'{call.get_symbol('callee')}' does not reference a valid function")
    if len(call.operands) != len(callee.type.inputs):
        raise call.error("incorrect number of operands for callee")
    for index, (actual, wanted) in enumerate(zip(call.operand_types, callee.type.inputs)):
        if actual is not wanted:
            raise call.error(
                f"operand type mismatch: expected operand type '{wanted}', but provided '{actual}' "
                f"for operand number {index}"
            )
    if len(call.results) != len(callee.type.results):
        raise call.error("incorrect number of results for callee")
    for index, (actual, wanted) in enumerate(zip(call.result_types, callee.type.results)):
        if actual is not wanted:
            raise call.error(f"result type mismatch at index {index}").hint(f"the callee returns '{wanted}'")


def _verify_indirect_call(call: Operation) -> None:
    if call.operands[0].type is not FunctionType(tuple(call.operand_types[1:]), tuple(call.result_types)):
        raise call.error("failed to verify that callee type matches the argument and result types")


def _verify_constant(constant: Operation, symbols: SymbolTables) -> None:
    function = symbols.resolve(constant, constant.attributes["value"])
    if not isinstance(function, Func):
        raise constant.error(f"reference to undefined function '{constant.get_symbol('value')}'")
    if function.type is not constant.result.type:
        raise constant.error("reference to function with mismatched type")


SIGNATURE_ATTRS = [AttrSpec(name, DICT_ARRAY_ATTR, optional=True) for name in ("arg_attrs", "res_attrs")]
"""The attributes of arguments and results, which functions and calls may carry."""
_NO_INLINE = AttrSpec("no_inline", UNIT_ATTR, optional=True)
_FUNCTION_TYPE = TypeConstraint("function type", lambda type: isinstance(type, FunctionType))
_FUNCTION_TYPE_ATTR = AttrConstraint(
    "type attribute of function type", lambda value: isinstance(value, TypeAttr) and _FUNCTION_TYPE.accepts(value.value)
)


def define_function(
    dialect: Dialect,
    op_class: type[FunctionLike],
    *attributes: AttrSpec,
    verify: Callable[[FunctionLike], None] = _verify_function,
    verify_return: Callable[[Operation], None] = _verify_return,
) -> None:
    """Register `<dialect>.func` and `<dialect>.return`."""
    dialect.op(
        "func",
        op_class=op_class,
        attributes=[
            AttrSpec("sym_name", STRING_ATTR),
            AttrSpec("function_type", _FUNCTION_TYPE_ATTR),
            AttrSpec("sym_visibility", STRING_ATTR, optional=True),
            *SIGNATURE_ATTRS,
            *attributes,
        ],
        regions=[RegionSpec("body", single_block=False)],
        traits=[ISOLATED, SYMBOL],
        verify=verify,
    )
    dialect.op(
        "return",
        operands=[Port("operands", variadic=True)],
        traits=[PURE, TERMINATOR, RETURN_LIKE],
        parents=dialect.qualified("func"),
        verify=verify_return,
    )


class _Func(Dialect):
    def can_inline_call(self, call: Operation, callee: Operation) -> bool:
        return "no_inline" not in call.attributes and "no_inline" not in callee.attributes


FUNC = _Func("func", constant="func.constant", inlinable=True, evaluates=False)
JUMP = "cf.br"
"""The op that takes the place of a return, when a function of several blocks is inlined."""

define_function(FUNC, Func, _NO_INLINE)
FUNC.op(
    "call",
    operands=[Port("operands", variadic=True)],
    results=[Port("results", variadic=True)],
    attributes=[AttrSpec("callee", FLAT_SYMBOL_ATTR), *SIGNATURE_ATTRS, _NO_INLINE],
    verify_symbols=_verify_call,
)
FUNC.op(
    "call_indirect",
    operands=[Port("callee", _FUNCTION_TYPE), Port("callee_operands", variadic=True)],
    results=[Port("results", variadic=True)],
    attributes=SIGNATURE_ATTRS,
    verify=_verify_indirect_call,
)
FUNC.op(
    "constant",
    results=[Port("result")],
    attributes=[AttrSpec("value", FLAT_SYMBOL_ATTR)],
    traits=[PURE, CONSTANT],
    verify_symbols=_verify_constant,
    result_name=lambda _: "f",
)
FUNC.implement("call", Call("callee"))
