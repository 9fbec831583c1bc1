"""Runs a `tf_executor.graph` as TensorFlow's executor does: by tokens, in frames and iterations."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from heapq import heappop, heappush
from itertools import count
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from tfx_opt.dialects.tf.analysis.producers import (
    CONTROL_TRIGGER,
    ENTER,
    EXIT,
    LOOP_COND,
    MERGE,
    SWITCH,
    SWITCH_N,
    producers_of,
)
from tfx_opt.dialects.tf.execution.wiring import Node, Wiring
from tfx_opt.dialects.tf.ops.tf_executor import CONTROL, SINK, SOURCE, data_operands
from tfx_opt.interpreter.errors import CannotRunError, RunError
from tfx_opt.interpreter.missing import MaybeValue, Missing, present
from tfx_opt.interpreter.operands import Environment, conform, scalar
from tfx_opt.interpreter.races import History, RaceDetector
from tfx_opt.ir import Operation, Value

if TYPE_CHECKING:
    from tfx_opt.interpreter.machine import Machine

Token: TypeAlias = MaybeValue | None
"""What travels along an edge. None is a dead token."""

_SIGNAL = np.zeros(())
"""A live control token."""
_PASS_THROUGH = (ENTER, EXIT, LOOP_COND)


class _Inbox:
    """What has reached one node in one iteration."""

    __slots__ = ("values", "missing", "is_dead", "history", "live_alternatives", "is_queued")

    def __init__(self, node: Node) -> None:
        self.values: Environment = {}
        self.missing = node.awaited
        self.is_dead = False
        self.history: History = 0
        self.live_alternatives = len(node.alternatives)
        """How many of a Merge's inputs may yet be live."""
        self.is_queued = False


class _Frame:
    """One execution of a loop, or the graph itself."""

    def __init__(self, name: str | None, parent: _Iteration | None, missing_enters: int, window: int) -> None:
        self.name = name
        self.parent = parent
        self.missing_enters = missing_enters
        self.window = window
        """The most iterations that may be under way at once."""
        self.iterations: deque[_Iteration] = deque()
        self.constants: list[tuple[Node, Sequence[Token], History]] = []
        self.deferred: list[tuple[Node, _Inbox]] = []
        """Back edges that wait for room in the window."""
        self.dead_exits: dict[Node, History] = {}
        self.taken_exits: set[Node] = set()


class _Iteration:
    __slots__ = ("frame", "age", "inboxes", "children", "busy", "next")

    def __init__(self, frame: _Frame, age: int) -> None:
        self.frame = frame
        self.age = age
        self.inboxes: dict[Node, _Inbox] = {}
        self.children: dict[str | None, _Frame] = {}
        self.busy = 0
        """The number of its queued nodes and unfinished inner frames."""
        self.next: _Iteration | None = None


class GraphRun:
    def __init__(self, machine: Machine, wiring: Wiring, environment: Environment) -> None:
        self._machine = machine
        self._wiring = wiring
        self._environment = environment
        self._ready: list[tuple[bool, float, int, int, Node, _Iteration, _Inbox]] = []
        self._serial = count()
        self._races = RaceDetector(machine.suspects)
        self._has_run: set[Operation] = set()
        self._starved: Operation | None = None
        """The first node whose iteration ended when it had only some of its inputs."""
        self._fetched: list[MaybeValue] | None = None

    def run(self) -> list[MaybeValue]:
        for value in self._wiring.feeds:
            present(self._environment.get(value, _SIGNAL))
        start = self._add_iteration(_Frame(None, None, missing_enters=0, window=1))
        for node in self._wiring.starters:
            self._enqueue(node, start, _Inbox(node))
        for value in self._wiring.merged_from_outside:
            self._send(value, self._environment[value], start, 0)
        while self._ready:
            *_, node, iteration, inbox = heappop(self._ready)
            self._has_run.add(node.op)
            self._fire(node, iteration, inbox)
            iteration.busy -= 1
            if not iteration.busy:
                self._retire_iterations(iteration.frame)
        if self._fetched is None:
            raise self._deadlock(self._wiring.fetch.op)
        return self._fetched

    # Moving tokens

    def _enqueue(self, node: Node, iteration: _Iteration, inbox: _Inbox) -> None:
        machine = self._machine
        inbox.is_queued = True
        iteration.busy += 1
        rank = machine.shuffler.random() if machine.shuffler else iteration.age
        is_held = node.op is machine.order.held_back
        heappush(self._ready, (is_held, rank, node.position, next(self._serial), node, iteration, inbox))

    def _publish(self, node: Node, tokens: Sequence[Token], iteration: _Iteration, history: History) -> None:
        for result, token in zip(node.op.results, tokens):
            self._send(result, token, iteration, history)

    def _send(self, value: Value, token: Token, iteration: _Iteration, history: History) -> None:
        inboxes = iteration.inboxes
        for node in self._wiring.consumers.get(value, ()):
            inbox = inboxes.get(node) or inboxes.setdefault(node, _Inbox(node))
            if node.alternatives:
                if self._receive_at_merge(node, inbox, value, token, history):
                    self._enqueue(node, iteration, inbox)
                continue
            inbox.history |= history
            inbox.missing -= 1
            if token is None:
                inbox.is_dead = True
            elif value.type is not CONTROL:
                inbox.values[value] = token
            if not inbox.missing:
                self._enqueue(node, iteration, inboxes.pop(node))

    def _receive_at_merge(self, node: Node, inbox: _Inbox, value: Value, token: Token, history: History) -> bool:
        """Whether the Merge has become ready. It waits for its control inputs, but ignores their deadness."""
        if value.type is CONTROL:
            inbox.missing -= 1
        elif token is None:
            # No back edge will ever follow a dead Enter.
            inbox.live_alternatives = 0 if value.defined_by(ENTER) else inbox.live_alternatives - 1
        elif inbox.values:
            if winner := next(iter(inbox.values)).op:
                self._machine.suspects.setdefault(winner, value.op or node.op)
            return False
        else:
            inbox.values[value] = token
        if inbox.is_queued:
            return False
        inbox.history |= history
        inbox.is_dead = not inbox.values
        return not inbox.missing and (not inbox.is_dead or inbox.live_alternatives <= 0)

    # Running nodes

    def _fire(self, node: Node, iteration: _Iteration, inbox: _Inbox) -> None:
        op = node.op
        if node is self._wiring.fetch:
            self._fetched = [self._fetch(value, inbox) for value in data_operands(op)]
        elif op.name == SINK:
            if not inbox.is_dead:
                self._continue_loop(op, iteration, inbox)
        else:
            is_dead = inbox.is_dead and op.name != CONTROL_TRIGGER
            tokens: list[Token] = [None] * len(op.results) if is_dead else [*self._compute(op, inbox), _SIGNAL]
            self._machine.show_node(op, tokens, is_dead)
            if op.name == ENTER:
                self._enter(node, tokens, iteration, inbox.history)
            elif op.name == EXIT:
                self._exit(node, tokens, iteration.frame, inbox.history)
            else:
                self._publish(node, tokens, iteration, inbox.history)

    def _compute(self, op: Operation, inbox: _Inbox) -> Sequence[Token]:
        """A live node's results, all but the control."""
        if op.regions:
            return self._run_island(op, inbox)
        if op.name == MERGE:
            ((chosen, value),) = inbox.values.items()
            return conform(op, value, op.results[0]), np.array(op.operands.index(chosen), np.int32)
        if op.name == SOURCE:
            return conform(op, inbox.values[op.results[0]], op.results[0]), _SIGNAL
        operands = [self._read(value, inbox) for value in data_operands(op)]
        if op.name in _PASS_THROUGH:
            return [conform(op, operands[0], op.results[0])]
        if op.name == CONTROL_TRIGGER:
            return []
        if op.name not in (SWITCH, SWITCH_N):
            raise CannotRunError(op, "has no kernel")
        outputs = op.results[:-1]
        choice = scalar(op, operands[1], "a predicate or an index")
        taken = outputs[choice if 0 <= choice < len(outputs) else -1]
        return [conform(op, operands[0], output) if output is taken else None for output in outputs]

    def _run_island(self, island: Operation, inbox: _Inbox) -> list[MaybeValue]:
        environment = self._environment
        environment.update(inbox.values)
        results, accesses = self._machine.run_task(island.body, (), environment)
        for value in inbox.values:
            del environment[value]
        inbox.history = self._races.record(island, accesses, inbox.history)
        return [present(result) for result in results]

    def _read(self, value: Value, inbox: _Inbox) -> MaybeValue:
        return inbox.values[value] if value in inbox.values else self._environment[value]

    def _fetch(self, value: Value, inbox: _Inbox) -> MaybeValue:
        if value not in self._wiring.fetched:
            return Missing(RunError(self._wiring.fetch.op, "is not asked for this value"))
        if value.op in self._wiring.nodes and value not in inbox.values:
            assert value.op is not None
            if self._starved:
                raise self._deadlock(self._starved)
            raise RunError(value.op, f"is fetched, but its result #{value.index} is dead").hint(
                "it depends on the side of a Switch that was not taken; fetch a Merge of both sides"
            )
        return self._read(value, inbox)

    # Frames

    def _add_iteration(self, frame: _Frame) -> _Iteration:
        iteration = _Iteration(frame, next(self._serial))
        if frame.iterations:
            frame.iterations[-1].next = iteration
        frame.iterations.append(iteration)
        for node, tokens, history in frame.constants:
            self._publish(node, tokens, iteration, history)
        return iteration

    def _enter(self, node: Node, tokens: Sequence[Token], outer: _Iteration, history: History) -> None:
        name = node.op.get_str("frame_name")
        if (frame := outer.children.get(name)) is None:
            window = max(node.op.get_int("parallel_iterations") or 0, 1)
            frame = outer.children[name] = _Frame(name, outer, self._wiring.enter_counts[name], window)
            outer.busy += 1
            self._add_iteration(frame)
        if node.op.get_flag("is_constant"):
            frame.constants.append((node, tokens, history))
            for iteration in frame.iterations:
                self._publish(node, tokens, iteration, history)
        else:
            self._publish(node, tokens, frame.iterations[0], history)
        frame.missing_enters -= 1
        self._retire_iterations(frame)

    def _continue_loop(self, sink: Operation, iteration: _Iteration, inbox: _Inbox) -> None:
        frame, source = iteration.frame, sink.operands[0].op
        assert source is not None
        inbox.values = {source.results[0]: self._read(sink.operands[1], inbox)}
        if iteration.next is None and not frame.deferred:
            self._machine.count_step(sink)
            if len(frame.iterations) < frame.window:
                self._add_iteration(frame)
        if iteration.next is None:
            frame.deferred.append((self._wiring.nodes[source], inbox))
        else:
            self._enqueue(self._wiring.nodes[source], iteration.next, inbox)

    def _exit(self, node: Node, tokens: Sequence[Token], frame: _Frame, history: History) -> None:
        """An Exit is dead in every iteration but the last, so its deadness counts only when the frame ends."""
        if frame.parent is None:
            raise RunError(node.op, "is not in a frame: no Enter leads to it")
        if tokens[0] is None:
            frame.dead_exits[node] = history
        elif node in frame.taken_exits:
            raise RunError(node.op, f"leaves the frame '{frame.name}' in more than one iteration")
        else:
            frame.taken_exits.add(node)
            self._publish(node, tokens, frame.parent, history)

    def _retire_iterations(self, frame: _Frame) -> None:
        """Drop the iterations that can get no more tokens, and end each frame that has none left."""
        while not frame.missing_enters and frame.iterations and not frame.iterations[0].busy:
            if frame.deferred:
                following = self._add_iteration(frame)
                for source, inbox in frame.deferred:
                    self._enqueue(source, following, inbox)
                frame.deferred.clear()
            for node in frame.iterations.popleft().inboxes:
                if not node.alternatives:
                    self._starved = self._starved or node.op
            if not frame.iterations and (outer := frame.parent):
                for node, history in frame.dead_exits.items():
                    if node not in frame.taken_exits:
                        self._publish(node, (None, None), outer, history)
                del outer.children[frame.name]
                outer.busy -= 1
                frame = outer.frame

    def _deadlock(self, node: Operation) -> RunError:
        """Blame the first node on the way to this one that never ran."""
        seen = set(self._has_run)
        while stuck := [op for op in producers_of(node) if op not in seen]:
            seen.add(node := stuck[0])
        return RunError(node, "is in a deadlock: its inputs never all arrive in one iteration of one frame").hint(
            "a value gets into a loop only through an Enter, and out of it only through an Exit"
        )
