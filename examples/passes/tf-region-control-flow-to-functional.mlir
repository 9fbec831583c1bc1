func.func @main(%is_negative: tensor<i1>, %x: tensor<f32>) -> tensor<f32> {
  %magnitude = "tf.IfRegion"(%is_negative) ({
    %negated = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
    "tf.Yield"(%negated) : (tensor<f32>) -> ()
  }, {
    "tf.Yield"(%x) : (tensor<f32>) -> ()
  }) {is_stateless = true} : (tensor<i1>) -> tensor<f32>
  return %magnitude : tensor<f32>
}
