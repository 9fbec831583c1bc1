"""Values on their way into a checkpoint, and out of one."""

import numpy as np
import pytest
from saved_models import CheckpointWriter

from tfx_opt import DiagnosticError, parse, run_pipeline, to_text
from tfx_opt.dialects.tf.transforms.checkpointing import saved_variables

READS_WEIGHTS = """
!handle = tensor<!tf_type.resource<tensor<2xf32>>>
func.func @main() -> tensor<2xf32> {
  %w = "tf.VarHandleOp"() {shared_name = "dense/w"} : () -> !handle
  %x = "tf.ReadVariableOp"(%w) : (!handle) -> tensor<2xf32>
  return %x : tensor<2xf32>
}
"""

HAS_WEIGHTS = """
module attributes {tf_saved_model.semantics} {
  func.func @main() -> (tensor<3xi32> {tf_saved_model.index_path = []})
      attributes {tf_saved_model.exported_names = ["main"]} {
    %w = "tf.Const"() {value = dense<[1, 2, 3]> : tensor<3xi32>} : () -> tensor<3xi32> loc("w")
    return %w : tensor<3xi32>
  }
}
"""


def frozen_with(folder, key, array):
    CheckpointWriter().add(key, array).write(folder)
    run_pipeline(module := parse(READS_WEIGHTS), f"tf-freeze-variables{{checkpoint={folder}/variables/variables}}")
    return to_text(module)


def test_a_variable_takes_its_value_from_the_checkpoint(tmp_path):
    text = frozen_with(tmp_path, b"dense/w", np.float32([1.5, -2]))
    assert "dense<[1.500000e+00, -2.000000e+00]>" in text and "tf.VarHandleOp" not in text


def test_a_variable_that_the_checkpoint_lacks_stays(tmp_path, capsys):
    assert "tf.VarHandleOp" in frozen_with(tmp_path, b"other", np.float32([1, 2]))
    assert "the variable 'dense/w' is not in" in capsys.readouterr().err


def test_a_value_of_another_shape_is_refused(tmp_path):
    with pytest.raises(DiagnosticError, match="but the checkpoint has a 'tensor<3xf32>'"):
        frozen_with(tmp_path, b"dense/w", np.float32([1, 2, 3]))


def test_a_missing_checkpoint_is_refused(tmp_path):
    with pytest.raises(DiagnosticError, match="the file is missing"):
        run_pipeline(parse(READS_WEIGHTS), f"tf-freeze-variables{{checkpoint={tmp_path}/none}}")


def test_unfreezing_copies_no_weights_and_can_be_undone():
    module = parse(HAS_WEIGHTS)
    weights = next(module.walk("tf.Const")).attributes["value"].data
    run_pipeline(module, "quant-unfreeze-constants{size-threshold-in-bytes=0}")
    (saved,) = saved_variables(module)
    assert saved.key == "w_0" and saved.value.data is weights
    run_pipeline(module, "tf-freeze-variables")
    (constant,) = module.walk("tf.Const")
    assert constant.attributes["value"].data is weights and "tf.VarHandleOp" not in to_text(module)
