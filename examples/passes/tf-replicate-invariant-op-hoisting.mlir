func.func @main(%a: tensor<f32>, %b: tensor<f32>, %scale: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %each:2 = tf_device.replicate([%a, %b] as %x: tensor<f32>) {n = 2 : i32} {
    %factor = "tf.Exp"(%scale) : (tensor<f32>) -> tensor<f32>
    %y = "tf.Mul"(%x, %factor) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    tf_device.return %y : tensor<f32>
  }
  return %each#0, %each#1 : tensor<f32>, tensor<f32>
}
