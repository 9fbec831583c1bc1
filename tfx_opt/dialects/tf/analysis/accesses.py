"""Which resources an op reads and writes, counting all that its regions and its functions do."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property

from tfx_opt.analysis.callee_effects import hidden_effect, warn_of_pure_call
from tfx_opt.analysis.calls import callee_of, invoked_functions, is_call
from tfx_opt.analysis.effects import is_effect_free, may_have_side_effects, memory_effects
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.aliases import UNKNOWN, Resource, ResourceAliases, handles
from tfx_opt.dialects.tf.analysis.references import READS_REFERENCE, REFERENCE, reads_reference, writes_reference
from tfx_opt.dialects.tf.ops.computed_effects import CHECK_NUMERICS, MUST_EXECUTE
from tfx_opt.dialects.tf.ops.tf_type import is_resource
from tfx_opt.ir import Operation, Region, Value
from tfx_opt.ir.interfaces import ControlFlow, Loop, RunsOnce
from tfx_opt.ir.spec import ASSUMED_PURE
from tfx_opt.support.walks import strongly_connected_components

READ, WRITE, ALLOCATE = 1, 2, 4
Accesses = Mapping[Resource, int]
"""For each resource, a union of READ, WRITE and ALLOCATE."""

_MODES = {"Read": READ, "Write": WRITE, "Free": WRITE, "Allocate": ALLOCATE}
_NONE: Accesses = {}
_ANYTHING: Accesses = {UNKNOWN: READ | WRITE}
_CHECK: Accesses = {UNKNOWN: READ}
"""A check changes nothing, but if it fails, the writes before it have happened and those after it have not."""

_EXECUTOR_ENDS = ("tf_executor.yield", "tf_executor.fetch")
_CHANNEL_KEY = ("send_device", "send_device_incarnation", "recv_device", "tensor_name", "key")


class _Summary:
    """What a function does that its callers cannot tell from the handles that they pass."""

    def __init__(self) -> None:
        self.is_pure = True
        self.implicit: dict[Resource, int] = {}
        """Accesses that need no handle."""
        self.named: dict[Resource, int] = {}
        """Accesses to the resources that it opens by name."""


class AccessAnalysis:
    """The accesses of the ops of one module, each worked out when it is first asked for.

    `as_tensorflow` overlooks what TensorFlow's analysis does: checks, references, and a loop's condition.
    """

    def __init__(self, aliases: ResourceAliases, *, as_tensorflow: bool = False) -> None:
        self.aliases = aliases
        self._as_tensorflow = as_tensorflow
        self._accesses: dict[Operation, Accesses] = {}
        self._summaries: dict[Func, _Summary] = {}
        self._implicit_resources: dict[Hashable, Resource] = {}

    def of(self, op: Operation) -> Accesses:
        accesses = self._accesses.get(op)
        if accesses is None:
            accesses = self._accesses[op] = self._with_reference_read(op, self._collect(op))
        return accesses

    def _collect(self, op: Operation) -> Accesses:
        if _is_inert(op):
            if ASSUMED_PURE in op.spec.traits:
                warn_of_pure_call(op, hidden_effect(op), "no control edge orders it or makes it run")
            return _NONE
        if self._calls_pure_function(op):
            return _NONE
        if _is_transparent(op):
            return self._inside(op)
        if op.name == "tf_executor.fetch":
            return _ANYTHING
        accesses = dict(self._implicit(op))
        modes = _modes_by_handle(op, [*op.operands, *op.results])
        if not (accesses or modes or memory_effects(op)):
            return _ANYTHING
        for handle, mode in modes.items():
            _add(accesses, dict.fromkeys(self.aliases.possible_resources(handle), mode))
        for function in invoked_functions(op, self.aliases.symbols):
            _add(accesses, self._summary(function).named)
        return accesses

    def _with_reference_read(self, op: Operation, accesses: Accesses) -> Accesses:
        """An assignment has unknown effects, so one resource serves for all reads. Without one, reads are free."""
        if self._as_tensorflow or not reads_reference(op) or not self._assigns_references:
            return accesses
        return _merged([accesses, {self._implicit_resource(REFERENCE, ""): READ}])

    @cached_property
    def _assigns_references(self) -> bool:
        return any(writes_reference(op) for op in self.aliases.module.walk() if op.spec.dialect == "tf")

    def _inside(self, op: Operation) -> Accesses:
        return _merged([self.of(inner) for region in op.regions for inner in _ops_of(region)])

    def _implicit(self, op: Operation) -> Accesses:
        """The accesses that go through no handle: to a random generator, a channel, or anything at all."""
        if _is_inert(op) or op.name in _EXECUTOR_ENDS:
            return _NONE
        if op.name == CHECK_NUMERICS and not self._as_tensorflow:
            return _CHECK
        skipped = int(self._as_tensorflow and Loop in op.spec.kinds)  # The condition comes first.
        if ControlFlow in op.spec.kinds and not op.regions:
            functions = invoked_functions(op, self.aliases.symbols)[skipped:]
            return _merged([self._summary(function).implicit for function in functions])
        if _is_transparent(op):
            return self._implicit_in(op.regions[skipped:])
        effects = memory_effects(op)
        if not effects:
            return _ANYTHING
        accesses = dict(self._implicit_in(op.regions))
        for access, kind, value in effects:
            if kind != MUST_EXECUTE and not (value and is_resource(value.type)):
                instance = _instance(op)
                if instance is not None:
                    _add(accesses, {self._implicit_resource(kind, instance): _MODES[access]})
        return accesses

    def _implicit_in(self, regions: Iterable[Region]) -> Accesses:
        ops = [op for region in regions for block in region.blocks for op in block.ops]
        return _merged([self._with_reference_read(op, self._implicit(op)) for op in ops])

    def _implicit_resource(self, kind: str, instance: Hashable) -> Resource:
        if (kind, instance) not in self._implicit_resources:
            is_channel = kind in ("Send", "Recv")
            description = f"the {kind} channel" if is_channel else f"the {kind} state"
            self._implicit_resources[kind, instance] = Resource(description, is_channel=is_channel)
        return self._implicit_resources[kind, instance]

    def _calls_pure_function(self, op: Operation) -> bool:
        callee = callee_of(op, self.aliases.symbols)
        return callee is not None and self._summary(callee).is_pure

    def _summary(self, function: Func) -> _Summary:
        def pending_callees(caller: Func) -> list[Func]:
            callees = [callee for op in caller.walk() for callee in invoked_functions(op, self.aliases.symbols)]
            return [callee for callee in callees if callee not in self._summaries]

        if function not in self._summaries:
            for component in strongly_connected_components([function], pending_callees):
                # Functions that reach one another do the same things, so they share a summary.
                summary = _Summary()
                self._summaries.update(dict.fromkeys(component, summary))
                for member in component:
                    self._summarise(member, summary)
        return self._summaries[function]

    def _summarise(self, function: Func, summary: _Summary) -> None:
        if function.is_declaration:
            summary.is_pure = False
            _add(summary.implicit, _ANYTHING)
        _add(summary.implicit, dict(self._implicit_in(function.regions)))
        for op in function.regions[0].walk():
            if not may_have_side_effects(op) or (self._as_tensorflow and op.name == "tf.Assert"):
                continue
            callees = [self._summary(callee) for callee in invoked_functions(op, self.aliases.symbols)]
            # TensorFlow looks into no other control flow. A loop of pure functions might never end.
            if not (callees and (is_call(op) or op.name == "tf.If") and all(callee.is_pure for callee in callees)):
                summary.is_pure = False
            for callee in callees:
                _add(summary.named, dict(callee.named))
            for handle, mode in _modes_by_handle(op, () if op.name in _EXECUTOR_ENDS else op.operands).items():
                named = [resource for resource in self.aliases.resources_of(handle) if resource.is_named]
                _add(summary.named, dict.fromkeys(named, mode))


def _modes_by_handle(op: Operation, values: Iterable[Value]) -> dict[Value, int]:
    """An op that says nothing about a handle may read and write through it."""
    modes = dict.fromkeys(handles(values), 0)
    for access, _, value in memory_effects(op) or ():
        if value is not None and value in modes:
            modes[value] |= _MODES[access]
    return {handle: mode or READ | WRITE for handle, mode in modes.items()}


def _is_transparent(op: Operation) -> bool:
    """Whether the op does exactly what the ops in its regions do."""
    return bool(op.regions) and (RunsOnce in op.spec.kinds or ControlFlow in op.spec.kinds)


def _ops_of(region: Region) -> list[Operation]:
    return [op for block in region.blocks for op in block.without_terminator()]


def _is_inert(op: Operation) -> bool:
    """Whether the op has no effect, or none but to read references."""
    if op.spec.dialect != "tf":
        return is_effect_free(op)
    if not may_have_side_effects(op):
        return True
    return reads_reference(op) and not is_call(op) and memory_effects(op) == [READS_REFERENCE]


def _add(accesses: dict[Resource, int], more: Accesses) -> None:
    for resource, mode in more.items():
        accesses[resource] = accesses.get(resource, 0) | mode


def _merged(parts: list[Accesses]) -> Accesses:
    if len(parts) == 1:
        return parts[0]
    accesses: dict[Resource, int] = {}
    for part in parts:
        _add(accesses, part)
    return accesses


def _instance(op: Operation) -> Hashable | None:
    """What tells this op's state from that of others with the same kind of effect. None if it orders nothing."""
    if "GetResourceInstanceInterface" not in op.spec.traits:
        return ""
    if op.name == "tf.GlobalIterId":
        return None
    if op.name == "tf.RandomUniform":
        return op
    if op.name.startswith("tf.Collective"):
        return None if op.operands_named("ordering_token") else ""
    if op.name.startswith("tf.EnqueueTPUEmbedding"):
        return op.get_int("device_ordinal"), op.get_str("device") or ""
    if op.name in ("tf.NcclAllReduce", "tf.XlaLaunch"):
        return op.get_str("device") or ""
    return tuple([op.attributes.get(name) for name in _CHANNEL_KEY])
