"""Which resources each handle may refer to."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence
from functools import cached_property

from tfx_opt.analysis.calls import (
    branches_of,
    call_arguments,
    callee_of,
    invoked_functions,
    is_call,
)
from tfx_opt.analysis.effects import memory_effects
from tfx_opt.analysis.forwarding import source_of
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.tf.ops.tf_type import ANONYMOUS_NAME, is_resource
from tfx_opt.ir import BlockArgument, Operation, Region, SymbolTables, Value
from tfx_opt.ir.interfaces import Branch, ControlFlow, Likeness, Loop
from tfx_opt.support.walks import strongly_connected_components


class Resource:
    """One piece of state, or a class of them that cannot be told apart. Its `str` describes it to people."""

    __slots__ = ("description", "is_named", "is_fresh", "is_channel")

    def __init__(
        self, description: str, *, is_named: bool = False, is_fresh: bool = False, is_channel: bool = False
    ) -> None:
        self.description = description
        self.is_named = is_named
        """Any function can get a handle to it, by its name."""
        self.is_fresh = is_fresh
        """Its op makes a new one each time it runs."""
        self.is_channel = is_channel
        """It belongs to a send or a receive, which would risk deadlock if it waited for unknown effects."""

    def __repr__(self) -> str:
        return self.description


Resources = tuple[Resource, ...]

UNKNOWN = Resource("an unknown resource")
"""It may be any other."""

_ANY: Resources = (UNKNOWN,)


def handles(values: Iterable[Value]) -> list[Value]:
    return [value for value in values if is_resource(value.type)]


def overlap(ours: Collection[Resource], theirs: Collection[Resource]) -> bool:
    """Whether the two might have a resource in common."""
    if not ours or not theirs:
        return False
    return UNKNOWN in ours or UNKNOWN in theirs or any(resource in theirs for resource in ours)


def _union(groups: Iterable[Resources]) -> Resources:
    resources = {resource: None for group in groups for resource in group}
    return _ANY if UNKNOWN in resources else tuple(resources)


class ResourceAliases:
    """The resources behind the handles of a module. Get it with `analysis_of(module, ResourceAliases)`.

    A function is analysed when one of its values is first asked about.
    """

    def __init__(self, module: Operation) -> None:
        self.module = module
        self.symbols = SymbolTables()
        self._resources: dict[Value, Resources] = {}
        self._passing_ops: dict[Func, list[Operation]] = {}
        """For each function that has been analysed, its calls, branches and loops."""
        self._interned: dict[Hashable, Resource] = {}
        self._forwarded: dict[Func, list[int | None]] = {}
        self._openers: dict[Resource, set[Func]] = {}

    def resources_of(self, handle: Value) -> Resources:
        """What a handle may refer to, if each argument of a function or region is a resource of its own."""
        if handle not in self._resources and handle.block and (owner := handle.block.parent):
            function = owner if isinstance(owner, Func) else owner.enclosing(Func)
            if function is not None:
                self.analyse(function)
        return self._known(handle)

    def is_unknown(self, handle: Value) -> bool:
        return self.resources_of(handle) == _ANY

    def possible_resources(self, handle: Value) -> Resources:
        """Like `resources_of`, but also true where a call or a loop passes one resource in two ways."""
        return _substitute(self.resources_of(handle), self._bindings)

    def backtrack(self, value: Value) -> Value:
        """The earliest value known to equal this one, through identities, calls, islands, launches and clusters."""
        while (op := value.op) is not None:
            if source := source_of(value, into_regions=True):
                value = source
            elif (callee := callee_of(op, self.symbols)) and (passed := self._passed_through(op, callee, value.index)):
                value = passed
            else:
                break
        return value

    def analyse(self, function: Func) -> None:
        """Analyse a function now, so that later edits to it do not change the answers."""
        if function in self._passing_ops:
            return
        passing_ops = self._passing_ops[function] = []
        for argument, attributes in zip(function.arguments, function.argument_attrs()):
            if is_resource(argument.type):
                key = function, attributes.get("tf._resource_arg_unique_id", argument)
                self._resources[argument] = (self._intern(key, f"argument {argument.index} of @{function.symbol}"),)
        for op in function.walk(post_order=True):
            if ControlFlow in op.spec.kinds and (not op.regions or call_arguments(op)):
                passing_ops.append(op)
            for result in op.results:
                if is_resource(result.type):
                    self._resources[result] = self._trace(op, result, function)

    def _known(self, value: Value) -> Resources:
        if value not in self._resources and isinstance(value, BlockArgument) and is_resource(value.type):
            # Only the entry block of a region has arguments that are resources of their own.
            is_entry = value.block.region is not None and value.block is value.block.region.entry
            self._resources[value] = (Resource(f"argument {value.index} of a region"),) if is_entry else _ANY
        return self._resources.get(value, _ANY)

    def _intern(self, key: Hashable, description: str, *, is_named: bool = False) -> Resource:
        if key not in self._interned:
            self._interned[key] = Resource(description, is_named=is_named)
        return self._interned[key]

    def _trace(self, op: Operation, result: Value, function: Func) -> Resources:
        if "UniqueResourceAllocation" in op.spec.traits:
            return (Resource(f"the resource that {op.name} makes", is_fresh=True),)
        if "ResourceHandleAllocatorInterface" in op.spec.traits:
            resource = self._open_by_name(op, result.index)
            self._openers.setdefault(resource, set()).add(function)
            return (resource,)
        if (sources := self._sources(op, result)) is not None:
            return _union([self._known(source) if source else _ANY for source in sources])
        for effect in memory_effects(op) or ():
            if effect.access == "Allocate" and effect.value is result:
                return (self._intern(effect.resource, f"some {effect.resource}"),)
        return _ANY

    def _open_by_name(self, op: Operation, index: int) -> Resource:
        def text(name: str) -> str:
            per_result = op.get_strs(name) or []
            return per_result[index] if index < len(per_result) else op.get_str(name) or ""

        name = text("shared_name")
        if name == ANONYMOUS_NAME:
            return Resource("an anonymous resource")
        return self._intern((text("container"), name, text("device")), f"the resource '{name}'", is_named=True)

    def _sources(self, op: Operation, result: Value) -> Sequence[Value | None] | None:
        """The values that a result may equal, with None for one that is lost; None if the op forwards nothing."""
        if source := source_of(result, Likeness.SAME_RESOURCE, into_regions=True):
            return [source]
        if op.name == "tf.TPUReplicatedInput":
            return op.operands
        if loop := op.interface(Loop):
            return self._loop_sources(loop, result.index)
        if op.regions and (branch := op.interface(Branch)):
            return [self._yielded(branch, region, result.index) for region in branch.regions]
        if functions := invoked_functions(op, self.symbols):
            return [self._passed_through(op, function, result.index) for function in functions]
        return None

    def _yielded(self, branch: Branch, region: Region, index: int) -> Value | None:
        if len(region.blocks) != 1:
            return None
        yielded = region.entry.terminator.operands[index]
        position = self._argument_behind(yielded, region)
        return yielded if position is None else branch.arguments[position]

    def _argument_behind(self, value: Value, region: Region) -> int | None:
        origin = self.backtrack(value)
        return origin.index if origin.op is None and origin.block is region.entry else None

    def _loop_sources(self, loop: Loop, index: int) -> list[Value | None]:
        """A body may move handles between positions, so follow the result back through any number of iterations."""
        positions: dict[int, None] = {}
        position: int | None = index
        while position is not None and position not in positions:
            positions[position] = None
            position = self._position_before(loop, position)
        return [None] if position is None else [loop.arguments[position] for position in positions]

    def _position_before(self, loop: Loop, position: int) -> int | None:
        """Where a loop's variable was one iteration earlier."""
        if not loop.regions:
            return self._forwarded_arguments(branches_of(loop.op, self.symbols)[1])[position]
        condition, body = loop.regions
        if len(condition.blocks) != 1 or len(body.blocks) != 1:
            return None
        _, *given_again = condition.entry.terminator.operands
        if given_again and self._argument_behind(given_again[position], condition) != position:
            return None
        return self._argument_behind(body.entry.terminator.operands[position], body)

    def _passed_through(self, op: Operation, function: Func, index: int) -> Value | None:
        """The operand of a call or a branch that `function` returns at `index`."""
        forwarded = self._forwarded_arguments(function)
        position = forwarded[index] if index < len(forwarded) else None
        if position is None:
            return None
        arguments = call_arguments(op)
        return arguments[position] if position < len(arguments) else None

    def _forwarded_arguments(self, function: Func) -> list[int | None]:
        """For each result of a function, the argument that it always is."""

        def pending_callees(caller: Func) -> list[Func]:
            callees = [callee_of(op, self.symbols) for op in caller.walk() if is_call(op)]
            return [callee for callee in callees if callee and callee not in self._forwarded]

        if function not in self._forwarded:
            for component in strongly_connected_components([function], pending_callees):
                self._forwarded.update({member: [None] * len(member.type.results) for member in component})
                for member in component:
                    if len(member.regions[0].blocks) == 1 and member.returns:
                        origins = [self.backtrack(value) for value in member.returns[0].operands]
                        self._forwarded[member] = [o.index if isinstance(o, BlockArgument) else None for o in origins]
        return self._forwarded[function]

    @cached_property
    def _bindings(self) -> dict[Resource, Resources]:
        """For an argument that can be reached in another way too, the resources that it stands for."""
        functions = functions_in(self.module)
        callees: dict[Func, list[Func]] = {}
        for function in functions:
            self.analyse(function)
            callees[function] = [f for op in self._passing_ops[function] for f in invoked_functions(op, self.symbols)]
        called = {callee for found in callees.values() for callee in found}
        bindings: dict[Resource, Resources] = {}
        for component in reversed(strongly_connected_components(functions, lambda f: callees.get(f, ()))):
            while sum(self._bind_in(function, bindings, called) for function in component if function in callees):
                pass  # Recursion, or an outer loop, may bring more.
        return bindings

    def _bind_in(self, caller: Func, bindings: dict[Resource, Resources], called: set[Func]) -> bool:
        """Bind the arguments of a function's loops and callees, and return whether any binding grew."""
        grew = False
        for op in reversed(self._passing_ops[caller]):
            passed = self._passed_resources(op, bindings)
            if op.regions:
                lost = {index for index in passed if op.interface(Loop) and self.is_unknown(op.results[index])}
                shared = {index: _ANY if index in lost else resources for index, resources in passed.items()}
            else:
                shared = self._shared(passed, caller, called)
            for owner in op.regions or [function.regions[0] for function in invoked_functions(op, self.symbols)]:
                for argument in handles(owner.entry.arguments if owner.blocks else ()):
                    if argument.index in shared:
                        (own,) = self.resources_of(argument)
                        before = bindings.get(own, ())
                        bindings[own] = _union([before, shared[argument.index]])
                        grew |= bindings[own] != before
        return grew

    def _passed_resources(self, op: Operation, bindings: dict[Resource, Resources]) -> dict[int, Resources]:
        """What each handle argument of a call, a branch or a loop may be, in any iteration."""
        passed = {}
        for index, operand in enumerate(call_arguments(op)):
            if is_resource(operand.type):
                is_carried = op.interface(Loop) and not self.is_unknown(op.results[index])
                values = [operand, op.results[index]] if is_carried else [operand]
                passed[index] = _substitute(_union(map(self.resources_of, values)), bindings)
        return passed

    def _shared(self, passed: dict[int, Resources], caller: Func, called: set[Func]) -> dict[int, Resources]:
        """Of the resources passed, those that are passed twice, or that a callee may also open by name."""
        counts = Counter([resource for resources in passed.values() for resource in resources])

        def is_shared(resource: Resource) -> bool:
            is_reopened = any(opener in called and opener is not caller for opener in self._openers.get(resource, ()))
            return resource is not UNKNOWN and (counts[resource] > 1 or is_reopened)

        return {index: resources for index, resources in passed.items() if any(map(is_shared, resources))}


def _substitute(resources: Resources, bindings: dict[Resource, Resources]) -> Resources:
    return _union([bindings.get(resource, (resource,)) for resource in resources]) if bindings else resources
