"""A loop whose lookups do not read what its updates write computes the same, however its steps are arranged."""

import numpy as np
import pytest

from tfx_opt import parse, run_pipeline
from tfx_opt.interpreter.errors import RunError
from tfx_opt.interpreter.running import run

TPU = '_replication_info = "step", _xla_compile_device_type = "TPU"'
FORWARD, BACKWARD = (f'{TPU}, _embedding_pipelining = "{phase}"' for phase in ("forward", "backward"))
LOOP = f"""
!n = tensor<i64>
!var = tensor<!tf_type.resource<tensor<i64>>>
func.func @main() -> (!n, !n, !n, !n) {{
  %steps = "tf.Const"() {{value = dense<STEPS> : !n}} : () -> !n
  %three = "tf.Const"() {{value = dense<3> : !n}} : () -> !n
  %table = "tf.VarHandleOp"() {{container = "", shared_name = "table"}} : () -> !var
  "tf.AssignVariableOp"(%table, %three) : (!var, !n) -> ()
  %r:4 = "tf.While"(%steps, %three, %three, %table) {{cond = @more, body = @step, is_stateless = false}}
      : (!n, !n, !n, !var) -> (!n, !n, !n, !var)
  %updates = "tf.ReadVariableOp"(%table) : (!var) -> !n
  return %r#0, %r#1, %r#2, %updates : !n, !n, !n, !n
}}
func.func private @more(%left: !n, %loss: !n, %previous: !n, %table: !var) -> !n {{
  return %left : !n
}}
func.func private @step(%left: !n, %loss: !n, %previous: !n, %table: !var) -> (!n, !n, !n, !var) {{
  "tf.TPUReplicateMetadata"() {{{TPU}, num_replicas = 1}} : () -> ()
  %one = "tf.Const"() {{value = dense<1> : !n}} : () -> !n
  %fewer = "tf.Sub"(%left, %one) : (!n, !n) -> !n
  %rows = "tf.Square"(%left) {{{FORWARD}}} : (!n) -> !n
  %gradient = "tf.Sub"(%rows, %loss) {{{TPU}}} : (!n, !n) -> !n
  %new_loss = "tf.TPUReplicatedOutput"(%gradient) : (!n) -> !n
  %packed = "tf.TPUReplicatedInput"(%table) {{is_packed = true}} : (!var) -> !var
  %old = "tf.ReadVariableOp"(%packed) {{{BACKWARD}}} : (!var) -> !n
  %scaled = "tf.Mul"(%old, %rows) {{{BACKWARD}}} : (!n, !n) -> !n
  %new = "tf.Sub"(%scaled, %gradient) {{{BACKWARD}}} : (!n, !n) -> !n
  "tf.AssignVariableOp"(%packed, %new) {{{BACKWARD}}} : (!var, !n) -> ()
  return %fewer, %new_loss, %loss, %table : !n, !n, !n, !var
}}
"""


def results(pipeline, steps):
    module = parse(LOOP.replace("STEPS", str(steps)))
    run_pipeline(module, f"{pipeline},tf-tpu-cluster-formation")
    return [int(np.asarray(value)) for value in run(module).results]


def expected(steps):
    loss = previous = table = 3
    for left in range(steps, 0, -1):
        previous, loss = loss, left**2 - loss
        table = table * left**2 - loss
    return [0, loss, previous, table]


@pytest.mark.parametrize("steps", [2, 3, 4, 7])
@pytest.mark.parametrize("pipeline", ["tf-embedding-sequencing", "tf-embedding-pipelining"])
def test_same_results(pipeline, steps):
    assert results(pipeline, steps) == expected(steps)


@pytest.mark.parametrize("steps", [0, 1])
def test_a_short_loop_fails_when_pipelined(steps):
    assert results("tf-embedding-sequencing", steps) == expected(steps)
    with pytest.raises(RunError, match="at least two steps"):
        results("tf-embedding-pipelining", steps)
