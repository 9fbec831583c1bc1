"""What each kind of op is: its operands, results, attributes, regions and traits."""

from __future__ import annotations

import builtins
from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from tfx_opt.ir.attributes import Attribute
from tfx_opt.ir.types import FloatType, IntegerType, Type

if TYPE_CHECKING:
    from tfx_opt.ir.dialect import Dialect
    from tfx_opt.ir.interfaces import Interface
    from tfx_opt.ir.operation import Operation
    from tfx_opt.ir.symbols import SymbolTables

# Traits that the core acts on. Dialects may add their own.
PURE = "Pure"
TERMINATOR = "IsTerminator"
RETURN_LIKE = "ReturnLike"
"""A terminator whose operands are the results of the function that it stands in."""
NO_TERMINATOR = "NoTerminator"
ISOLATED = "IsolatedFromAbove"
GRAPH_REGIONS = "GraphRegions"
SYMBOL_TABLE = "SymbolTable"
SYMBOL = "Symbol"
CONSTANT = "ConstantLike"
COMMUTATIVE = "IsCommutative"
SAME_TYPE = "SameOperandsAndResultType"
IDEMPOTENT = "IsIdempotent"
INVOLUTION = "IsInvolution"
NO_CONSTANT_FOLD = "NoConstantFold"
CANNOT_DUPLICATE = "CannotDuplicate"
DECLARES_EFFECTS = "DeclaresEffects"
"""The op lists its own effects. Its operands and results may list more, with or without this."""
STATELESS = "Stateless"
"""The op has no effects, though it is not `registered` and nothing else is known of it."""
STATEFUL = "Stateful"
"""The op is known to have effects, though not which."""
ASSUMED_PURE = "AssumedPure"
"""A call that counts as pure whatever its callee does. That is a hazard."""
ONLY_RUNS_OTHERS = "OnlyRunsOthers"
"""The op has no effects but those of the ops in its regions, though passes take it to have any."""
FEED = "IsFeed"
"""The op stands for a value from outside, so two that look alike are not the same."""
HOLDS_CONSTANTS = "HoldsConstants"
"""Constants are not hoisted out of the op."""
GRAPH_NODE = "IsGraphNode"
"""The op is a node of a `Dataflow` graph."""
SIZED_OPERANDS = "AttrSizedOperandSegments"
SIZED_RESULTS = "AttrSizedResultSegments"

TRAITS = frozenset([
    PURE, TERMINATOR, NO_TERMINATOR, ISOLATED, GRAPH_REGIONS, SYMBOL_TABLE, SYMBOL, CONSTANT, COMMUTATIVE, SAME_TYPE,
    IDEMPOTENT, INVOLUTION, NO_CONSTANT_FOLD, CANNOT_DUPLICATE, DECLARES_EFFECTS, STATELESS, STATEFUL, ASSUMED_PURE,
    ONLY_RUNS_OTHERS, FEED, HOLDS_CONSTANTS, GRAPH_NODE, SIZED_OPERANDS, SIZED_RESULTS, RETURN_LIKE,
])  # fmt: skip

OPERAND_SEGMENTS = "operandSegmentSizes"
RESULT_SEGMENTS = "resultSegmentSizes"


class TypeConstraint(NamedTuple):
    description: str
    accepts: Callable[[Type], bool]
    only: Type | None = None
    """The one type that it accepts, which a syntax need not write."""


class AttrConstraint(NamedTuple):
    description: str
    accepts: Callable[[Attribute], bool]
    kind: builtins.type[Attribute] | None = None
    """The class of all that it accepts. This and the next two let a syntax write the attribute briefly."""
    type: IntegerType | FloatType | None = None
    """The type of the number, or of the numbers in a dense array."""
    cases: tuple[tuple[str, Attribute], ...] = ()
    """For an enum, each value with its keyword."""
    make: Callable[[Any], Attribute | None] | None = None
    """The attribute for a Python value that a rule gives, or None, where the usual forms would not be accepted."""


ANY_TYPE = TypeConstraint("any type", lambda _: True)


class Effect(NamedTuple):
    """`resource` is a kind of state, such as "Variable" or "Send"."""

    access: Literal["Read", "Write", "Allocate", "Free"]
    resource: str


class Port(NamedTuple):
    """A named operand or result, or with `variadic` a run of them."""

    name: str
    constraint: TypeConstraint = ANY_TYPE
    variadic: bool = False
    effects: tuple[Effect, ...] = ()


class AttrSpec(NamedTuple):
    """One of an op's own attributes. One that is required and has a default is filled in."""

    name: str
    constraint: AttrConstraint
    optional: bool = False
    default: Attribute | None = None


class RegionSpec(NamedTuple):
    name: str
    single_block: bool = True
    variadic: bool = False


class OpSpec:
    """Everything that holds for all ops of one name. Nothing is known of one that is not `registered`."""

    owner: Dialect
    interfaces: Sequence[Interface] = ()
    kinds: frozenset[type] = frozenset()
    """The classes for which `op.interface` has an answer. `Loop in op.spec.kinds` is the quick test for a hot path."""

    def __init__(
        self,
        name: str,
        *,
        operands: Sequence[Port] = (),
        results: Sequence[Port] = (),
        attributes: Sequence[AttrSpec] = (),
        regions: Sequence[RegionSpec] = (),
        successors: int | str | None = 0,
        traits: Collection[str] = (),
        effects: Sequence[Effect] = (),
        parents: Sequence[str] = (),
        terminator: str | None = None,
        op_class: type[Operation] | None = None,
        verify_types: Callable[[Any], None] | None = None,
        verify: Callable[[Any], None] | None = None,
        verify_symbols: Callable[[Any, SymbolTables], None] | None = None,
        result_name: Callable[[Any], str | None] | None = None,
        argument_names: Callable[[Any], Sequence[str]] | None = None,
        registered: bool = True,
    ) -> None:
        self.name = name
        self.dialect = name.partition(".")[0]
        self.operands = operands
        self.results = results
        self.attributes = {attribute.name: attribute for attribute in attributes}
        self.regions = regions
        self.successor_names = successors.split() if isinstance(successors, str) else []
        self.successors = len(self.successor_names) if isinstance(successors, str) else successors
        self.traits = frozenset(traits)
        self.effects = effects
        self.parents = parents
        self.terminator = terminator
        self.op_class = op_class
        self.verify_types = verify_types
        """A check that reads only the op's attributes and types, and so runs once for all ops that share them."""
        self.verify = verify
        self.verify_symbols = verify_symbols
        self.result_name = result_name
        self.argument_names = argument_names
        self.registered = registered
        self.filled_defaults = {
            attribute.name: attribute.default
            for attribute in attributes
            if attribute.default is not None and not attribute.optional
        }

    def set_interfaces(self, interfaces: Sequence[Interface]) -> None:
        self.interfaces = interfaces
        self.kinds = frozenset([kind for each in interfaces if not each.opaque for kind in type(each).__mro__])

    def __repr__(self) -> str:
        return f"<spec of {self.name}>"
