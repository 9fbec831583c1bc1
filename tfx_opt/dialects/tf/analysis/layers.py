"""Finds the tensor that a user means by the name of a node, or of a layer: a scope in the names of nodes."""

from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.tf_saved_model import INDEX_PATH
from tfx_opt.ir import Operation, Value
from tfx_opt.ir.locations import own_node_names
from tfx_opt.ir.spec import FEED
from tfx_opt.support.walks import reachable

_MOST_LISTED = 8


def has_part(node: str, name: str) -> bool:
    """Whether `name` is the node's name, or whole steps of it: `dense` in `model/dense/BiasAdd`."""
    return f"/{name.strip('/')}/" in f"/{node}/"


def names_in(node: str) -> list[str]:
    """What a user might call the node, or a layer that it is in."""
    return [*node.split("/")[:-1], node]


class Layers:
    """The nodes directly in the body of one signature."""

    def __init__(self, function: Func) -> None:
        self._function = function
        self._names = {op: names[-1] for op in function.body.ops if (names := own_node_names(op.location))}
        inputs = [each for each, own in zip(function.arguments, function.argument_attrs()) if INDEX_PATH in own]
        feeds = [op for op in function.body.ops if FEED in op.spec.traits]
        self._varying = reachable([*feeds, *[user for each in inputs for user in self._users(each)]], self.users)

    def users(self, op: Operation) -> list[Operation]:
        return [user for result in op.results for user in self._users(result)]

    def _users(self, value: Value) -> list[Operation]:
        return list(filter(None, map(self._function.body.ancestor_of, value.users)))

    def find(self, reference: str) -> Value | None:
        """A node's whole name counts first, then a layer's, and then the end of a node's."""
        name, _, index = reference.rpartition(":")
        if not (name and index.isdecimal()):
            name, index = reference, ""
        nodes = [op for op, own in self._names.items() if own == name]
        scoped = [op for op, own in self._names.items() if has_part(own.rpartition("/")[0], name)]
        if scoped and not nodes:
            values = self._leaving(scoped)
            return self._pick(reference, values[int(index) :][:1] if index else values)
        nodes = nodes or [op for op, own in self._names.items() if own.endswith(f"/{name}")]
        if not nodes:
            return None
        return self._pick(reference, [value for op in nodes for value in op.results[int(index or 0) :][:1]])

    def _leaving(self, layer: list[Operation]) -> list[Value]:
        """What the layer computes for the rest of the model. Its weights do not count, unless it has nothing else."""
        members = set(layer)
        # An op of the layer may have lost its name, as a cast that inlining adds has none.
        feeding = reachable(layer, lambda op: [v.op for v in op.operands if v.op and v.op not in self._names])
        members.update(op for op in feeding if any(value.op in members for value in op.operands))
        values = [value for op in layer for value in op.results if not members.issuperset(self._users(value))]
        return [value for value in values if value.op in self._varying] or values

    def _pick(self, reference: str, values: list[Value]) -> Value:
        if len(values) == 1:
            return values[0]
        if not values:
            raise self._function.plain_error(f"'{reference}' gives no such tensor")
        names = [f"{self._names[value.op]}:{value.index}".removesuffix(":0") for value in values if value.op]
        shown = ", ".join(names[:_MOST_LISTED]) + ", ..." * (len(names) > _MOST_LISTED)
        error = self._function.plain_error(f"'{reference}' may mean {len(values)} tensors: {shown}")
        if len(set(names)) < len(names):
            raise error.hint("these come from a function that is called more than once; cut before or after it")
        raise error.hint("name one of these nodes")
