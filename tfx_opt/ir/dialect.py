"""A dialect: its ops, and what the core must ask of it. Ours load when first named, and a plugin's is alike."""

from __future__ import annotations

import builtins
import sys
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any, TypeVar

from tfx_opt.ir.attributes import Attribute
from tfx_opt.ir.interfaces import Interface, MemoryEffect
from tfx_opt.ir.locations import FileLoc
from tfx_opt.ir.spec import AttrSpec, OpSpec, Port, RegionSpec
from tfx_opt.ir.types import Type
from tfx_opt.support.arguments import require
from tfx_opt.support.registry import Registry
from tfx_opt.support.suggestions import suggestion

if TYPE_CHECKING:
    from tfx_opt.ir.builder import Builder
    from tfx_opt.ir.operation import Operation
    from tfx_opt.ir.structured import Layout
    from tfx_opt.ir.symbols import SymbolTables
    from tfx_opt.ir.value import Value

Function = TypeVar("Function", bound=Callable[..., object])
Class = TypeVar("Class", bound=type)
Described = TypeVar("Described", bound=type)

DIALECTS = Registry["Dialect"]("dialect")

ATTRIBUTE_VERIFIERS = Registry[Callable[["Operation", "SymbolTables"], None]]("attribute-verifier")
"""By dialect: checks the attributes that bear its name, on a module or on an op directly in one."""

STRUCTURED: Registry[Layout] = Registry("structure")
"""The types and attributes that dialects declare, by their names with `!` or `#`."""

_specs: dict[str, OpSpec] = {}


class Dialect:
    """Making one registers it. To answer the questions of the core differently, subclass it.

    `constant` is the op that holds, in its attribute `value`, what this dialect's ops fold to. `inlinable` says
    whether its ops may move from one function into another. In a `closed` dialect, an op that is not defined is a
    mistake. If it `evaluates`, an op with no effects and only constant operands is folded by running its kernel.
    """

    def __init__(
        self,
        name: str,
        *,
        constant: str | None = None,
        inlinable: bool | None = None,
        closed: bool = True,
        evaluates: bool = True,
        registered: bool = True,
    ) -> None:
        self._is_plugin = sys._getframe(1).f_globals.get("__name__", "").partition(".")[0] != "tfx_opt"
        if self._is_plugin and registered:
            _checks().check_dialect_name(name)
        self.name = name
        self.constant = f"{name}.{constant}" if constant and "." not in constant else constant
        self.inlinable = inlinable
        self.closed = closed
        self.evaluates = evaluates
        self.registered = registered
        self.has_structures = False
        self._interfaces: dict[str, list[Interface]] = {}
        if registered:
            DIALECTS.put(name, self)
            for known in [known for known, spec in _specs.items() if spec.dialect == name]:
                del _specs[known]

    def __repr__(self) -> str:
        return f"<dialect {self.name}>"

    def qualified(self, names: str) -> list[str]:
        """Full op names from names with spaces between them, each with or without the dialect's prefix."""
        require("names", names, str, "put spaces between the ops' names")
        prefix = f"{self.name}."
        return [prefix + name.removeprefix(prefix) for name in names.split()]

    # Declarations

    def op(
        self,
        names: str,
        *,
        operands: Sequence[Port] | str = (),
        results: Sequence[Port] | str = (),
        regions: Sequence[RegionSpec] | str = (),
        attributes: Sequence[AttrSpec] | Mapping[str, Any] = (),
        **properties: Any,
    ) -> None:
        """Define ops that are alike. The keywords are those of `OpSpec`.

        Operands, results and regions may be just their names, where dots mark a run of them: `"x indices..."`.
        Attributes may be names with annotations: `{"axis": int, "mode": Literal["up", "down"] | None}`.
        """
        if self._is_plugin:
            parts = {"operands": operands, "results": results, "regions": regions, "attributes": attributes}
            _checks().check_op_keywords(parts | properties)
        if isinstance(attributes, Mapping):
            from tfx_opt.ir.structured import attribute_spec

            attributes = [attribute_spec(name, annotation) for name, annotation in attributes.items()]
        properties["attributes"] = attributes
        if isinstance(regions, str):
            regions = [RegionSpec(name.removesuffix("..."), variadic=name.endswith("...")) for name in regions.split()]
        for name in self.qualified(names):
            spec = OpSpec(name, operands=_ports(operands), results=_ports(results), regions=regions, **properties)
            if self._is_plugin:
                if name in _specs and _specs[name].registered:
                    raise ValueError(f"'{name}' is already defined")
                _checks().check_op(spec, self.constant)
            self._adopt(spec)

    def syntax(self, names: str, format: str, *, types: Mapping[str, Any] | None = None) -> None:
        """Give ops a custom syntax, in MLIR's assembly format: "$lhs `,` $rhs attr-dict `:` same-type".

        `types` gives those that the format does not write, by operand or result. Each is a type, the name of
        something that has the same type, or a function whose parameters name what the type follows from.
        """
        from tfx_opt.text.assembly.syntax import declare

        caller = sys._getframe(1)
        for name in self.qualified(names):
            if not spec_for(name).registered:
                raise ValueError(f"define '{name}' before its syntax")
            declare(spec_for(name), format, types or {}, FileLoc(caller.f_code.co_filename, caller.f_lineno, 1))

    def attribute(
        self, name: str, *, positional: str = "", separator: str = ", ", brackets: bool = True
    ) -> Callable[[Described], Described]:
        """Make a class with annotated fields the attribute `#dialect.name<field = value, ...>`.

        The fields named in `positional` are written without their names, and `separator` stands between fields.
        Without `brackets` the form is `#dialect<name value>`.
        """
        return self._structure(f"#{self.name}.{name}", positional, separator, brackets)

    def _structure(self, name: str, positional: str, separator: str, brackets: bool) -> Callable[[Any], Any]:
        from tfx_opt.ir.structured import structure

        def declare(described: builtins.type) -> Any:
            caller = sys._getframe(1)
            made = structure(described, name, caller.f_globals | dict(caller.f_locals), positional, separator, brackets)
            STRUCTURED.put(name, made.layout)
            self.has_structures = True
            return made

        return declare

    def type(self, name: str, *, positional: str = "", separator: str = ", ") -> Callable[[Described], Described]:
        """Make a class with annotated fields the type `!dialect.name<...>`. The options are those of `attribute`."""
        return self._structure(f"!{self.name}.{name}", positional, separator, brackets=True)

    def implement(self, names: str, interface: Interface) -> None:
        """Say what these ops do, in terms that passes and the interpreter know."""
        for name in self.qualified(names):
            if self._is_plugin:
                _checks().check_interface(spec_for(name), interface)
            self._interfaces.setdefault(name, []).append(interface)
            if name in _specs:
                _specs[name].set_interfaces(self._interfaces[name])

    def kernel(self, names: str, **options: Any) -> Callable[[Function], Function]:
        """Make a numpy function the kernel of these ops. The options are those of `tfx_opt.kernel`."""
        from tfx_opt.kernels.registry import kernel

        return kernel(*self.qualified(names), **options)

    def format(
        self, name: str, *, suffixes: str = "", magic: bytes | Callable[[Any], bool] | None = None
    ) -> Callable[[Class], Class]:
        """Make a class a file format. It has `read(self, file)`, `write(self, module)` or both.

        Their keyword-only parameters are the format's options. `magic` is the bytes that a file starts with, or
        a test of an `InputFile`. `suffixes` have spaces between them: `".toy .toyz"`.
        """
        from tfx_opt.formats.registry import file_format

        return file_format(name, suffixes=suffixes, magic=magic)

    def advice_for(self, op: Operation) -> str | None:
        """What a user can do about one of this dialect's ops that cannot be run."""
        return None

    def make_spec(self, name: str) -> OpSpec:
        """The spec of an op that was not defined. A dialect too large to define up front makes them all here."""
        return OpSpec(name, registered=False)

    def _adopt(self, spec: OpSpec) -> OpSpec:
        spec.owner = self
        spec.set_interfaces(self._interfaces.get(spec.name, ()))
        _specs[spec.name] = spec
        return spec

    # Constants and types

    def constant_op(self, value: Attribute, type: Type) -> str | None:
        """The op that can hold a constant to which one of this dialect's ops has folded."""
        declared = spec_for(self.constant).attributes.get("value") if self.constant else None
        has_type = getattr(value, "type", type) in (type, type.stored_as)
        return self.constant if declared is not None and declared.constraint.accepts(value) and has_type else None

    def infer_types(self, op: Operation) -> list[Type]:
        """The op's result types, with all that its operands and attributes add to them.

        Where a pattern is building the op, a result may still be `UNINFERRED`. Leave it so if the op does not say.
        If the number of results is not fixed, the op may have none yet, and then the answer may have them all.
        """
        return op.result_types

    def inherited_from(self, op: Operation) -> dict[str, Attribute]:
        """The attributes, such as a device, that a new op of this dialect takes from the op whose work it does."""
        return {}

    def tolerates(self, type: Type, in_place_of: Type) -> bool:
        """Whether this dialect's ops take an operand whose type differs in this way from the one that they had."""
        return False

    def forbids_retyping(self, user: Operation, operand: Value, type: Type) -> bool:
        """Whether this op would be invalid if its operand had a more exact type, which it therefore never gets."""
        return False

    def can_cast(self, source: Type, target: Type) -> bool:
        """Whether `cast` makes up for this difference between a call and its callee."""
        return False

    def cast(self, build: Builder, value: Value, type: Type) -> Value:
        """Build what turns `value` into a `type`, where `can_cast` allows it."""
        raise NotImplementedError

    # Effects

    def effects_through_operands(self, op: Operation) -> Sequence[MemoryEffect] | None:
        """What an op that is pure by its spec does to state all the same, given its operands. None is anything."""
        return ()

    def is_stateless(self, op: Operation) -> bool | None:
        """Whether the op says of itself that it touches no state, whatever its spec allows. None if it does not say."""
        return None

    def only_looks_up(self, op: Operation) -> bool:
        """Whether an op that allocates by its spec gives the same handle whenever it runs."""
        return False

    def rewrite_veto(self, op: Operation) -> Callable[[Operation], bool] | None:
        """If this op makes it unsafe to rewrite some others of its function, the test that tells which."""
        return None

    # Symbols

    def why_public(self, symbol: Operation) -> str | None:
        """Why a symbol that has one of this dialect's attributes cannot be made private. None if it can."""
        return None

    # Running

    def is_true(self, condition: Any) -> bool:
        """How this dialect's branches and loops read an array as a condition. By default it must have one element."""
        return bool(condition.item())

    # Inlining

    def can_inline_call(self, call: Operation, callee: Operation) -> bool:
        """Whether one of this dialect's calls may be replaced with the callee's body."""
        return True

    def can_move(self, op: Operation, *, copy: bool) -> bool:
        """Whether one of this dialect's ops may go into another function. With `copy`, it will exist twice."""
        return bool(self.inlinable)

    def can_host(self, op: Operation) -> bool:
        """Whether a function's one block may be inlined into a region of one of this dialect's ops."""
        return bool(self.inlinable)

    def hand_down(self, call: Operation, inlined: Sequence[Operation]) -> None:
        """Give the ops that take the place of one of this dialect's calls what they inherit from it."""


def _checks() -> ModuleType:
    return import_module("tfx_opt.ir.declarations")


def _ports(ports: Sequence[Port] | str) -> Sequence[Port]:
    if isinstance(ports, str):
        return [Port(name.removesuffix("..."), variadic=name.endswith("...")) for name in ports.split()]
    return ports


def dialect_named(name: str) -> Dialect:
    """The dialect, loaded if need be; or one that is not `registered`, and of which nothing is known."""
    return DIALECTS.get(name) or Dialect(name, closed=False, evaluates=False, registered=False)


def spec_for(name: str) -> OpSpec:
    if spec := _specs.get(name):
        return spec
    owner = dialect_named(name.partition(".")[0])
    return _specs.get(name) or owner._adopt(owner.make_spec(name))


def defined_ops(dialect: str) -> list[str]:
    """The ops that a dialect has defined. Those that it makes on demand are there only once they have been seen."""
    owner = dialect_named(dialect)
    return [name for name, spec in _specs.items() if spec.owner is owner and spec.registered]


def require_op_name(name: str) -> None:
    """Refuse a name that no op can have. A dialect that is not closed may have any, and none is loaded to ask."""
    if isinstance(name, str) and name in _specs and _specs[name].registered:
        return
    require("an op's name", name, str)
    prefix, _, rest = name.partition(".")
    if not rest:
        raise ValueError(f"'{name}' is not the name of an op, which starts with that of its dialect and a dot")
    if DIALECTS.is_loaded(prefix) and dialect_named(prefix).closed and not spec_for(name).registered:
        defined = [known for known, spec in _specs.items() if spec.dialect == prefix and spec.registered]
        raise ValueError(f"the dialect '{prefix}' has no op '{name}'{suggestion(name, defined)}")
