// options: above-bytes=4
func.func @main(%which: tensor<i1>, %x: tensor<2xf32>) -> tensor<2xf32> {
  %w = "tf.Const"() {value = dense<[2.0, 3.0]> : tensor<2xf32>} : () -> tensor<2xf32>
  %y = "tf.IfRegion"(%which) ({
    %product = "tf.Mul"(%x, %w) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
    "tf.Yield"(%product) : (tensor<2xf32>) -> ()
  }, {
    %sum = "tf.AddV2"(%x, %w) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
    "tf.Yield"(%sum) : (tensor<2xf32>) -> ()
  }) {is_stateless = true} : (tensor<i1>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
