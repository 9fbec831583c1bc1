"""Replaces the containers of one kind, and threads what stands for them through calls, branches and loops."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import NamedTuple

from tfx_opt.analysis.calls import CallGraph, invoked_functions
from tfx_opt.analysis.forwarding import forwards
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.tf_type import VariantType
from tfx_opt.dialects.tf.transforms.containers.buffers import Buffers
from tfx_opt.dialects.tf.transforms.containers.copies import Copies
from tfx_opt.dialects.tf.transforms.containers.signatures import (
    Container,
    Row,
    flatten,
    forget_signature,
    receive_as_arguments,
    receive_as_results,
    update_signature,
)
from tfx_opt.dialects.tf.transforms.containers.uses import first_argument
from tfx_opt.ir import Builder, DiagnosticError, Operation, Region, SymbolRefAttr, Value
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.ir.interfaces import Call, ControlFlow, Likeness, Loop
from tfx_opt.ir.symbols import map_references, set_visibility
from tfx_opt.support.walks import reachable

Rule = Callable[[Operation, Buffers], "Sequence[Value | Container] | None"]
"""Builds what does an op's work, and returns what stands for each of its results. None leaves the op alone."""


class _Passage(NamedTuple):
    """The containers that go into a function or a region and that come out, as it sees them."""

    arguments: Row
    results: Row


class Decomposition:
    """A subclass gives the `rules` for the ops of one kind of container."""

    noun: str
    suffix: str
    """For the name of a copy of a function."""
    is_value: bool
    """Whether each op makes a new container. If not, a container is a resource that changes in place."""
    hides_callees = False
    """Whether a public function that is called and rewritten becomes private."""

    def __init__(self, module: Operation) -> None:
        self._graph = CallGraph(module)
        self.symbols = self._graph.symbols
        self._rules = self.rules()
        self._held: dict[Value, Container | None] = {}
        """What stands for each old handle. None if that is one of several, or one that is out of reach."""
        self._copies = Copies(self.symbols.of(module), self.suffix)
        self._versions: dict[Hashable, tuple[Func, _Passage]] = {}
        self._branches: set[Func] = set()
        self._entered: set[Func] = set()
        self._seen: set[Func] = set()
        self._pending: list[Func] = []
        """The functions that keep their signatures, so that their callers need not wait for them."""
        self._concerned: set[Func] = set()
        """The functions that have or reach an op with a rule."""

    def rules(self) -> Mapping[str, Rule]:
        raise NotImplementedError

    def as_passed(self, container: Container, op: Operation, receivers: Sequence[Value]) -> Container:
        """The container with the companions that are needed where `op` passes it to these arguments."""
        return container

    def adapt_user(self, op: Operation) -> bool:
        """Rewrite an op that takes a container and has no rule, if that can be done."""
        return False

    def find(self, handle: Value) -> Container | None:
        return self._held.get(handle)

    def container(self, op: Operation, index: int = 0) -> Container:
        """What stands for an operand."""
        found = self.find(op.operands[index])
        if found is None:
            raise op.error(f"unknown {self.noun}").hint(f"the op that makes each {self.noun} must be certain")
        return found

    def run(self) -> None:
        """Start from `main`, and from each public function that no other runs."""
        graph = self._graph
        for group in graph.components():
            has_rule = any(op.name in self._rules for function in group for op in function.walk())
            if has_rule or any(callee in self._concerned for function in group for callee in graph.callees(function)):
                self._concerned.update(group)
        for function in graph.functions:
            is_run = any(user.interface(ControlFlow) for user in graph.users(function))
            if function.symbol == "main" or (function.is_public and not is_run):
                self._rewrite_in_place(function)
        for function in self._pending:
            try:
                self._visit(function.regions[0])
            except RecursionError:
                error = function.error(f"passes its {self.noun} through too many nested calls")
                raise error.hint("run inline first") from None
        self._copies.retire_originals(self._branches)

    # Ops

    def _visit(self, region: Region, end: Operation | None = None) -> None:
        """Rewrite all but `end`. Nearest first is an order in which a block follows those that dominate it."""
        blocks = reachable(region.blocks[:1], lambda block: block.last.successors if block.last else ())
        for block in [*blocks, *[block for block in region.blocks if block not in blocks]]:
            for op in block:
                if op is not end:
                    self._visit_op(op)

    def _visit_op(self, op: Operation) -> None:
        if (rule := self._rules.get(op.name)) and (replacements := rule(op, Buffers(op))) is not None:
            self.replace(op, replacements)
        elif control_flow := op.interface(ControlFlow):
            self._thread(op, control_flow)
        else:
            if any(operand in self._held for operand in op.operands):
                self._visit_user(op)
            for region in op.regions:
                self._visit(region)

    def replace(self, op: Operation, replacements: Sequence[Value | Container]) -> None:
        """An old handle keeps its uses until they are visited, so a store is never mistaken for a container."""
        for result, replacement in zip(op.results, replacements, strict=True):
            if isinstance(replacement, Container):
                self._held[result] = replacement
                continue
            # Only TensorFlow's ops take a more exact type than they had.
            if replacement.type is not result.type and any(user.spec.dialect != "tf" for user in result.users):
                cast = Builder.before(op)("tensor.cast", replacement, type=result.type)
                result.replace_uses(cast, lambda user: user.spec.dialect != "tf")
            result.replace_uses(replacement)
        op.erase()

    def _visit_user(self, op: Operation) -> None:
        if self.adapt_user(op):
            return
        if not forwards(op, Likeness.SAME_RESOURCE, opaque=True) or len(op.operands) != len(op.results):
            raise self._cannot_follow(op)
        pairs = list(zip(op.operands, op.results))
        self._held.update({result: self._held[operand] for operand, result in pairs if operand in self._held})
        if others := [(operand, result) for operand, result in pairs if operand not in self._held]:
            op.set_operands([operand for operand, _ in others])
            op.set_results([result for _, result in others])
            forget_signature(op)
        else:
            op.erase()

    def _cannot_follow(self, op: Operation) -> DiagnosticError:
        error = op.error(f"cannot take a decomposed {self.noun}")
        return error.hint("run tf-executor-to-functional-conversion") if op.spec.dialect == "tf_executor" else error

    def _row(self, op: Operation, start: int = 0) -> dict[int, Container]:
        """The containers among the op's operands, counted from `start`."""
        indices = [index for index, operand in enumerate(op.operands) if operand in self._held]
        return {index - start: self.container(op, index) for index in indices}

    # Calls, branches and loops

    def _thread(self, op: Operation, control_flow: ControlFlow) -> None:
        start, arguments = first_argument(op), control_flow.arguments
        own = self._row(op, start)
        given: Row = own
        functions = invoked_functions(op, self.symbols)
        is_loop = op.interface(Loop) is not None
        if not op.regions and (not functions or any(function.is_declaration for function in functions)):
            if given:
                raise self._cannot_follow(op)
            return
        if any(index not in range(len(arguments)) for index in given):
            raise self._cannot_follow(op)
        if op.regions:
            passages = self._thread_regions(op, given)
        else:
            given = {
                index: self.as_passed(container, op, [function.arguments[index] for function in functions])
                for index, container in given.items()
            }
            passages = self._thread_functions(op, functions, given, is_loop)
        if given or any(passage.results for passage in passages):
            op.set_operands([*op.operands[:start], *flatten(arguments, given), *op.operands[start + len(arguments) :]])
            forget_signature(op)
            if is_loop:
                self._leave_loop(op, own, given, passages[1])
            elif self.is_value:
                self._leave_with_values(op, passages)
            else:
                self._leave_with_resources(op, own, passages)

    def _thread_regions(self, op: Operation, given: Row) -> list[_Passage]:
        if given and not self.is_value:
            index = min(given)
            raise _resource_in_regions(op, "operand", index, given[index].store)
        passages = []
        for region in op.regions:
            passages.append(self._pass_through(region, region.entry.terminator, given, is_body=False))
            if passages[-1].results and not self.is_value:
                index = min(passages[-1].results)
                raise _resource_in_regions(op, "result", index, op.results[index])
        return passages

    def _thread_functions(self, op: Operation, functions: list[Func], given: Row, is_loop: bool) -> list[_Passage]:
        is_call = op.interface(Call) is not None
        gives_variants = any(isinstance(result.type.element, VariantType) for result in op.results)
        if not given and not (self.is_value and gives_variants and self._concerned.intersection(functions)):
            for function in functions:
                hides = self.hides_callees and is_call and function.is_public and function in self._concerned
                if hides and take_hazard(function, "this public function becomes private"):
                    set_visibility(function, "private")
                self._rewrite_in_place(function)
            return []
        if not is_call:
            self._branches.update(functions)
        versions = [self._version(op, function, given, is_loop and function is functions[1]) for function in functions]
        names = {old.symbol: new.symbol for old, (new, _) in zip(functions, versions)}
        map_references(op, lambda reference: SymbolRefAttr(names.get(reference.name, reference.name)))
        return [passage for _, passage in versions]

    def _rewrite_in_place(self, function: Func) -> None:
        if function in self._concerned and function not in self._seen:
            self._seen.add(function)
            self._pending.append(function)

    def _version(self, op: Operation, function: Func, given: Row, is_body: bool) -> tuple[Func, _Passage]:
        """The copy of `function` that takes containers like these."""
        key = function, is_body, *[(index, container.layout) for index, container in given.items()]
        if key not in self._versions:
            if function in self._entered:
                raise op.error(f"passes its {self.noun} through the recursive function @{function.symbol}")
            self._entered.add(function)
            copy = self._copies.make(function)
            returns = copy.returns
            passage = self._pass_through(copy.regions[0], returns[0] if len(returns) == 1 else None, given, is_body)
            update_signature(copy, given)
            self._entered.remove(function)
            self._versions[key] = copy, passage
        return self._versions[key]

    def _pass_through(self, region: Region, end: Operation | None, given: Row, is_body: bool) -> _Passage:
        handles = list(region.entry.arguments)
        arguments = receive_as_arguments(region.entry, given) if given else {}
        self._held.update({handles[index]: container for index, container in arguments.items()})
        self._visit(region, end)
        results = self._row(end) if end else {}
        if end and results:
            end.set_operands(flatten(end.operands, results, with_companions=self.is_value or is_body))
        return _Passage(arguments, results)

    def _leave_loop(self, op: Operation, own: Row, given: Row, body: _Passage) -> None:
        for index in sorted({*given, *body.results}):
            before, after = body.arguments.get(index), body.results.get(index)
            if self.is_value and before and after:
                is_kept = before.types == after.types and (after.is_full or not before.is_full)
            else:
                is_kept = before is after
            if not is_kept:
                raise op.error(f"replaces the {self.noun} of loop variable #{index} with one that cannot stand for it")
        handles = list(op.results)
        received = receive_as_results(op, given)
        self._held.update({handles[index]: received[index] if self.is_value else own[index] for index in given})

    def _leave_with_values(self, op: Operation, passages: list[_Passage]) -> None:
        merged = {}
        for index in sorted({index for passage in passages for index in passage.results}):
            options = [passage.results[index] for passage in passages if index in passage.results]
            if len(options) != len(passages) or len({option.types for option in options}) != 1:
                raise op.error(f"has branches whose {self.noun}s differ in size or shape, for result #{index}")
            merged[index] = dataclasses.replace(options[0], is_full=all(option.is_full for option in options))
        handles = list(op.results)
        self._held.update({handles[index]: found for index, found in receive_as_results(op, merged).items()})

    def _leave_with_resources(self, op: Operation, own: Row, passages: list[_Passage]) -> None:
        """A result is known if every way gives back the same operand."""
        operands = [{inner: own[index] for index, inner in passage.arguments.items()} for passage in passages]
        known = {}
        for index in sorted({index for passage in passages for index in passage.results}):
            options = {
                outer.get(passage.results[index]) if index in passage.results else None
                for passage, outer in zip(passages, operands)
            }
            found = self._held[op.results[index]] = options.pop() if len(options) == 1 else None
            if found:
                known[index] = Container(found.store)
        receive_as_results(op, known)


def _resource_in_regions(op: Operation, noun: str, index: int, value: Value) -> DiagnosticError:
    return op.error(
        f"found unexpected type '{value.type}' of {noun} #{index}, resource type {noun}s are expected to have been "
        "canonicalized away for region based control flow ops"
    ).hint("run canonicalize first")
