func.func @main(%flag: tensor<i1>, %x: tensor<2xf32>) -> tensor<?xf32> {
  %y = "tf.IfRegion"(%flag) ({
    %negated = "tf.Neg"(%x) : (tensor<2xf32>) -> tensor<2xf32>
    "tf.Yield"(%negated) : (tensor<2xf32>) -> ()
  }, {
    "tf.Yield"(%x) : (tensor<2xf32>) -> ()
  }) {is_stateless = true} : (tensor<i1>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}
