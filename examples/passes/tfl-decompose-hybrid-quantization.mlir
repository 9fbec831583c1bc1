func.func @main(%flag: tensor<1x1xi1>) -> tensor<1x2xf32> {
  %x = "tfl.cast"(%flag) : (tensor<1x1xi1>) -> tensor<1x1xf32>
  %w = "tfl.pseudo_qconst"() {qtype = tensor<2x1x!quant.uniform<i8<-127:127>:f32, 0.25>>, value = dense<[[127], [-9]]> : tensor<2x1xi8>} : () -> tensor<2x1x!quant.uniform<i8<-127:127>:f32, 0.25>>
  %none = "tfl.no_value"() {value} : () -> none
  %y = "tfl.fully_connected"(%x, %w, %none) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<1x1xf32>, tensor<2x1x!quant.uniform<i8<-127:127>:f32, 0.25>>, none) -> tensor<1x2xf32>
  return %y : tensor<1x2xf32>
}
