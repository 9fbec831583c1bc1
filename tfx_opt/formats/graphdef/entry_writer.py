"""Writes `@main` as the nodes of a GraphDef. There are two ways to stand for its arguments and results."""

from __future__ import annotations

from collections.abc import Mapping

from tfx_opt.dialects.tf.analysis.entry_points import is_signature_call
from tfx_opt.dialects.tf.ops.tf_executor import SOURCE
from tfx_opt.dialects.tf.ops.tf_type import ShapeAttr, is_resource, subtypes_of
from tfx_opt.dialects.tf.protos import Proto
from tfx_opt.formats.graphdef.attributes import Rename, export_attributes
from tfx_opt.formats.graphdef.dtypes import value_dtype_of
from tfx_opt.formats.graphdef.errors import GraphError
from tfx_opt.formats.graphdef.graph_writer import GraphWriter, op_of
from tfx_opt.formats.graphdef.names import legal_node_name, preferred_name
from tfx_opt.formats.graphdef.node_writer import tensor_node
from tfx_opt.formats.graphdef.nodes import split_tensor_name
from tfx_opt.formats.graphdef.saved_model_state import is_session_target
from tfx_opt.ir import Attribute, IntegerAttr, Operation, StringAttr, Type, Value, to_attribute
from tfx_opt.ir.symbols import references_of
from tfx_opt.support.walks import reachable

_NOT_FOR_NODES = ("tf.device", "tf.aliasing_output")
_MOST_OUTPUTS = 1 << 16


def port_attributes(attributes: Mapping[str, Attribute]) -> dict[str, Attribute]:
    """Those of an argument or a result that belong in a GraphDef."""
    return {name: value for name, value in attributes.items() if name[:3] == "tf." and name not in _NOT_FOR_NODES}


def shape_attributes(type: Type) -> dict[str, Attribute]:
    """What an `_Arg` records of its type."""
    attributes = {"_output_shapes": to_attribute([ShapeAttr(type.shape)])}
    if is_resource(type) and (held := subtypes_of(type)):
        attributes["_handle_dtypes"] = to_attribute([each.element for each in held])
        attributes["_handle_shapes"] = to_attribute([ShapeAttr(each.shape) for each in held])
    return attributes


def _device(attributes: Mapping[str, Attribute]) -> str:
    device = attributes.get("tf.device")
    return device.value if isinstance(device, StringAttr) else ""


def write_as_function(writer: GraphWriter, nodes: Proto, rename: Rename) -> None:
    """With `_Arg` and `_Retval` nodes, as TensorFlow's runtime holds a function."""
    function = writer.function

    def claim(key: str, count: int) -> list[str]:
        names = [split_tensor_name(name)[0] for name in writer.entry_names(key, count)]
        return [writer.names.claim(legal_node_name(name)) for name in names or [function.symbol] * count]

    def add(op: str, name: str, index: int, value: Value, given: Mapping[str, Attribute]) -> Proto:
        node = tensor_node(op, value.type, nodes.add(name=name, device=_device(given)))
        shapes = shape_attributes(value.type) if op == "_Arg" else {}
        export_attributes(shapes | port_attributes(given) | {"index": IntegerAttr(index)}, node.attr, rename)
        return node

    inputs, outputs = claim("inputs", len(function.arguments)), claim("outputs", len(writer.results))
    for argument, name, attributes in zip(function.arguments, inputs, function.argument_attrs()):
        writer.references[argument] = add("_Arg", name, argument.index, argument, attributes).name
    writer.write(nodes)
    for node in nodes[len(inputs) :]:
        node.experimental_debug_info.SetInParent()
    for index, (value, name, attributes) in enumerate(zip(writer.results, outputs, function.result_attrs())):
        add("_Retval", name, index, value, attributes).input.append(writer.references[value])


def write_for_session(writer: GraphWriter, nodes: Proto) -> None:
    """With Placeholders, and with nodes that answer to the names of the fetches and the control outputs."""
    fetched = _fetches(writer, _add_placeholders(writer, nodes))
    controls = {preferred_name(op_of(value.op)): value for value in writer.controls if value.op}
    module = writer.function.parent
    is_saved_model = module is not None and "tf_saved_model.semantics" in module.attributes
    apart = [name for name in controls if is_saved_model and is_session_target(name)]  # These run on their own.
    targets = [*writer.entry_names("control_outputs"), *apart]
    # A session runs only what the fetches need, so they must wait for the effects that no target stands for.
    named = {controls[name] for name in targets if name in controls}
    of_signatures = _after_signature_calls(writer)
    effects = [value for value in writer.controls if value not in named and value.op not in of_signatures]
    claimed = {name: writer.names.claim(legal_node_name(name), "_") for name in dict.fromkeys([*fetched, *targets])}
    if effects and len(claimed) > 1 and (lost := [name for name in targets if name not in controls]):
        writer.function.advise(
            f"the passes have merged the control output '{lost[0]}' with the rest of the graph, so running it, or any "
            "fetch, runs every effect; import the parts that run at different times one by one"
        )
    reserved: dict[Operation, str] = {}
    for name in claimed:
        owner = _node_named(name, fetched[name]) if name in fetched else controls[name].op if name in controls else None
        if owner is not None and owner.name != SOURCE and (name in apart or all(each.op is owner for each in effects)):
            reserved[owner] = claimed[name]
    writer.write(nodes, reserved)
    hide_shapes_of_buckets(writer, nodes)
    written = set(reserved.values())
    missing = {name: node_name for name, node_name in claimed.items() if node_name not in written}
    awaited = writer.inputs(effects)
    # TensorFlow drops a control edge that runs beside a data edge, though from a call it also stands for the effects.
    callers = {value.op for value in effects if value.op and any(references_of(op_of(value.op)))}
    is_beside_data = any(value.op in callers for name in missing for value in fetched.get(name, {}).values())
    if is_beside_data or (len(awaited) > 1 and len(missing) > 1):  # The latter would be an edge for every pair.
        awaited = [f"^{nodes.add(name=writer.names.claim('effects', '_'), op='NoOp', input=awaited).name}"]
    for name, node_name in missing.items():
        node = _add_fetch_node(writer, nodes.add(name=node_name), fetched.get(name, {}))
        node.input.extend(dict.fromkeys([*awaited, *writer.inputs([controls[name]] if name in controls else [])]))


def _after_signature_calls(writer: GraphWriter) -> dict[Operation, None]:
    """The calls that only their own outputs may wait for, and the nodes that would run them."""
    calls = filter(is_signature_call, writer.graph.nodes)
    return reachable(calls, lambda node: filter(None, map(writer.graph.body.ancestor_of, node.users)))


def hide_shapes_of_buckets(writer: GraphWriter, nodes: Proto) -> None:
    """A dense table imports its keys as a matrix, which TensorFlow's loader allows only if it cannot see the rank."""
    imports = {
        writer.references[node.results[-1]]: op.operands[1]
        for node in writer.graph.nodes
        if (op := op_of(node)).name == "tf.LookupTableImportV2" and op.operands[1].type.rank not in (None, 1)
    }
    for node in [node for node in nodes if node.name in imports] if imports else ():
        keys = nodes.add(name=writer.names.claim(f"{node.name}/keys", "_"), input=[node.input[1]], device=node.device)
        tensor_node("PlaceholderWithDefault", imports[node.name].type, keys, "dtype")
        export_attributes({"shape": ShapeAttr(None)}, keys.attr, str)
        node.input[1] = keys.name


def _add_placeholders(writer: GraphWriter, nodes: Proto) -> dict[tuple[str, int], Value]:
    function = writer.function
    inputs = writer.entry_names("inputs", len(function.arguments))
    fed: dict[tuple[str, int], Value] = {}
    for argument, attributes in zip(function.arguments, function.argument_attrs()):
        name, index = tensor = split_tensor_name(inputs[argument.index] if inputs else f"input_{argument.index}")
        node = nodes.add(name=writer.names.claim(legal_node_name(f"{name}_{index}" if index else name), "_"))
        node.device = _device(attributes)
        tensor_node("Placeholder", argument.type, node, "dtype")
        export_attributes({"shape": ShapeAttr(argument.type.shape)}, node.attr, str)
        writer.references[argument] = node.name
        fed[node.name, 0] = argument
        if (node.name, 0) != tensor:
            function.advise(f"the feed '{name}:{index}' is exported as the Placeholder '{node.name}'")
    return fed


def _fetches(writer: GraphWriter, fed: Mapping[tuple[str, int], Value]) -> dict[str, dict[int, Value]]:
    """The results by node and output, but for those that a Placeholder already gives under the right name."""
    count = len(writer.results)
    names = writer.entry_names("outputs", count) or [f"output_{index}" for index in range(count)]
    fetched: dict[str, dict[int, Value]] = {}
    for (name, index), value in zip(map(split_tensor_name, names), writer.results):
        if index > _MOST_OUTPUTS:
            raise GraphError(f"no node has as many outputs as the fetch '{name}:{index}' implies")
        if fed.get((name, index)) is not value:
            fetched.setdefault(name, {})[index] = value
    return fetched


def _node_named(name: str, values: Mapping[int, Value]) -> Operation | None:
    """The node that came in under `name`, if it still gives all these outputs."""
    node = next(iter(values.values())).op
    is_intact = all(value.op is node and value.index == index for index, value in values.items())
    return node if node is not None and is_intact and preferred_name(op_of(node)) == name else None


def _add_fetch_node(writer: GraphWriter, node: Proto, values: Mapping[int, Value]) -> Proto:
    """A node whose outputs are `values`. An output that nobody fetches repeats another."""
    filler = list(values.values())[:1]
    outputs = [values.get(index, filler[0]) for index in range(max(values, default=-1) + 1)]
    node.input.extend(writer.inputs(outputs))
    if len(outputs) == 1:
        tensor_node("Identity", outputs[0].type, node)
    elif outputs:
        node.op = "IdentityN"
        node.attr["T"].list.type.extend(value_dtype_of(value.type) for value in outputs)
    else:
        node.op = "NoOp"
    return node
