"""The signatures of a MetaGraphDef, as boundaries of its graph.

TensorFlow serves a signature by the names of its tensors alone, so where it contradicts the graph, the graph is right.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tfx_opt.dialects.tf.analysis.signature_keys import IndexPath
from tfx_opt.dialects.tf.ops.tf_type import drop_ref
from tfx_opt.dialects.tf.protos import Proto
from tfx_opt.dialects.tf.transforms.ports import DEFAULT_SIGNATURE, KERAS_COPY
from tfx_opt.formats.graphdef.boundary import Boundary, Feed, declared_type
from tfx_opt.formats.graphdef.dtypes import element_of, shape_of
from tfx_opt.formats.graphdef.errors import GraphError, Origin
from tfx_opt.formats.graphdef.library import Library
from tfx_opt.formats.graphdef.nodes import Node, split_tensor_name
from tfx_opt.ir.types import shapes_are_compatible

INIT_SIGNATURE = "__saved_model_init_op"
SPARSE_PARTS = ("indices", "values", "dense_shape")
_NOT_SIGNATURES = (INIT_SIGNATURE, "__saved_model_train_op")
_HOUSEKEEPING_OP = re.compile(
    r"NoOp|Const|Placeholder|Assign|Var[A-Zi]|ReadVariableOp|Switch|Initialize|LookupTableImport|\w*Summary"
)


class Entry(NamedTuple):
    """A function to import, and the place of each of its arguments and results in the signature."""

    name: str
    boundary: Boundary
    inputs: Sequence[IndexPath] = ()
    outputs: Sequence[IndexPath] = ()


class _Tensor(NamedTuple):
    path: IndexPath
    name: str
    info: Proto | None = None
    """Its type and shape, if the signature states them."""

    @property
    def key(self) -> str:
        return "/".join(map(str, self.path))


def signature_names(meta_graph: Proto) -> list[str]:
    return sorted(name for name in meta_graph.signature_def if name not in _NOT_SIGNATURES)


def states_keras_copy(meta_graph: Proto) -> bool:
    """Whether `serve` has the keys, types and shapes of `serving_default`, as Keras exports it."""
    copy, main = map(meta_graph.signature_def.get, (KERAS_COPY, DEFAULT_SIGNATURE))
    if copy is None or main is None:
        return False
    return _state_alike(copy.inputs, main.inputs) and _state_alike(copy.outputs, main.outputs)


def _state_alike(first: Mapping[str, Proto], second: Mapping[str, Proto]) -> bool:
    """Only dense tensors, which have a name, state a type and a shape."""
    return set(first) == set(second) and all(
        info.name and info.dtype and (info.dtype, info.tensor_shape) == (second[key].dtype, second[key].tensor_shape)
        for key, info in first.items()
    )


def likely_outputs(meta_graph: Proto) -> list[str]:
    """For a graph with no signature: the nodes that nothing uses, but for those that only keep house."""
    nodes = meta_graph.graph_def.node
    used = {split_tensor_name(name.removeprefix("^"))[0] for node in nodes for name in node.input}
    used.add(split_tensor_name(meta_graph.saver_def.save_tensor_name)[0])
    unused = [node for node in nodes if node.name not in used and not _HOUSEKEEPING_OP.match(node.op)]
    return [node.name for node in unused if not node.name.endswith("/read") and "gradients/" not in node.name]


class Signatures:
    def __init__(self, meta_graph: Proto, library: Library, origin: Origin) -> None:
        self._meta_graph, self._library, self._origin = meta_graph, library, origin
        self._nodes = {node.name: node for node in meta_graph.graph_def.node}

    def entry(self, name: str) -> Entry:
        """Inputs and outputs come in the order of their keys. Inputs that name one tensor share an argument."""
        if name not in self._meta_graph.signature_def or name in _NOT_SIGNATURES:
            names = signature_names(self._meta_graph)
            raise GraphError(f"the SavedModel has no signature '{name}'", hint=f"it has: {', '.join(names) or 'none'}")
        signature = self._meta_graph.signature_def[name]
        inputs: dict[tuple[str, int], _Tensor] = {}
        for tensor in _tensors(signature.inputs):
            first = inputs.setdefault(split_tensor_name(tensor.name), tensor)
            if first is not tensor:
                self._origin.advise(
                    f"the inputs '{first.key}' and '{tensor.key}' of the signature '{name}' are both the tensor "
                    f"'{tensor.name}', so they become one argument, '{first.key}'"
                )
        outputs = list(_tensors(signature.outputs))
        feeds = [self._feed(tensor, name) for tensor in inputs.values()]
        boundary = Boundary(feeds, [tensor.name for tensor in outputs], prune=True)
        return Entry(name, boundary, [each.path for each in inputs.values()], [each.path for each in outputs])

    def _feed(self, tensor: _Tensor, signature: str) -> Feed:
        node_name, index = split_tensor_name(tensor.name)
        node = Node(self._nodes[node_name]) if node_name in self._nodes else None
        if tensor.info is None or node is None or index >= len(node.signature(self._library).outputs):
            return Feed(tensor.name)  # The cut reports a tensor that is missing.
        declared, info = declared_type(node, index, self._library), tensor.info
        shape = shape_of(info.tensor_shape) if info.HasField("tensor_shape") else declared.shape
        fits = shapes_are_compatible(shape, declared.shape)
        if not fits or (info.dtype and drop_ref(element_of(info.dtype)) is not declared.element):
            self._origin.advise(
                f"the signature '{signature}' misstates the {'data type' if fits else 'shape'} of its input "
                f"'{tensor.key}': the graph's {declared} is used"
            )
        return Feed(tensor.name, None, shape if fits else declared.shape)


def _tensors(infos: Mapping[str, Proto]) -> Iterator[_Tensor]:
    for key in sorted(infos):
        yield from components([key], infos[key])


def components(path: IndexPath, info: Proto) -> Iterator[_Tensor]:
    """A sparse or a ragged tensor is several dense ones."""
    if info.HasField("coo_sparse"):
        for part in SPARSE_PARTS:
            yield _Tensor([*path, part], getattr(info.coo_sparse, f"{part}_tensor_name"))
    elif info.HasField("composite_tensor"):
        for index, component in enumerate(info.composite_tensor.components):
            yield from components([*path, index], component)
    else:
        yield _Tensor(path, info.name, info)
