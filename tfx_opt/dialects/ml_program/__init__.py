"""The functions and globals of the `ml_program` dialect. Its other ops pass through in generic form."""

from __future__ import annotations

from tfx_opt.dialects.func import FunctionLike, define_function
from tfx_opt.ir import Attribute, DictAttr, Operation, StringAttr, SymbolRefAttr, SymbolTables, Type, TypeAttr
from tfx_opt.ir.constraints import STRING_ATTR, SYMBOL_ATTR, TYPE_ATTR, UNIT_ATTR, of_kind
from tfx_opt.ir.dialect import Dialect
from tfx_opt.ir.locations import FusedLoc, fuse
from tfx_opt.ir.spec import DECLARES_EFFECTS, PURE, SYMBOL, AttrSpec, Effect

GLOBAL, LOAD, STORE = "ml_program.global", "ml_program.global_load", "ml_program.global_store"
LOAD_CONST = "ml_program.global_load_const"
ACCESSES = (LOAD, LOAD_CONST, STORE)
_FORMER_NAME = "lowered_variable"


class Global(Operation):
    """A variable, or without `is_mutable` a constant."""

    __slots__ = ()

    @property
    def symbol(self) -> str:
        return self.get_str("sym_name") or ""

    @property
    def type(self) -> Type | None:
        """None only before the op is verified."""
        attribute = self.get_attr("type", TypeAttr)
        return attribute.value if attribute else None

    @property
    def is_mutable(self) -> bool:
        return "is_mutable" in self.attributes

    @property
    def former_name(self) -> str | None:
        """That of the variable that it was lowered from. It is in the location, so the text stays TensorFlow's."""
        note = self.location.metadata if isinstance(self.location, FusedLoc) else None
        name = note.get(_FORMER_NAME) if isinstance(note, DictAttr) else None
        return name.value if isinstance(name, StringAttr) else None

    def set_former_name(self, name: str) -> None:
        self.set_location(fuse([self.location], DictAttr.of({_FORMER_NAME: name})))


def global_of(access: Operation, symbols: SymbolTables) -> Global:
    """The global that a load or a store names. It may be in any module around the op."""
    reference = access.attributes["global"]
    for scope in (access, *access.ancestors()):
        if isinstance(found := symbols.resolve(scope, reference), Global):
            return found
    raise access.error(f"undefined global: {reference}")


def _verify_global(op: Global) -> None:
    if not op.is_mutable and "value" not in op.attributes:
        raise op.error("immutable global must have an initial value")


def _verify_load(op: Operation, symbols: SymbolTables) -> None:
    source = global_of(op, symbols)
    if op.name == LOAD_CONST and source.is_mutable:
        raise op.error(f"cannot load as const from mutable global {op.attributes['global']}")
    if source.type is not op.result.type:
        raise op.error(f"cannot load from global typed '{source.type}' as '{op.result.type}'")


def _verify_store(op: Operation, symbols: SymbolTables) -> None:
    target = global_of(op, symbols)
    if not target.is_mutable:
        raise op.error(f"cannot store to an immutable global {op.attributes['global']}")
    if target.type is not op.operands[0].type:
        raise op.error(f"cannot store to a global typed '{target.type}' from '{op.operands[0].type}'")


def _name_of_global(op: Operation) -> str | None:
    reference = op.get_attr("global", SymbolRefAttr)
    return (reference.name, *reference.nested)[-1] if reference else None


class _MLProgram(Dialect):
    def can_move(self, op: Operation, *, copy: bool) -> bool:
        return op.name in ACCESSES


ML_PROGRAM = _MLProgram("ml_program", inlinable=False, closed=False, evaluates=False)
define_function(ML_PROGRAM, FunctionLike)
ML_PROGRAM.op(
    GLOBAL,
    op_class=Global,
    attributes=[
        AttrSpec("sym_name", STRING_ATTR),
        AttrSpec("type", TYPE_ATTR),
        AttrSpec("is_mutable", UNIT_ATTR, optional=True),
        AttrSpec("value", of_kind(Attribute, "any attribute"), optional=True),
        AttrSpec("sym_visibility", STRING_ATTR, optional=True),
    ],
    traits=[SYMBOL],
    verify=_verify_global,
)
_NAMES_GLOBAL = [AttrSpec("global", SYMBOL_ATTR)]
ML_PROGRAM.op(
    LOAD,
    results="result",
    attributes=_NAMES_GLOBAL,
    traits=[DECLARES_EFFECTS],
    effects=[Effect("Read", "Global")],
    verify_symbols=_verify_load,
    result_name=_name_of_global,
)
ML_PROGRAM.op(
    LOAD_CONST,
    results="result",
    attributes=_NAMES_GLOBAL,
    traits=[PURE],
    verify_symbols=_verify_load,
    result_name=_name_of_global,
)
ML_PROGRAM.op(
    STORE,
    operands="value",
    attributes=_NAMES_GLOBAL,
    traits=[DECLARES_EFFECTS],
    effects=[Effect("Write", "Global")],
    verify_symbols=_verify_store,
)
