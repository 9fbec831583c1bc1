func.func @main(%table: tensor<8x4x!quant.uniform<i8:f32, 0.5:-3>>, %ids: tensor<2xi32>) -> tensor<2x4xf32> {
  %real = "tfl.dequantize"(%table) : (tensor<8x4x!quant.uniform<i8:f32, 0.5:-3>>) -> tensor<8x4xf32>
  %rows = "tfl.gather"(%real, %ids) {axis = 0 : i32} : (tensor<8x4xf32>, tensor<2xi32>) -> tensor<2x4xf32>
  return %rows : tensor<2x4xf32>
}
