import io
import random
import struct
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from flatbuffers import flexbuffers

import tfx_opt
from tfx_opt.formats.tflite import exporter, metadata, schema
from tfx_opt.formats.tflite.decoding import Decoder
from tfx_opt.formats.tflite.encoding import encode
from tfx_opt.formats.tflite.schema import Table
from tfx_opt.formats.tflite.versions import Use, version_needed
from tfx_opt.ir.diagnostics import handling_diagnostics

SAMPLES = Path(__file__).parents[3] / "lit/formats/tflite"
WEIGHTS = struct.pack("<2f", 1.5, -2)


def tensor(name, shape=(2,), **fields):
    return Table("Tensor", name=name, shape=shape, has_rank=True, **fields)


def sum_model():
    """y = x + w"""
    add = Table("Operator", inputs=[0, 1], outputs=[2], builtin_options=Table("AddOptions"))
    tensors = [tensor("x"), tensor("w", buffer=1), tensor("y")]
    return Table(
        "Model",
        version=3,
        operator_codes=[Table("OperatorCode", builtin_code="ADD")],
        subgraphs=[Table("SubGraph", tensors=tensors, inputs=[0], outputs=[2], operators=[add])],
        buffers=[Table("Buffer"), Table("Buffer", data=WEIGHTS)],
    )


def packed(model):
    return b"".join(encode(model))


def tables(data):
    return Decoder(data).root("Model")


@pytest.fixture
def written(tmp_path):
    def write(source, **options):
        module = tfx_opt.parse(source) if isinstance(source, str) else source
        tfx_opt.save(module, tmp_path / "out.tflite", **options)
        return (tmp_path / "out.tflite").read_bytes()

    return write


def part_of(model, name):
    graph = model.subgraphs[0]
    parts = {"model": model, "graph": graph, "add": graph.operators[0], "code": model.operator_codes[0]}
    return (parts | {"buffer": model.buffers[1]} | {each.name: each for each in graph.tensors})[name]


def scaled(*scales, **fields):
    return {"type": "INT8", "quantization": Table("QuantizationParameters", scale=scales, **fields)}


@pytest.mark.parametrize(
    ("part", "fields", "message"),
    [
        ("model", {"version": 4}, "version: the schema is version 4"),
        ("model", {"subgraphs": []}, "subgraphs: there are none"),
        ("model", {"metadata": [Table("Metadata", name="a", buffer=2)]}, "metadata[0]: buffer 2 is out of range"),
        ("model", {"signature_defs": [Table("SignatureDef", subgraph_index=1)]}, "subgraph 1 is out of range"),
        ("model", {"signature_defs": [Table("SignatureDef")]}, "signature_defs[0].inputs: they are not the inputs"),
        ("graph", {"outputs": [-1]}, "subgraphs[0].outputs: tensor -1 is out of range: there are 3"),
        ("add", {"inputs": [0, 3]}, "subgraphs[0].operators[0].inputs: tensor 3 is out of range"),
        ("add", {"inputs": [0, 2]}, "tensor 2 ('y'): it has no data, and is neither an input nor"),
        ("add", {"outputs": [0]}, "tensor 0 ('x') is written twice"),
        ("add", {"opcode_index": 1}, "operators[0]: operator code 1 is out of range"),
        ("add", {"builtin_options": Table("MulOptions")}, "builtin_options: ADD takes AddOptions, not MulOptions"),
        ("code", {"builtin_code": "SKIP_GRAM"}, "the tfl dialect has no op for the operator SKIP_GRAM"),
        ("w", {"buffer": 9}, "tensor 1 ('w'): buffer 9 is out of range"),
        ("w", {"shape": [1 << 30, 1 << 30]}, "its buffer has 8 bytes, but tensor<1073741824x1073741824xf32> takes"),
        ("w", {"type": "STRING", "shape": [1 << 30]}, "its buffer of 8 bytes does not hold 1073741824 strings"),
        ("w", {"type": "RESOURCE"}, "a constant cannot have the type"),
        ("w", {"is_variable": True}, "it is a variable, so it must"),
        ("x", {"shape": [-2]}, "its shape [-2] has a negative size"),
        ("x", scaled(1, 2, 3), "it has 3 scales along axis 0, but its shape is [2]"),
        ("x", scaled(-1), "its quantization is invalid"),
        ("x", scaled(details=Table("BlockwiseQuantization")), "it has BlockwiseQuantization"),
        ("buffer", {"offset": 1 << 40, "size": 8}, "buffers[1]: bytes 1099511627776 to 1099511627784 are outside"),
    ],
)
def test_a_fault_is_named_with_its_place(tmp_path, part, fields, message):
    model = sum_model()
    vars(part_of(model, part)).update(fields)
    (tmp_path / "bad.tflite").write_bytes(packed(model))
    with pytest.raises(tfx_opt.DiagnosticError) as caught:
        tfx_opt.load(tmp_path / "bad.tflite")
    assert "bad.tflite" in str(caught.value) and message in str(caught.value)


def test_every_truncation_is_refused():
    data = packed(sum_model())
    for size in range(data.index(WEIGHTS) + len(WEIGHTS)):
        with pytest.raises(tfx_opt.DiagnosticError, match=r"truncated|not a TensorFlow Lite model"):
            tfx_opt.load(data[:size], format="tflite")


def test_a_foreign_file_is_named(tmp_path):
    (tmp_path / "m.tflite").write_bytes(b"version https://git-lfs.github.com/spec/v1\n")
    with pytest.raises(tfx_opt.DiagnosticError, match="Git LFS pointer"):
        tfx_opt.load(tmp_path / "m.tflite")


def test_a_newer_operator_code_is_refused(monkeypatch):
    model = sum_model()
    model.operator_codes[0].builtin_code = "FUTURE"
    with monkeypatch.context() as patch:
        patch.setitem(schema.ENUMS["BuiltinOperator"], "FUTURE", 900)
        data = packed(model)
    with pytest.raises(tfx_opt.DiagnosticError, match=r"operator_codes\[0\].builtin_code: 900 is no .* newer"):
        tfx_opt.load(data)


def test_a_subgraph_may_not_call_itself():
    model = sum_model()
    model.operator_codes.append(Table("OperatorCode", builtin_code="CALL_ONCE"))

    def calling(index):
        options = Table("CallOnceOptions", init_subgraph_index=index)
        return Table("SubGraph", operators=[Table("Operator", opcode_index=1, builtin_options=options)])

    model.subgraphs += [calling(2), calling(1)]
    with pytest.raises(tfx_opt.DiagnosticError, match=r"subgraphs\[1\]: it calls itself, through subgraph 2"):
        tfx_opt.load(packed(model))


def test_a_loop_and_its_subgraphs_must_agree(written):
    model = tables(written((SAMPLES / "regions.mlir").read_text()))
    model.subgraphs[1].inputs = [0]
    with pytest.raises(tfx_opt.DiagnosticError, match="cond_subgraph_index: that subgraph has 1 inputs and 1 outputs"):
        tfx_opt.load(packed(model))


def test_a_number_too_wide_for_its_field_is_refused(written):
    with pytest.raises(tfx_opt.DiagnosticError, match="needs the number 2147483648 where a file has room for 32 bits"):
        written((SAMPLES / "round_trip.mlir").read_text().replace("dense_size = 1,", "dense_size = 2147483648,"))


def test_overlapping_buffers_are_not_copied_without_end():
    model = sum_model()
    model.buffers += [Table("Buffer", offset=2 + start, size=4000) for start in range(500)]
    with pytest.raises(tfx_opt.DiagnosticError, match="overlaps other data"):
        tfx_opt.load(packed(model))


def test_damage_gives_an_error_or_a_module_that_reads_back(written):
    data, rng, accepted = written((SAMPLES / "round_trip.mlir").read_text()), random.Random(0), 0
    for _ in range(200):
        damaged = bytearray(data)
        damaged[rng.randrange(8, len(data))] = rng.choice([0, 1, 2, 4, 128, 255])
        try:
            with handling_diagnostics(lambda _: None):
                text = tfx_opt.to_text(tfx_opt.load(bytes(damaged)))
        except tfx_opt.DiagnosticError:
            continue
        assert tfx_opt.to_text(tfx_opt.parse(text)) == text
        accepted += 1
    assert 0 < accepted < 200


@pytest.mark.parametrize("sample", ["round_trip.mlir", "regions.mlir"])
def test_writing_again_changes_nothing(written, sample):
    first = written(tfx_opt.load(written((SAMPLES / sample).read_text())))
    assert written(tfx_opt.load(first)) == first


def test_an_initializer_outlives_symbol_dce(written):
    module = tfx_opt.load(written((SAMPLES / "round_trip.mlir").read_text()))
    tfx_opt.run_pipeline(module, "inline,symbol-dce")
    assert [graph.name for graph in tables(written(module)).subgraphs] == ["classify", "count", "start"]


def test_weights_are_aligned_and_move_outside_when_they_must(written, monkeypatch):
    module = tfx_opt.load(packed(sum_model()))
    inside = written(module)
    assert inside.index(WEIGHTS) % 16 == 0 and tables(inside).buffers[2].data == WEIGHTS
    monkeypatch.setattr(exporter, "_MOST_INSIDE", 4)
    outside = written(module)
    buffer = tables(outside).buffers[2]
    assert (buffer.data, buffer.offset % 16, outside[buffer.offset :][: buffer.size]) == (b"", 0, WEIGHTS)
    assert [entry.name for entry in tables(outside).metadata] == ["buffer_location", "min_runtime_version"]
    assert written(tfx_opt.load(outside)) == outside


def test_appended_files_are_kept(written):
    file = io.BytesIO(packed(sum_model()))
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr("labels.txt", b"cat\n\xff")
    data = written(tfx_opt.parse(tfx_opt.to_text(tfx_opt.load(file.getvalue()))))
    assert zipfile.ZipFile(io.BytesIO(data)).read("labels.txt") == b"cat\n\xff"
    (directory,) = struct.unpack_from("<I", data, len(data) - 6)
    assert data[directory:].startswith(b"PK\1\2")


def test_what_is_lost_is_reported():
    model, warnings = sum_model(), []
    model.metadata = [Table("Metadata", name="OfflineMemoryAllocation", buffer=1)]
    with handling_diagnostics(warnings.append):
        tfx_opt.load(packed(model) + b"signed")
    assert ["OfflineMemoryAllocation" in warnings[0].message, "what follows" in warnings[1].message] == [True, True]


def test_an_option_with_no_attribute_and_a_newer_version_are_kept(written):
    model = sum_model()
    model.subgraphs[0].operators[0].builtin_options.pot_scale_int16 = False
    model.operator_codes[0].version = 40
    copy = tables(written(tfx_opt.load(packed(model))))
    assert (copy.subgraphs[0].operators[0].builtin_options.pot_scale_int16, copy.operator_codes[0].version) == (
        False,
        40,
    )


def fully_connected(activations, weights, bias):
    model = sum_model()
    model.operator_codes[0].builtin_code = "FULLY_CONNECTED"
    graph = model.subgraphs[0]
    graph.tensors = [
        tensor("x", (1, 2), **scaled(0.5) | {"type": activations}),
        tensor("w", (1, 2), buffer=1, **scaled(0.25)),
        tensor("y", (1, 1), **scaled(1) | {"type": activations}),
        tensor("b", (1,), buffer=2, **scaled(0.125) | {"type": f"INT{8 * len(bias)}"}),
    ]
    graph.operators = [Table("Operator", inputs=[0, 1, 3], outputs=[2])]
    model.buffers[1:] = [Table("Buffer", data=weights), Table("Buffer", data=bias)]
    return tfx_opt.load(packed(model))


def test_weights_have_a_narrow_range_only_if_they_keep_to_it():
    assert "i8<-127:127>" in tfx_opt.to_text(fully_connected("INT8", b"\x81\1", bytes(4)))
    assert "i8<-127:127>" not in tfx_opt.to_text(fully_connected("INT8", b"\x80\1", bytes(4)))


def test_a_bias_of_64_bits_keeps_its_scale(written):
    (graph,) = tables(written(fully_connected("INT16", b"\1\2", bytes(8)))).subgraphs
    assert [(each.type, each.quantization.scale) for each in graph.tensors if each.name == "b"] == [("INT64", (0.125,))]


def test_merged_constants_become_states_of_their_own(written):
    type = "tensor<4xf32>"
    layer = f'{{fused_activation_function = "NONE", rank = 1 : i32}} : ({", ".join([type] * 5)}) -> {type}'
    text = f"""func.func @main(%x: {type}) -> {type} {{
      %zero = arith.constant dense<0.0> : {type}
      %0 = "tfl.svdf"(%x, %x, %x, %zero, %zero) {layer}
      %1 = "tfl.svdf"(%0, %x, %x, %zero, %zero) {layer}
      return %1 : {type}
    }}"""
    (graph,) = tables(written(text)).subgraphs
    (bias, first), (_, second) = [operator.inputs[3:] for operator in graph.operators]
    assert [graph.tensors[index].is_variable for index in (bias, first, second)] == [False, True, True]
    assert first != second and graph.tensors[bias].buffer


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("%0 = arith.constant dense<1.0> : tensor<100000x100000xf32>", "past the limit: 4 GB"),
        ("%0 = arith.constant dense_resource<__elided__> : tensor<2xf32>", "elided"),
        ("%0 = arith.constant dense<1> : tensor<2xi7>", "needs the type i7"),
        ("%0 = arith.constant 1 : i32", "is not a tensor"),
        ("func.call @main() : () -> ()", "run -inline first"),
        ('"tfl.call_once"() {session_init_function = "gone"} : () -> ()', "needs the function @gone"),
    ],
)
def test_what_a_file_cannot_hold_is_refused(written, tmp_path, line, message):
    with pytest.raises(tfx_opt.DiagnosticError, match=message):
        written(f"func.func @main() {{\n{line}\nreturn\n}}")
    assert not list(tmp_path.iterdir())


def test_the_lost_value_of_a_variable_is_reported(written):
    constant = '"tfl.pseudo_const"() {value = dense<1> : tensor<2xi32>, tfl.is_variable} : () -> tensor<2xi32>'
    warnings = []
    with handling_diagnostics(warnings.append):
        written(f"func.func @main() {{\n{constant}\nreturn\n}}")
    assert ["its value is lost" in warning.message for warning in warnings] == [True]


def test_a_custom_op_gets_its_attributes_as_a_map(written):
    text = (
        'func.func @main() {\n"tf.Mine"() {b = true, f = 0.5 : f32, l = [1, 2], s = "a", t = i8} : () -> ()\nreturn\n}'
    )
    options = tables(written(text, custom_ops=True)).subgraphs[0].operators[0].custom_options
    assert flexbuffers.Loads(options) == {"b": True, "f": 0.5, "l": [1, 2], "s": "a", "t": 9}


@pytest.mark.parametrize(
    ("input", "filter", "version"),
    [
        (tensor("x", (1, 8, 8, 4)), tensor("w", (2, 1, 1, 4)), 1),
        (tensor("x", (1, 8, 8, 4)), tensor("w", (2, 1, 1, 2)), 6),
        (tensor("x", (1, 8, 8, 4)), tensor("w", (2, 1, 1, 4), **scaled(1)), 2),
        (tensor("x", (1, 8, 8, 4)), tensor("w", (2, 1, 1, 4), **scaled(1, 2)), 5),
        (tensor("x", (1, 8, 8, 4), **scaled(1)), tensor("w", (2, 1, 1, 4), **scaled(1)), 3),
    ],
)
def test_the_version_of_a_convolution(input, filter, version):
    assert version_needed("CONV_2D", Use([input, filter, None], [input], Table("Conv2DOptions"))) == version


def test_control_edges_of_any_size_read_back():
    edges = [[(0, 1), (63, 64), (100, 70000)], []]
    assert metadata.edges_from(metadata.bytes_of_edges(edges), 2) == edges


def test_other_files_load_none_of_this():
    code = "import sys, tfx_opt; tfx_opt.load(b'module {}'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    ours = {name for name in loaded if "tfl" in name or "flatbuffers" in name}
    assert ours <= {"tfx_opt.formats.tflite", "tfx_opt.formats.tflite.format"}
