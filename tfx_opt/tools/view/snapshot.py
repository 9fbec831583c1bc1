"""One state of a module, as the nodes that people think of. Graphs and islands pass values on, and are seen through."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from tfx_opt.analysis.appearance import appearance_of, boundary_names
from tfx_opt.analysis.nodes import line_of, payload
from tfx_opt.dialects.func import FunctionLike
from tfx_opt.ir import Attribute, Block, Operation, Value
from tfx_opt.ir.attributes import ContainerAttr, SymbolRefAttr
from tfx_opt.ir.interfaces import Dataflow, Wrapper
from tfx_opt.ir.spec import GRAPH_NODE, SYMBOL_TABLE
from tfx_opt.ir.symbols import SymbolTables, references_in, symbol_name
from tfx_opt.ir.types import TokenType
from tfx_opt.tools.view.forms import Form, Forms

Link = Literal["data", "control", "back", "call"]


class Input(NamedTuple):
    link: Link
    port: str
    source: Node
    result: int = 0


@dataclass(eq=False, slots=True)
class Node:
    """An op, or a block's argument."""

    subject: Operation | Value | None
    """By this it is known again after a pass. A constant has none, so that its weights can be freed."""
    form: Form
    name: str
    owner: Node | None
    """The nearest node around it that is no wrapper."""
    line: int | None = None
    device: str = ""
    is_scheduled: bool = False
    """Whether it is itself a node of a dataflow graph, and so may have control inputs."""
    id: int = -1
    """The same in every snapshot that has it."""
    inputs: list[Input] = field(default_factory=list)
    references: list[tuple[str, Node]] = field(default_factory=list)
    """The functions and other symbols that it names, each with the attribute that does."""
    blocks: list[tuple[str, list[Node]]] = field(default_factory=list)
    """Each with a title."""


def take_snapshot(module: Operation, forms: Forms) -> list[Node]:
    """The module first, and each node before those inside it."""
    return _Reader(module, forms).nodes


class _Reader:
    def __init__(self, module: Operation, forms: Forms) -> None:
        self.nodes: list[Node] = []
        self._forms = forms
        self._symbols = SymbolTables()
        self._known_forms: dict[object, Form] = {}
        self._node_of: dict[Operation, Node] = {}
        self._sources: dict[Value, tuple[Node, int]] = {}
        self._passed_on: dict[Value, Value] = {}
        self._awaited: dict[Node, Sequence[Value]] = {}
        self._arguments: list[tuple[Node, Operation, Mapping[str, Attribute]]] = []
        self._read_op(module, None, [])
        for op, node in self._node_of.items():
            self._connect(op, node)
        for node, function, attributes in self._arguments:
            self._refer(node, function, attributes)
            if node.references and not node.name:  # It is bound to a variable.
                node.name = node.references[0][1].name

    def _read_op(self, outer: Operation, owner: Node | None, ports: list[str], is_global: bool = False) -> Node:
        op = payload(outer)
        form = self._form_of(op, ports, is_global)
        appearance = appearance_of(op.spec.dialect)
        node = Node(
            op if op.operands or not any(detail.digest for _, detail in form.attributes) else None,
            form,
            "" if form.role in ("wrapper", "terminator") else symbol_name(op) or self._forms.name_at(op.location) or "",
            owner,
            line_of(outer),
            (op.get_str(appearance.device) or "") if appearance.device else "",
            GRAPH_NODE in outer.spec.traits,
        )
        self.nodes.append(node)
        self._node_of[op] = node
        for result in outer.results:
            self._sources[result] = node, result.index
        if outer is not op:
            self._awaited[node] = outer.operands
        for index, region in enumerate(op.regions):
            for number, block in enumerate(region.blocks):
                title = _region_title(op, index) + f", block {number}" * (len(region.blocks) > 1)
                node.blocks.append((title, self._read_block(block, op, node)))
        if appearance.carried_module and (carried := appearance.carried_module(op)):
            node.blocks.append(("module", self._read_block(carried.body, carried, node)))
        return node

    def _form_of(self, op: Operation, ports: list[str], is_global: bool) -> Form:
        key = op.spec, is_global, op.properties, len(op.operands), *op.attributes.items(), *op.result_types, *ports
        if (form := self._known_forms.get(key)) is None:
            form = self._known_forms[key] = self._forms.of_op(op, ports, is_global)
        return form

    def _read_block(self, block: Block, holder: Operation, node: Node) -> list[Node]:
        if Wrapper in holder.spec.kinds:
            assert node.owner is not None
            return self._read_through(holder, node.owner, [])
        is_entry = isinstance(holder, FunctionLike) and block is holder.regions[0].blocks[0]
        inputs, outputs = boundary_names(holder)
        names = dict(enumerate(inputs if is_entry else ()))
        attributes = dict(enumerate(holder.argument_attrs())) if is_entry and isinstance(holder, FunctionLike) else {}
        members = []
        for argument in block.arguments:
            own = attributes.get(argument.index, {})
            members.append(Node(argument, self._forms.of_argument(argument, own), names.get(argument.index, ""), node))
            self._sources[argument] = members[-1], 0
            self._arguments.append((members[-1], holder, own))
        self.nodes += members
        has_functions = SYMBOL_TABLE in holder.spec.traits and any(isinstance(op, FunctionLike) for op in block.ops)
        awaited: list[Value] = []
        for op in block.ops:
            if Dataflow in op.spec.kinds:
                members += self._read_through(op, node, awaited)
            else:
                ports = outputs if op is block.last and not op.successors else []
                members.append(self._read_op(op, node, ports, has_functions and not op.regions))
        if awaited and members:  # What a graph must finish, the end of its block waits for.
            self._awaited[members[-1]] = awaited
        return members

    def _read_through(self, holder: Operation, owner: Node, awaited: list[Value]) -> list[Node]:
        """The nodes in an op whose results are just what its terminator is given."""
        for value, result in zip(holder.body.terminator.operands, holder.results):
            self._passed_on[result] = value
        awaited += [value for value in holder.body.terminator.operands if isinstance(value.type, TokenType)]
        members = []
        for op in holder.body.without_terminator():
            is_graph = Dataflow in op.spec.kinds
            members += self._read_through(op, owner, awaited) if is_graph else [self._read_op(op, owner, [])]
        return members

    def _source(self, value: Value) -> tuple[Node, int]:
        while value in self._passed_on:
            value = self._passed_on[value]
        return self._sources[value]

    def _connect(self, op: Operation, node: Node) -> None:
        operands = list(zip(node.form.ports, op.operands))
        if op.name == appearance_of(op.spec.dialect).back_edge:
            start, _ = self._source(operands.pop(0)[1])
            start.inputs.append(Input("back", "next iteration", node))
        awaited = list(self._awaited.get(node, ()))
        for port, value in operands:
            if isinstance(value.type, TokenType):
                awaited.append(value)
            else:
                node.inputs.append(Input("data", port, *self._source(value)))
        node.inputs += [Input("control", "", self._source(value)[0]) for value in dict.fromkeys(awaited)]
        self._refer(node, op, op.attributes)

    def _refer(self, node: Node, user: Operation, attributes: Mapping[str, Attribute]) -> None:
        for name, _ in node.form.attributes:
            if isinstance(attribute := attributes.get(name), SymbolRefAttr | ContainerAttr):
                symbols = [self._symbols.resolve(user, reference) for reference in references_in(attribute)]
                node.references += [(name, self._node_of[symbol]) for symbol in symbols if symbol is not None]


def _region_title(op: Operation, index: int) -> str:
    declared = op.spec.regions
    if index < len(declared) and not declared[index].variadic:
        return declared[index].name
    return f"{declared[-1].name if declared else 'region'} {index}"
