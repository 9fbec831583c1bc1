"""The one generic operation. Read its fields freely; change them only through its methods."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self, TypeVar, overload

from tfx_opt.ir.attribute_access import NO_ATTRIBUTES, AttributeAccess, Attributes, freeze
from tfx_opt.ir.attributes import Attribute, AttributeLike
from tfx_opt.ir.diagnostics import Diagnostic, DiagnosticError, emit
from tfx_opt.ir.dialect import require_op_name, spec_for
from tfx_opt.ir.interfaces import Interface
from tfx_opt.ir.locations import UNKNOWN_LOC, Location, SourceLoc
from tfx_opt.ir.spec import (
    OPERAND_SEGMENTS,
    RESULT_SEGMENTS,
    SIZED_OPERANDS,
    SIZED_RESULTS,
    OpSpec,
    Port,
)
from tfx_opt.ir.types import Type
from tfx_opt.ir.value import EDITS, Value, not_a_value
from tfx_opt.support.arguments import require, wrong_argument

if TYPE_CHECKING:
    from tfx_opt.ir.block import Block, Region

Op = TypeVar("Op", bound="Operation")
Kind = TypeVar("Kind", bound=Interface)


class Operation(AttributeAccess):
    """An op: it takes operands, gives results, and may hold regions. Change it only through its methods."""

    __slots__ = (
        "name", "operands", "results", "regions", "successors", "properties",
        "location", "origin", "block", "previous", "next", "_order",
    )  # fmt: skip

    def __init__(
        self,
        spec: OpSpec,
        operands: list[Value],
        result_types: Sequence[Type],
        attributes: Attributes,
        location: Location,
        origin: SourceLoc | None = None,
    ) -> None:
        """The fast way in, for readers. It keeps `operands`. Passes use `create` or a `Builder`."""
        self.spec = spec
        self.name = spec.name
        self.operands: Sequence[Value] = operands
        if operands:
            for index, operand in enumerate(operands):
                operand._uses[self, index] = None
        results: list[Value] = []
        for type in result_types:
            results.append(Value(type, self, len(results)))
        self.results: Sequence[Value] = results or ()
        self.attributes = freeze(spec.filled_defaults | attributes) if spec.filled_defaults else attributes
        self.form = None
        self.regions: Sequence[Region] = ()
        self.successors: Sequence[Block] = ()
        self.properties: Attribute | None = None
        """The `<...>` of an unregistered op. A registered op's properties are among its attributes."""
        self.location = location
        self.origin = origin
        """Where the op stands in the text that was read, whatever its `loc(...)` says."""
        self.block: Block | None = None
        self.previous: Operation | None = None
        self.next: Operation | None = None
        self._order = 0

    @classmethod
    def create(
        cls,
        name: str,
        operands: Iterable[Value] = (),
        result_types: Sequence[Type] = (),
        attributes: Mapping[str, AttributeLike] = NO_ATTRIBUTES,
        *,
        regions: Iterable[Region] = (),
        successors: Sequence[Block] = (),
        location: Location = UNKNOWN_LOC,
    ) -> Self:
        """A new op that is in no block yet. A region that another op holds is taken from it."""
        if isinstance(operands, (Value, Operation)) or isinstance(result_types, Type):
            raise TypeError(f"the operands and the result types of '{name}' must be lists, even of one")
        spec, operands, result_types = spec_for(name), list(operands), list(result_types)
        for operand in operands:
            if not isinstance(operand, Value):
                raise not_a_value(f"each operand of '{name}'", operand)
        for result_type in result_types:
            if not isinstance(result_type, Type):
                raise wrong_argument(f"each result type of '{name}'", result_type, Type, "parse_type(text) gives one")
        op = (spec.op_class or Operation)(spec, operands, result_types, freeze(attributes), location)
        op.set_regions(regions)
        op.successors = tuple(successors)
        assert isinstance(op, cls), f"{name} is not a {cls.__name__}"
        return op

    def __repr__(self) -> str:
        return f"<{self.name} at {self.origin or self.location}>"

    def interface(self, kind: type[Kind], *, opaque: bool = False) -> Kind | None:
        """The op as a `Call`, a `Loop` and so on, if it is one. Only with `opaque` do opaque ones count."""
        for interface in self.spec.interfaces:
            if isinstance(interface, kind) and (opaque or not interface.opaque):
                return interface.bound_to(self)
        return None

    # Operands and results

    @property
    def result(self) -> Value:
        """The result of an op that has just one."""
        try:
            (result,) = self.results
        except ValueError:
            raise ValueError(f"'{self.name}' has {len(self.results)} results, so use .results") from None
        return result

    @property
    def operand_types(self) -> list[Type]:
        """The type of each operand."""
        return [operand.type for operand in self.operands]

    @property
    def result_types(self) -> list[Type]:
        """The type of each result."""
        return [result.type for result in self.results]

    @property
    def is_used(self) -> bool:
        """Whether any result is used."""
        for result in self.results:
            if result._uses:
                return True
        return False

    @property
    def users(self) -> list[Operation]:
        """The ops that use a result."""
        return list({op: None for result in self.results for op, _ in reversed(result._uses)})

    def operand_groups(self) -> list[Sequence[Value]]:
        """The operands, split among `spec.operands`."""
        sizes = self.get_ints(OPERAND_SEGMENTS) if SIZED_OPERANDS in self.spec.traits else None
        return _split(self.operands, self.spec.operands, sizes)

    def result_groups(self) -> list[Sequence[Value]]:
        """The results, split among `spec.results`."""
        sizes = self.get_ints(RESULT_SEGMENTS) if SIZED_RESULTS in self.spec.traits else None
        return _split(self.results, self.spec.results, sizes)

    def operands_named(self, name: str) -> Sequence[Value]:
        """The run of operands that is declared under this name."""
        names = [port.name for port in self.spec.operands]
        if name not in names:
            raise ValueError(f"'{self.name}' has no operand {name!r}; it has: {', '.join(names)}")
        return self.operand_groups()[names.index(name)]

    def operand(self, name: str) -> Value:
        """The one operand that is declared under this name."""
        (operand,) = self.operands_named(name)
        return operand

    def set_operand(self, index: int, value: Value) -> None:
        """Replace one operand."""
        operands: Any = self.operands
        index %= len(operands)
        if operands[index] is not value:
            if not isinstance(value, Value):
                raise not_a_value("value", value)
            if operands[index].type is not value.type:
                self.form = None
            del operands[index]._uses[self, index]
            operands[index] = value
            value._uses[self, index] = None
            EDITS.count += 1

    def set_operands(self, values: Iterable[Value]) -> None:
        """Replace all the operands."""
        values = list(values)
        for index, operand in enumerate(self.operands):
            del operand._uses[self, index]
        self.operands, self.form = values, None
        for index, operand in enumerate(values):
            operand._uses[self, index] = None
        EDITS.count += 1

    def add_operands(self, values: Iterable[Value]) -> None:
        """Append operands."""
        operands: Any = self.operands
        for value in values:
            value._uses[self, len(operands)] = None
            operands.append(value)
            self.form = None
            EDITS.count += 1

    def set_results(self, results: Iterable[Value | Type]) -> None:
        """Keep, reorder, drop or add results: a value is adopted with its uses, a type makes a new one."""
        self.results = [Value(item, self, 0) if isinstance(item, Type) else item for item in results]
        for index, result in enumerate(self.results):
            result.op, result.index = self, index
        self.form = None
        EDITS.count += 1

    def set_regions(self, regions: Iterable[Region]) -> None:
        """Replace the regions. One that another op holds is taken from it."""
        self.regions = tuple(regions)
        for region in self.regions:
            if (owner := region.op) is not None and owner is not self:
                owner.regions = tuple([kept for kept in owner.regions if kept is not region])
            region.op = self
        EDITS.count += 1

    def set_successors(self, successors: Iterable[Block]) -> None:
        """Replace the blocks that it may jump to."""
        self.successors = tuple(successors)
        EDITS.count += 1

    def set_location(self, location: Location) -> None:
        """Replace the location, which also holds a node's name."""
        if location is not self.location:
            self.location = location
            EDITS.count += 1

    # Nesting

    @property
    def body(self) -> Block:
        """The entry block of the first region."""
        return self.regions[0].blocks[0]

    @property
    def parent(self) -> Operation | None:
        """The op whose region holds this one."""
        block = self.block
        return None if block is None or block.region is None else block.region.op

    def ancestors(self) -> Iterator[Operation]:
        """The ops around this one, from the nearest outwards."""
        op = self.parent
        while op is not None:
            yield op
            op = op.parent

    @overload
    def enclosing(self, kind: type[Op]) -> Op | None: ...
    @overload
    def enclosing(self, kind: str) -> Operation | None: ...
    def enclosing(self, kind: type[Operation] | str) -> Operation | None:
        """The nearest ancestor with this class or name."""
        return next(iter(_of_kind(self.ancestors(), kind)), None)

    def contains(self, other: Operation | None) -> bool:
        """Whether `other` is this op or nested in it."""
        while other is not None and other is not self:
            other = other.parent
        return other is self

    def is_before(self, other: Operation) -> bool:
        """For two ops of one block, in constant time."""
        assert self.block is not None and self.block is other.block
        self.block._number_ops()
        return self._order < other._order

    @overload
    def walk(self, kind: type[Op], *, post_order: bool = False) -> Iterator[Op]: ...
    @overload
    def walk(self, kind: str | None = None, *, post_order: bool = False) -> Iterator[Operation]: ...
    def walk(self, kind: type[Operation] | str | None = None, *, post_order: bool = False) -> Iterator[Operation]:
        """This op and all inside it, or those with a class or name.

        The IR may be edited meanwhile: erased ops are skipped, and new ones are not visited.
        """
        found: list[Operation] = []
        self._collect(found, post_order)
        return (op for op in _of_kind(found, kind) if op.block is not None or op is self)

    def _collect(self, found: list[Operation], post_order: bool) -> None:
        if not post_order:
            found.append(self)
        for region in self.regions:
            for block in region.blocks:
                op = block.first
                while op is not None:
                    if op.regions:
                        op._collect(found, post_order)
                    else:
                        found.append(op)
                    op = op.next
        if post_order:
            found.append(self)

    # Moving, copying and erasing

    def move_before(self, other: Operation) -> None:
        """Move it in front of `other`, in any block."""
        block_of(other).insert(self, before=other)

    def move_after(self, other: Operation) -> None:
        """Move it just behind `other`, in any block."""
        block_of(other).insert(self, before=other.next)

    def detach(self) -> None:
        """Take the op out of its block, keeping its operands and uses."""
        if self.block is not None:
            self.block._unlink(self)

    def erase(self) -> None:
        """Remove the op and all inside it. Its users must go too, before or after."""
        if self.block is not None:
            self.block._unlink(self)
        if self.operands:
            for index, operand in enumerate(self.operands):
                del operand._uses[self, index]
        self.operands, self.form = [], None
        for region in self.regions:
            for block in region.blocks:
                while block.last is not None:
                    block.last.erase()

    def replace_with(self, values: Iterable[Value] | Value | Operation) -> None:
        """Give the results' uses to `values`, or to another op's results, and erase the op."""
        if isinstance(values, (Value, Operation)):
            values = [values] if isinstance(values, Value) else values.results
        values = list(values)
        if len(values) != len(self.results):  # As in TensorFlow, a launch or a cluster verifies even so.
            raise self.error(f"has {len(self.results)} results, but {len(values)} values stand for them")
        for result, value in zip(self.results, values):
            result.replace_uses(value)
        self.erase()

    def clone(self, mapping: dict[Value, Value] | None = None) -> Self:
        """A deep copy that is in no block. `mapping` substitutes operands, and learns every new value."""
        mapping = {} if mapping is None else mapping
        operands = [mapping.get(operand, operand) for operand in self.operands]
        copy = type(self)(self.spec, operands, self.result_types, self.attributes, self.location, self.origin)
        copy.properties, copy.successors = self.properties, self.successors
        if self.regions:
            copy.set_regions([region.clone(mapping) for region in self.regions])
        mapping.update(zip(self.results, copy.results))
        return copy

    # Diagnostics

    def error(self, message: str) -> DiagnosticError:
        """An error to raise, worded `'tf.Add' op <message>`."""
        return self.plain_error(f"'{self.name}' op {message}")

    def plain_error(self, message: str) -> DiagnosticError:
        """An error to raise, without the op's name in front."""
        return DiagnosticError(Diagnostic("error", self.location, message, self))

    def warn(self, message: str) -> None:
        """Give a warning at this op."""
        emit(Diagnostic("warning", self.location, message, self))

    def advise(self, message: str) -> None:
        """A warning that tf-opt does not give, such as why a pass skipped this op. Tests of diagnostics ignore it."""
        diagnostic = Diagnostic("warning", self.location, message, self)
        diagnostic.is_advice = True
        emit(diagnostic)

    def remark(self, message: str) -> None:
        """Make a remark at this op."""
        emit(Diagnostic("remark", self.location, message, self))


def block_of(op: Operation) -> Block:
    """For putting something beside `op`."""
    if not isinstance(op, Operation):
        raise wrong_argument("the place", op, Operation, "value.op is the op that defines a value")
    if op.block is None:
        raise ValueError(f"'{op.name}' is in no block: it is at the top, or has been erased or replaced")
    return op.block


def erase_all(ops: Iterable[Operation]) -> None:
    for op in list(ops):
        op.erase()


def _of_kind(ops: Iterable[Operation], kind: type[Operation] | str | None) -> Iterable[Operation]:
    if kind is None:
        return ops
    if isinstance(kind, str):
        require_op_name(kind)
        return [op for op in ops if op.name == kind]
    require("kind", kind, type, "or else one op's name")
    return [op for op in ops if isinstance(op, kind)]


def _split(values: Sequence[Value], ports: Sequence[Port], sizes: list[int] | None) -> list[Sequence[Value]]:
    if sizes is None:
        variadic = sum([port.variadic for port in ports])
        if not variadic and len(values) == len(ports):
            return [[value] for value in values]
        share, spare = divmod(len(values) - len(ports) + variadic, max(variadic, 1))
        sizes = [share if port.variadic else 1 for port in ports]
        if spare:  # MLIR does not insist that the values share out evenly.
            sizes[max(index for index, port in enumerate(ports) if port.variadic)] += spare
    groups, start = [], 0
    for size in sizes:
        groups.append(values[start : start + size])
        start += size
    return groups
