func.func @main(%x: tensor<2x3xi8>, %w: tensor<3x4xi8>) -> tensor<2x4xi32> {
  %x_zero = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %x_wide = "tf.Cast"(%x) : (tensor<2x3xi8>) -> tensor<2x3xi32>
  %x_steps = "tf.Sub"(%x_wide, %x_zero) : (tensor<2x3xi32>, tensor<i32>) -> tensor<2x3xi32>
  %w_steps = "tf.Cast"(%w) : (tensor<3x4xi8>) -> tensor<3x4xi32>
  %y = "tf.MatMul"(%x_steps, %w_steps) : (tensor<2x3xi32>, tensor<3x4xi32>) -> tensor<2x4xi32>
  return %y : tensor<2x4xi32>
}
