"""Which ops must run before which, because of the state that they touch, and why."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from tfx_opt.analysis.cache import analysis_of
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.accesses import ALLOCATE, READ, AccessAnalysis
from tfx_opt.dialects.tf.analysis.aliases import UNKNOWN, Resource, ResourceAliases
from tfx_opt.dialects.tf.analysis.entry_points import is_signature_call
from tfx_opt.ir import Operation, Region

Branches = Mapping[str, str]
"""For each group of parallel branches that an op is in, its branch."""


class Access(NamedTuple):
    op: Operation
    resource: Resource
    writes: bool

    def __str__(self) -> str:
        if self.resource is UNKNOWN and self.writes:
            return "may do anything"
        return f"{'writes' if self.writes else 'reads'} {self.resource}"


class Ordering(NamedTuple):
    """The reason why one op waits for another: two accesses that may not be swapped."""

    earlier: Access
    later: Access

    def __str__(self) -> str:
        return f"{_name(self.later.op)} {self.later} after {_name(self.earlier.op)} {self.earlier}"


def _name(op: Operation) -> str:
    first = op.body.first if op.name == "tf_executor.island" else None
    return first.name if first is not None and first.next is op.body.last else op.name


class SideEffects:
    """The order that state imposes on the ops of a module. Get it with `analysis_of(module, SideEffects)`.

    Only ops of one region are ordered. The orderings are enough, but one may follow from others.
    A region is analysed when one of its ops is first asked about: call `analyse` before you edit.
    Ops in different `branches` of one group are left unordered, and so are the calls of separate signatures.
    """

    def __init__(
        self, module: Operation, branches: Mapping[Operation, Branches] | None = None, *, as_tensorflow: bool = False
    ) -> None:
        self.aliases = analysis_of(module, ResourceAliases)
        self._accesses = AccessAnalysis(self.aliases, as_tensorflow=as_tensorflow)
        self._branches = branches or {}
        self._analysed: set[Region] = set()
        self._orderings: dict[Operation, dict[Operation, list[Ordering]]] = {}
        self._successors: dict[Operation, list[Operation]] = {}

    def analyse(self, root: Operation) -> None:
        """Analyse all regions in `root` now, so that later edits do not change the answers."""
        for op in root.walk():
            for region in op.regions:
                self._analyse_region(region)

    def accesses(self, op: Operation) -> list[Access]:
        """What the op does to state, `UNKNOWN` first. Accesses that an unknown one covers are left out."""
        modes = self._accesses.of(op)
        if not modes:
            return []
        found = [Access(op, resource, mode != READ) for resource, mode in modes.items() if mode != ALLOCATE]
        if modes.get(UNKNOWN, ALLOCATE) == ALLOCATE:
            return found
        unknown = Access(op, UNKNOWN, modes[UNKNOWN] != READ)
        if unknown.writes:
            return [unknown]
        return [unknown, *[access for access in found if access.writes]]

    def predecessors(self, op: Operation) -> list[Operation]:
        """The ops that `op` must directly wait for, in program order."""
        self._analyse_around(op)
        return list(self._orderings.get(op, ()))

    def successors(self, op: Operation) -> list[Operation]:
        """The ops that must directly wait for `op`, in program order."""
        self._analyse_around(op)
        return list(self._successors.get(op, ()))

    def reasons(self, earlier: Operation, later: Operation) -> list[Ordering]:
        """Why `earlier` is a predecessor of `later`; empty if it is not."""
        self._analyse_around(later)
        return self._orderings.get(later, {}).get(earlier, [])

    def sinks(self, function: Func) -> list[Operation]:
        """The ops of the entry block that touch state, and that no other waits for."""
        return [op for op in function.body.ops if self.accesses(op) and not self.successors(op)]

    def _analyse_around(self, op: Operation) -> None:
        if op.block is not None and op.block.region is not None:
            self._analyse_region(op.block.region)

    def _analyse_region(self, region: Region) -> None:
        if region in self._analysed:
            return
        self._analysed.add(region)
        timeline = _Timeline()
        position: dict[Operation, int] = {}
        for op in [op for block in region.blocks for op in block.ops]:
            if self._branches:
                timeline.move_to(self._branches.get(op, {}))
            if accesses := self.accesses(op):
                position[op] = len(position)
                found: dict[Operation, list[Ordering]] = {}
                for access in accesses:
                    for earlier in timeline.set_aside(access) if is_signature_call(op) else timeline.record(access):
                        if earlier.op is not op:
                            found.setdefault(earlier.op, []).append(Ordering(earlier, access))
                self._orderings[op] = {other: found[other] for other in sorted(found, key=position.__getitem__)}
                for other in found:
                    self._successors.setdefault(other, []).append(op)


class _History:
    """The latest accesses to one resource, and which accesses to `UNKNOWN` they already wait for."""

    __slots__ = ("writes", "reads", "follows_unknown_write", "unknown_reads_seen")

    def __init__(self, writes: list[Access]) -> None:
        self.writes = writes
        self.reads: list[Access] = []
        self.follows_unknown_write = False
        self.unknown_reads_seen: int | None = None
        """How many unknown reads came before `writes`. None unless those wait for the last unknown write."""

    def blockers(self, of_write: bool) -> list[Access]:
        return self.reads if of_write and self.reads else self.writes


Frontier = dict[Resource, list[Access]]


class _Timeline:
    """Follows the ops of a region in order, and says what each access has to wait for."""

    def __init__(self) -> None:
        self._unknown = _History([])
        self._known: dict[Resource, _History] = {}
        self._channels: dict[Resource, _History] = {}
        self._aside: list[Access] = []
        self._branches: Branches = {}
        self._groups: list[tuple[Frontier, Frontier]] = []
        """For each open group of branches: the last accesses before it, and those of its finished branches."""

    def set_aside(self, access: Access) -> list[Access]:
        """Record an access that waits for nothing, and that only the fetch waits for."""
        self._aside.append(access)
        return []

    def record(self, access: Access) -> list[Access]:
        blockers = self._blockers(access)
        if access.resource is UNKNOWN:
            history = self._unknown
            if access.writes:
                self._known = {}
        else:
            histories = self._channels if access.resource.is_channel else self._known
            history = histories.get(access.resource) or histories.setdefault(access.resource, _History([]))
        history.follows_unknown_write = True
        if access.writes:
            history.writes, history.reads = [access], []
            history.unknown_reads_seen = len(self._unknown.reads)
        else:
            history.reads.append(access)
        return blockers

    def _blockers(self, access: Access) -> list[Access]:
        resource, writes = access.resource, access.writes
        if resource.is_channel:
            return self._channels[resource].blockers(writes) if resource in self._channels else []
        if resource is UNKNOWN:
            histories = list(self._known.values())
        else:
            histories = [self._known[resource]] if resource in self._known else []
        blockers = [blocker for history in histories for blocker in history.blockers(writes)]
        if not any(self._covers_unknown(history, writes) for history in histories):
            blockers += self._unknown.blockers(writes)
        if access.op.name == "tf_executor.fetch":
            blockers += [blocker for history in self._channels.values() for blocker in history.blockers(writes)]
            blockers += self._aside
        return blockers

    def _covers_unknown(self, history: _History, of_write: bool) -> bool:
        """Whether waiting for `history` implies waiting for the unknown accesses too."""
        unknown = self._unknown
        if not of_write:
            return not unknown.writes or history.unknown_reads_seen is not None
        covers_write = not unknown.writes or history.follows_unknown_write
        return covers_write and (not unknown.reads or history.unknown_reads_seen == len(unknown.reads))

    def move_to(self, branches: Branches) -> None:
        """Leave and enter groups and branches, on the way from the last op to the next."""
        if branches == self._branches:
            return
        old, self._branches = self._branches, branches
        kept = [group for group in old if group in branches]
        switched = sum([old[group] != branches[group] for group in kept])
        inner = max(switched - 1, 0)
        for _ in range(len(old) - len(kept) + inner):
            self._finish_branch()
            self._restart_from(self._groups.pop()[1])
        if switched:
            self._finish_branch()
            self._restart_from(self._groups[-1][0])
        for _ in range(len(branches) - len(kept) + inner):
            self._groups.append((self._frontier(), {}))
            self._restart_from(self._groups[-1][0])

    def _frontier(self) -> Frontier:
        """Across the edge of a branch, reads count as writes."""
        histories = {UNKNOWN: self._unknown, **self._known, **self._channels}
        return {resource: history.blockers(True) for resource, history in histories.items()}

    def _finish_branch(self) -> None:
        finished = self._groups[-1][1]
        for resource, accesses in self._frontier().items():
            finished.setdefault(resource, []).extend(accesses)

    def _restart_from(self, frontier: Frontier) -> None:
        histories = {resource: _History(list(dict.fromkeys(accesses))) for resource, accesses in frontier.items()}
        self._unknown = histories.pop(UNKNOWN)
        self._known = {resource: history for resource, history in histories.items() if not resource.is_channel}
        self._channels = {resource: history for resource, history in histories.items() if resource.is_channel}
