"""Shrinks a module, by delta debugging, to a small valid one that is still interesting."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from tfx_opt.analysis.calls import CallGraph
from tfx_opt.analysis.nodes import nodes_in
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.tf.ops.tf_executor import CONTROL, SINK, SOURCE, Graph, Island, sink_of
from tfx_opt.ir import Builder, DenseElementsAttr, DiagnosticError, Operation, Type, Value
from tfx_opt.ir.elements import element_bytes
from tfx_opt.ir.spec import TERMINATOR
from tfx_opt.ir.symbols import set_visibility
from tfx_opt.ir.verifier import verify
from tfx_opt.rewrite.regions import inline_block
from tfx_opt.text.printer import PrintOptions, print_op

_STAND_IN = "builtin.unrealized_conversion_cast"

Edit = Callable[[], None]


class Reducer:
    """`on_progress` is given each smaller text that is still interesting."""

    def __init__(
        self, module: Module, is_interesting: Callable[[str], bool], on_progress: Callable[[str], None] = lambda _: None
    ) -> None:
        self._module = module
        self._is_interesting = is_interesting
        self._on_progress = on_progress
        self._tried: set[int] = set()
        for self._options in (PrintOptions(), PrintOptions(debug_info=True, local_scope=True)):
            self.text = print_op(module, self._options)
            if is_interesting(self.text):
                return
        raise module.plain_error("the test does not exit with 0 on the whole input, as tfx-opt prints it")

    def reduce(self) -> str:
        text = None
        while text != self.text:
            text = self.text
            for strategy in _Edits.STRATEGIES:
                self._bisect(strategy)
        return text

    def _bisect(self, strategy: Callable[[_Edits], Iterator[Edit]]) -> None:
        """Try the edits all at once, then by halves, and so on. Later ones go first, since they tend to be users."""
        size = end = len(list(strategy(_Edits(self._module))))
        while size:
            while end > 0:
                self._try(strategy, slice(max(end - size, 0), end))
                end -= size
            end = len(list(strategy(_Edits(self._module))))
            size = min((size + 1) // 2 if size > 1 else 0, end)

    def _try(self, strategy: Callable[[_Edits], Iterator[Edit]], chosen: slice) -> None:
        candidate = self._module.clone()
        candidate.metadata.update(self._module.metadata)
        for edit in reversed(list(strategy(_Edits(candidate)))[chosen]):
            edit()
        try:
            verify(candidate)
        except DiagnosticError:
            return
        text = print_op(candidate, self._options)
        if _size(text) < _size(self.text) and hash(text) not in self._tried:
            self._tried.add(hash(text))
            if self._is_interesting(text):
                self._module, self.text = candidate, text
                self._on_progress(text)


def _size(text: str) -> tuple[int, int]:
    return text.count("\n"), len(text)


class _Edits:
    """The ways to make one module smaller. An edit may leave it invalid: that candidate is dropped."""

    def __init__(self, module: Module) -> None:
        self.module = module
        calls = CallGraph(module)
        self._used = {function for function in calls.functions if calls.users(function)}
        self._stand_ins: dict[tuple[Operation, Type], Value] = {}

    def drop_functions(self) -> Iterator[Edit]:
        for op in self.module.body.ops:
            if op not in self._used:
                yield op.erase if not op.is_used else partial(self._erase, op)
            elif isinstance(op, Func) and not op.is_declaration:
                yield partial(_drop_body, op)

    def drop_ops(self) -> Iterator[Edit]:
        """Only innermost ops, so that a chunk never takes a whole region for the sake of its first op."""
        for node in [node for function in functions_in(self.module) for node in nodes_in(function)]:
            if TERMINATOR not in node.spec.traits and node.name != SINK and not _holds_ops(node):
                yield partial(self._erase, node)

    def unwrap_regions(self) -> Iterator[Edit]:
        for function in functions_in(self.module):
            for op in function.regions[0].walk():
                if op.regions and not isinstance(op, Island):
                    yield partial(self._unwrap, op)

    def drop_results(self) -> Iterator[Edit]:
        for op in self.module.walk():
            if isinstance(op, Func) and op not in self._used:
                yield from [partial(op.erase_results, [index]) for index in range(len(op.type.results))]
            elif isinstance(op, Graph | Island):
                yield from [partial(_drop_yielded, op, index) for index in range(len(op.body.terminator.operands))]

    def drop_arguments(self) -> Iterator[Edit]:
        for function in functions_in(self.module):
            if function not in self._used and (unused := [a.index for a in function.arguments if not a.is_used]):
                yield partial(function.erase_arguments, unused)

    def drop_attributes(self) -> Iterator[Edit]:
        for op in self.module.walk():
            for name, value in op.attributes.items():
                declared = op.spec.attributes.get(name)
                if declared is None or declared.optional:
                    yield partial(op.remove_attr, name)
                elif isinstance(value, DenseElementsAttr) and not value.is_splat and value.data:
                    yield partial(
                        op.set_attr,
                        name,
                        DenseElementsAttr(value.type, value.data[: element_bytes(value.type.element)]),
                    )

    STRATEGIES = (drop_functions, drop_ops, drop_results, unwrap_regions, drop_arguments, drop_attributes)

    def _erase(self, op: Operation) -> None:
        if op.name == SOURCE:
            sink_of(op).erase()
        for result in op.results:
            if result.type is CONTROL:
                for user in result.users:
                    user.set_operands([value for value in user.operands if value is not result])
            elif result.is_used:
                result.replace_uses(self._stand_in(op, result.type))
        op.erase()

    def _stand_in(self, op: Operation, type: Type) -> Value:
        """A value of this type for `op`'s function: an argument, unless a new one would break callers."""
        function = op.enclosing(Func)
        owner = function or self.module
        if (owner, type) not in self._stand_ins:
            value: Value | None = next((argument for argument in owner.body.arguments if argument.type is type), None)
            if value is None and function is not None and function not in self._used:
                value = function.body.add_argument(type)
                function.set_type(function.body.argument_types, function.type.results)
            self._stand_ins[owner, type] = value or Builder(owner.body, owner.body.first)(_STAND_IN, type=type)
        return self._stand_ins[owner, type]

    def _unwrap(self, op: Operation) -> None:
        """Put the ops of the regions in the place of the op that holds them."""
        blocks = [block for region in op.regions for block in region.blocks if block.last is not None]
        if isinstance(op, Graph):
            if not all(isinstance(node, Island) for node in op.nodes):
                return
            for island in op.nodes:
                _forward(island.results, inline_block(island.body, op))
                self._erase(island)
        for block in blocks:
            _forward(op.results, inline_block(block, op, [self._stand_in(op, type) for type in block.argument_types]))
        self._erase(op)


def _forward(results: Sequence[Value], values: Sequence[Value]) -> None:
    for result, value in zip(results, values):
        if result.type is value.type:
            result.replace_uses(value)


def _holds_ops(node: Operation) -> bool:
    return any(TERMINATOR not in inner.spec.traits for inner in nodes_in(node))


def _drop_body(function: Func) -> None:
    for block in list(function.regions[0].blocks):
        block.erase()
    set_visibility(function, "private")


def _drop_yielded(op: Operation, index: int) -> None:
    end = op.body.terminator
    if end.operands[index].type is not CONTROL:
        if op.results[index].is_used:
            return
        op.set_results([result for result in op.results if result.index != index])
    end.set_operands([*end.operands[:index], *end.operands[index + 1 :]])
