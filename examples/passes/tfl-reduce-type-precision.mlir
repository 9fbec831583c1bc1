func.func @main(%x: tensor<1x2x!quant.uniform<i8:f32, 0.5:-3>>) -> tensor<1x2x!quant.uniform<i8:f32, 0.5:-3>> {
  %w = "tfl.pseudo_qconst"() {qtype = tensor<2x2x!quant.uniform<i8<-127:127>:f32, 0.25>>, value = dense<[[7, -8], [0, 3]]> : tensor<2x2xi8>} : () -> tensor<2x2x!quant.uniform<i8<-127:127>:f32, 0.25>>
  %none = "tfl.no_value"() {value} : () -> none
  %y = "tfl.fully_connected"(%x, %w, %none) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<1x2x!quant.uniform<i8:f32, 0.5:-3>>, tensor<2x2x!quant.uniform<i8<-127:127>:f32, 0.25>>, none) -> tensor<1x2x!quant.uniform<i8:f32, 0.5:-3>>
  return %y : tensor<1x2x!quant.uniform<i8:f32, 0.5:-3>>
}
