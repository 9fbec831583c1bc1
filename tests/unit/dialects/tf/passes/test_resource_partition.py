import re

import pytest

import tfx_opt

T, V = "tensor<f32>", "tensor<!tf_type.resource<tensor<f32>>>"


@pytest.mark.parametrize("other_uses", [0, 50])
@pytest.mark.parametrize(("between", "order"), [("Assign", ["Assign", "Read"]), ("Beep", ["Read", "Beep"])])
def test_a_read_moves_up_to_its_join_unless_a_write_is_in_between(other_uses, between, order):
    ops = {"Assign": f'"tf.AssignVariableOp"(%v, %x) : ({V}, {T}) -> ()', "Beep": '"tf.Beep"() : () -> ()'}
    others = f'"tf.VarIsInitializedOp"(%v) : ({V}) -> tensor<i1>\n' * other_uses
    module = tfx_opt.parse(f"""
        func.func private @step({T})
        func.func @f(%v: {V}, %x: {T}) {{
          {others}
          %join = "tf.TPUPartitionedInputV2"(%v) {{partition_dims = []}} : ({V}) -> {V}
          {ops[between]}
          %old = "tf.ReadVariableOp"(%join) : ({V}) -> {T}
          "tf_device.cluster_func"(%old) {{func = @step, use_spmd_for_xla_partitioning = true}} : ({T}) -> ()
          return
        }}""")
    tfx_opt.run_pipeline(module, "tf-tpu-resource-partition")
    text = tfx_opt.to_text(module)
    assert '"tf.ReadVariableOp"(%arg0)' in text
    assert re.findall(r'"tf\.(Assign|Read|Beep)', text) == order
