import random
import subprocess
import sys

import pytest

from tfx_opt.dialects.tf import protos


def test_importing_the_package_does_not_load_protobuf():
    code = "import sys, tfx_opt.dialects.tf.protos; sys.exit('google.protobuf' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_messages_survive_both_forms():
    sharding = protos.new("xla.OpSharding", type="MAXIMAL", tile_assignment_devices=[3])
    assert protos.encode(sharding) == b"\x08\x01\x22\x01\x03"
    assert protos.decode("xla.OpSharding", protos.encode(sharding)) == sharding
    assert protos.parse_text("xla.OpSharding", protos.to_text(sharding)) == sharding


def test_long_literals_survive_the_text_form():
    content = bytes(random.Random(0).choices(b'\\"\0a7\xff', k=100_000))
    text = protos.to_text(protos.new("TensorProto", tensor_content=content))
    assert protos.parse_text("TensorProto", text).tensor_content == content


def test_text_shows_zero_keys_and_short_floats():
    function = protos.new("FunctionDef", resource_arg_unique_id={0: 0})
    assert protos.to_text(function, one_line=True) == "resource_arg_unique_id { key: 0 value: 0 }"
    tensor = protos.new("TensorProto", float_val=[2, 0.1, 1 / 3])
    assert protos.to_text(tensor).split()[1::2] == ["2", "0.1", "0.333333343"]


def test_truncated_bytes_are_an_error():
    data = protos.encode(protos.new("tpu.TopologyProto", mesh_shape=[2, 2, 1, 2]))
    with pytest.raises(protos.ProtoError, match="truncated"):
        protos.decode("tpu.TopologyProto", data[:-1])


@pytest.mark.parametrize("text", ["type: 2234967273", "list { type: [1, -2234967273] }"])
def test_an_enum_number_out_of_range_is_an_error(text):
    with pytest.raises(protos.ProtoError, match="out of range"):
        protos.parse_text("AttrValue", text)


def test_op_defs():
    assert [argument.name for argument in protos.op_def("MatMul").input_arg] == ["a", "b"]
    assert protos.op_def("VarHandleOp").is_stateful
    assert protos.op_def("A") is None
