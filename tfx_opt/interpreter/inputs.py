"""What a function takes from outside, and by which names: its arguments, placeholders and named variables."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Container, Hashable, Iterator, Mapping
from functools import cached_property
from itertools import chain, repeat, takewhile
from typing import NamedTuple

from tfx_opt.analysis.calls import branches_of, call_arguments, callee_of, referenced_functions
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.entry_function import entry_text, feed_defaults
from tfx_opt.dialects.tf.ops.tf_saved_model import ASSET, initializers
from tfx_opt.dialects.tf.ops.tf_type import (
    ANONYMOUS_NAME,
    ShapeAttr,
    common_refinement,
    drop_ref,
    is_ref,
    is_resource,
    subtypes_of,
)
from tfx_opt.interpreter.control_flow import PLACEHOLDERS
from tfx_opt.interpreter.selection import merged_initializers
from tfx_opt.ir import Attribute, ElementsAttr, Operation, StringAttr, SymbolTables, TensorType, Type, Value
from tfx_opt.ir.attributes import ArrayAttr
from tfx_opt.ir.locations import node_name
from tfx_opt.ir.spelling import to_bytes
from tfx_opt.ir.symbols import symbol_name
from tfx_opt.kernels.evaluation import name_of_node

_LEGACY_VARIABLES = ("tf.Variable", "tf.VariableV2")
_FORWARDERS = ("tf.Identity", "tf.Cast", "tf_executor.Enter", "tf_executor.Switch")


class Input(NamedTuple):
    names: tuple[str, ...]
    """The names that it answers to. The first is the one that it is shown and saved by."""
    type: Type | None
    """Of the tensor, or of what the variable holds. None if the IR does not say."""
    op: Operation
    is_variable: bool = False
    is_reference: bool = False
    stored: ElementsAttr | bytes | None = None
    """The value that the module itself has for it. An asset's is its path."""
    is_positional: bool = False
    """True for an argument that does not stand for a named variable or tensor."""
    is_optional: bool = False
    """True for a feed that has a default."""
    is_foreign: bool = False
    """True for an argument that belongs to another of the signatures that were merged into the function."""

    @property
    def name(self) -> str:
        return self.names[0]

    @property
    def is_required(self) -> bool:
        """Whether only the caller can give it a value."""
        return self.stored is None and not self.is_optional and (self.is_positional or not self.is_variable)

    def name_in(self, given: Container[str]) -> str | None:
        return None if self.is_foreign else next((name for name in self.names if name in given), None)


class Inputs:
    """The inputs of a function and of all that it calls.

    `known_names` are the `placeholder_names` from before a pass, which may since have moved or dropped some.
    The names of assets start from `folder`, or else from the folder of the text that declares them.
    """

    def __init__(
        self, function: Func, symbols: SymbolTables, known_names: Mapping[Hashable, str] = {}, folder: str | None = None
    ) -> None:
        self._symbols = symbols
        self._folder = folder
        self._defaults = feed_defaults(function.parent) if function.parent else {}
        self.arguments = self._arguments(function)
        earlier = takewhile(
            lambda other: other is not function, initializers(function.parent) if function.parent else []
        )
        self.initializers = {each: list(map(_unnumbered, self._arguments(each))) for each in earlier}
        """The functions that set a SavedModel's variables beforehand, with their arguments."""
        self.merged_initializers = merged_initializers(function)
        """The names of the nodes that do so, once those functions are part of this one's graph."""
        self.placeholders: dict[Operation, Input] = {}
        self.placeholder_names = dict(known_names)
        self.variables: dict[tuple[str, str], Input] = {}
        """By container and shared name."""
        self.functions = [function, *self.initializers]
        for op in self._reachable_ops():
            if op.name in PLACEHOLDERS and op.results:
                self._add_placeholder(op)
            elif op.name in ("tf.VarHandleOp", *_LEGACY_VARIABLES) and op.results:
                self._add_variable(op)

    def __iter__(self) -> Iterator[Input]:
        return chain(self.arguments, self.placeholders.values(), self.variables.values())

    @cached_property
    def shared_names(self) -> set[str]:
        """The names of the variables that other functions may use too."""
        variables = [input for input in self.arguments if not input.is_positional and not input.is_foreign]
        return {input.name for input in [*variables, *self.variables.values()]}

    @cached_property
    def has_table(self) -> bool:
        return any("HashTable" in op.name for function in self.functions for op in function.walk())

    def own_placeholders(self) -> dict[Operation, Input]:
        """A session can feed only these, and not those of the callees."""
        return {op: self.placeholders[op] for op in self.functions[0].walk() if op in self.placeholders}

    def optional_feeds(self) -> list[Input]:
        return [input for input in [*self.arguments, *self.own_placeholders().values()] if input.is_optional]

    def with_those_of_initializers(self) -> list[Input]:
        return [*self, *chain.from_iterable(self.initializers.values())]

    def _reachable_ops(self) -> Iterator[Operation]:
        seen = set(self.functions)
        for function in self.functions:
            for op in function.walk():
                yield op
                if op.attributes and op.name != "tf.Const":
                    new = [callee for callee in referenced_functions(op, self._symbols) if callee not in seen]
                    seen.update(new)
                    self.functions += new

    def _arguments(self, function: Func) -> list[Input]:
        names = [name.strip() for name in entry_text(function, "inputs").split(",")]
        counts = Counter(names)
        feeds = chain([name if counts[name] == 1 else "" for name in names], repeat(""))
        return [self._argument(function, *each) for each in zip(function.arguments, function.argument_attrs(), feeds)]

    def _argument(self, function: Func, argument: Value, attributes: Mapping[str, Attribute], feed: str) -> Input:
        bound = self._symbols.resolve(function, attributes.get("tf_saved_model.bound_input"))
        promoted, path = attributes.get("tf.resource_name"), attributes.get("tf_saved_model.index_path")
        own_name = symbol_name(bound) if bound else promoted.value if isinstance(promoted, StringAttr) else None
        keys = [key.value for key in path if isinstance(key, StringAttr)] if isinstance(path, ArrayAttr) else []
        names = [own_name, feed.removesuffix(":0"), feed, "/".join(keys), f"in{argument.index}"]
        is_handle, default = is_resource(argument.type), self._defaults.get(feed.removesuffix(":0"))
        return Input(
            tuple(dict.fromkeys(filter(None, names))),
            self._held_type(argument) if is_handle else drop_ref(argument.type),
            function,
            is_variable=is_handle or is_ref(argument.type),
            is_reference=is_ref(argument.type),
            stored=self._stored_in(bound) if bound else default,
            is_positional=own_name is None,
            is_optional=default is not None,
        )

    def _stored_in(self, symbol: Operation) -> ElementsAttr | bytes | None:
        if symbol.name != ASSET:
            return symbol.get_attr("value", ElementsAttr)
        beside_text = os.path.dirname(symbol.origin.resolved().file) if symbol.origin else ""
        return to_bytes(os.path.join(self._folder or beside_text, symbol.get_str("filename") or ""))

    def _add_placeholder(self, op: Operation) -> None:
        numbered = f"in{len(self.arguments) + len(self.placeholders)}"
        # An op keeps its origin when it is moved or copied, or loses its location.
        name = self.placeholder_names.setdefault(op.origin or op, node_name(op.location) or numbered)
        names = tuple(dict.fromkeys([name, f"{name}:0", *([] if op.operands else [numbered])]))
        result = op.results[0]
        type = self._held_type(result) if is_resource(result.type) else _with_declared_shape(op)
        self.placeholders[op] = Input(
            names, type, op, is_variable=is_resource(result.type), is_optional=bool(op.operands)
        )

    def _add_variable(self, op: Operation) -> None:
        is_legacy = op.name in _LEGACY_VARIABLES
        container, name = op.get_str("container") or "", op.get_str("shared_name") or ""
        name = name or (name_of_node(op) if is_legacy else "")
        known = self.variables.get((container, name))
        if name != ANONYMOUS_NAME and (known is None or known.type is None or known.type.shape is None):
            type = _with_declared_shape(op) if is_legacy else self._held_type(op.results[0])
            label = "/".join(filter(None, [container, name or "variable"]))
            self.variables[container, name] = Input((label,), type, op, is_variable=True, is_reference=is_legacy)

    def _held_type(self, handle: Value) -> Type | None:
        """What a resource holds: by its own type, or else by the ops that read and write it."""
        held: Type | None = None
        handles, seen = [handle], {handle}
        for handle in handles:
            for type in [*subtypes_of(handle.type)[:1], *_accessed_types(handle)]:
                held = type if held is None else common_refinement(held, type) or held
                if held.has_static_shape or subtypes_of(handles[0].type):
                    return held
            new = [alias for alias in self._aliases(handle) if alias not in seen and is_resource(alias.type)]
            seen.update(new)
            handles += new
        return held

    def _aliases(self, handle: Value) -> Iterator[Value]:
        for user, index in handle.uses:
            if user.name in _FORWARDERS:
                yield from user.results
            elif user.name == "tf_executor.yield" and user.parent is not None:
                yield user.parent.results[index]
            elif user.name == "tf.WhileRegion":
                yield from user.regions[1].entry.arguments[index : index + 1]
            callee = callee_of(user, self._symbols)
            for function in [callee] if callee else branches_of(user, self._symbols):
                yield from [inner for outer, inner in zip(call_arguments(user), function.arguments) if outer is handle]


def _unnumbered(input: Input) -> Input:
    """`in0` means an argument of the function that is run, and not one of an initializer."""
    return input._replace(names=input.names[:-1] or input.names)


def _accessed_types(handle: Value) -> Iterator[Type]:
    for user in handle.users:
        if user.name == "tf.ReadVariableOp":
            yield user.result.type
        elif user.name in ("tf.AssignVariableOp", "tf.AssignAddVariableOp", "tf.AssignSubVariableOp"):
            yield drop_ref(user.operands[1].type)


def _with_declared_shape(op: Operation) -> Type:
    type, declared = drop_ref(op.results[0].type), op.get_attr("shape", ShapeAttr)
    return type.with_shape(declared.shape) if declared and isinstance(type, TensorType) and type.shape is None else type
