// options: stats='entries { name: "squash" params { min_max { min: -1 max: 1 } } }'
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = "tf.Tanh"(%x) : (tensor<4xf32>) -> tensor<4xf32> loc("squash")
  return %y : tensor<4xf32>
}
