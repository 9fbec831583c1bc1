!q = tensor<1x2x!quant.uniform<i8:f32, 0.5>>
!r = tensor<1x2x!quant.uniform<i8:f32, 64.0>>
func.func @main(%stored: !q) -> !r {
  %x = "quantization.dcast"(%stored) : (!q) -> tensor<1x2xf32>
  %w = stablehlo.constant dense<[[127.0, -3.0], [8.0, 127.0]]> : tensor<2x2xf32>
  %y = "tf.XlaCallModule"(%x, %w) {Sout = [#tf_type.shape<1x2>], module = "", version = 9 : i64, _entry_function = @composite_dot_general_fn_1, _quantization_method = "static_range_ptq { }", _tfl_quant_trait = "fully_quantizable"} : (tensor<1x2xf32>, tensor<2x2xf32>) -> tensor<1x2xf32>
  %z = "quantization.qcast"(%y) : (tensor<1x2xf32>) -> !r
  return %z : !r
}
func.func private @composite_dot_general_fn_1(%x: tensor<1x2xf32>, %w: tensor<2x2xf32>) -> tensor<1x2xf32> {
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<1x2xf32>, tensor<2x2xf32>) -> tensor<1x2xf32>
  return %y : tensor<1x2xf32>
}
