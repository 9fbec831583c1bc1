"""Writes a small SavedModel with an object graph and no signature, without TensorFlow."""

import numpy as np
from saved_models import node, shape_text, strings, write_saved_model

from tfx_opt.dialects.tf import protos

FLOAT, STRING = "type: DT_FLOAT", "type: DT_STRING"
PAIR = f"shape {{ {shape_text([2])} }}"
TENSOR = f"tensor_spec_value {{ {PAIR} dtype: DT_FLOAT }}"
INSIDE = {"field": "node_def"}


def sequence(*members):
    return f"tuple_value {{ {' '.join(f'values {{ {each} }}' for each in members)} }}"


def dictionary(**members):
    fields = [f'fields {{ key: "{key}" value {{ {each} }} }}' for key, each in members.items()]
    return f"dict_value {{ {' '.join(fields)} }}"


def thing(kind, **children):
    listed = [f'children {{ node_id: {number} local_name: "{name}" }}' for name, number in children.items()]
    return f"nodes {{ {' '.join(listed)} {kind} }}"


def traced(*names):
    return "function { " + " ".join(f'concrete_functions: "{name}"' for name in names) + " }"


def bare(name):
    return f'bare_concrete_function {{ concrete_function_name: "{name}" }}'


def concrete(name, inputs, outputs, captures=(), keywords=dictionary()):  # noqa: B008
    return f"""concrete_functions {{ key: "{name}" value {{ bound_inputs: {list(captures)}
        canonicalized_input_signature {{ {sequence(sequence(*inputs), keywords)} }}
        output_signature {{ {outputs} }} }} }}"""


def function(name, parameters, captures, body, results, result_type="DT_FLOAT"):
    """Parameters are pairs of floats, each with its name in Python."""
    types = dict.fromkeys(parameters, "DT_FLOAT") | captures
    ports = [f'input_arg {{ name: "{each}" type: {type} }}' for each, type in types.items()]
    ports += [f'output_arg {{ name: "r{index}" type: {result_type} }}' for index in range(len(results))]
    parts = [f'ret {{ key: "r{index}" value: "{each}" }}' for index, each in enumerate(results)]
    for index, given in enumerate(parameters.values()):
        attribute = f'attr {{ key: "_user_specified_name" value {{ s: "{given}" }} }}'
        parts.append(f"arg_attr {{ key: {index} value {{ {attribute} }} }}")
    shapes = [PAIR if type == "DT_FLOAT" else "shape {}" for type in types.values()]
    parts.append(f'attr {{ key: "_input_shapes" value {{ list {{ {" ".join(shapes)} }} }} }}')
    return f'function {{ signature {{ name: "{name}" {" ".join(ports)} is_stateful: true }} {body} {" ".join(parts)} }}'


def floats(name, *values):
    listed = " ".join(f"float_val: {value}" for value in values)
    value = f"tensor {{ dtype: DT_FLOAT tensor_shape {{ {shape_text([len(values)])} }} {listed} }}"
    return node(name, "Const", dtype=FLOAT, value=value)


TABLE = {"key_dtype": "type: DT_STRING", "value_dtype": FLOAT, "shared_name": 's: "prices"'}
TYPES = {"Tin": STRING, "Tout": FLOAT}
AFFINE = (
    node("read", "ReadVariableOp", "scale", dtype=FLOAT, **INSIDE)
    + node("mul", "Mul", "x", "read:value:0", T=FLOAT, **INSIDE)
    + node("add", "AddV2", "mul:z:0", "shift", T=FLOAT, **INSIDE)
)
CAPTURES = {"scale": "DT_RESOURCE", "shift": "DT_FLOAT"}
LIBRARY = [
    function("affine", {"x": "x"}, CAPTURES, AFFINE, ["add:z:0"]),
    function("again", {"x": "x"}, CAPTURES, node("call", "affine", "x", *CAPTURES, **INSIDE), ["call:r0:0"]),
    function(
        "mix",
        {"a": "pair", "b": "pair", "c": "bias"},
        {},
        node("sub", "Sub", "a", "b", T=FLOAT, **INSIDE),
        ["c", "sub:z:0"],
    ),
    function("same", {"x": "x"}, {}, "", ["x"]),
    function("negate", {"x": "x"}, {}, node("neg", "Neg", "x", T=FLOAT, **INSIDE), ["neg:y:0"]),
    function("open", {}, {}, node("table", "HashTableV2", **TABLE, **INSIDE), ["table:table_handle:0"], "DT_RESOURCE"),
    function(
        "prices",
        {},
        {"table": "DT_RESOURCE", "missing": "DT_FLOAT"},
        strings("keys", ["tea", "gin"], **INSIDE)
        + node("find", "LookupTableFindV2", "table", "keys:output:0", "missing", **TYPES, **INSIDE),
        ["find:values:0"],
    ),
]
GRAPH = (
    node("Variable", "VarHandleOp", dtype=FLOAT, shape=PAIR, shared_name='s: "Variable"')
    + floats("Const", 0.5, 0.25)
    + node("prefix", "Placeholder", dtype=STRING)
    + strings("names", ["scale/VALUE"])
    + strings("slices", [""])
    + node("saved", "RestoreV2", "prefix", "names", "slices", dtypes=f"list {{ {FLOAT} }}")
    + node("restore", "AssignVariableOp", "Variable", "saved", dtype=FLOAT)
    + node("hash_table", "HashTableV2", **TABLE)
    + strings("goods", ["tea"])
    + floats("costs", 7)
    + node("fill", "LookupTableImportV2", "hash_table", "goods", "costs", **TYPES)
    + f"library {{ {' '.join(LIBRARY)} }}"
)
MEMBERS = {"scale": 1, "predict": 3, "inner": 4, "mix": 5, "either": 6, "table": 9, "prices": 11}


def write_model(folder, members=tuple(MEMBERS), rest="", captures=(1, 2)):
    objects = [
        thing("user_object {}", **{name: MEMBERS[name] for name in members}),
        thing(f"variable {{ dtype: DT_FLOAT {PAIR} }}"),
        thing('constant { operation: "Const" }'),
        thing(traced("affine")),
        thing("user_object {}", weight=1, again=12, loop=4),
        thing(traced("mix")),
        thing(traced("same", "negate"), trace_0=7, trace_1=8),
        thing(bare("same")),
        thing(bare("negate")),
        thing("resource {}", _create_resource=10),
        thing(traced("open")),
        thing(traced("prices")),
        thing(traced("again")),
    ]
    mixed = dictionary(z=TENSOR, unused="none_value {}", first=TENSOR)
    objects += [
        concrete("affine", [TENSOR], TENSOR, captures),
        concrete("again", [TENSOR], TENSOR, (1, 2)),
        concrete("mix", [dictionary(b=TENSOR, a=TENSOR), "bool_value: true"], mixed, keywords=dictionary(bias=TENSOR)),
        *[concrete(name, [TENSOR], TENSOR) for name in ("same", "negate")],
        concrete("open", [], TENSOR),
        concrete("prices", [], TENSOR, (9, 2)),
    ]
    listing = 'nodes {} nodes { attributes { name: "VARIABLE_VALUE" checkpoint_key: "scale/VALUE" } }'
    saved = np.array(protos.encode(protos.parse_text("TrackableObjectGraph", listing)), object)
    rest += f"""object_graph_def {{ {" ".join(objects)} }}
        collection_def {{ key: "legacy_init_op" value {{ node_list {{ value: "fill" }} }} }}"""
    return write_saved_model(folder, GRAPH, rest, {"scale/VALUE": [3, 4], "_CHECKPOINTABLE_OBJECT_GRAPH": saved})
