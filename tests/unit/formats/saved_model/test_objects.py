import numpy as np
import pytest
from click.testing import CliRunner
from saved_models import node, shape_text, signature, strings, write_saved_model

from tfx_opt import load, run, run_pipeline, to_text
from tfx_opt.cli import translate
from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.ops.tf_saved_model import exported_names, global_tensors, signatures
from tfx_opt.ir import DiagnosticError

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


def outputs(module, entry=None, **inputs):
    return {key: value.tolist() for key, value in run(module, inputs, entry=entry).outputs.items()}


def exports(module):
    return [exported_names(function) for function in signatures(module)]


def test_translate_exports_the_named_function_with_its_captures_bound(tmp_path):
    flags = ["-savedmodel-objectgraph-to-mlir", "-tf-savedmodel-exported-names=predict"]
    result = CliRunner().invoke(translate.command, [*flags, write_model(tmp_path), "-o", str(tmp_path / "out.mlir")])
    assert result.exit_code == 0
    module = load(tmp_path / "out.mlir")
    assert exports(module) == [["predict"]]
    assert outputs(module, x=[1, 2]) == outputs(module, "predict", in0=[1, 2]) == {"output_0": [3.5, 8.25]}
    assert [tensor.is_mutable for tensor in global_tensors(module)] == [True, False]


def test_every_path_to_an_object_is_a_name_of_it(tmp_path):
    module = load(write_model(tmp_path, ["scale", "predict", "inner"]), object_graph=True)
    assert exported_names(global_tensors(module)[0]) == ["scale", "inner.weight"]
    assert exports(module) == [["inner.again"], ["predict"]]
    assert outputs(module, "inner.again", x=[1, 2]) == outputs(module, "predict", x=[1, 2])


def test_structures_become_index_paths(tmp_path):
    text = to_text(load(write_model(tmp_path), object_graph=True, signatures=["mix"]))
    paths = [part.partition("]")[0] for part in text.split("index_path = [")[1:]]
    assert paths == ['0, "a"', '0, "b"', '"bias"', '"first"', '"z"']


@pytest.mark.parametrize("object_graph", [False, True])
@pytest.mark.parametrize(
    ("name", "inputs", "expected"),
    [
        ("predict", {"x": [1, 2]}, {"output_0": [3.5, 8.25]}),
        ("mix", {"pair_a": [5, 5], "pair_b": [1, 2], "bias": [9, 8]}, {"first": [9, 8], "z": [4, 3]}),
        ("either.trace_1", {"x": [1, 2]}, {"output_0": [-1, -2]}),
        ("prices", {}, {"output_0": [7, 0.5]}),
    ],
)
def test_both_imports_give_the_same_keys_and_results(tmp_path, object_graph, name, inputs, expected):
    module = load(write_model(tmp_path), object_graph=object_graph, signatures=[name])
    assert outputs(module, **inputs) == expected
    run_pipeline(module, "tf-inference-pipeline")
    assert outputs(module, **inputs) == expected


def test_with_no_signature_the_functions_nearest_the_root_are_signatures(tmp_path):
    names = ["either.trace_0", "either.trace_1", "mix", "predict", "prices"]
    assert exports(load(write_model(tmp_path))) == [[name] for name in names]
    assert exports(load(write_model(tmp_path, ["inner", "table"]))) == [["inner.again"]]


def test_a_function_can_be_named_beside_a_signature(tmp_path):
    path = write_model(tmp_path, rest=signature("serving_default", {}, {"y": "costs:0"}))
    assert outputs(load(path)) == {"y": [7]}
    assert outputs(load(path, entry="predict"), x=[0, 1]) == {"output_0": [0.5, 4.25]}


@pytest.mark.parametrize("object_graph", [False, True])
@pytest.mark.parametrize(
    ("name", "captures", "message"),
    [
        ("either", (1, 2), r"traced 2 times.*\nhint: .*either.trace_0, either.trace_1"),
        ("predic", (1, 2), r"no function 'predic'.*predict.*\nhint: it has: either, mix, predict, prices, inner.again"),
        ("predict", (1,), "do not match its Python signature"),
        ("predict", (1, 99), "it has no object 99"),
        ("predict", (1, 4), "captures the user object 'inner', which is not in the graph"),
    ],
)
def test_what_cannot_be_exported_is_an_error(tmp_path, object_graph, name, captures, message):
    with pytest.raises(DiagnosticError, match=message):
        load(write_model(tmp_path, captures=captures), object_graph=object_graph, signatures=[name])


def test_a_tf1_model_has_no_object_graph(tmp_path):
    with pytest.raises(DiagnosticError, match=r"no object graph.*\nhint: .*signaturedefs"):
        load(write_saved_model(tmp_path, GRAPH, "", {}), object_graph=True)


def test_a_table_that_only_a_function_opens_is_restored(tmp_path):
    """That is how a model that was loaded and saved again has its tables."""
    table = node("table", "MutableHashTableV2", **TABLE, **INSIDE)
    library = function("open", {}, {}, table, ["table:table_handle:0"], "DT_RESOURCE")
    library += function("reopen", {}, {}, node("call", "open", **INSIDE), ["call:r0:0"], "DT_RESOURCE")
    graph = (
        node("handle", "reopen")
        + node("prefix", "Placeholder", dtype=STRING)
        + strings("names", ["keys", "values"])
        + strings("slices", ["", ""])
        + node("saved", "RestoreV2", "prefix", "names", "slices", dtypes=f"list {{ {STRING} {FLOAT} }}")
        + node("restore", "LookupTableImportV2", "handle", "saved", "saved:1", **TYPES)
        + strings("goods", ["tea", "gin"])
        + floats("missing", 0, 0)
        + node("find", "LookupTableFindV2", "handle", "goods", "missing", **TYPES)
        + f"library {{ {library} }}"
    )
    saved = {"keys": np.array([b"tea"], object), "values": [7]}
    path = write_saved_model(tmp_path, graph, signature("serving_default", {}, {"y": "find:0"}), saved)
    assert outputs(load(path)) == {"y": [7, 0]}
