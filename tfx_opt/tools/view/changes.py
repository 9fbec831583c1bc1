"""Follows nodes from one snapshot to the next, and says what a pass did to them."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from tfx_opt.tools.view.forms import Detail, spell_briefly
from tfx_opt.tools.view.snapshot import Input, Node


class Changes(NamedTuple):
    """By the nodes' ids. Wrappers, and the module itself, do not count."""

    added: list[int]
    removed: list[int]
    changed: dict[int, list[str]]
    heirs: dict[int, int]
    """For a removed node, the new one that bears its name."""


NO_CHANGES = Changes([], [], {}, {})


def follow(before: list[Node], after: list[Node], fresh_ids: Iterator[int]) -> Changes:
    """Give each node of `after` an id: that of the node that it was, or else a fresh one."""
    unclaimed = {node.id: node for node in before}
    by_subject = {node.subject: node for node in before if node.subject is not None}
    was: dict[Node, Node] = {}

    def claim(node: Node, old: Node) -> None:
        node.id, was[node] = old.id, unclaimed.pop(old.id)

    for node in after:
        if node.subject is not None and node.subject in by_subject:
            claim(node, by_subject[node.subject])

    # A pass may also build an op again, or copy the whole module.
    alike: dict[Hashable, deque[Node]] = defaultdict(deque)
    for old in unclaimed.values():
        for key in _likenesses(old):
            alike[key].append(old)
    for node in after:
        for key in () if node in was else _likenesses(node):
            candidates = alike.get(key)
            while candidates and candidates[0].id not in unclaimed:
                candidates.popleft()
            if candidates:
                claim(node, candidates[0])
                break
        if node not in was:
            node.id = next(fresh_ids)

    added = [node for node in after if _counts(node) and node not in was]
    removed = [node for node in unclaimed.values() if _counts(node)]
    changed = {node.id: _differences(was[node], node) for node in after if _counts(node) and node in was}
    namesakes = {node.name: node.id for node in added if node.name}
    return Changes(
        [node.id for node in added],
        [node.id for node in removed],
        {id: details for id, details in changed.items() if details},
        {node.id: namesakes[node.name] for node in removed if node.name in namesakes},
    )


def _counts(node: Node) -> bool:
    return node.owner is not None and node.form.role != "wrapper"


def _likenesses(node: Node) -> list[Hashable]:
    """Keys by which to know a node again, the surest first."""
    place = node.owner.id if node.owner else None
    keys: list[Hashable] = [(place, node.form, node.name, node.line, *map(_value, _data(node)))]
    if node.name or node.form.role in ("terminator", "symbol"):
        keys.append((place, node.form.op, node.name))
    if node.form.kind == "constant":
        keys += [(node.form, node.name, node.line), (place, node.form)]
    return keys


def _data(node: Node) -> list[Input]:
    return [input for input in node.inputs if input.link == "data"]


def _value(input: Input) -> Hashable:
    """One constant is as good as an equal one."""
    return input.source.form if input.source.form.kind == "constant" else (input.source.id, input.result)


def _differences(old: Node, new: Node) -> list[str]:
    found = []
    if old.name != new.name and (new.name or new.form.kind != "constant"):  # Merged constants lose their names.
        found.append(f"name: {old.name or 'none'} → {new.name or 'none'}")
    if old.form is not new.form:
        found += _form_differences(old, new)
    ours, theirs = _data(old), _data(new)
    if len(ours) != len(theirs):
        found.append(f"operands: {len(ours)} → {len(theirs)}")
    else:
        for was, now in zip(ours, theirs):
            if (was.source.id, was.result) != (now.source.id, now.result) and _value(was) != _value(now):
                found.append(f"operand {now.port}: {_called(was)} → {_called(now)}")
    waited, waits = _awaited(old), _awaited(new)
    if waited is not None and waits is not None and waited != waits:
        found.append(f"control inputs: {len(waits - waited)} new, {len(waited - waits)} gone")
    return found


def _awaited(node: Node) -> set[int] | None:
    """None if an island's order stands in for some of the control edges, so that they cannot be compared."""
    sources = [input.source for input in node.inputs if input.link == "control"]
    return {source.id for source in sources} if node.is_scheduled and all(map(_counts, sources)) else None


def _form_differences(old: Node, new: Node) -> Iterator[str]:
    ours, theirs = dict(old.form.attributes), dict(new.form.attributes)
    for name in sorted(ours | theirs):
        if ours.get(name) != theirs.get(name):
            was, now = [side.get(name, Detail("none")).text for side in (ours, theirs)]
            yield f"{name}: " + ("other values" if was == now else f"{was} → {now}")
    if len(old.form.outputs) != len(new.form.outputs):
        yield f"results: {len(old.form.outputs)} → {len(new.form.outputs)}"
        return
    for (_, old_type), (port, new_type) in zip(old.form.outputs, new.form.outputs):
        if old_type is not new_type:
            yield f"result {port}: {spell_briefly(old_type)} → {spell_briefly(new_type)}"


def _called(input: Input) -> str:
    source = input.source
    return f"{source.form.op} {source.name or f'#{source.id}'}" + f":{input.result}" * bool(input.result)
