"""A file of over 64 kB is mapped, not read."""

import numpy as np
import pytest

import tfx_opt

WEIGHTS = np.arange(1 << 16, dtype=np.float32)


@pytest.fixture
def path(tmp_path):
    type = f"tensor<{WEIGHTS.size}xf32>"
    text = f"""func.func @main(%x: {type}) -> {type} {{
      %w = "tfl.pseudo_const"() {{value = dense<"0x{WEIGHTS.tobytes().hex()}"> : {type}}} : () -> {type}
      %y = tfl.add %x, %w {{fused_activation_function = "NONE"}} : {type}
      return %y : {type}
    }}"""
    tfx_opt.save(tfx_opt.parse(text), tmp_path / "model.tflite")
    return tmp_path / "model.tflite"


def test_a_module_does_not_depend_on_its_file_once_it_is_read(path):
    module = tfx_opt.load(path)
    path.write_bytes(b"")
    assert np.array_equal(tfx_opt.run(module, [WEIGHTS]).results[0], 2 * WEIGHTS)


def test_a_truncated_one_is_refused(path):
    path.write_bytes(path.read_bytes()[:100_000])
    with pytest.raises(tfx_opt.DiagnosticError, match="truncated or damaged"):
        tfx_opt.load(path)
