func.func @main(%x: tensor<1x2xf32>) -> tensor<1x2xf32> {
  %w = stablehlo.constant dense<[[127.0, -3.0], [8.0, 127.0]]> : tensor<2x2xf32>
  %y = "tf.XlaCallModule"(%x, %w) {Sout = [#tf_type.shape<1x2>], module = "", version = 9 : i64, _entry_function = @main_0, _original_entry_function = "composite_dot_general_fn_1", _tfl_quant_trait = "fully_quantizable"} : (tensor<1x2xf32>, tensor<2x2xf32>) -> tensor<1x2xf32>
  return %y : tensor<1x2xf32>
}
func.func private @main_0(%x: tensor<1x2xf32>, %w: tensor<2x2xf32>) -> tensor<1x2xf32> {
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<1x2xf32>, tensor<2x2xf32>) -> tensor<1x2xf32>
  return %y : tensor<1x2xf32>
}
