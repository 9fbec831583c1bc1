"""What an op does, said in terms that any dialect shares. Passes ask `op.interface(Loop)`, and never list op names."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import TYPE_CHECKING, Literal, NamedTuple, Self, TypeAlias

from tfx_opt.ir.attributes import ArrayAttr, Attribute
from tfx_opt.ir.types import TokenType

if TYPE_CHECKING:
    from tfx_opt.ir.block import Block, Region
    from tfx_opt.ir.operation import Operation
    from tfx_opt.ir.value import Value

Part: TypeAlias = int | str
"""Code that an op runs: the index of one of its regions, or the attribute that names a function or lists several."""

Destination: TypeAlias = "tuple[Block, Sequence[Value]]"
"""A block, and the values for its arguments."""

_ALL = slice(None)
_AFTER_FIRST = slice(1, None)


class Interface:
    """A dialect gives one to its ops with `implement`. `op.interface(kind)` returns a copy whose `op` is set."""

    op: Operation
    opaque = False
    """True if it says only what the op computes, and no rewrite may rely on it: the op means more, or is unverified."""

    def bound_to(self, op: Operation) -> Self:
        bound = object.__new__(type(self))
        bound.__dict__.update(self.__dict__, op=op)
        return bound


class ControlFlow(Interface):
    """The op runs regions or functions, and gives them some of its operands."""

    def __init__(self, parts: Sequence[Part] | None, arguments: slice, opaque: bool) -> None:
        self._parts = parts
        self._arguments = arguments
        self.opaque = opaque

    @property
    def arguments(self) -> Sequence[Value]:
        """The operands that become arguments of the code."""
        return self.op.operands[self._arguments]

    @property
    def first_argument(self) -> int:
        """The position of `arguments` among the operands."""
        return self._arguments.start or 0

    @property
    def regions(self) -> Sequence[Region]:
        """The code, if it is in regions; else nothing."""
        if self._parts is None:
            return self.op.regions
        return [self.op.regions[part] for part in self._parts if isinstance(part, int)]

    @property
    def references(self) -> list[Attribute | None]:
        """The names of the functions, if the code is in functions; else nothing. None is for a missing attribute."""
        found: list[Attribute | None] = []
        for part in self._parts or ():
            if isinstance(part, str):
                attribute = self.op.attributes.get(part)
                found += attribute.elements if isinstance(attribute, ArrayAttr) else [attribute]
        return found

    def set_references(self, references: Sequence[Attribute]) -> None:
        """Have the op run other functions, one for each of `references`."""
        remaining = iter(references)
        for part in self._parts or ():
            if isinstance(part, str):
                old = self.op.attributes.get(part)
                new = [next(remaining) for _ in old.elements] if isinstance(old, ArrayAttr) else next(remaining)
                self.op.set_attr(part, new)


class Call(ControlFlow):
    """Passes `arguments` to the function that the attribute `callee` names, and gives its results."""

    def __init__(self, callee: str, *, arguments: slice = _ALL, inlinable: bool = True, opaque: bool = False) -> None:
        super().__init__([callee], arguments, opaque)
        self.callee = callee
        self.inlinable = inlinable

    @property
    def reference(self) -> Attribute | None:
        """The attribute that names the function."""
        return self.op.attributes.get(self.callee)


class Branch(ControlFlow):
    """Runs one of `branches`, by default of its regions, on the operands after the first, and gives its results.

    The first operand chooses. True takes the first of two branches. `by_index`, it counts from zero, and an
    index out of range takes the last. Unless it `passes_constants`, `sccp` does not look at what it gives.
    """

    def __init__(
        self, *branches: Part, by_index: bool = False, passes_constants: bool = True, opaque: bool = False
    ) -> None:
        super().__init__(branches or None, _AFTER_FIRST, opaque)
        self.by_index = by_index
        self.passes_constants = passes_constants


class Loop(ControlFlow):
    """Runs `body` on the loop's variables for as long as `condition` is true of them.

    The operands are the variables' first values, and the results their last. `regions` and `references` have the
    condition first. A condition may give the variables again, after its flag.
    """

    def __init__(self, *, condition: Part, body: Part, opaque: bool = False) -> None:
        super().__init__([condition, body], _ALL, opaque)


class RunsOnce(Interface):
    """The op runs its one region, of one block without arguments, once, and its results are what that yields.

    Tokens may follow, among either its results or its terminator's operands.
    """


class Likeness(IntEnum):
    """How like its operand a forwarded result is. Who accepts one of these accepts those above it."""

    SAME_VALUE = 0
    """Either may stand for the other."""
    RETYPED = 1
    """The same value, but the op is there to give it another type."""
    SAME_RESOURCE = 2
    """A handle still refers to the same resource. Any other value may change."""


class Forwards(Interface):
    """Each result is the operand at its position. With `operand`, each result but a token is that one operand."""

    def __init__(
        self, likeness: Likeness = Likeness.SAME_VALUE, *, operand: int | None = None, opaque: bool = False
    ) -> None:
        self.likeness = likeness
        self._operand = operand
        self.opaque = opaque

    def source(self, result: Value) -> Value | None:
        """The operand that becomes this result, if any."""
        operands = self.op.operands
        if self._operand is not None:
            return None if isinstance(result.type, TokenType) else operands[self._operand]
        return operands[result.index] if len(operands) == len(self.op.results) else None

    def targets(self, operand: int) -> Sequence[Value]:
        """The results that the operand at this index becomes."""
        results = self.op.results
        if self._operand is not None:
            return [result for result in results if self.source(result)] if operand == self._operand else ()
        return [results[operand]] if len(self.op.operands) == len(results) else ()


class Jump(Interface):
    """A terminator that goes to one of its successors. A dialect subclasses this."""

    @property
    def selector(self) -> Value | None:
        """The operand that chooses among the successors, if there is a choice."""
        raise NotImplementedError

    def choice(self, selector: int) -> int:
        """The index of the successor that this value of the selector leads to."""
        raise NotImplementedError

    @property
    def destinations(self) -> list[Destination]:
        raise NotImplementedError

    def set_destinations(self, destinations: Sequence[Destination]) -> None:
        raise NotImplementedError


class Wrapper(Interface):
    """The op may only stand around another, which is what users think of as the node. A dialect subclasses this."""

    remedy = "take the ops out of their wrappers first"
    """What to tell the author of a pass that looks for the op, and meets the wrapper."""

    @property
    def wrapped(self) -> Operation | None:
        raise NotImplementedError


class Dataflow(Interface):
    """The op holds nodes that run when their inputs are ready. A dialect subclasses this."""

    @property
    def has_gates(self) -> bool:
        """Whether an operand may also decide if, and in which loop, its user runs."""
        raise NotImplementedError


Access: TypeAlias = Literal["Read", "Write", "Allocate", "Free"]


class MemoryEffect(NamedTuple):
    """An access to a kind of state, through the operand or result `value`, or else by the op as a whole."""

    access: Access
    resource: str
    value: Value | None = None


class Effects(Interface):
    """For an op whose effects depend on its operands or attributes, and so cannot be listed in its spec."""

    def __init__(self, compute: Callable[[Operation], Sequence[MemoryEffect] | None]) -> None:
        if not callable(compute):
            raise TypeError("Effects takes a function from an op to its effects")
        self._compute = compute

    @property
    def effects(self) -> Sequence[MemoryEffect] | None:
        """What the function lists for this op. None is anything."""
        return self._compute(self.op)
