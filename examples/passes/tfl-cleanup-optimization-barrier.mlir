func.func @main(%x: tensor<2xf32>, %y: tensor<2xf32>) -> tensor<2xf32> {
  %held:2 = "tf.XlaOptimizationBarrier"(%x, %y) : (tensor<2xf32>, tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>)
  %difference = tfl.sub %held#0, %held#1 {fused_activation_function = "NONE"} : tensor<2xf32>
  return %difference : tensor<2xf32>
}
