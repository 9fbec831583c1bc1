"""A lowered list gives what the list gave, on seeded runs of every op, and so does one that was a constant."""

import numpy as np
import pytest
from list_programs import ListProgram

import tfx_opt
from tfx_opt.dialects.tf import protos
from tfx_opt.formats.graphdef.tensors import MANGLED
from tfx_opt.formats.graphdef.varints import varint


def lowered(text, options=""):
    tfx_opt.run_pipeline(module := tfx_opt.parse(text), f"tfl-lower-static-tensor-list{{{options}}}")
    assert "variant" not in tfx_opt.to_text(module)
    return module


@pytest.mark.parametrize("options", ["", "enable-dynamic-update-slice"])
@pytest.mark.parametrize("batch", [3, "?"])
def test_random_programs_keep_their_results(batch, options):
    x = np.arange(1, 7, dtype=np.float32).reshape(3, 2)
    for seed in range(25):
        text = ListProgram(seed, batch).text()
        expected, actual = [
            tfx_opt.run(module, [x]).results for module in (tfx_opt.parse(text), lowered(text, options))
        ]
        for ours, theirs in zip(actual, expected, strict=True):
            np.testing.assert_array_equal(ours, theirs, err_msg=text, strict=True)


def test_an_item_of_a_constant_that_was_never_set_is_zeros():
    shape = {"dim": [{"size": 2}]}
    item = protos.new("TensorProto", dtype="DT_INT32", tensor_shape=shape, int_val=[4, 5])
    one_unset_at_zero = varint(1) + varint(0) + varint(item.dtype) + varint(9) + protos.encode(item.tensor_shape)
    variant = {"type_name": "tensorflow::TensorList", "metadata": one_unset_at_zero, "tensors": [item]}
    proto = protos.new("TensorProto", dtype="DT_VARIANT", variant_val=[variant])
    data = (MANGLED + protos.to_text(proto, one_line=True).encode()).hex()
    module = lowered(f"""
        func.func @main(%shape: tensor<1xi32>) -> tensor<2x2xi32> {{
          %list = "tf.Const"() {{value = #tf_type<tensor_proto : "0x{data}"> : tensor<!tf_type.variant>}}
            : () -> tensor<!tf_type.variant>
          %all = "tf.TensorListStack"(%list, %shape) : (tensor<!tf_type.variant>, tensor<1xi32>) -> tensor<2x2xi32>
          return %all : tensor<2x2xi32>
        }}
    """)
    assert tfx_opt.run(module, [np.array([2], np.int32)]).results[0].tolist() == [[0, 0], [4, 5]]
