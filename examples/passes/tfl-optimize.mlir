func.func @main(%arg0: tensor<2x3xf32>) -> tensor<2x2xf32> {
  %cst = arith.constant dense<[[2.000000e+00, 3.000000e+00, -4.000000e+00], [-4.000000e+00, 1.000000e+00, -1.000000e+00]]> : tensor<2x3xf32>
  %0 = "tfl.no_value"() <{value}> : () -> none
  %1 = "tfl.fully_connected"(%arg0, %cst, %0) <{fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"}> : (tensor<2x3xf32>, tensor<2x3xf32>, none) -> tensor<2x2xf32>
  %cst_0 = arith.constant dense<[2.000000e+00, 5.000000e-01]> : tensor<2xf32>
  %2 = tfl.mul(%1, %cst_0) <{fused_activation_function = "NONE"}> : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  %cst_1 = arith.constant dense<[1.000000e+00, -1.000000e+00]> : tensor<2xf32>
  %3 = tfl.add(%2, %cst_1) <{fused_activation_function = "NONE"}> : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  %4 = "tfl.relu"(%3) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return %4 : tensor<2x2xf32>
}
