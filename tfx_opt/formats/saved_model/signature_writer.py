"""Writes an exported function as nodes of the graph, and as the `SignatureDef` that names its feeds and fetches."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.analysis.signature_keys import argument_keys, index_path, result_keys
from tfx_opt.dialects.tf.ops.entry_function import FEED_DEFAULTS, entry_names
from tfx_opt.dialects.tf.ops.tf_saved_model import exported_names
from tfx_opt.dialects.tf.ops.tf_type import common_refinement, drop_ref
from tfx_opt.dialects.tf.protos import Proto
from tfx_opt.formats.graphdef.dtypes import dtype_of, element_of, shape_of, write_shape
from tfx_opt.formats.graphdef.graph_writer import GraphWriter
from tfx_opt.formats.graphdef.nodes import split_tensor_name
from tfx_opt.formats.saved_model.serving import PREDICT
from tfx_opt.formats.saved_model.shared_graph import SharedGraph
from tfx_opt.formats.saved_model.signatures import SPARSE_PARTS, components
from tfx_opt.ir import DictAttr, ElementsAttr, TensorType, Type
from tfx_opt.support.naming import UniqueNames

Path = tuple[str | int, ...]
_MOST_OUTPUTS = 1 << 16


class Port(NamedTuple):
    """An argument or a result."""

    path: Path
    type: Type
    node: str
    output: int

    @property
    def tensor(self) -> str:
        return f"{self.node}:{self.output}"


def ports_of(function: Func, side: str) -> list[Port]:
    """The "inputs" or the "outputs", with the tensor names that they came in under, or else new ones."""
    types = function.type.inputs if side == "inputs" else function.type.results
    dicts = function.argument_attrs() if side == "inputs" else function.result_attrs()
    keys = argument_keys(function) if side == "inputs" else result_keys(function)
    names, ports = entry_names(function, side), []
    for position, (type, attributes) in enumerate(zip(types, dicts)):
        steps, key = index_path(attributes), keys[position]
        if steps is None or key is None:
            raise function.error(f"cannot be a signature: argument {position} has no key, and is bound to nothing")
        # A function of a Python object has positions there, or nothing.
        path = tuple(steps) if steps and isinstance(steps[0], str) else (key,)
        node, index = split_tensor_name(names[position]) if len(names) == len(types) else ("", 0)
        if not node or index > _MOST_OUTPUTS:
            node, index = "_".join(map(str, [exported_names(function)[0], *path])), 0
        if side == "inputs" and index:
            node, index = f"{node}_{index}", 0
        ports.append(Port(path, drop_ref(type), node.lstrip("_") or side, index))
    return ports


def write_signature(graph: SharedGraph, function: Func, source: Proto | None) -> tuple[Proto, list[str]]:
    """The `SignatureDef`, and its tensors. `source` is the one that the function was imported from."""
    inputs, taken = [], UniqueNames()
    for port in ports_of(function, "inputs"):
        name = graph.add_feed(taken.claim(port.node, "_"), port.type, _default(function, port))
        inputs.append(port._replace(node=name))
    writer = graph.add_function(function, [port.node for port in inputs])
    outputs = _add_fetches(graph, writer, ports_of(function, "outputs"))
    signature = protos.new("SignatureDef", method_name=PREDICT if source is None else source.method_name)
    source = source or protos.new("SignatureDef")
    declared = _declared_types(source.inputs)
    if all(common_refinement(port.type, declared.get(port.path, port.type)) is port.type for port in inputs):
        # The source takes every input that we take, so what it promised of the outputs still holds.
        declared = _declared_types(source.outputs)
        outputs = [_refined(port, declared.get(port.path)) for port in outputs]
    _describe(inputs, source.inputs, signature.inputs)
    _describe(outputs, source.outputs, signature.outputs)
    _restore_aliases(source.inputs, signature.inputs)
    for key in set(source.defaults) & set(signature.inputs):
        signature.defaults[key].CopyFrom(source.defaults[key])
    return signature, [port.tensor for port in (*inputs, *outputs)]


def _default(function: Func, port: Port) -> ElementsAttr | None:
    assert function.parent is not None
    listed = (function.parent.get_attr(FEED_DEFAULTS, DictAttr) or DictAttr()).get(function.symbol)
    value = listed.get(port.node) if isinstance(listed, DictAttr) else None
    return value if isinstance(value, ElementsAttr) and common_refinement(value.type, port.type) else None


def _add_fetches(graph: SharedGraph, writer: GraphWriter, ports: Sequence[Port]) -> list[Port]:
    """A session runs only what its fetches need, so each of them waits for the signature's effects."""
    effects = writer.inputs(writer.controls)
    if effects and not ports:
        raise writer.function.error("cannot be a signature: it has no result through which its effects could be run")
    if effects:  # TensorFlow drops a control edge beside a data edge, though from a call it says more.
        effects = ["^" + graph.add(f"{writer.function.symbol}/effects", "NoOp", effects)]
    by_node: dict[str, dict[int, tuple[str, Type]]] = {}
    placed = []
    for port, value in zip(ports, writer.results):
        output = writer.references[value], port.type.element
        while by_node.setdefault(port.node, {}).setdefault(port.output, output) != output:
            port = port._replace(node=f"{port.node}_")
        placed.append(port)
    names = {}
    for node, outputs in by_node.items():
        filler = next(iter(outputs.values()))
        tensors, elements = zip(*[outputs.get(index, filler) for index in range(max(outputs) + 1)])
        op, types = ("Identity", elements[0]) if len(tensors) == 1 else ("IdentityN", list(elements))
        names[node] = graph.add(node, op, [*tensors, *effects], T=types)
    return [port._replace(node=names[port.node]) for port in placed]


def _declared_types(infos: Mapping[str, Proto]) -> dict[Path, Type]:
    tensors = [tensor for key, info in infos.items() for tensor in components([key], info)]
    return {
        tuple(path): TensorType(shape_of(info.tensor_shape), element_of(info.dtype))
        for path, _, info in tensors
        if info is not None and info.dtype and info.HasField("tensor_shape")
    }


def _refined(port: Port, declared: Type | None) -> Port:
    return port._replace(type=(declared and common_refinement(port.type, declared)) or port.type)


def _describe(ports: Sequence[Port], sources: Mapping[str, Proto], infos: Proto) -> None:
    """Several ports are one sparse or ragged tensor if they were in the source. Else each gets a key of its own."""
    left = {port.path: port for port in ports}
    grouped: set[Path] = set()
    for key, source in sources.items():
        paths = [tuple(tensor.path) for tensor in components([key], source)]
        if not source.HasField("name") and paths and all(path in left for path in paths):
            infos[key].CopyFrom(source)
            _point_at(left, (key,), infos[key])
            grouped.update(paths)
    keys = UniqueNames(infos)
    for port in ports:
        if port.path not in grouped:
            _describe_dense(port, infos[keys.claim("/".join(map(str, port.path)), "_")])


def _point_at(ports: Mapping[Path, Port], path: Path, info: Proto) -> None:
    if info.HasField("coo_sparse"):
        for part in SPARSE_PARTS:
            setattr(info.coo_sparse, f"{part}_tensor_name", ports[(*path, part)].tensor)
    elif info.HasField("composite_tensor"):
        for index, component in enumerate(info.composite_tensor.components):
            _point_at(ports, (*path, index), component)
    else:
        info.Clear()
        _describe_dense(ports[path], info)


def _describe_dense(port: Port, info: Proto) -> None:
    info.name, info.dtype = port.tensor, dtype_of(port.type)
    write_shape(port.type.shape, info.tensor_shape)


def _restore_aliases(sources: Mapping[str, Proto], infos: Proto) -> None:
    """Inputs that named one tensor became one argument."""
    kept = {split_tensor_name(source.name): key for key, source in sources.items() if source.name and key in infos}
    for key, source in sources.items():
        if key not in infos and (first := kept.get(split_tensor_name(source.name))):
            infos[key].CopyFrom(infos[first])
