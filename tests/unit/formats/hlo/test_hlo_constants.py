"""Constants keep their bits in both forms of HLO. `scripts/check_hlo_files.py` asks the same of XLA itself."""

import json

import numpy as np
import pytest

import tfx_opt
from tfx_opt.dialects.tf import protos
from tfx_opt.formats.hlo.literals import literal_pieces
from tfx_opt.numerics.constants import to_constant


def spelled(array):
    return b"".join(literal_pieces(to_constant(array))).decode()


def module_of(array):
    constant = to_constant(array)
    type = constant.type
    body = f"%c = stablehlo.constant dense_resource<__elided__> : {type} return %c : {type}"
    module = tfx_opt.parse(f"func.func @main() -> {type} {{ {body} }}")
    next(module.walk("stablehlo.constant")).set_attr("value", constant)
    return module


@pytest.mark.parametrize("count", [200, 200_000])
def test_every_finite_f32_reads_back_the_same(count):
    bits = np.random.default_rng(count).integers(0, 1 << 32, count, np.uint32)
    edges = np.arange(1, 255, dtype=np.uint32)[: count // 10] << 23
    values = np.concatenate([bits, edges, edges - 1, np.uint32([0, 1, 1 << 31, 0x7F7FFFFF])]).view(np.float32)
    values = values[np.isfinite(values)]
    read = np.array([float(text) for text in spelled(values).strip("{}").split(",")], np.float32)
    assert read.tobytes() == values.tobytes()


@pytest.mark.parametrize("repeats", [1, 100])
def test_what_is_not_finite_keeps_its_sign_and_payload(repeats):
    bits = np.uint32([0x7F800000, 0xFF800000, 0x7FC00000, 0xFFC00000, 0x7F800001, 0xFFFFFFFF] * repeats)
    texts = [text.strip() for text in spelled(bits.view(np.float32)).strip("{}").split(",")]
    assert texts == ["inf", "-inf", "nan", "-nan", "nan(0x1)", "-nan(0x7fffff)"] * repeats


@pytest.mark.parametrize("dtype", [np.int32, np.float32])
@pytest.mark.parametrize("shape", [(), (3,), (2, 0, 3), (0, 2), (2, 1, 3, 1), (3, 16_384), (2, 3, 7001), (20_000, 1)])
def test_braces_nest_as_the_axes_do(shape, dtype):
    array = np.arange(np.prod(shape), dtype=dtype).reshape(shape)
    assert json.loads(spelled(array).replace("{", "[").replace("}", "]")) == array.tolist()


@pytest.mark.parametrize(
    ("array", "field", "stored"),
    [
        (np.float32([1.5, -2]), "f32s", [1.5, -2]),
        (np.int64([-1, 1 << 40]), "s64s", [-1, 1 << 40]),
        (np.complex64([1 + 2j, 3]), "c64s", [1, 2, 3, 0]),
        (np.array([True, False]), "preds", [True, False]),
        (np.int8([-1, 2]), "s8s", [255, 2]),
    ],
)
def test_the_proto_holds_a_literal_in_the_field_for_its_type(array, field, stored, tmp_path):
    tfx_opt.save(module_of(array), path := tmp_path / "constant.hlo.pb")
    message = protos.message_class("xla.HloModuleProto", protos.HLO_MESSAGES).FromString(path.read_bytes())
    ((constant,),) = [computation.instructions for computation in message.computations]
    assert list(getattr(constant.literal, field)) == stored
    assert constant.literal.shape == constant.shape == message.host_program_shape.result


def test_a_splat_is_one_element_and_a_broadcast(tmp_path):
    tfx_opt.save(module_of(np.broadcast_to(np.float32(2), (1 << 20, 1 << 20))), path := tmp_path / "splat.hlo")
    assert "f32[] constant(2)" in path.read_text() and "f32[1048576,1048576]{1,0} broadcast(" in path.read_text()
