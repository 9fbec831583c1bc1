// y = relu(x * w + b), in the ops of TensorFlow Lite.
func.func @main(%x: tensor<1x2xf32>) -> tensor<1x2xf32> attributes {tf.entry_function = {inputs = "x", outputs = "y"}} {
  %w = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32> loc("w")
  %b = arith.constant dense<[0.5, -0.5]> : tensor<2xf32> loc("b")
  %y = "tfl.fully_connected"(%x, %w, %b) {fused_activation_function = "RELU", keep_num_dims = false, weights_format = "DEFAULT"}
      : (tensor<1x2xf32>, tensor<2x2xf32>, tensor<2xf32>) -> tensor<1x2xf32>
  return %y : tensor<1x2xf32>
}
