import subprocess
import sys

import pytest

from tfx_opt import protos


def test_importing_the_package_does_not_load_protobuf():
    code = "import sys, tfx_opt.protos; sys.exit('google.protobuf' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_messages_survive_both_forms():
    sharding = protos.new("xla.OpSharding", type="MAXIMAL", tile_assignment_devices=[3])
    assert protos.encode(sharding) == b"\x08\x01\x22\x01\x03"
    assert protos.decode("xla.OpSharding", protos.encode(sharding)) == sharding
    assert protos.parse_text("xla.OpSharding", protos.to_text(sharding)) == sharding


def test_truncated_bytes_are_an_error():
    data = protos.encode(protos.new("tpu.TopologyProto", mesh_shape=[2, 2, 1, 2]))
    with pytest.raises(protos.ProtoError, match="truncated"):
        protos.decode("tpu.TopologyProto", data[:-1])


def test_op_defs():
    assert [argument.name for argument in protos.op_def("MatMul").input_arg] == ["a", "b"]
    assert protos.op_def("VarHandleOp").is_stateful
    assert protos.op_def("A") is None
