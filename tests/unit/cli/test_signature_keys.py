"""`tfx-run` and `tfx-inspect summary` speak of a signature's inputs and outputs by their keys."""

import json

import numpy as np
import pytest
from click.testing import CliRunner

from tfx_opt.cli import inspect, run

T, V = "tensor<f32>", "tensor<!tf_type.resource<tensor<f32>>>"
MODEL = f"""module attributes {{tf_saved_model.semantics}} {{
  "tf_saved_model.global_tensor"() {{is_mutable, sym_name = "weight", type = {T}, value = dense<3.0> : {T}}} : () -> ()
  "tf_saved_model.global_tensor"() {{is_mutable, sym_name = "last", type = {T}, value = dense<0.0> : {T}}} : () -> ()
  func.func @traced(%x: {T} {{tf_saved_model.index_path = ["price"]}},
      %w: {V} {{tf_saved_model.bound_input = @weight}}, %l: {V} {{tf_saved_model.bound_input = @last}})
      -> ({T} {{tf_saved_model.index_path = ["total"]}})
      attributes {{tf.entry_function = {{inputs = "serve_x:0", outputs = "call:0"}},
                  tf_saved_model.exported_names = ["serve"]}} {{
    %weight = "tf.ReadVariableOp"(%w) : ({V}) -> {T}
    "tf.AssignVariableOp"(%l, %x) : ({V}, {T}) -> ()
    %y = "tf.Mul"(%x, %weight) : ({T}, {T}) -> {T}
    return %y : {T}
  }}
}}"""


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "model.mlir").write_text(MODEL)
    np.savez("in.npz", price=2)


def output_of(command, line):
    result = CliRunner().invoke(command, line.split())
    assert result.exit_code == 0, result.exception
    return result.output


def test_the_summary_lists_no_variable_as_an_input():
    facts = json.loads(output_of(inspect.command, "summary model.mlir --json"))
    assert facts["inputs"] == [{"function": "serve", "name": "price", "type": T}]
    assert ([each["name"] for each in facts["outputs"]], facts["variables"]) == (["total"], 2)


def test_a_run_shows_the_results_and_the_variables_that_it_assigned():
    _, *rows = output_of(run.command, "model.mlir --entry serve --inputs in.npz").splitlines()
    assert [(row.split()[0], row.split()[-1]) for row in rows] == [("total", "6"), ("last", "2")]


def test_results_are_saved_by_key_and_by_number_and_may_be_given_back():
    output_of(run.command, "model.mlir --inputs in.npz -o out.npz")
    saved = {name: array.item() for name, array in np.load("out.npz").items()}
    assert saved == {"total": 6, "out0": 6, "weight": 3, "last": 2}
    np.savez("again.npz", price=1, **saved)
    assert "warning" not in output_of(run.command, "model.mlir --inputs again.npz")
