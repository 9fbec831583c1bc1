"""What a function takes from outside, and by which names: its arguments, placeholders and named variables."""

from __future__ import annotations

from collections.abc import Container, Hashable, Iterator, Mapping
from functools import cached_property
from itertools import chain, takewhile
from typing import NamedTuple

from tfx_opt.analysis.calls import functions_reached
from tfx_opt.analysis.nodes import is_optional_feed, is_placeholder, name_of
from tfx_opt.dialects.func import Func
from tfx_opt.interpreter.program import Program
from tfx_opt.ir import ElementsAttr, Operation, TensorType, Type, Value
from tfx_opt.ir.spec import CONSTANT
from tfx_opt.ir.storage import Handle, holds_nothing


class Input(NamedTuple):
    names: tuple[str, ...]
    """The names that it answers to. The first is the one that it is seeded and saved by."""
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
    is_trusted: bool = False
    """True if an importer has accepted the file that `stored` names."""
    key: str | None = None
    """Which of its names a signature knows it by."""

    @property
    def name(self) -> str:
        return self.names[0]

    @property
    def label(self) -> str:
        """What to call it when speaking to the user."""
        return self.key or self.name

    @property
    def is_required(self) -> bool:
        """Whether only the caller can give it a value."""
        is_given = self.stored is not None or self.is_optional or self.is_token
        return not is_given and (self.is_positional or not self.is_variable)

    @property
    def is_token(self) -> bool:
        return self.type is not None and holds_nothing(self.type)

    def name_in(self, given: Container[str]) -> str | None:
        return None if self.is_foreign else next((name for name in self.names if name in given), None)


class Inputs:
    """The inputs of a function and of all that it calls: what their types say, and what the module's conventions add.

    `known_names` are the `placeholder_names` from before a pass, which may since have moved or dropped some.
    The names of assets start from `folder`, or else from the folder of the text that declares them.
    """

    def __init__(
        self, function: Func, program: Program, known_names: Mapping[Hashable, str] = {}, folder: str | None = None
    ) -> None:
        self.function = function
        self.symbols = program.symbols
        self.folder = folder
        self.arguments = _arguments(function)
        earlier = takewhile(lambda other: other is not function, program.initializers)
        self.initializers = {each: _arguments(each) for each in earlier}
        """The functions that set the model's variables beforehand, with their arguments."""
        self.merged_initializers: list[str] = []
        """The names of the nodes that do so, once those functions are part of this one."""
        self.functions = functions_reached([function, *self.initializers], self.symbols, stop_at=_is_data)
        self.ops = [op for each in self.functions for op in program.ops_in.get(each) or each.walk()]
        self.placeholders: dict[Operation, Input] = {}
        self.placeholder_names = dict(known_names)
        self.variables: dict[Hashable, Input] = {}
        """By their keys in `RunState.variables`."""
        self.result_names = [f"out{index}" for index in range(len(function.type.results))]
        """A signature's keys, or the names of the nodes that are fetched."""
        self.result_nodes: list[str] = []
        """The tensors of a graph that the first results are, such as `split:1`."""
        self.updates: dict[int, str] = {}
        """The results that stand for the final values of variables, once those have been promoted to arguments."""
        self.has_hidden_state = False
        """Whether a call may leave state that no input stands for, such as a table."""
        self.likely_words: list[bytes] = []
        """Strings that mean something to the model."""
        self.safe_indices = range(2)
        """Integers that it is likely to accept."""
        for op in filter(is_placeholder, self.ops):
            self._add_placeholder(op)
        for convention in program.conventions:
            convention.describe(self)
        self.initializers = {each: list(map(_unnumbered, own)) for each, own in self.initializers.items()}

    def __iter__(self) -> Iterator[Input]:
        return chain(self.arguments, self.placeholders.values(), self.variables.values())

    @cached_property
    def shared_names(self) -> set[str]:
        """The names of the variables that other functions may use too."""
        variables = [input for input in self.arguments if not input.is_positional and not input.is_foreign]
        return {input.name for input in [*variables, *self.variables.values()]}

    def own_placeholders(self) -> dict[Operation, Input]:
        """A session can feed only these, and not those of the callees."""
        return {op: self.placeholders[op] for op in self.function.walk() if op in self.placeholders}

    def optional_feeds(self) -> list[Input]:
        return [input for input in [*self.arguments, *self.own_placeholders().values()] if input.is_optional]

    def with_those_of_initializers(self) -> list[Input]:
        return [*self, *chain.from_iterable(self.initializers.values())]

    def _add_placeholder(self, op: Operation) -> None:
        numbered = f"in{len(self.arguments) + len(self.placeholders)}"
        # An op keeps its origin when it is moved or copied, or loses its location.
        name = self.placeholder_names.setdefault(op.origin or op, name_of(op) or numbered)
        names = (name,) if is_optional_feed(op) or name == numbered else (name, numbered)
        plain = _input(names, op.result, op)
        is_variable = plain.is_variable and not plain.is_reference
        self.placeholders[op] = Input(names, plain.type, op, is_variable, is_optional=is_optional_feed(op))


def _is_data(op: Operation) -> bool:
    return CONSTANT in op.spec.traits and isinstance(op.attributes.get("value"), ElementsAttr)


def _arguments(function: Func) -> list[Input]:
    return [_input((f"in{each.index}",), each, function)._replace(is_positional=True) for each in function.arguments]


def _input(names: tuple[str, ...], value: Value, op: Operation) -> Input:
    storage = value.type.element.stored_as
    if not isinstance(storage, Handle):
        return Input(names, value.type, op)
    held = storage.held
    if storage.is_reference and held is not None and isinstance(value.type, TensorType):
        held = value.type.with_element(held)
    return Input(names, held, op, is_variable=True, is_reference=storage.is_reference)


def _unnumbered(input: Input) -> Input:
    """`in0` means an argument of the function that is run, and not one of an initializer."""
    return input._replace(names=input.names[:-1] or input.names)
