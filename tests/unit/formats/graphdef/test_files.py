import random
import tracemalloc

import pytest
from saved_models import CheckpointWriter, table

from tfx_opt import load
from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.protos import text_pieces
from tfx_opt.formats.graphdef.files import read_message
from tfx_opt.formats.saved_model.importer import import_saved_model
from tfx_opt.ir import DiagnosticError

SPELLINGS = {
    "\\000": b"\0", "\\7": b"\7", "\\\\": b"\\", '\\"': b'"', "\\'": b"'", "\\xfe": b"\xfe", "\\n": b"\n",
    "z": b"z", "#": b"#", " ": b" ", "é": "é".encode(), "\\U0001f600": "\U0001f600".encode(),
}  # fmt: skip


def test_a_long_literal_is_cut_between_its_escapes(monkeypatch):
    monkeypatch.setattr(text_pieces, "LONGEST_LITERAL", 24)
    rng = random.Random(0)
    for _ in range(300):
        alphabet = rng.sample(list(SPELLINGS), rng.randrange(1, 5))
        strings = [rng.choices(alphabet, k=rng.randrange(90)) for _ in range(3)]
        literals = [quote + "".join(parts) + quote for parts, quote in zip(strings, rng.choices("\"'", k=3))]
        text = f"string_val: [{', '.join(literals)}] # it's {'long ' * 10}\ndtype: DT_STRING"
        expected = [b"".join(SPELLINGS[part] for part in parts) for parts in strings]
        assert list(protos.parse_text("TensorProto", text).string_val) == expected


@pytest.mark.parametrize("quote", "\"'")
def test_weights_on_one_line_take_little_memory(quote):
    weights = "\\001" * 250_000
    text = f"node {{ attr {{ key: 'value' value {{ tensor {{ tensor_content: {quote}{weights}{quote} }} }} }} }}"
    protos.parse_text("GraphDef", "")
    tracemalloc.start()
    graph = protos.parse_text("GraphDef", text)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert graph.node[0].attr["value"].tensor.tensor_content == b"\1" * 250_000
    assert peak < 3 * len(text)


def test_an_error_after_a_long_literal_is_placed_and_short():
    line = f'tensor_content: "{"a" * 100_000}" version_number: x'
    with pytest.raises(protos.ProtoError) as caught:
        protos.parse_text("TensorProto", f"dtype: DT_FLOAT\n{line}")
    assert (caught.value.line, caught.value.column) == (2, len(line))
    assert str(caught.value) == "Couldn't parse integer: x"


@pytest.mark.parametrize("start", [b"\n\x05\n\x01x", b"node { name: 'x' }", b"\n\x03\x22\x01s"])
def test_a_file_past_the_limit_is_not_read(tmp_path, start):
    path = tmp_path / "saved_model.pb"
    with path.open("wb") as file:
        file.write(start)
        file.truncate(5 << 30)
    for read, given in ((load, path), (import_saved_model, tmp_path)):
        with pytest.raises(DiagnosticError, match="5,368,709,120 bytes, which is past protobuf's limit of 2 GB"):
            read(str(given))


@pytest.mark.parametrize("size", [10, 300_000])
def test_a_v1_checkpoint_is_named(tmp_path, size):
    (tmp_path / "model.ckpt").write_bytes(table({b"": b"\n\0", b"\0w": bytes(size)}))
    with pytest.raises(DiagnosticError, match="this is a checkpoint in the V1 format"):
        load(str(tmp_path / "model.ckpt"))


@pytest.mark.parametrize("name", ["variables.index", "variables.data-00000-of-00001"])
def test_a_part_of_a_checkpoint_is_named(tmp_path, name):
    CheckpointWriter().write(tmp_path)
    with pytest.raises(DiagnosticError, match=r"part of a checkpoint.*\nhint: give the .meta file"):
        load(str(tmp_path / "variables" / name))


def test_a_stray_byte_for_an_enum_is_an_error():
    with pytest.raises(DiagnosticError, match="Error parsing Protobuf"):
        read_message("GraphDef", b'node { attr { key: "T" value { type: \xa0 } } }', "graph.pbtxt")
